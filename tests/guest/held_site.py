#!/usr/bin/python3
"""Serves field.html on port 8001 of the guest, as slowly as a test likes.

The browser asks for /NAME/PART, where the parts are `page`, `style` and `errand`. A test steers each with
/NAME/PART?hold and ?release, and ?await answers once the browser has asked for it.
"""

import http.server
import pathlib
import threading


class Part:
    def __init__(self) -> None:
        self.asked = threading.Event()
        self.free = threading.Event()
        self.free.set()


parts: dict[str, Part] = {}


class Site(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        path, _, command = self.path.partition("?")
        part = parts.setdefault(path, Part())
        if command:
            {"hold": part.free.clear, "await": part.asked.wait, "release": part.free.set}[command]()
        else:
            part.asked.set()
            part.free.wait()
        is_page = self.path.endswith("/page")
        self.send_response(200)
        self.send_header("Content-Type", "text/html" if is_page else "text/css")
        self.end_headers()
        self.wfile.write(pathlib.Path("/tmp/field.html").read_bytes() if is_page else b"")


http.server.ThreadingHTTPServer(("127.0.0.1", 8001), Site).serve_forever()
