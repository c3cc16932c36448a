"""Calls to a server that may be gone, slow or cut off. A failure is a reply here, not an exception."""

import enum
import http.client
import json
import random
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from bench.support import require

#: The longest that a healthy server is waited for. The guests are emulated, and the machine may be busy.
PATIENCE_S = 240


class Outcome(enum.Enum):
    ACKNOWLEDGED = enum.auto()
    REFUSED = enum.auto()
    IN_DOUBT = enum.auto()


@dataclass
class Reply:
    #: 0 if none came.
    status: int
    sent_at: float
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)
    answered_at: float = field(default_factory=time.monotonic)
    #: An earlier attempt may have run.
    after_doubt: bool = False

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def json(self) -> Any:
        return json.loads(self.body)

    @property
    def code(self) -> str:
        return "ok" if self.ok else str(self.json["error"]["code"]) if self.status else "no answer"

    @property
    def replayed(self) -> bool:
        return "Idempotent-Replayed" in self.headers

    @property
    def outcome(self) -> Outcome:
        if self.ok:
            return Outcome.ACKNOWLEDGED
        certain = self.status and not self.after_doubt and self.json["error"]["outcome"] == "not_applied"
        return Outcome.REFUSED if certain else Outcome.IN_DOUBT


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    #: Bytes go as they are, and all else as JSON.
    body: object = None
    idempotency_key: str = field(default_factory=secrets.token_hex)


class Line:
    """The way to the server. While `dropping` is set, it cuts every other call."""

    def __init__(self, port: int, seed: int) -> None:
        self.port = port
        self.dropping = threading.Event()
        self._random = random.Random(seed)

    def exchange(self, request: Request, credentials: dict[str, str]) -> Reply:
        is_raw = isinstance(request.body, bytes)
        body = (request.body if isinstance(request.body, bytes)
                else b"" if request.body is None else json.dumps(request.body).encode())
        headers = credentials | {"Content-Type": "application/octet-stream" if is_raw else "application/json",
                                 "Content-Length": str(len(body)),
                                 "Idempotency-Key": request.idempotency_key}
        cut = self.dropping.is_set() and self._random.random() < 0.5
        if cut and self._random.random() < 0.3:
            body = body[:len(body) // 2]
        sent_at = time.monotonic()
        try:
            with closing(http.client.HTTPConnection("127.0.0.1", self.port, PATIENCE_S)) as connection:
                try:
                    connection.request(request.method, "/v1" + request.path, body, headers)
                except BrokenPipeError:
                    # An upload can be refused before its end, and the reply is still there to read.
                    pass
                if cut:
                    return Reply(0, sent_at)
                response = connection.getresponse()
                return Reply(response.status, sent_at, response.read(), dict(response.headers))
        except (OSError, http.client.HTTPException):
            return Reply(0, sent_at)


@dataclass(frozen=True)
class Caller:
    line: Line
    credentials: dict[str, str]

    @staticmethod
    def of_key(line: Line, key: str) -> "Caller":
        return Caller(line, {"Authorization": f"Bearer {key}"})

    def once(self, request: Request) -> Reply:
        return self.line.exchange(request, self.credentials)

    def send(self, request: Request, retry: Callable[[Reply], bool] = lambda _: False) -> Reply:
        """Repeats the call until there is a definite reply, and one that `retry` does not want repeated."""
        deadline = time.monotonic() + PATIENCE_S
        doubt = False
        while True:
            reply = self.once(request)
            reply.after_doubt = doubt
            if reply.code not in ("no answer", "IDEMPOTENCY_KEY_IN_USE") and (reply.ok or not retry(reply)):
                return reply
            require(time.monotonic() < deadline,
                    f"{request.method} {request.path} still gives {reply.code} after {PATIENCE_S} s.")
            doubt = reply.outcome is Outcome.IN_DOUBT
            time.sleep(0.3)

    def insist(self, method: str, path: str, body: object = None) -> Reply:
        """A call that has to succeed, sooner or later."""
        reply = self.send(Request(method, path, body), lambda failed: bool(failed.json["error"]["retryable"]))
        require(reply.ok, f"{method} {path} gave {reply.status}: {reply.body[:400]!r}")
        return reply

    def get(self, path: str) -> Any:
        return self.insist("GET", path).json

    def rows(self, path: str) -> Iterator[Any]:
        """All of a list, newest first."""
        after = ""
        while True:
            page = self.get(f"{path}?limit=100{after}")
            yield from page["data"]
            if not page["next"]:
                return
            after = f"&after={page['next']}"

    def await_end(self, operation: Any) -> Any:
        deadline = time.monotonic() + 3 * PATIENCE_S
        while not operation["done_at"]:
            require(time.monotonic() < deadline, f"{operation['kind']} does not end.")
            operation = self.get(f"/operations/{operation['id']}?wait_s=25")
        return operation

    def operate(self, method: str, path: str, body: object = None) -> Any:
        operation = self.await_end(self.insist(method, path, body).json)
        require(operation["status"] == "succeeded", f"{operation['kind']} failed: {operation['error']}")
        return operation
