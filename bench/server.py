"""A server of the benchmark's own, and a screen on it."""

import os
import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.rest import Rest, Screen
from bench.support import await_listener, background, free_port, run, wait_until


@dataclass(frozen=True)
class Server:
    pid: int
    rest: Rest
    #: Makes a person, and signs them in.
    sign_in: Callable[[], Rest]
    #: Runs the shell client, and returns what it prints.
    cli: Callable[..., str]
    #: The address and the key, for a client.
    variables: dict[str, str]
    #: When it was started, by `time.perf_counter`.
    began: float

    def await_pool(self, size: int) -> None:
        def is_full() -> bool:
            metrics = self.rest.open("GET", "/metrics").read().decode()
            return f'vms{{state="ready"}} {size}' in metrics and 'vms{state="preparing"} 0' in metrics

        wait_until(is_full, "the pool to fill", limit_s=600)

    def await_still_pool(self) -> None:
        # A pool begins to refill a second after a create, and one VM at a time.
        busy_at = time.monotonic()

        def is_still() -> bool:
            nonlocal busy_at
            if b'vms{state="preparing"} 0' not in self.rest.open("GET", "/metrics").read():
                busy_at = time.monotonic()
            return time.monotonic() - busy_at > 2

        wait_until(is_still, "the pool to rest", limit_s=600)

    def reset_peak_memory(self) -> None:
        Path(f"/proc/{self.pid}/clear_refs").write_text("5")

    def peak_memory_mib(self) -> float:
        return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0]) / 1024


@contextmanager
def start_server(program: Path, images: Path, folder: Path, *flags: str,
                 permissions: str = "read,control,exec,power,network") -> Iterator[Server]:
    state, log = folder / "state", folder / "server.log"
    # The host's own settings are not what is being measured.
    env = {name: value for name, value in os.environ.items() if not name.startswith("SCREENHOST_")}
    key = run(program, "key", "create", "--state", state, "--name", "bench",
              "--permissions", permissions, env=env).strip()
    port = free_port()
    variables = {"SCREENHOST_URL": f"http://127.0.0.1:{port}", "SCREENHOST_KEY": key}

    def sign_in() -> Rest:
        name, password = f"bench-{secrets.token_hex(4)}", secrets.token_urlsafe()
        run(program, "user", "create", "--state", state, name, env=env, stdin=password + "\n")
        return Rest.of_person(port, name, password)

    def cli(*arguments: str) -> str:
        return run(program, *arguments, env=env | variables).strip()

    began = time.perf_counter()
    with log.open("ab") as output, background(
            program, "serve", "--state", state, "--images", images, "--listen", f"127.0.0.1:{port}",
            "--egress", "none", *flags, env=env, stdout=output, stderr=output) as process:
        await_listener(process, port, lambda: f"The server ended: {log.read_text()}")
        with closing(Rest(port, {"Authorization": f"Bearer {key}"})) as rest:
            yield Server(process.pid, rest, sign_in, cli, variables, began)


@contextmanager
def create_screen(rest: Rest) -> Iterator[Screen]:
    operation = rest.call("POST", "/screens", {"kind": "disposable"})
    try:
        rest.finish(operation)
        yield Screen(rest, operation["screen_id"])
    finally:
        # An interrupted call may have left half a reply on the connection.
        rest.close()
        Screen(rest, operation["screen_id"]).delete()
