import os
import queue
import socket
import ssl
import subprocess
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from screenhost import Client, ConnectionLost, ControlHeld, Forward, ScreenhostError
from wsproto import ConnectionType, WSConnection, events

from .mock import SCREEN, SCREEN_ID, Answer, Handler, MockTest, error, hang_up, refuse, reply

NO_PORTS: dict[str, object] = {"data": []}


class Guest:
    """The server's end of a tunnel."""

    def __init__(self, handler: Handler) -> None:
        self.socket: socket.socket = handler.connection
        self._protocol = WSConnection(ConnectionType.SERVER)
        headers = [(name.encode(), value.encode()) for name, value in handler.headers.items()]
        self._protocol.initiate_upgrade_connection(headers, handler.path)
        next(self._protocol.events())
        self.send(events.AcceptConnection())

    def send(self, *sent: events.Event) -> None:
        self.socket.sendall(b"".join(map(self._protocol.send, sent)))

    def events(self) -> Iterator[events.Event]:
        while data := self.socket.recv(1 << 18):
            self._protocol.receive_data(data)
            yield from self._protocol.events()

    def pieces(self) -> Iterator[bytes]:
        """What the client sends, up to its empty message."""
        message = b""
        for event in self.events():
            if isinstance(event, events.BytesMessage):
                message += event.data
                if event.message_finished:
                    if not message:
                        return
                    yield message
                    message = b""
        raise ConnectionError("The client has gone.")


def tunnel(serve: Callable[[Guest], object]) -> Answer:
    def answer(handler: Handler) -> None:
        handler.close_connection = True
        serve(Guest(handler))

    return answer


@tunnel
def echo(guest: Guest) -> None:
    for piece in guest.pieces():
        guest.send(events.BytesMessage(piece))
    guest.send(events.BytesMessage(b"bye"), events.BytesMessage(b""), events.CloseConnection(1000))


def read_all(connection: socket.socket) -> bytes:
    return b"".join(iter(lambda: connection.recv(1 << 18), b""))


def fill(connection: socket.socket, piece: bytes) -> bool:
    """Sends until the other side stops taking bytes. Returns false if it takes more than buffers can hold."""
    connection.settimeout(0.2)
    try:
        for _ in range((256 << 20) // len(piece)):
            connection.sendall(piece)
    except TimeoutError:
        return True
    return False


class Forwarding(MockTest):
    def setUp(self) -> None:
        super().setUp()
        self.errors: list[ScreenhostError] = []
        self.forward = self.listen()

    def listen(self, local_port: int = 0) -> Forward:
        self.answer(NO_PORTS)
        return self.enterContext(self.screen.forward(5432, local_port, on_error=self.errors.append))

    def connect(self) -> socket.socket:
        return self.enterContext(socket.create_connection(("127.0.0.1", self.forward.local_port), 30))

    def check_echo(self, data: bytes) -> None:
        connection = self.connect()
        with ThreadPoolExecutor(1) as threads:
            answer = threads.submit(read_all, connection)
            connection.sendall(data)
            connection.shutdown(socket.SHUT_WR)
            self.assertTrue(answer.result() == data + b"bye")

    def check_reset(self) -> None:
        with self.assertRaises(ConnectionResetError):
            read_all(self.connect())

    def test_connections_carry_bytes_both_ways_at_once_and_outlast_a_half_close(self) -> None:
        self.answer(*[echo] * 3)
        with ThreadPoolExecutor(3) as threads:
            list(threads.map(self.check_echo, [os.urandom(24 << 20), b"small", b""]))
        last = self.seen[-1]
        self.assertEqual((last.path, last.query, last.headers["Authorization"], self.errors),
                         (f"{SCREEN}/tunnel/5432", {"half_close": "true"}, "Bearer key", []))

    def test_the_guest_can_speak_first_and_end_first(self) -> None:
        heard: queue.Queue[object] = queue.Queue()

        def greet(guest: Guest) -> None:
            guest.send(events.Ping(b"there?"))
            heard.put(next(guest.events()))
            # The empty part that ends this message does not end the direction.
            guest.send(events.BytesMessage(b"hel", message_finished=False), events.BytesMessage(b""),
                       events.BytesMessage(b"lo"), events.BytesMessage(b""))
            heard.put(b"".join(guest.pieces()))
            guest.send(events.CloseConnection(1000))

        self.answer(tunnel(greet))
        connection = self.connect()
        self.assertEqual(read_all(connection), b"hello")
        connection.sendall(b"still here")
        connection.close()
        self.assertEqual([heard.get(timeout=30) for _ in range(2)], [events.Pong(b"there?"), b"still here"])

    def test_a_side_that_does_not_read_holds_back_only_its_own_sender(self) -> None:
        held_back: queue.Queue[bool] = queue.Queue()
        done = threading.Event()
        self.addCleanup(done.set)

        def flood(guest: Guest) -> None:
            # A binary frame of 65,535 bytes.
            held_back.put(fill(guest.socket, b"\x82\x7e\xff\xff" + bytes(0xffff)))
            done.wait(30)

        self.answer(tunnel(flood), echo)
        self.assertEqual((fill(self.connect(), bytes(1 << 16)), held_back.get(timeout=30)), (True, True))
        self.check_echo(b"another")
        self.forward.close()

    def test_a_failure_resets_the_connection_and_says_why(self) -> None:
        def closing(code: int) -> Answer:
            return tunnel(lambda guest: guest.send(events.CloseConnection(code, "Why.")))

        self.answer(reply({"error": error("PORT_UNREACHABLE")}, 502), refuse("CONTROL_HELD"), closing(4005),
                    closing(4003), tunnel(lambda guest: None), hang_up, reply(b"<html>"), echo)
        for _ in range(7):
            self.check_reset()
        lost = ConnectionLost, "CONNECTION_LOST"
        self.assertEqual([(type(each), each.code) for each in self.errors], [
            (ScreenhostError, "PORT_UNREACHABLE"), *[(ControlHeld, "CONTROL_HELD")] * 2, *[lost] * 3,
            (ScreenhostError, "BAD_REPLY")])
        self.assertEqual((self.errors[3].message, self.errors[3].details), ("Why.", {"close_code": 4003}))
        self.assertIs(self.forward.error, self.errors[-1])
        self.check_echo(b"it goes on")

    def test_a_failure_is_a_warning_by_default(self) -> None:
        self.answer(NO_PORTS, refuse("PORT_UNREACHABLE"))
        with self.screen.forward(80) as self.forward, self.assertWarnsRegex(RuntimeWarning, "UNREACHABLE"):
            self.check_reset()

    def test_closing_ends_the_connections_and_frees_the_port(self) -> None:
        self.answer(echo)
        connection = self.connect()
        connection.sendall(b"a")
        self.assertEqual(connection.recv(1), b"a")
        self.assertRaises(OSError, self.listen, self.forward.local_port)
        self.forward.close()
        self.assertRaises(ConnectionResetError, connection.recv, 1)
        self.assertRaises(ConnectionRefusedError, self.connect)
        self.assertEqual((self.listen(self.forward.local_port).local_port, self.errors),
                         (self.forward.local_port, []))

    def test_a_bad_port_or_key_fails_at_once(self) -> None:
        for ports in ((0, 0), (65536, 0), (80, -1)):
            self.assertRaises(ValueError, self.screen.forward, *ports)
        self.answer(refuse("PERMISSION_DENIED"))
        self.assertRaisesRegex(ScreenhostError, "PERMISSION_DENIED", self.screen.forward, 80)

    def test_it_works_over_tls(self) -> None:
        pem = str(Path(self.enterContext(TemporaryDirectory())) / "both.pem")
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-keyout", pem,
                        "-out", pem, "-subj", "/CN=mock", "-addext", "subjectAltName=IP:127.0.0.1"],
                       check=True, capture_output=True)
        self.mock.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.mock.tls.load_cert_chain(pem)
        with patch.dict(os.environ, SSL_CERT_FILE=pem):
            client = self.enterContext(Client(self.mock.url.replace("http", "https"), "key"))
        self.answer({})
        self.screen = client.screen(SCREEN_ID)
        self.forward = self.listen()
        self.answer(echo)
        self.check_echo(os.urandom(8 << 20))
