"""A service to reach and a way to try it, for the stand-in hosts and the guests of the network tests.

serve LOG                  in the background: answers on the port, and logs the datagrams that it gets
connect ADDRESS [PORT]     prints whether a TCP connection can be made
send ADDRESS TEXT [FROM]   sends a datagram
"""

import os
import select
import socket
import sys

PORT = 8080


def serve(log: str) -> None:
    streams = socket.create_server(("", PORT))
    datagrams = socket.socket(type=socket.SOCK_DGRAM)
    datagrams.bind(("", PORT))
    with open(log, "wb", buffering=0) as file:
        if os.fork():
            return
        os.closerange(0, 3)
        while True:
            if streams in select.select([streams, datagrams], [], [])[0]:
                streams.accept()[0].close()
            else:
                file.write(datagrams.recv(100) + b"\n")


def connect(address: str, port: int = PORT) -> None:
    try:
        socket.create_connection((address, port), timeout=5).close()
        print("reached")
    except OSError:
        print("unreachable")


def send(address: str, text: str, source: str = "") -> None:
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        sender.bind((source, 0))
        sender.sendto(text.encode(), (address, PORT))


if __name__ == "__main__":
    verb, *arguments = sys.argv[1:]
    if verb == "serve":
        serve(*arguments)
    elif verb == "send":
        send(*arguments)
    else:
        connect(arguments[0], *map(int, arguments[1:]))
