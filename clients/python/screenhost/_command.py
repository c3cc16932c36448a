from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from . import types as t
from ._api import LONGEST_WAIT_S
from ._calls import ScreenCalls

# All that the server keeps of a stream.
OUTPUT_BYTES = 1 << 20


class Output(NamedTuple):
    stream: Literal["stdout", "stderr"]
    text: str


class Command:
    """A command that has been started. Iterate over it for its output, as it comes."""

    def __init__(self, screen: ScreenCalls, started: t.Exec) -> None:
        self._screen = screen
        self._started = started
        self.id = started["id"]
        #: The latest reply. Once the output has ended, it has the `exit_code`.
        self.state = started
        #: Whether iterating fell so far behind that the server dropped some output.
        self.output_dropped = False

    def __iter__(self) -> Iterator[Output]:
        state = self._started
        while True:
            self.output_dropped |= state["output_dropped"]
            if state["stdout"]:
                yield Output("stdout", state["stdout"])
            if state["stderr"]:
                yield Output("stderr", state["stderr"])
            behind = (state["stdout_next"] < state["stdout_bytes"]
                      or state["stderr_next"] < state["stderr_bytes"])
            if state["status"] != "running" and not behind:
                return
            state = self.state = self._screen.get_exec(
                self.id, until="output", wait_s=LONGEST_WAIT_S, max_bytes=OUTPUT_BYTES,
                stdout_from=state["stdout_next"], stderr_from=state["stderr_next"],
            )

    def wait(self) -> t.Exec:
        """Wait for the command to end. The reply has the last 1 MiB of each stream."""
        state = self._started
        while state["status"] == "running":
            state = self.state = self._screen.get_exec(self.id, wait_s=LONGEST_WAIT_S, max_bytes=OUTPUT_BYTES)
        return state

    def kill(self, signal: Literal["TERM", "INT", "KILL"] = "TERM") -> None:
        """Send a signal to the command's process group."""
        self.state = self._screen.kill_exec(self.id, signal=signal)
