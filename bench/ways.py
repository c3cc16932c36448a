"""The ways to a web server in a guest: a port, a tunnel through each forwarder, and `ssh -L`."""

import http.client
import itertools
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from bench.interfaces import bundle, environment
from bench.lab import GUEST_FOLDER, Lab
from bench.scenes.service import BLOCK
from bench.ssh import LOGIN
from bench.support import MIB, SCENES, BenchError, await_listener, background, free_port, require

GUEST_PORT = 8000
PORT, CLI = "Port", "Tunnel, CLI"


class Way:
    """A client of bench/scenes/service.py. Its connection stays open until `close`."""

    def __init__(self, name: str, url: str, headers: dict[str, str] | None = None) -> None:
        self.name = name
        self._url = urlsplit(url)
        self._headers = headers or {}
        self._connection = http.client.HTTPConnection(self._url.netloc, timeout=300)

    def close(self) -> None:
        self._connection.close()

    def ask(self) -> None:
        require(self._send("GET", 0).read() == b"ok", f"{self.name} changed a small reply.")

    def download(self, mib: int) -> None:
        reply = self._send("GET", mib)
        same = all(reply.read(MIB) == BLOCK for _ in range(mib)) and not reply.read()
        require(same, f"{self.name} changed a download.")

    def upload(self, mib: int) -> None:
        require(self._send("PUT", mib).read() == b"ok", f"{self.name} changed an upload.")

    def _send(self, method: str, mib: int) -> http.client.HTTPResponse:
        body = itertools.repeat(BLOCK, mib) if method == "PUT" else None
        length = {"Content-Length": str(mib * MIB)} if body else {}
        self._connection.request(method, f"{self._url.path}/{mib}", body, self._headers | length)
        reply = self._connection.getresponse()
        if reply.status != 200:
            raise BenchError(f"{self.name} gave {reply.status}: {reply.read().decode()}")
        return reply


@contextmanager
def tunnel(lab: Lab, name: str, *forwarder: str | Path) -> Iterator[Way]:
    port, log = free_port(), lab.folder / "forwarder.log"
    with log.open("ab") as output, background(*forwarder, lab.screen.id, f"{port}:{GUEST_PORT}",
                                              env=environment(lab), stdout=output, stderr=output) as process:
        await_listener(process, port, lambda: f"{name} ended: {log.read_text()}")
        with closing(Way(name, f"http://127.0.0.1:{port}")) as way:
            yield way


@contextmanager
def our_ways(lab: Lab) -> Iterator[list[Way]]:
    forwarders: dict[str, list[str | Path]] = {
        CLI: [lab.settings.program, "forward"],
        "Tunnel, Python": [sys.executable, "-B", "-m", "bench.forward"],
        "Tunnel, TypeScript": ["node", bundle(lab, "forward")]}
    with ExitStack() as stack:
        stack.enter_context(lab.screen.running("python3", f"{GUEST_FOLDER}/service.py", str(GUEST_PORT)))
        lab.let_screen_rest()
        port = stack.enter_context(lab.screen.open_port(GUEST_PORT))
        yield [stack.enter_context(closing(Way(PORT, port["url"], {"Kubi-Port-Token": port["token"]}))),
               *(stack.enter_context(tunnel(lab, name, *argv)) for name, argv in forwarders.items())]


@contextmanager
def peer_way(lab: Lab) -> Iterator[Way]:
    vm = lab.plain_vm
    lab.ssh.copy(SCENES / "service.py", f"{LOGIN}:service.py")
    with vm.running("python3", "/home/user/service.py", str(GUEST_PORT)), \
            lab.ssh.forward(GUEST_PORT) as port, closing(Way("ssh -L", f"http://127.0.0.1:{port}")) as way:
        yield way
