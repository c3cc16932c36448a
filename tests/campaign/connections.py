"""Faults on the connections to the campaign's own server."""

import socket
from contextlib import ExitStack, suppress

from tests.campaign.desk import FOLDER
from tests.campaign.shift import Shift
from tests.campaign.site import Site
from tests.campaign.view import VIEW_ERRORS, View

#: More than the server keeps open.
FLOOD_CONNECTIONS = 1300


def connect(site: Site, opened: ExitStack, data: bytes) -> None:
    connection = opened.enter_context(socket.socket())
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.connect(("127.0.0.1", site.server.port))
    connection.sendall(data)


def head(site: Site, method: str, path: str, length: int = 0) -> bytes:
    return (f"{method} /v1{path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {length}\r\n"
            f"Authorization: {site.owner.credentials['Authorization']}\r\n\r\n").encode()


def drop(shift: Shift) -> None:
    shift.site.line.dropping.set()
    shift.pause(8)
    shift.site.line.dropping.clear()


def stall(shift: Shift) -> None:
    """The work has to go on while all of these are stuck."""
    site = shift.site
    with ExitStack() as opened:
        views = []
        for path in (desk.path for desk in site.desks):
            connect(site, opened, head(site, "POST", f"{path}/type")[:40])
            connect(site, opened, head(site, "POST", f"{path}/type", 100) + b'{"text": "never')
            connect(site, opened, head(site, "PUT", f"{path}/files?path={FOLDER}/half", 2000) + bytes(1000))
            connect(site, opened, head(site, "GET", f"{path}/files?path=/usr/bin/python3"))
            connect(site, opened, head(site, "GET", "/openapi.json") * 100)
            for caller in (site.owner, site.person):
                views.append(View(caller, path))
                opened.callback(views[-1].drop)

        def ask() -> None:
            for view in views:
                # The server may give up on a view that does not read.
                with suppress(*VIEW_ERRORS):
                    view.ask_without_reading()

        shift.pause(3, ask)
        shift.await_progress()


def flood(shift: Shift) -> None:
    """Silence, noise, calls with no key and calls with one. The work has to go on meanwhile."""
    site = shift.site
    keyless = b"GET /v1/screens HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n"
    kinds = [b"", keyless[:10], keyless, head(site, "GET", "/me")]
    with ExitStack() as opened:
        for number in range(FLOOD_CONNECTIONS):
            connect(site, opened, kinds[number % len(kinds)])
            if number % 10 == 0:
                connect(site, opened, site.random.randbytes(200))
        shift.await_progress()
