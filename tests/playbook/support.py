"""Running programs, waiting and failing."""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


class Failure(Exception):
    pass


def require(holds: object, problem: str) -> None:
    if not holds:
        raise Failure(problem)


def run(*command: str | Path, **options: Any) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)
    require(done.returncode == 0, f"{command[-1]} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return str(done.stdout)


def wait_until(ready: Callable[[], object], what: str, limit_s: int = 600) -> None:
    """A try that fails counts as not ready."""
    deadline, last = time.monotonic() + limit_s, ""
    while time.monotonic() < deadline:
        try:
            if ready():
                return
        except (Failure, OSError) as problem:
            last = str(problem)
        time.sleep(5)
    raise Failure(f"Waited {limit_s} s for {what}. {last}")
