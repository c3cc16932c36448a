"""A live view that can also hold a key down, and stop reading."""

import struct

from bench.support import BenchError
from bench.viewer import RAW, Viewer, websocket
from tests.campaign.calls import Caller, Request

#: How a view fails when its server or its screen goes away.
VIEW_ERRORS = (BenchError, OSError, websocket.WebSocketException)
CONTROL_KEY = 0xFFE4


class View(Viewer):
    def __init__(self, caller: Caller, screen_path: str, mode: str = "view") -> None:
        link = caller.send(Request("POST", f"{screen_path}/viewer", {"mode": mode}))
        if not link.ok:
            raise BenchError(f"A view was refused with {link.code}.")
        super().__init__(f"ws://127.0.0.1:{caller.line.port}/v1{screen_path}/viewer",
                         subprotocols=["kubi.v1", link.json["url"].rpartition("#t=")[2]],
                         cookie=caller.credentials.get("Cookie"))

    def set_key(self, keysym: int, down: bool) -> None:
        self._socket.send_binary(struct.pack(">BBxxI", 4, down, keysym))

    def ask_without_reading(self) -> None:
        """Asks for the whole picture, uncompressed. A few of those fill every buffer on the way."""
        self._socket.send_binary(struct.pack(">BxHi", 2, 1, RAW))
        self._request(incremental=False)

    def drop(self) -> None:
        """Ends the connection without a word."""
        self._socket.shutdown()
