"""A server of the benchmark's own, and a screen on it."""

import os
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.rest import Rest, Screen
from bench.support import await_listener, background, free_port, run, say


@dataclass(frozen=True)
class Server:
    pid: int
    rest: Rest
    #: Makes a person, and signs them in.
    sign_in: Callable[[], Rest]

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
    port = free_port()

    def sign_in() -> Rest:
        password = secrets.token_urlsafe()
        run(program, "user", "create", "--state", state, "bench", env=env, stdin=password + "\n")
        return Rest.of_person(port, "bench", password)

    with log.open("wb") as output, background(
            program, "serve", "--state", state, "--images", images, "--listen", f"127.0.0.1:{port}",
            "--egress", "none", env=env, stdout=output, stderr=output) as process:
        await_listener(process, port, lambda: f"The server ended: {log.read_text()}")
        with closing(Rest(port, {"Authorization": f"Bearer {key}"})) as rest:
            yield Server(process.pid, rest, sign_in)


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
