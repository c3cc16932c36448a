"""Stands in for the server behind HAProxy."""

import base64
import hashlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"


class Backend(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self) -> None:
        # HAProxy ends its checks with a reset.
        with suppress(ConnectionResetError):
            super().handle()

    def do_GET(self) -> None:
        if self.headers["Upgrade"] == "websocket":
            self.accept_websocket()
            return
        # HAProxy logs only the requests that fail.
        self.send_response(502 if "/failing" in self.path else 200)
        self.send_header("Got", f"{self.command} {self.headers['Host']} {self.path}")
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_PROPFIND = do_BREW = do_GET

    def do_POST(self) -> None:
        """Answers each chunk of the request with an event, before the next has come."""
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        while size := int(self.rfile.readline(), 16):
            event = b"data: %s\n\n" % self.rfile.read(size + 2)[:size]
            self.wfile.write(b"%x\r\n%s\r\n" % (len(event), event))
        self.rfile.readline()
        self.wfile.write(b"0\r\n\r\n")

    def accept_websocket(self) -> None:
        """Sends every frame back as it came."""
        digest = hashlib.sha1((self.headers["Sec-WebSocket-Key"] + WEBSOCKET_GUID).encode()).digest()
        self.send_response(101)
        self.send_header("Connection", "Upgrade")
        self.send_header("Upgrade", "websocket")
        self.send_header("Sec-WebSocket-Accept", base64.b64encode(digest).decode())
        self.end_headers()
        while piece := self.connection.recv(65536):
            self.wfile.write(piece)
        self.close_connection = True

    def log_message(self, format: str, *args: object) -> None:
        """HAProxy's checks would fill the test's output."""
