"""An agent's or a person's side of the API and the live view, over TLS with the certificate checked."""

import http.client
import json
import socket
import ssl
import struct
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import websocket

from tests.playbook.support import require


class Client:
    def __init__(self, port: int, certificate: Path, key: str = "") -> None:
        self.origin = f"https://127.0.0.1:{port}"
        self.port = port
        self.tls = ssl.create_default_context(cafile=certificate)
        self.headers = {"Authorization": f"Bearer {key}"} if key else {"Origin": self.origin}

    def send(self, method: str, path: str, body: object = None) -> tuple[http.client.HTTPResponse, bytes]:
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls, timeout=600)
        is_json = isinstance(body, dict)
        content = json.dumps(body).encode() if is_json else body if isinstance(body, bytes) else None
        kind = {"Content-Type": "application/json" if is_json else "application/octet-stream"}
        try:
            connection.request(method, "/v1" + path, content, self.headers | (kind if content else {}))
            reply = connection.getresponse()
            return reply, reply.read()
        finally:
            connection.close()

    def fetch(self, method: str, path: str, body: object = None) -> bytes:
        reply, content = self.send(method, path, body)
        require(reply.status < 300, f"{method} {path} gave {reply.status}: {content[:500]!r}")
        return content

    def call(self, method: str, path: str, body: object = None) -> Any:
        return json.loads(self.fetch(method, path, body))

    def finish(self, method: str, path: str, body: object) -> Any:
        """Starts an operation, and returns it once it has succeeded."""
        operation = self.call(method, path, body)
        while operation["status"] not in ("succeeded", "failed"):
            operation = self.call("GET", f"/operations/{operation['id']}?wait_s=25")
        require(operation["status"] == "succeeded", f"{method} {path} failed: {operation}")
        return operation

    def visit(self, url: str) -> tuple[int, bytes]:
        """Gets a link with no credentials. No DNS has its name, so this connects to loopback."""
        link = urlsplit(url)
        connection = http.client.HTTPConnection(link.netloc)
        connection.sock = self.tls.wrap_socket(socket.create_connection(("127.0.0.1", self.port), 600),
                                               server_hostname=link.hostname)
        try:
            connection.request("GET", url.removeprefix(f"https://{link.netloc}"))
            reply = connection.getresponse()
            return reply.status, reply.read()
        finally:
            connection.close()

    def sign_in(self, name: str, password: str) -> str:
        """Returns the Set-Cookie header."""
        reply, content = self.send("POST", "/session", {"name": name, "password": password})
        require(reply.status < 300, f"Signing in gave {reply.status}: {content!r}")
        cookie = reply.getheader("Set-Cookie", "")
        self.headers["Cookie"] = cookie.split(";")[0]
        return cookie


class View:
    """Just enough of RFB 3.8 to get raw pixels and move the pointer."""

    def __init__(self, client: Client, screen: str, mode: str) -> None:
        link = client.call("POST", f"{screen}/viewer", {"mode": mode})["url"]
        require(link.startswith(client.origin + "/view/"), f"The link {link} is not at the public URL")
        self._socket = websocket.create_connection(
            f"wss://127.0.0.1:{client.port}/v1{screen}/viewer", timeout=300, http_no_proxy=["127.0.0.1"],
            subprotocols=["kubi.v1", link.split("#t=")[1]], origin=client.origin,
            cookie=client.headers.get("Cookie"), sslopt={"context": client.tls})
        self._unread = bytearray()
        self._socket.send_binary(self._read(12))
        require(self._read(2) == b"\1\1", "The view offers the wrong security types")
        self._socket.send_binary(b"\1")
        self._read(4)
        self._socket.send_binary(b"\1")
        self.width, self.height, name_length = struct.unpack(">HH16xI", self._read(24))
        self._read(name_length)
        self._socket.send_binary(struct.pack(">BxHi", 2, 1, 0))

    def _read(self, count: int) -> bytes:
        while len(self._unread) < count:
            message = self._socket.recv()
            require(message, "The view was closed")
            self._unread += message
        taken = bytes(self._unread[:count])
        del self._unread[:count]
        return taken

    def count_colours(self) -> int:
        """In one whole frame."""
        self._socket.send_binary(struct.pack(">BBHHHH", 3, 0, 0, 0, self.width, self.height))
        colours: set[int] = set()
        for _ in range(struct.unpack(">xxH", self._read(4))[0]):
            width, height, encoding = struct.unpack(">4xHHi", self._read(12))
            require(encoding == 0, f"The view sent the encoding {encoding}")
            colours.update(memoryview(self._read(width * height * 4)).cast("I"))
        return len(colours)

    def move_pointer(self, x: int, y: int) -> None:
        self._socket.send_binary(struct.pack(">BBHH", 5, 0, x, y))

    def close(self) -> None:
        self._socket.close()
