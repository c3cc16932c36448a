"""A server on loopback that records requests, and gives the answers that a test has lined up."""

from __future__ import annotations

import json
import socket
import ssl
import sys
import threading
import unittest
from collections.abc import Callable
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from screenhost import Client

SCREEN_ID = "scr_" + "0" * 20
SCREEN = f"/v1/screens/{SCREEN_ID}"
DONE = {"id": "op_1", "screen_id": SCREEN_ID, "done_at": "2030-01-31T12:00:00Z", "error": None}
COMPLETED = {"status": "completed", "results": []}


@dataclass
class Seen:
    verb: str
    path: str
    query: dict[str, str]
    headers: Message
    port: int
    body: bytes = b""

    @property
    def json(self) -> Any:
        return json.loads(self.body)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Mock

    def serve(self) -> None:
        url = urlsplit(self.path)
        self.seen = Seen(self.command, url.path, dict(parse_qsl(url.query)), self.headers,
                         self.client_address[1])
        self.server.seen.append(self.seen)
        answer: Any = self.server.answers.pop(0) if self.server.answers else refuse("UNEXPECTED_CALL")
        (answer if callable(answer) else reply(answer))(self)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def read_chunk(self) -> bytes:
        return self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]

    def read_body(self) -> None:
        if self.headers["Transfer-Encoding"]:
            self.seen.body += b"".join(iter(self.read_chunk, b""))
        else:
            self.seen.body = self.rfile.read(int(self.headers["Content-Length"] or 0))

    def begin(self, size: int, status: int = 200) -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(size))
        self.end_headers()

    def log_message(self, *_: Any) -> None:
        pass


Answer = Callable[[Handler], None]


def reply(body: object, status: int = 200) -> Answer:
    def answer(handler: Handler) -> None:
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        handler.read_body()
        handler.begin(len(data), status)
        handler.wfile.write(data)

    return answer


def error(code: str, **fields: object) -> dict[str, object]:
    return {"code": code, "message": "It went wrong.", "request_id": "req_1", "retryable": False,
            "retry_after": None, "outcome": "not_applied", "details": {}, **fields}


def refuse(code: str, **fields: object) -> Answer:
    return reply({"error": error(code, **fields)}, 409)


def busy(code: str = "SCREEN_UNAVAILABLE") -> Answer:
    return refuse(code, retryable=True, retry_after=0)


def hang_up(handler: Handler) -> None:
    handler.read_body()
    handler.close_connection = True


def cut_short(handler: Handler) -> None:
    handler.begin(100)
    handler.wfile.write(b"half")
    handler.close_connection = True


class Mock(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers: list[Any] = []
        self.seen: list[Seen] = []
        #: With this, new connections use TLS.
        self.tls: ssl.SSLContext | None = None

    def get_request(self) -> tuple[socket.socket, Any]:
        connection, address = super().get_request()
        return self.tls.wrap_socket(connection, server_side=True) if self.tls else connection, address

    def handle_error(self, request: Any, address: Any) -> None:
        # A client that refuses a download, or closes a forward, hangs up in the middle of an answer.
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, address)


class MockTest(unittest.TestCase):
    """Has a client that retries twice, and a screen that it has looked up."""

    def setUp(self) -> None:
        self.mock = Mock()
        self.seen = self.mock.seen
        threading.Thread(target=self.mock.serve_forever, args=[0.005], daemon=True).start()
        self.addCleanup(self.mock.server_close)
        self.addCleanup(self.mock.shutdown)
        self.client = self.enterContext(Client(self.mock.url, "key", retries=2))
        self.answer({})
        self.screen = self.client.screen(SCREEN_ID)
        self.seen.clear()

    def tearDown(self) -> None:
        self.assertEqual(self.mock.answers, [], "Some answers were never asked for.")

    def answer(self, *answers: object) -> None:
        self.mock.answers += answers
