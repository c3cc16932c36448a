"""Runs in the guest. Serves a form named for its path, and keeps what is posted in PATH.received."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

FORM = """<form method="post">
<p><label>Full name <input name="name" autocomplete="off"></label>
<p><label>Parcel size <select name="size"><option>Small<option>Medium<option>Large</select></label>
<p><label><input type="checkbox" name="gift"> Gift wrap</label>
<p><button>Order by {name}</button>
</form>"""


class Form(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.show(FORM.format(name=self.path[1:]))

    def do_POST(self) -> None:
        Path(f"{self.path[1:]}.received").write_bytes(self.rfile.read(int(self.headers["Content-Length"])))
        self.show("<h1>Thank you</h1>")

    def show(self, body: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(f"<!doctype html><html lang=en><title>Shop</title>{body}".encode())


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 8001), Form)
    Path("listening").touch()
    server.serve_forever()
