"""Carries one local TCP connection through a tunnel's WebSocket."""

from __future__ import annotations

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import suppress
from urllib.parse import urlsplit

from wsproto import ConnectionType, WSConnection, events
from wsproto.connection import ConnectionState
from wsproto.utilities import RemoteProtocolError

from ._errors import connection_lost, refusal, tunnel_closed
from ._transport import PIECE_BYTES, Endpoint

_NORMAL_CLOSE = 1000


class _LocalGone(Exception):
    """The local program has dropped its connection, which is no failure of the tunnel."""


class _Tunnel:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._protocol = WSConnection(ConnectionType.CLIENT)
        self._events = self._receive()

    async def shake_hands(self, endpoint: Endpoint) -> None:
        headers = [(name.encode(), value.encode("latin-1")) for name, value in endpoint.headers.items()]
        self._send(events.Request(urlsplit(endpoint.url).netloc, endpoint.target, extra_headers=headers))
        answer = await anext(self._events)
        if isinstance(answer, events.RejectConnection):
            body, is_whole = b"", not answer.has_body
            while not is_whole and isinstance(part := await anext(self._events), events.RejectData):
                body, is_whole = body + part.data, part.body_finished
            raise refusal(answer.status_code, body)

    async def carry(self, local: socket.socket) -> None:
        sending = asyncio.create_task(self._to_guest(local))
        receiving = asyncio.create_task(self._from_guest(local))
        try:
            await asyncio.wait([sending, receiving], return_when=asyncio.FIRST_COMPLETED)
            if not receiving.done():
                sending.result()
            await receiving
        finally:
            sending.cancel()
            receiving.cancel()
            await asyncio.gather(sending, receiving, return_exceptions=True)

    def close(self) -> None:
        is_open = self._protocol.state in (ConnectionState.OPEN, ConnectionState.REMOTE_CLOSING)
        if is_open and not self._writer.is_closing():
            self._send(events.CloseConnection(_NORMAL_CLOSE))
        self._writer.transport.abort()

    def _send(self, event: events.Event) -> None:
        self._writer.write(self._protocol.send(event))

    async def _receive(self) -> AsyncIterator[events.Event]:
        while data := await self._reader.read(PIECE_BYTES):
            self._protocol.receive_data(data)
            for event in self._protocol.events():
                yield event
        raise ConnectionError("The server hung up.")

    async def _to_guest(self, local: socket.socket) -> None:
        while True:
            try:
                data = await asyncio.get_running_loop().sock_recv(local, PIECE_BYTES)
            except OSError:
                raise _LocalGone from None
            # If the WebSocket has ended, the other direction learns why.
            if self._protocol.state is not ConnectionState.OPEN or self._writer.is_closing():
                return
            self._send(events.BytesMessage(data))
            if not data:
                return
            with suppress(OSError):
                await self._writer.drain()
            # Neither wait above gives other connections a turn while both sockets keep up.
            await asyncio.sleep(0)

    async def _from_guest(self, local: socket.socket) -> None:
        # A message can arrive in parts, of which any may be empty.
        is_empty = True
        async for event in self._events:
            if isinstance(event, events.Ping):
                self._send(event.response())
            elif isinstance(event, events.CloseConnection):
                if event.code != _NORMAL_CLOSE:
                    raise tunnel_closed(event.code, event.reason or "")
                return
            elif isinstance(event, events.BytesMessage):
                try:
                    if event.data:
                        await asyncio.get_running_loop().sock_sendall(local, event.data)
                    elif is_empty and event.message_finished:
                        local.shutdown(socket.SHUT_WR)
                except OSError:
                    raise _LocalGone from None
                is_empty = event.message_finished or (is_empty and not event.data)


async def carry(local: socket.socket, endpoint: Endpoint) -> None:
    """Returns when the connection has ended in the ordinary way, and otherwise raises a ScreenhostError."""
    address = urlsplit(endpoint.url)
    port = address.port or (443 if endpoint.tls else 80)
    is_open = False
    try:
        connecting = asyncio.open_connection(address.hostname, port, ssl=endpoint.tls, limit=PIECE_BYTES)
        tunnel = _Tunnel(*await asyncio.wait_for(connecting, endpoint.timeout_s))
        try:
            await asyncio.wait_for(tunnel.shake_hands(endpoint), endpoint.timeout_s)
            is_open = True
            with suppress(_LocalGone):
                await tunnel.carry(local)
        finally:
            tunnel.close()
    except asyncio.TimeoutError as cause:
        raise connection_lost(endpoint.url, "It was silent for too long.", is_open) from cause
    except (OSError, RemoteProtocolError) as cause:
        raise connection_lost(endpoint.url, cause, is_open) from cause
