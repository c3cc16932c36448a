"""A person who takes control of one screen again and again."""

import random
import threading
import time

from bench.support import BenchError, require
from tests.campaign.calls import PATIENCE_S, Caller, Outcome, Request
from tests.campaign.desk import Desk, is_red
from tests.campaign.ledger import Input
from tests.campaign.view import CONTROL_KEY, VIEW_ERRORS, View


class Person:
    """The recorder is red for as long as they have control, so a picture shows when it was taken."""

    def __init__(self, caller: Caller, desk: Desk, seed: float, stop: threading.Event) -> None:
        #: Set while they have control and a key down.
        self.holding = threading.Event()
        #: While it is set, they go on holding that key.
        self.staying = threading.Event()
        self.turns = 0
        self._caller = caller
        self._desk = desk
        self._page = desk.book.page
        self._random = random.Random(seed)
        self._stop = stop

    def work(self, rest_s: float) -> None:
        while not self._stop.wait(self._random.uniform(4, 8) * rest_s):
            if (taken := self._control("POST")) is not None:
                self._use_control()
                self._page.holds.append((taken, time.monotonic()))
                require(self._control("DELETE") is not None, "A person cannot release control.")
                self.turns += 1

    def _control(self, method: str) -> float | None:
        """When it was granted."""
        reply = self._caller.send(Request(method, f"{self._desk.path}/control"))
        return reply.answered_at if reply.ok else None

    def _use_control(self) -> None:
        """A broken view is opened again, as in the dashboard, until the recorder is white once more."""
        deadline = time.monotonic() + PATIENCE_S
        linger = True
        while not self._page.crashed:
            try:
                self._type_in(View(self._caller, self._desk.path, "interactive"), linger)
                return
            except VIEW_ERRORS as error:
                require(time.monotonic() < deadline, f"A person cannot work on {self._desk.id}: {error}")
                linger = False
                time.sleep(0.3)

    def _type_in(self, view: View, linger: bool) -> None:
        try:
            self._paint(view, "r")
            words = [self._type_word(view)]
            if linger:
                self._hold_key(view)
            words.append(self._type_word(view))
            self._paint(view, "w")
            # RFB acknowledges nothing, but the person has seen the effect of a later key.
            if not self._page.may_be_paused:
                self._page.inputs.update(dict.fromkeys(words, Input(Outcome.ACKNOWLEDGED)))
            # It is for the server to let go of this one.
            view.set_key(CONTROL_KEY, down=True)
        finally:
            self.holding.clear()
            view.drop()

    def _hold_key(self, view: View) -> None:
        view.set_key(CONTROL_KEY, down=True)
        view.watch(0.3)
        self.holding.set()
        view.watch(self._random.uniform(1.5, 3))
        while self.staying.is_set():
            view.watch(0.2)
        if self._caller.line.dropping.is_set():
            raise BenchError("The line dropped the view.")
        view.set_key(CONTROL_KEY, down=False)

    def _type_word(self, view: View) -> str:
        word = f"p{self._desk.number()}."
        self._page.inputs[word] = Input(Outcome.IN_DOUBT)
        for character in word:
            view.press(character)
        return word

    def _paint(self, view: View, colour: str) -> None:
        view.press(colour)
        pressed_at = time.monotonic()
        while True:
            view.watch(0.2)
            reply = self._caller.send(Request("GET", f"{self._desk.path}/screenshot/image"))
            if reply.ok and is_red(reply.body) == (colour == "r"):
                return
            patience_s = 5 if self._page.may_be_paused else PATIENCE_S
            require(time.monotonic() < pressed_at + patience_s, "The person's key had no effect.")
            if not self._caller.get(f"{self._desk.path}/control")["held"]:
                # The audit will find the agents' calls that got in. To finish, the person takes it anew.
                self._control("POST")
                raise BenchError("Control was taken away.")
