"""Runs in the guest. Sends back what it gets on port 8002, and then "bye" once the other side has ended."""

from socketserver import BaseRequestHandler, ThreadingTCPServer


class Echo(BaseRequestHandler):
    def handle(self) -> None:
        while piece := self.request.recv(1 << 18):
            self.request.sendall(piece)
        self.request.sendall(b"bye")


if __name__ == "__main__":
    server = ThreadingTCPServer(("127.0.0.1", 8002), Echo)
    print("listening", flush=True)
    server.serve_forever()
