"""screenhost through REST, on a connection that stays open."""

import http.client
import json
import select
import ssl
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from bench.support import BenchError, require
from bench.viewer import Viewer


class Rest:
    def __init__(self, port: int, credentials: dict[str, str]) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)
        self._credentials = credentials
        self.port = port

    def over_tls(self, port: int, certificate: Path) -> "Rest":
        """The same caller, through a proxy."""
        rest = Rest(port, self._credentials)
        trust = ssl.create_default_context(cafile=certificate)
        rest._connection = http.client.HTTPSConnection("127.0.0.1", port, timeout=300, context=trust)
        return rest

    @staticmethod
    def of_person(port: int, name: str, password: str) -> "Rest":
        rest = Rest(port, {"Origin": f"http://127.0.0.1:{port}"})
        body = json.dumps({"name": name, "password": password}).encode()
        reply = rest.open("POST", "/session", body, {"Content-Type": "application/json"})
        reply.read()
        rest._credentials["Cookie"] = reply.headers["Set-Cookie"].partition(";")[0]
        return rest

    def close(self) -> None:
        self._connection.close()

    def open(self, method: str, path: str, body: bytes | Iterable[bytes] | None = None,
             headers: dict[str, str] | None = None) -> http.client.HTTPResponse:
        """Sends a request. The caller reads the reply to its end."""
        # The server closes a connection that has been idle for long.
        if self._connection.sock and select.select([self._connection.sock], [], [], 0)[0]:
            self.close()
        try:
            self._connection.request(method, "/v1" + path, body, self._credentials | (headers or {}))
            reply = self._connection.getresponse()
        except BaseException:
            self.close()
            raise
        if reply.status >= 300:
            raise BenchError(f"{method} {path} gave {reply.status}: {reply.read().decode()}")
        return reply

    def call(self, method: str, path: str, body: object = None) -> Any:
        if body is None:
            return json.load(self.open(method, path))
        headers = {"Content-Type": "application/json"}
        return json.load(self.open(method, path, json.dumps(body).encode(), headers))

    def open_viewer(self, path: str, ticket: str) -> Viewer:
        return Viewer(f"ws://127.0.0.1:{self.port}/v1{path}", subprotocols=["kubi.v1", ticket],
                      cookie=self._credentials.get("Cookie"))

    def finish(self, operation: Any) -> Any:
        while operation["status"] in ("queued", "running"):
            operation = self.call("GET", f"/operations/{operation['id']}?wait_s=25")
        require(operation["status"] == "succeeded", f"{operation['kind']} failed: {operation['error']}")
        return operation


class Screen:
    def __init__(self, rest: Rest, screen_id: str) -> None:
        self.id = screen_id
        self._rest = rest
        self._path = f"/screens/{screen_id}"

    def get(self, route: str) -> bytes:
        return self._rest.open("GET", self._path + route).read()

    def post(self, route: str, **fields: object) -> Any:
        return self._rest.call("POST", self._path + route, fields)

    def operate(self, route: str, **fields: object) -> Any:
        return self._rest.finish(self.post(route, **fields))

    def delete(self) -> None:
        self._rest.finish(self._rest.call("DELETE", self._path))

    def act(self, route: str, **fields: object) -> None:
        reply = self.post(route, screenshot="none", **fields)
        require(reply["status"] == "completed", f"{route} failed: {reply['results']}")

    def execute(self, **fields: object) -> str:
        reply = self.post("/exec", **fields)
        require(reply["exit_code"] == 0, f"A command in the guest failed: {reply}")
        return str(reply["stdout"])

    @contextmanager
    def running(self, *argv: str) -> Iterator[None]:
        command = self.post("/exec", argv=argv, wait_s=0)["id"]
        yield
        self.post(f"/exec/{command}/kill", signal="KILL")
        self.get(f"/exec/{command}?wait_s=25")

    @contextmanager
    def open_port(self, port: int) -> Iterator[Any]:
        yield self._rest.call("PUT", f"{self._path}/ports/{port}", {})
        self._rest.open("DELETE", f"{self._path}/ports/{port}").read()

    def open_viewer(self, mode: str = "view") -> Viewer:
        ticket = self.post("/viewer", mode=mode)["url"].rpartition("#t=")[2]
        return self._rest.open_viewer(f"{self._path}/viewer", ticket)

    def take_control(self) -> None:
        self._rest.call("POST", f"{self._path}/control")

    def release_control(self) -> None:
        self._rest.call("DELETE", f"{self._path}/control")

    def upload(self, path: str, body: bytes | Iterable[bytes], size: int) -> None:
        headers = {"Content-Type": "application/octet-stream", "Content-Length": str(size)}
        self._rest.open("PUT", self._file_route(path), body, headers).read()

    def download(self, path: str) -> http.client.HTTPResponse:
        return self._rest.open("GET", self._file_route(path))

    def _file_route(self, path: str) -> str:
        return f"{self._path}/files?{urlencode({'path': path})}"
