"""A server of the benchmark's own, and a screen on it."""

import os
import re
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.rest import Rest, Screen
from bench.support import background, require, run, say, wait_until


@dataclass(frozen=True)
class Server:
    pid: int
    rest: Rest

    def reset_peak_memory(self) -> None:
        Path(f"/proc/{self.pid}/clear_refs").write_text("5")

    def peak_memory_mib(self) -> float:
        return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0]) / 1024


@contextmanager
def start_server(program: Path, images: Path, folder: Path) -> Iterator[Server]:
    state, log = folder / "state", folder / "server.log"
    # The host's own settings are not what is being measured.
    env = {name: value for name, value in os.environ.items() if not name.startswith("SCREENHOST_")}
    key = run(program, "key", "create", "--state", state, "--name", "bench",
              "--permissions", "read,control,exec,power", env=env).strip()
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with log.open("wb") as output, background(
            program, "serve", "--state", state, "--images", images, "--listen", f"127.0.0.1:{port}",
            "--egress", "none", env=env, stdout=output, stderr=output) as process:

        def listening() -> bool:
            require(process.poll() is None, f"The server ended: {log.read_text()}")
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        wait_until(listening, "the server")
        with closing(Rest(port, key)) as rest:
            yield Server(process.pid, rest)


@contextmanager
def create_screen(rest: Rest) -> Iterator[Screen]:
    say("Starting a screen")
    operation = rest.call("POST", "/screens", {"kind": "disposable"})
    try:
        rest.finish(operation)
        yield Screen(rest, operation["screen_id"])
    finally:
        # An interrupted call may have left half a reply on the connection.
        rest.close()
        rest.finish(rest.call("DELETE", f"/screens/{operation['screen_id']}"))
