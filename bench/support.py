"""Processes, waiting and timing."""

import shlex
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

SCENES = Path(__file__).parent / "scenes"
MIB = 1 << 20


class BenchError(Exception):
    """A measurement could not be made, or its result was wrong."""


def say(message: str) -> None:
    print(f"==> {message}", file=sys.stderr, flush=True)


def require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise BenchError(otherwise)


def run(*argv: str | Path, env: dict[str, str] | None = None, stdin: str = "") -> str:
    done = subprocess.run(argv, env=env, input=stdin, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise BenchError(f"{shlex.join(map(str, argv))} ended with {done.returncode}: {done.stderr.strip()}")
    return done.stdout


@contextmanager
def background(*argv: str | Path, **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """In a session of its own, so that Ctrl-C leaves it for the orderly clean-up."""
    with subprocess.Popen(argv, stdin=subprocess.DEVNULL, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_until(ready: Callable[[], bool], what: str, limit_s: float = 120, every_s: float = 0.25) -> None:
    deadline = time.monotonic() + limit_s
    while not ready():
        require(time.monotonic() < deadline, f"Waited {limit_s:.0f} s for {what}.")
        time.sleep(every_s)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return int(spare.getsockname()[1])


def await_listener(process: "subprocess.Popen[bytes]", port: int, why_ended: Callable[[], str]) -> None:
    def listening() -> bool:
        require(process.poll() is None, why_ended())
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_until(listening, f"a listener on port {port}", every_s=0.01)


def timed(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def sample(call: Callable[[], object], count: int, rest_s: float = 0.05) -> list[float]:
    """The seconds that each call takes, after one that warms up. An agent never calls back to back."""
    call()
    seconds = []
    for _ in range(count):
        time.sleep(rest_s)
        seconds.append(timed(call))
    return seconds


def in_turns(calls: Mapping[str, Callable[[], object]], count: int,
             warm_up_turns: int = 5) -> dict[str, list[float]]:
    """The seconds of each call, by its name. They take turns, so that a drift in speed falls on all."""
    seconds: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(warm_up_turns + count):
        for name, call in calls.items():
            time.sleep(0.05)
            seconds[name].append(timed(call))
    return {name: taken[warm_up_turns:] for name, taken in seconds.items()}
