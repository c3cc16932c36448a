"""Runs in the guest: the web server that ports, tunnels and ssh lead to. Its argument is its port.

http.server would take milliseconds over each request under emulation, and so hide what is being compared.

    GET /0      answers with two bytes
    GET /N      sends the block N times
    PUT /N      takes the block N times, and answers with two bytes if the last one is right
"""

import contextlib
import hashlib
import socket
import sys
import threading

#: A MiB that does not compress.
BLOCK = hashlib.shake_128().digest(1 << 20)
HEAD = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n"
SMALL_REPLY = HEAD % 2 + b"ok"
#: Threads wait ready, since starting one costs more than a request does.
THREADS = 32


def serve(connection: socket.socket, received: bytearray) -> None:
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with connection, connection.makefile("rb") as requests:
        while line := requests.readline():
            method, path, _ = line.split()
            count = int(path[1:])
            while requests.readline().strip():
                pass
            if method == b"PUT":
                if any(requests.readinto(received) < len(BLOCK) for _ in range(count)) or received != BLOCK:
                    return
                connection.sendall(SMALL_REPLY)
            elif count:
                connection.sendall(HEAD % (count * len(BLOCK)))
                for _ in range(count):
                    connection.sendall(BLOCK)
            else:
                connection.sendall(SMALL_REPLY)


def accept(listener: socket.socket) -> None:
    received = bytearray(len(BLOCK))
    while True:
        with contextlib.suppress(ConnectionError):
            serve(listener.accept()[0], received)


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
    for _ in range(THREADS):
        threading.Thread(target=accept, args=[listener]).start()
