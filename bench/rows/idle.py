"""What a still desktop costs the host's processor while somebody waits on it."""

import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from bench.lab import Lab
from bench.plain_vm import domain_of
from bench.report import Comparison, Timing
from bench.support import require

ROUND_S = 2
ROUNDS = 5


class Percent(Timing):
    def _show(self, seconds: float) -> str:
        return f"{seconds:.1f}%"


def cpu_seconds(pid: int) -> float:
    # Linux's id for the CPU clock of another process, as clock_getcpuclockid makes it.
    return time.clock_gettime((~pid << 3) | 2)


def waiting(lab: Lab) -> list[Comparison]:
    pids = [lab.server.pid, int(Path(f"/run/libvirt/qemu/{domain_of(lab.screen.id)}.pid").read_text())]

    def share_of_a_core(wait: Callable[[], None]) -> Percent:
        shares = []
        for _ in range(ROUNDS):
            start, used = time.perf_counter(), sum(map(cpu_seconds, pids))
            wait()
            shares.append(100 * (sum(map(cpu_seconds, pids)) - used) / (time.perf_counter() - start))
        return Percent("server and QEMU", shares)

    def settle() -> None:
        start = time.perf_counter()
        lab.screen.act("/actions", actions=[{"type": "settle", "quiet_ms": ROUND_S * 1000, "max_ms": 5000}])
        require(time.perf_counter() - start >= ROUND_S, "Settling did not wait.")

    lab.let_screen_rest()
    settling = share_of_a_core(settle)
    with closing(lab.screen.open_viewer()) as viewer:
        watching = share_of_a_core(lambda: viewer.watch(ROUND_S))
    return [Comparison("Waiting to settle", settling, Percent("limit", [3]), 1),
            Comparison("An idle open view", watching, Percent("limit", [3]), 1)]
