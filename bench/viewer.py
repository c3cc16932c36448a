"""An RFB client in a WebSocket, for both sides. It asks for what noVNC asks for, and decodes nothing."""

import importlib
import select
import struct
import time
from dataclasses import dataclass
from typing import Any

from bench.support import BenchError, require

websocket = importlib.import_module("websocket")

RAW, COPY_RECT, TIGHT, TIGHT_PNG = 0, 1, 7, -260
DESKTOP_SIZE, LAST_RECT, CURSOR, EXTENDED_KEYS, LEDS = -223, -224, -239, -258, -261
DESKTOP_NAME, EXTENDED_DESKTOP_SIZE = -307, -308
#: noVNC's, in its order, with its default quality (-26) and compression (-254).
ENCODINGS = (COPY_RECT, TIGHT, TIGHT_PNG, 16, 21, 5, 2, 6, RAW, -26, -254, DESKTOP_SIZE, LAST_RECT,
             EXTENDED_KEYS, LEDS, EXTENDED_DESKTOP_SIZE, -309, -312, -313, DESKTOP_NAME, -1063131698,
             0x574D5664, CURSOR)
PATIENCE_S = 30


@dataclass(frozen=True)
class Area:
    x: int
    y: int
    width: int
    height: int


class Viewer:
    """Returns once it has the whole picture. From then on it always has a request for changes open."""

    def __init__(self, url: str, **options: object) -> None:
        self.bytes_received = 0
        self._unread = bytearray()
        try:
            self._socket = websocket.create_connection(url, timeout=PATIENCE_S, **options)
        except websocket.WebSocketException as error:
            raise BenchError(f"Cannot open {url}: {error}") from error
        self._greet()
        self._request(incremental=False)
        missing = self._size[0] * self._size[1]
        while missing > 0:
            missing -= sum(area.width * area.height for area in self._read_message())

    def close(self) -> None:
        self._socket.close()

    def press(self, character: str) -> None:
        self._socket.send_binary(b"".join(struct.pack(">BBxxI", 4, down, ord(character)) for down in (1, 0)))

    def await_change(self, x: int, y: int) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while not any(0 <= x - area.x < area.width and 0 <= y - area.y < area.height
                      for area in self._read_message()):
            require(time.monotonic() < deadline, "A viewer did not see the change.")

    def watch(self, seconds: float) -> None:
        """Takes whatever comes for a while."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            if self._unread:
                self._read_message()
            elif select.select([self._socket.sock], [], [], left)[0]:
                self._receive()

    def _greet(self) -> None:
        require(self._read(12) == b"RFB 003.008\n", "The server does not speak RFB 3.8.")
        self._socket.send_binary(b"RFB 003.008\n")
        require(1 in self._read(self._read(1)[0]), "The server asks for a password.")
        self._socket.send_binary(b"\1")
        require(self._unpack(">I") == (0,), "The server refused the viewer.")
        self._socket.send_binary(b"\1")
        *self._size, name_length = self._unpack(">HH16xI")
        self._read(name_length)
        self._socket.send_binary(struct.pack(">B3x4B3H3B3x", 0, 32, 24, 0, 1, 255, 255, 255, 0, 8, 16)
                                 + struct.pack(f">BxH{len(ENCODINGS)}i", 2, len(ENCODINGS), *ENCODINGS))

    def _request(self, incremental: bool) -> None:
        self._socket.send_binary(struct.pack(">BB4H", 3, incremental, 0, 0, *self._size))

    def _read_message(self) -> list[Area]:
        """The areas that it painted."""
        kind = self._read(1)[0]
        if kind == 3:
            # The clipboard. Its extended form has a negative length.
            self._read(abs(self._unpack(">3xi")[0]))
            return []
        require(kind == 0, f"A viewer got the unknown message {kind}.")
        painted = []
        for _ in range(self._unpack(">xH")[0]):
            *place, encoding = self._unpack(">4Hi")
            if encoding == LAST_RECT:
                break
            area = Area(*place)
            self._skip_rectangle(area, encoding)
            if encoding in (RAW, COPY_RECT, TIGHT, TIGHT_PNG):
                painted.append(area)
        self._request(incremental=True)
        return painted

    def _skip_rectangle(self, area: Area, encoding: int) -> None:
        pixel_bytes = 4 * area.width * area.height
        lengths = {RAW: pixel_bytes, COPY_RECT: 4, DESKTOP_SIZE: 0, EXTENDED_KEYS: 0, LEDS: 1,
                   CURSOR: pixel_bytes + (area.width + 7) // 8 * area.height}
        if encoding in (TIGHT, TIGHT_PNG):
            self._read(self._tight_length(area))
        elif encoding == DESKTOP_NAME:
            self._read(self._unpack(">I")[0])
        elif encoding == EXTENDED_DESKTOP_SIZE:
            self._read(16 * self._unpack(">B3x")[0])
        else:
            require(encoding in lengths, f"A viewer got the unknown encoding {encoding}.")
            self._read(lengths[encoding])

    def _tight_length(self, area: Area) -> int:
        """Reads a rectangle up to its data."""
        fill, explicit_filter, palette = 8, 4, 1
        method = self._read(1)[0] >> 4
        if method == fill:
            return 3
        if method < fill:
            row = 3 * area.width
            if method & explicit_filter and self._read(1)[0] == palette:
                colours = self._read(1)[0] + 1
                self._read(3 * colours)
                row = (area.width + 7) // 8 if colours <= 2 else area.width
            # So little is sent without compression, and without a length.
            if row * area.height < 12:
                return row * area.height
        length = 0
        for shift in (0, 7):
            byte = self._read(1)[0]
            length |= (byte & 0x7F) << shift
            if byte < 0x80:
                return length
        return length | self._read(1)[0] << 14

    def _unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self._read(struct.calcsize(layout)))

    def _read(self, count: int) -> bytearray:
        while len(self._unread) < count:
            self._receive()
        taken = self._unread[:count]
        del self._unread[:count]
        return taken

    def _receive(self) -> None:
        try:
            kind, data = self._socket.recv_data(control_frame=True)
        except websocket.WebSocketException as error:
            raise BenchError(f"A viewer's connection failed: {error}") from error
        require(kind != websocket.ABNF.OPCODE_CLOSE, f"A view was closed: {data!r}")
        if kind == websocket.ABNF.OPCODE_BINARY:
            self._unread += data
            self.bytes_received += len(data)
