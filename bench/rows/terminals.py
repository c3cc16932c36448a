"""A key's echo at the shell's prompt, from a terminal on the host."""

import fcntl
import os
import select
import struct
import subprocess
import termios
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.interfaces import environment
from bench.lab import Lab
from bench.plain_vm import wait_until_idle
from bench.report import Comparison, Timing
from bench.support import in_turns, require

ROWS, COLUMNS = 24, 1000
#: A line of these is a comment, so the shell runs nothing.
KEY = b"#"
LIMIT_S = 120


@contextmanager
def shell(lab: Lab, *argv: str | Path) -> Iterator[Callable[[], None]]:
    """Runs the program on a new terminal. Gives a function that types a key and waits for its echo."""
    keyboard, terminal = os.openpty()

    def type_until(keys: bytes, expected: bytes) -> None:
        os.write(keyboard, keys)
        shown = b""
        while expected not in shown:
            ready = select.select([keyboard], [], [], LIMIT_S)[0]
            require(bool(ready), f"{argv[0]} showed {shown!r}, and not {expected!r}.")
            shown += os.read(keyboard, 4096)

    try:
        # The terminal is wide, so that the shell does not have to wrap the line.
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        with subprocess.Popen(["setsid", "--ctty", *argv], stdin=terminal, stdout=terminal, stderr=terminal,
                              env=environment(lab) | {"TERM": "xterm-256color"}) as process:
            try:
                type_until(b"", b"$ ")
                yield lambda: type_until(KEY, KEY)
                type_until(b"\rexit 7\r", b"logout")
                require(process.wait(LIMIT_S) == 7, f"{argv[0]} did not end with the shell's exit code.")
            finally:
                process.terminate()
    finally:
        os.close(keyboard)
        os.close(terminal)


def echo(lab: Lab) -> list[Comparison]:
    vm = lab.plain_vm
    with shell(lab, *lab.ssh.command("-t")) as peer, \
            shell(lab, lab.settings.program, "shell", lab.screen.id) as ours:
        wait_until_idle(vm.name)
        lab.let_screen_rest()
        timings = in_turns({"screenhost shell": ours, "ssh -t": peer}, lab.settings.samples)
    ours_timing, peer_timing = (Timing(*each) for each in timings.items())
    return [Comparison("A key's echo in a terminal", ours_timing, peer_timing, 1)]
