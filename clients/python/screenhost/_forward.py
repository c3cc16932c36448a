from __future__ import annotations

import asyncio
import os
import socket
import struct
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress

from ._errors import ScreenhostError, connection_lost
from ._transport import Endpoint
from ._tunnel import carry

_LINGER_NONE = struct.pack("HH" if os.name == "nt" else "ii", 1, 0)


class Forward:
    """A port of 127.0.0.1 that leads to a port of the guest, until `close` or the end of a `with` block."""

    def __init__(
        self, endpoint: Endpoint, local_port: int, on_error: Callable[[ScreenhostError], object] | None
    ) -> None:
        self._endpoint = endpoint
        self._on_error = on_error
        self._listener = socket.create_server(("127.0.0.1", local_port), backlog=socket.SOMAXCONN)
        self._listener.setblocking(False)
        self.local_port: int = self._listener.getsockname()[1]
        #: Why the latest failed connection failed. It is set before that connection is reset.
        self.error: ScreenhostError | None = None
        self._closed: Future[None] = Future()
        # One thread serves every connection, since two threads cannot share a TLS socket.
        self._thread = threading.Thread(target=self._run, name=f"screenhost forward {self.local_port}")
        self._thread.daemon = True
        self._thread.start()

    def __repr__(self) -> str:
        return f"<Forward 127.0.0.1:{self.local_port}>"

    def __enter__(self) -> Forward:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop listening, and reset the connections that are still open."""
        with suppress(InvalidStateError):
            self._closed.set_result(None)
        if threading.current_thread() is not self._thread:
            self._thread.join()

    def _run(self) -> None:
        async def until_closed() -> None:
            accepting = asyncio.create_task(self._accept())
            await asyncio.wrap_future(self._closed)
            accepting.cancel()

        # `run` cancels the connections' tasks, and waits for them.
        with self._listener:
            asyncio.run(until_closed())

    async def _accept(self) -> None:
        # The loop has only weak references to its tasks.
        tasks = set()
        while True:
            try:
                local, _ = await asyncio.get_running_loop().sock_accept(self._listener)
            except OSError as cause:
                # The process has probably run out of descriptors, and will get some back.
                self._report(connection_lost(f"127.0.0.1:{self.local_port}", cause, False))
                await asyncio.sleep(1)
                continue
            task = asyncio.create_task(self._serve(local))
            tasks.add(task)
            task.add_done_callback(tasks.discard)

    async def _serve(self, local: socket.socket) -> None:
        with local:
            try:
                local.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                await carry(local, self._endpoint)
            except BaseException as failure:
                # After an orderly close, the local program would take a cut stream for a whole one.
                local.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _LINGER_NONE)
                if not isinstance(failure, ScreenhostError):
                    raise
                self._report(failure)

    def _report(self, error: ScreenhostError) -> None:
        self.error = error
        if self._on_error:
            self._on_error(error)
        else:
            warnings.warn(f"A connection to 127.0.0.1:{self.local_port} failed: {error}", RuntimeWarning)
