"""A TCP service for the tests of rule 17. It appends all that it gets to a file, and sends another file's
contents again and again. With `stall` it reads nothing and sends without end."""

import socket
import sys
import threading
import time
from pathlib import Path

PORT, ROLE = int(sys.argv[1]), sys.argv[2]
HEAD = b"HTTP/1.1 200 OK\r\n\r\n"


def record(connection):
    with open("/tmp/landed", "ab", buffering=0) as landed:
        try:
            while piece := connection.recv(65536):
                landed.write(piece)
        except OSError:
            return


def serve(connection):
    try:
        connection.sendall(HEAD)
        while ROLE == "stall":
            connection.sendall(bytes(65536))
        threading.Thread(target=record, args=[connection], daemon=True).start()
        while True:
            connection.sendall(Path("/tmp/shown").read_bytes())
            time.sleep(0.01)
    except OSError:
        return


listener = socket.create_server(("127.0.0.1", PORT), backlog=64)
print("listening", flush=True)
while True:
    threading.Thread(target=serve, args=[listener.accept()[0]], daemon=True).start()
