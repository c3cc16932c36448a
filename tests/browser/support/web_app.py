#!/usr/bin/python3
"""A dev server in small, on port 8000 of the guest. It prints the head of each request.

Its page shows a title, and the server-sent events that it gets. A POST to /title changes the title,
and a WebSocket then tells each open page to reload. A POST to /note sends an event.
"""

import base64
import hashlib
import http.server
import threading

PAGE = """<!doctype html><title>App</title><h1>{title}</h1><p id="socket"></p><p id="note"></p>
<script>
const socket = new WebSocket(location.origin.replace('http', 'ws') + '/reload');
socket.onopen = () => document.getElementById('socket').textContent = 'Watching for changes';
socket.onmessage = () => location.reload();
new EventSource('/events').onmessage = (event) => document.getElementById('note').textContent = event.data;
</script>"""
WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
# The guest has no WebSocket library, and this one text frame is all that is ever sent.
RELOAD_FRAME = b"\x81\x06reload"

texts = {"/title": "First draft", "/note": "No news"}
changed = threading.Condition()


def await_change(name, seen):
    with changed:
        changed.wait_for(lambda: texts[name] != seen)


class App(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_request(self, *_):
        print(self.requestline, self.headers, sep="\n", flush=True)

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def answer(self, status, text):
        self.begin(status, {"Content-Type": "text/html", "Content-Length": len(text)})
        self.wfile.write(text.encode())

    def send_events(self):
        self.begin(200, {"Content-Type": "text/event-stream", "Connection": "close"})
        while True:
            note = texts["/note"]
            self.wfile.write(f"data: {note}\n\n".encode())
            await_change("/note", note)

    def send_reload(self):
        title = texts["/title"]
        digest = hashlib.sha1((self.headers["Sec-WebSocket-Key"] + WEBSOCKET_GUID).encode()).digest()
        accept = base64.b64encode(digest).decode()
        self.begin(101, {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Accept": accept})
        await_change("/title", title)
        self.wfile.write(RELOAD_FRAME)
        self.close_connection = True

    def do_GET(self):
        if self.path == "/":
            self.answer(200, PAGE.format(title=texts["/title"]))
        elif self.path == "/events":
            self.send_events()
        elif self.path == "/reload":
            self.send_reload()
        else:
            self.answer(404, "The app has no such page")

    def do_POST(self):
        text = self.rfile.read(int(self.headers["Content-Length"])).decode()
        with changed:
            texts[self.path] = text
            changed.notify_all()
        self.answer(200, "Noted")


server = http.server.ThreadingHTTPServer(("127.0.0.1", 8000), App)
print("Listening", flush=True)
server.serve_forever()
