"""Thirty screens on one host."""

import re
import time
from contextlib import ExitStack
from pathlib import Path

from bench.lab import Lab
from bench.plain_vm import domain_of, wait_until_idle
from bench.report import Comparison, Megabytes, Timing
from bench.rest import Screen
from bench.rows.starts import look, require_painted
from bench.server import create_screen
from bench.support import require, sample

SCREENS = 30
IDLE_S = 30
#: Longer than the server keeps a screenshot's frame.
LONG_IDLE_S = 125


def resident_mb(pid: object, kind: str) -> float:
    return int(re.findall(kind + r":\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 / 1e6


def private_mb(screen: Screen) -> float:
    """QEMU's anonymous memory: the guest's own pages, and all that QEMU itself has."""
    return resident_mb(Path(f"/run/libvirt/qemu/{domain_of(screen.id)}.pid").read_text(), "RssAnon")


def thirty(lab: Lab) -> list[Comparison]:
    lab.use_server().await_pool(2)
    rest = lab.use_server("--pool", "0", "--memory-overcommit", "5").rest
    with ExitStack() as life:
        first = life.enter_context(create_screen(rest))
        wait_until_idle(domain_of(first.id))
        alone = Timing("alone", sample(lambda: look(first), lab.settings.samples))
        others = [life.enter_context(create_screen(rest)) for _ in range(SCREENS - 1)]
        time.sleep(IDLE_S)
        idle = Megabytes("QEMU", [private_mb(screen) for screen in others])
        server_idle = Megabytes("server", [resident_mb(lab.server.pid, "VmRSS")])
        for index, screen in enumerate(others):
            screen.act("/click", x=500 + index, y=500, space=[1920, 1080])
            require(screen.execute(command="xdotool getmouselocation").startswith(f"x:{500 + index} "),
                    f"A click on {screen.id} went astray.")
            screen.get("/screenshot?settle=true")
            require_painted(screen, look(screen))
        time.sleep(IDLE_S)
        server_used = Megabytes("server", [resident_mb(lab.server.pid, "VmRSS")])
        used = Megabytes("QEMU", [private_mb(screen) for screen in others])
        among = Timing(f"among {SCREENS}", sample(lambda: look(first), lab.settings.samples))
        time.sleep(LONG_IDLE_S - IDLE_S)
        server_rested = Megabytes("server", [resident_mb(lab.server.pid, "VmRSS")])
    limit = Megabytes("limit", [150])
    return [Comparison("Private memory of an idle screen", idle, limit, 1),
            Comparison("The same after a click, a command and screenshots", used, None, None),
            Comparison(f"Server's memory with {SCREENS} idle screens", server_idle, limit, 1),
            Comparison(f"The same {IDLE_S} s after screenshots of each", server_used, None, None),
            Comparison(f"The same after {LONG_IDLE_S} s", server_rested, limit, 1),
            Comparison("Screenshot", among, alone, 1 / 1.5)]
