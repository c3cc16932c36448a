"""Two TCP services for the tests of `screenhost forward`.

Port 7001 echoes, and says "bye" once the client has ended its direction. Port 7002 ends its own direction
first, and then writes all that it gets to the file `heard`.
"""
import socket
import socketserver
import threading
from pathlib import Path


class Server(socketserver.ThreadingTCPServer):
    request_queue_size = 64


class Echo(socketserver.BaseRequestHandler):
    def handle(self):
        while piece := self.request.recv(1 << 16):
            self.request.sendall(piece)
        self.request.sendall(b"bye")


class Listen(socketserver.StreamRequestHandler):
    def handle(self):
        self.request.sendall(b"that is all")
        self.request.shutdown(socket.SHUT_WR)
        Path("heard").write_bytes(self.rfile.read())


for port, handler in (7001, Echo), (7002, Listen):
    threading.Thread(target=Server(("127.0.0.1", port), handler).serve_forever).start()
print("ready", flush=True)
