from __future__ import annotations

import json
import os
import ssl
from collections.abc import Callable, Generator
from http.client import HTTPConnection, HTTPException, HTTPResponse
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

from ._errors import ScreenhostError, connection_lost, refusal
from ._pool import Pool
from ._request import Content, Request
from ._retries import Retries

PIECE_BYTES = 256 << 10

_T = TypeVar("_T")
_Headers = dict[str, str]
_Reader = Callable[[HTTPConnection, HTTPResponse], _T]


class Endpoint(NamedTuple):
    """What it takes to open a WebSocket for a request."""

    url: str
    target: str
    headers: _Headers
    tls: ssl.SSLContext | None
    timeout_s: float


class Transport:
    """Sends requests, and repeats those that are safe to repeat."""

    def __init__(self, url: str, key: str, run: str | None, retries: int, timeout_s: float) -> None:
        address = urlsplit(url)
        self._url = url
        self._prefix = address.path + "/v1"
        self._pool = Pool(address, timeout_s)
        self._retries = retries
        self._timeout_s = timeout_s
        self._headers = {"Authorization": f"Bearer {key}"} | ({"Kubi-Run": run} if run else {})

    def close(self) -> None:
        self._pool.close()

    def fetch(self, request: Request) -> tuple[HTTPResponse, bytes]:
        return self._send(request, self._read_whole)

    def endpoint(self, request: Request) -> Endpoint:
        target = self._prefix + request.target()
        return Endpoint(self._url, target, self._headers, self._pool.tls, self._timeout_s)

    def stream(
        self, request: Request, on_begin: Callable[[HTTPResponse], object] | None = None
    ) -> Generator[bytes, None, None]:
        connection, response = self._send(request, lambda *both: both)
        try:
            if on_begin:
                on_begin(response)
            while piece := response.read1(PIECE_BYTES):
                yield piece
            if response.length:
                raise HTTPException(f"{response.length} bytes are missing")
        except BaseException as cause:
            connection.close()
            if isinstance(cause, (OSError, HTTPException)):
                raise connection_lost(self._url, cause, False) from cause
            raise
        finally:
            response.close()
        self._pool.give_back(connection)

    def _read_whole(self, connection: HTTPConnection, response: HTTPResponse) -> tuple[HTTPResponse, bytes]:
        body = response.read()
        self._pool.give_back(connection)
        return response, body

    def _send(self, request: Request, read: _Reader[_T]) -> _T:
        headers = self._headers.copy()
        body = None if request.body is None else json.dumps(request.body, ensure_ascii=False).encode()
        if body is not None:
            headers["Content-Type"] = "application/json"
        if request.verb == "POST":
            headers["Idempotency-Key"] = os.urandom(16).hex()
        retries = Retries(self._retries if not request.content or request.content.repeatable else 0)
        while True:
            try:
                return self._attempt(request, headers, body, read)
            except ScreenhostError as error:
                retries.pause_or_raise(error)

    def _attempt(self, request: Request, headers: _Headers, body: bytes | None, read: _Reader[_T]) -> _T:
        target = self._prefix + request.target()
        try:
            # What can be sent only once is not risked on a connection that the server may have closed.
            once = request.content and not request.content.repeatable
            connection = self._pool.connect() if once else self._pool.take()
        except OSError as cause:
            raise connection_lost(self._url, cause, False) from cause
        try:
            if request.content:
                _upload(connection, target, headers, request.content)
            else:
                connection.request(request.verb, target, body, headers)
            response = connection.getresponse()
            if response.status < 300:
                return read(connection, response)
            _, refused = self._read_whole(connection, response)
        except _SourceFailed as failure:
            connection.close()
            raise failure.cause from None
        except (OSError, HTTPException) as cause:
            connection.close()
            # The other connections are as old, and have probably gone the same way.
            self._pool.close()
            raise connection_lost(self._url, cause, request.verb != "GET") from cause
        except BaseException:
            connection.close()
            raise
        raise refusal(response.status, refused)


class _SourceFailed(Exception):
    """Keeps a failure to read the caller's file apart from one of the connection."""

    def __init__(self, cause: Exception) -> None:
        self.cause = cause


def _upload(connection: HTTPConnection, target: str, headers: _Headers, content: Content) -> None:
    def pieces() -> Generator[bytes, None, None]:
        try:
            yield from content.pieces()
        except Exception as cause:
            raise _SourceFailed(cause) from None

    headers = headers | {"Content-Type": content.media_type}
    if content.size is not None:
        headers["Content-Length"] = str(content.size)
    try:
        connection.request("PUT", target, pieces(), headers)
    except (BrokenPipeError, ConnectionResetError):
        # A server that refuses a file hangs up without reading it, and its reply says why.
        pass
