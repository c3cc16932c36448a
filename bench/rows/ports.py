"""Ports and tunnels: throughput, a small request, and what a transfer does to a click."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from bench.lab import Lab
from bench.report import Comparison, Timing
from bench.rows.pointer_and_keys import our_terminal, time_clicks
from bench.support import in_turns
from bench.ways import CLI, PORT, Way, our_ways, peer_way

#: ssh would take a minute over a whole GiB, and the rates do not depend on the size.
MOST_MIB = 64
DIRECTIONS = {"Upload": Way.upload, "Download": Way.download}


def against_last(task: str, timings: dict[str, list[float]], target: float,
                 amount: tuple[int, str] | None = None) -> list[Comparison]:
    *ours, peer = (Timing(name, seconds, amount) for name, seconds in timings.items())
    return [Comparison(task, timing, peer, target) for timing in ours]


def throughput(lab: Lab) -> list[Comparison]:
    mib, results = min(lab.settings.file_mib, MOST_MIB), []
    with peer_way(lab) as peer, our_ways(lab) as ours:
        for direction, transfer in DIRECTIONS.items():
            for way in *ours, peer:
                transfer(way, 4)
            calls = {way.name: partial(transfer, way, mib) for way in (*ours, peer)}
            timings = in_turns(calls, min(3, lab.slow_samples), warm_up_turns=0)
            results += against_last(f"{direction}, {mib} MiB", timings, 2, (mib, "MiB"))
    return results


def ask_and_close(way: Way) -> None:
    way.ask()
    way.close()


def small_request(lab: Lab) -> list[Comparison]:
    results = []
    with peer_way(lab) as peer, our_ways(lab) as ours:
        for connection, ask in ("kept", Way.ask), ("new", ask_and_close):
            timings = in_turns({way.name: partial(ask, way) for way in (*ours, peer)}, lab.settings.samples)
            results += against_last(f"Small request, {connection} connection", timings, 1)
    return results


@contextmanager
def repeating(transfer: Callable[[int], None]) -> Iterator[Callable[[], float]]:
    """Keeps the transfer going on a thread. Gives a function for its MiB/s, to be called afterwards."""
    stop, under_way = threading.Event(), threading.Event()

    def repeat() -> float:
        try:
            transfer(4)
        finally:
            under_way.set()
        began, mib = time.perf_counter(), 0
        while not mib or not stop.is_set():
            transfer(MOST_MIB)
            mib += MOST_MIB
        return mib / (time.perf_counter() - began)

    with ThreadPoolExecutor(1) as thread:
        rate = thread.submit(repeat)
        try:
            under_way.wait()
            yield rate.result
        finally:
            stop.set()


def click_during_transfer(lab: Lab) -> list[Comparison]:
    results, count = [], lab.settings.samples
    with our_ways(lab) as ways, our_terminal(lab, "busy-clicks") as recording:
        def clicks(name: str) -> Timing:
            earlier = len(recording())
            return time_clicks(name, lambda x, y: lab.screen.act("/click", x=x, y=y), count,
                               lambda: recording()[earlier:])

        for way in (way for way in ways if way.name in (PORT, CLI)):
            for direction, transfer in DIRECTIONS.items():
                alone = clicks("alone")
                with repeating(partial(transfer, way)) as rate:
                    during = clicks(way.name)
                results.append(Comparison(f"Click, during a full-speed {direction.lower()}", during, alone,
                                          1 / 1.5, f"{rate():.0f} MiB/s, and every click arrived"))
    return results
