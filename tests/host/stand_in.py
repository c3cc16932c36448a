"""A service to reach and a way to try it, for the stand-in hosts and the guests of the network tests.

serve LOG                  in the background: answers on the port, and logs the datagrams that it gets
connect ADDRESS [PORT]     prints whether a TCP connection can be made
ask ADDRESS                prints whether a name server answers
send ADDRESS TEXT [FROM]   sends a datagram
flood ADDRESS COUNT        sends that many datagrams of 1 kB, each of which is logged as 101 bytes
"""

import os
import select
import socket
import sys

PORT = 8080
DNS_QUERY = b"id\1\0\0\1\0\0\0\0\0\0\10internet\4test\0\0\1\0\1"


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


def connect(address: str, port: str = str(PORT)) -> None:
    socket.create_connection((address, int(port))).close()


def ask(address: str) -> None:
    with socket.socket(type=socket.SOCK_DGRAM) as client:
        client.connect((address, 53))
        client.send(DNS_QUERY)
        client.recv(512)


def send(address: str, text: str, source: str = "") -> None:
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        sender.bind((source, 0))
        sender.sendto(text.encode(), (address, PORT))


def flood(address: str, count: str) -> None:
    for _ in range(int(count)):
        send(address, "x" * 1000)


if __name__ == "__main__":
    verb, *arguments = sys.argv[1:]
    if verb == "serve":
        serve(*arguments)
    elif verb == "send":
        send(*arguments)
    elif verb == "flood":
        flood(*arguments)
    else:
        socket.setdefaulttimeout(5)
        try:
            if verb == "ask":
                ask(*arguments)
            else:
                connect(*arguments)
            print("reached")
        except OSError:
            print("unreachable")
