"""One round of work: agents on both screens, and a person on one of them."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from bench.support import wait_until
from tests.campaign.agent import Agent
from tests.campaign.calls import PATIENCE_S
from tests.campaign.ledger import Page
from tests.campaign.person import Person
from tests.campaign.site import Site


class Shift:
    def __init__(self, site: Site, pool: ThreadPoolExecutor, stop: threading.Event, rest_s: float) -> None:
        self.site = site
        self.held_desk, self.free_desk = site.random.sample(site.desks, 2)
        self.jobs: list[Future[None]] = []
        self._pool = pool
        for desk in site.desks:
            desk.book.page = Page()
            for index, caller in enumerate(site.agents):
                self.beside(Agent(index, caller, desk, site.random.random(), stop).work, rest_s)
        self.person = Person(site.person, self.held_desk, site.random.random(), stop)
        self.beside(self.person.work, rest_s)

    def beside(self, job: Callable[..., None], *arguments: object) -> None:
        self.jobs.append(self._pool.submit(job, *arguments))

    def await_key_down(self) -> None:
        """Until the person has control of one screen, and holds a key on it."""
        self._wait(self.person.holding.is_set, "the person to hold a key")

    def await_progress(self) -> None:
        """Until each screen that still runs has taken more input, and the person has handed back."""
        pages = [desk.book.page for desk in self.site.desks if not desk.book.page.crashed]
        goals = [page.acknowledged_inputs() + 3 for page in pages]
        turns = self.person.turns
        self._wait(lambda: all(page.acknowledged_inputs() >= goal for page, goal in zip(pages, goals))
                   and (self.person.turns > turns or self.held_desk.book.page.crashed), "the work to go on")

    def pause(self, seconds: float, meanwhile: Callable[[], None] = lambda: None) -> None:
        end = time.monotonic() + seconds

        def is_over() -> bool:
            meanwhile()
            return time.monotonic() >= end

        self._wait(is_over, "a pause", seconds + PATIENCE_S)

    def _wait(self, ready: Callable[[], bool], what: str, limit_s: float = PATIENCE_S) -> None:
        def ready_or_failed() -> bool:
            for job in self.jobs:
                if job.done():
                    job.result()
            return ready()

        wait_until(ready_or_failed, what, limit_s, every_s=0.1)


@contextmanager
def working(site: Site, rest_s: float) -> Iterator[Shift]:
    """`rest_s` is an agent's mean time between calls. On leaving, every call has had its answer."""
    stop = threading.Event()
    pool = ThreadPoolExecutor(16)
    try:
        shift = Shift(site, pool, stop, rest_s)
        yield shift
    finally:
        stop.set()
        pool.shutdown(wait=False)
    for job in shift.jobs:
        job.result()
