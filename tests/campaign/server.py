"""The server's process, which comes back on the same port and state."""

import os
import re
import secrets
import subprocess
from pathlib import Path
from typing import NamedTuple

from bench.support import await_listener, free_port, require, run

FAKETIME = Path("/usr/lib/x86_64-linux-gnu/faketime/libfaketimeMT.so.1")


class Usage(NamedTuple):
    rss_mib: float
    threads: int
    fds: int


class Server:
    def __init__(self, program: Path, state: Path, log: Path) -> None:
        self.port = free_port()
        self.log = log
        self._program = program
        self._state = state
        self._offset_file = state.parent / "clock"
        self._process: subprocess.Popen[bytes] | None = None
        self._steppable = False

    def make_key(self) -> str:
        return run(self._program, "key", "create", "--state", self._state, "--name", secrets.token_hex(8),
                   "--permissions", "read,control,exec,power").strip()

    def make_person(self) -> dict[str, str]:
        """Returns what they sign in with."""
        name, password = f"dana-{secrets.token_hex(4)}", secrets.token_urlsafe()
        run(self._program, "user", "create", "--state", self._state, name, stdin=password + "\n")
        return {"name": name, "password": password}

    def start(self) -> None:
        faketime = {"LD_PRELOAD": str(FAKETIME), "FAKETIME_TIMESTAMP_FILE": str(self._offset_file),
                    "FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1",
                    "FAKETIME_FORCE_MONOTONIC_FIX": "0", "NO_FAKE_STAT": "1"}
        with self.log.open("ab") as output:
            # A pool would boot a screen of the default size, which nothing here uses.
            self._process = subprocess.Popen(
                [self._program, "serve", "--state", self._state, "--listen", f"127.0.0.1:{self.port}",
                 "--egress", "none", "--pool", "0", "--keep-deleted-days", "0"],
                env=os.environ | (faketime if self._steppable else {}), stdin=subprocess.DEVNULL,
                stdout=output, stderr=output, start_new_session=True)
        await_listener(self._process, self.port, lambda: f"The server ended. See {self.log}.")

    def stop(self) -> None:
        process = self._running()
        process.terminate()
        require(process.wait(120) == 0, f"The server did not stop in order. See {self.log}.")

    def kill(self) -> None:
        process = self._running()
        process.kill()
        process.wait()

    def make_clock_steppable(self, wanted: bool) -> None:
        """libfaketime slows every look at the clock, so the server has it only when it is needed."""
        require(not wanted or FAKETIME.exists(), "Install libfaketime.")
        if wanted or self._steppable:
            self.stop()
            self.step_clock(0)
            self._steppable = wanted
            self.start()

    def step_clock(self, offset_s: int) -> None:
        """Sets how far this process's time of day is from the machine's."""
        draft = self._offset_file.with_suffix(".new")
        draft.write_text(f"{offset_s:+}\n")
        draft.replace(self._offset_file)

    def usage(self) -> Usage:
        folder = Path(f"/proc/{self._running().pid}")
        status = dict(re.findall(r"(\w+):\s*(\d+)", (folder / "status").read_text()))
        return Usage(int(status["VmRSS"]) / 1024, int(status["Threads"]), len(os.listdir(folder / "fd")))

    def _running(self) -> "subprocess.Popen[bytes]":
        assert self._process is not None
        require(self._process.poll() is None,
                f"The server ended by itself, with {self._process.returncode}. See {self.log}.")
        return self._process
