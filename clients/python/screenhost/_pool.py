from __future__ import annotations

import os
import ssl
import threading
import time
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import SplitResult

# The server closes a connection that has been idle for 120 s, and a proxy may do so sooner.
_IDLE_S = 30


class Pool:
    """Kept-alive connections. Each is used by one thread at a time."""

    def __init__(self, address: SplitResult, timeout_s: float) -> None:
        self._host = address.netloc
        self._timeout_s = timeout_s
        self.tls = ssl.create_default_context() if address.scheme == "https" else None
        self._lock = threading.Lock()
        self._idle: list[tuple[HTTPConnection, float, int]] = []

    def take(self) -> HTTPConnection:
        with self._lock:
            while self._idle:
                connection, since, process = self._idle.pop()
                # A forked process must not share its parent's sockets.
                if time.monotonic() - since < _IDLE_S and process == os.getpid():
                    return connection
                connection.close()
        return self.connect()

    def connect(self) -> HTTPConnection:
        connection = (HTTPSConnection(self._host, timeout=self._timeout_s, context=self.tls) if self.tls
                      else HTTPConnection(self._host, timeout=self._timeout_s))
        try:
            connection.connect()
        except BaseException:
            connection.close()
            raise
        return connection

    def give_back(self, connection: HTTPConnection) -> None:
        if connection.sock is not None:
            with self._lock:
                self._idle.append((connection, time.monotonic(), os.getpid()))

    def close(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for connection, _, _ in idle:
            connection.close()
