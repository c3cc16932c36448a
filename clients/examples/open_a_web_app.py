"""Runs a web app in the guest, and asks a person to try it through a link: open_a_web_app.py SCREEN"""

import sys

from screenhost import Client

PORT = 8082
APP = f"""
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

FORM = b'<form method="post"><label>What do you think? <input name="verdict" required></label></form>'

class App(BaseHTTPRequestHandler):
    def do_GET(self, page=FORM):
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", len(page))
        self.end_headers()
        self.wfile.write(page)

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.do_GET(b"<h1>Thank you</h1>")
        print(form["verdict"][0], flush=True)

server = ThreadingHTTPServer(("127.0.0.1", {PORT}), App)
print("Listening", end="", flush=True)
server.serve_forever()
"""


def main() -> None:
    screen = Client().screen(sys.argv[1])
    app = screen.spawn(["python3", "-c", APP])
    printed = (text for stream, text in app if stream == "stdout")
    try:
        if not next(printed, None):
            sys.exit(f"The app did not start: {app.wait()['stderr']}")
        print("Please try the app:", screen.open_port(PORT, access="link")["url"], flush=True)
        try:
            print("The verdict:", next(printed).strip())
        finally:
            screen.close_port(PORT)
    finally:
        app.kill()


if __name__ == "__main__":
    main()
