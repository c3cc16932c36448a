#!/usr/bin/python3
"""Serves field.html on port 8001 of the guest, as slowly as a test likes.

A request for /NAME/PART makes the file /tmp/site/NAME.PART.asked, and is not answered while NAME.PART.held is
there. The parts are `page`, `style` and `errand`.
"""

import http.server
import pathlib
import time

FOLDER = pathlib.Path("/tmp/site")


class Site(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        name = self.path.strip("/").replace("/", ".")
        (FOLDER / f"{name}.asked").touch()
        while (FOLDER / f"{name}.held").exists():
            time.sleep(0.1)
        is_page = name.endswith(".page")
        self.send_response(200)
        self.send_header("Content-Type", "text/html" if is_page else "text/css")
        self.end_headers()
        self.wfile.write(pathlib.Path("/tmp/field.html").read_bytes() if is_page else b"")


FOLDER.mkdir(exist_ok=True)
http.server.ThreadingHTTPServer(("127.0.0.1", 8001), Site).serve_forever()
