"""How long a screen stands still while it is saved, and how long the whole takes."""

import re
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable

from bench.lab import Lab
from bench.plain_vm import domain_of, virsh, wait_until_idle
from bench.report import Comparison, Timing
from bench.rest import Screen
from bench.server import create_screen
from bench.support import background, require, timed

SCENES = {
    "idle": "true",
    "1 GiB more, and busy": "sudo mount -o remount,size=90% /dev/shm; cd /dev/shm; "
                            "head -c 64M /dev/urandom >0; for i in $(seq 15); do cp 0 $i; done; "
                            "while :; do dd if=0 of=1 bs=1M conv=notrunc; done &>/dev/null &",
}
ROUNDS = 2


def standstill(domain: str, work: Callable[[], object]) -> float:
    """By QEMU's own events."""
    with background("stdbuf", "-oL", "virsh", "--connect", "qemu:///system", "qemu-monitor-event", domain,
                    "--loop", stdout=subprocess.PIPE) as listener:
        time.sleep(0.5)
        work()
        time.sleep(0.5)
        listener.terminate()
        events = re.findall(r"(STOP|RESUME) at ([\d.]+)", listener.communicate()[0].decode())
    require(bool(events) and [name for name, _ in events] == ["STOP", "RESUME"] * (len(events) // 2),
            f"QEMU's events were {events}.")
    return sum(float(at) * (1 if name == "RESUME" else -1) for name, at in events)


def time_round(lab: Lab, scene: str, seconds: dict[str, list[float]]) -> None:
    def record(task: str, work: Callable[[], object]) -> None:
        seconds[task].append(timed(work))

    rest = lab.server.rest
    with create_screen(rest) as screen:
        domain = domain_of(screen.id)
        wait_until_idle(domain)
        screen.execute(command=scene)
        forks: list[str] = []
        for task, work in (("Snapshot", lambda: screen.operate("/snapshots")),
                           ("Fork", lambda: forks.append(screen.operate("/fork")["screen_id"]))):
            seconds["still"].append(standstill(domain, lambda: record(task, work)))
        fork = Screen(rest, forks[0])
        # These have no target, so once is enough.
        if "Pause" not in seconds:
            record("Pause", lambda: fork.operate("/pause"))
            record("Resume", lambda: fork.operate("/start"))
        fork.delete()
        # This ends the VM, which stands still for all of it.
        file = lab.folder / "virsh.save"
        record("virsh", lambda: virsh("save", domain, file))
        file.unlink()


def against_virsh(lab: Lab) -> list[Comparison]:
    lab.make_boot_save()
    lab.use_server("--pool", "0")
    results = []
    for name, scene in SCENES.items():
        seconds: dict[str, list[float]] = defaultdict(list)
        for _ in range(ROUNDS):
            time_round(lab, scene, seconds)
        peer = Timing("virsh save", seconds.pop("virsh"))
        still = Timing("REST", seconds.pop("still"))
        results.append(Comparison(f"Standstill in a snapshot or fork, {name}", still, peer, 10))
        for task, each in seconds.items():
            results.append(Comparison(f"{task}, {name}", Timing("REST", each), None, None))
    return results
