"""The same work for a long time with no fault, while the server's memory, threads and files are counted."""

import statistics
import time
from functools import partial

from bench.support import require, say
from tests.campaign import chores
from tests.campaign.audit import audit, close_down
from tests.campaign.campaign import Result
from tests.campaign.leaks import SLACK
from tests.campaign.ledger import Violation
from tests.campaign.server import Usage
from tests.campaign.shift import working
from tests.campaign.site import Site

REST_S = 1.5
ROUND_S = 20
#: The share of the rounds in which caches and the allocator may still grow.
WARM_UP = 1 / 3
#: What each figure is called, and by how much it may rise.
LIMITS = (("Resident memory, MiB", 4), ("Threads", SLACK), ("File descriptors", SLACK))


def note_usage(site: Site, samples: list[Usage]) -> None:
    samples.append(site.server.usage())


def play_round(site: Site, number: int, busy: list[Usage]) -> None:
    with working(site, REST_S) as shift:
        shift.beside(chores.make_keys, site)
        if number % 2 == 0:
            shift.beside(chores.use_another_screen, site)
        elif number % 4 == 1:
            shift.beside(chores.take_snapshot, site, shift.free_desk)
        shift.pause(ROUND_S, partial(note_usage, site, busy))


def judge(at_rest: list[Usage], busy: list[Usage]) -> list[Violation]:
    """Prints the figures, and compares the first third of the rounds after the warm-up with the last."""
    warm = at_rest[round(len(at_rest) * WARM_UP):]
    require(len(warm) >= 2, "The soak was too short to judge.")
    third = max(1, len(warm) // 3)
    found = []
    print("| Server | First | Last | Peak |\n|---|---|---|---|")
    for column, (name, limit) in enumerate(LIMITS):
        first, last = (statistics.median(usage[column] for usage in part)
                       for part in (warm[:third], warm[-third:]))
        print(f"| {name} | {first:.0f} | {last:.0f} | {max(usage[column] for usage in busy + at_rest):.0f} |")
        if last > first + limit:
            found.append(Violation("leak", f"{name} rose from {first:.1f} to {last:.1f}"))
    print()
    return found


def run_soak(site: Site, minutes: float, results: dict[str, Result]) -> None:
    result = results["none"] = Result()
    at_rest: list[Usage] = []
    busy: list[Usage] = []
    end = time.monotonic() + 60 * minutes
    while time.monotonic() < end:
        play_round(site, len(at_rest), busy)
        result.add_round(site, audit(site, None))
        # The listener takes a second to let go of the connections that have ended.
        time.sleep(2)
        note_usage(site, at_rest)
        say("Round {}: {:.1f} MiB, {} threads, {} descriptors".format(len(at_rest), *at_rest[-1]))
    result.add(judge(at_rest, busy) + close_down(site))
