"""The steps of test_proxy.py, which runs them in mount, network and process namespaces of their own."""

import json
import os
import re
import socket
import ssl
import subprocess
import threading
from contextlib import closing
from http.client import HTTPConnection, HTTPResponse
from http.server import ThreadingHTTPServer
from pathlib import Path

import websocket

from tests.install.proxy_backend import Backend

HERE = Path(__file__).resolve().parent
#: These are empty file systems in the namespace, so the host's own HAProxy is left alone.
FOLDER, JAIL, SOCKETS = Path("/etc/haproxy"), Path("/var/lib/haproxy"), Path("/run")
SELF_SIGNED = FOLDER / "secrets/host/certificate.pem"
DASHBOARD, DOMAIN = "screens.example", "ports.example"
LINK = f"secretname.{DOMAIN}"
HTTPS_PORT = 8443


def play(**given: object) -> str:
    variables = {
        "ansible_python_interpreter": "/usr/bin/python3", "ansible_pipelining": True,
        "preflight_host": {"fleet_settings": [], "has_ipv6": False}, "screenhost_https_port": HTTPS_PORT,
        "screenhost_public_url": f"https://{DASHBOARD}:{HTTPS_PORT}",
        "screenhost_secrets_folder": str(FOLDER / "secrets")} | given
    done = subprocess.run(
        ["ansible-playbook", "-i", "host,", "-c", "local", "-e", json.dumps(variables), HERE / "proxy.yml"],
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
        env=os.environ | {"LC_ALL": "C.UTF-8", "ANSIBLE_ROLES_PATH": str(HERE / "../../ansible/roles"),
                          "PATH": f"{HERE}/haproxy_service:/usr/sbin:{os.environ['PATH']}"})
    assert done.returncode == 0, done.stdout
    return done.stdout


def connect(name: str, trusted: Path = SELF_SIGNED) -> HTTPConnection:
    """Connects to loopback as if DNS had led there, and checks the certificate against the name."""
    connection = HTTPConnection(name, HTTPS_PORT)
    connection.sock = ssl.create_default_context(cafile=trusted).wrap_socket(
        socket.create_connection(("127.0.0.1", HTTPS_PORT)), server_hostname=name)
    return connection


def ask(connection: HTTPConnection, method: str, target: str, **headers: str) -> HTTPResponse:
    with closing(connection):
        connection.request(method, target, headers=headers)
        return connection.getresponse()


def redirect_of(host: str) -> str | None:
    return ask(HTTPConnection("127.0.0.1"), "GET", "/a?b=c", Host=host).getheader("Location")


def a_host_without_a_port_domain_has_no_links() -> None:
    assert "port-domain" not in play()
    assert ask(connect(DASHBOARD), "GET", "/").status == 200
    assert redirect_of(LINK) == f"https://{DASHBOARD}:{HTTPS_PORT}/a?b=c"


def a_new_port_domain_gets_into_the_certificate_and_the_settings() -> None:
    assert f'port-domain = \\"{DOMAIN}\\"' in play(screenhost_port_domain=DOMAIN)
    for name in DASHBOARD, LINK:
        assert ask(connect(name), "GET", "/").status == 200


def plain_http_stays_on_a_links_host() -> None:
    for host, leads_to in (LINK, LINK), (f"{LINK}:80", LINK), (DOMAIN, DASHBOARD), (f"{LINK}.org", DASHBOARD):
        assert redirect_of(host) == f"https://{leads_to}:{HTTPS_PORT}/a?b=c", host


def any_method_passes_with_its_host_and_target() -> None:
    for method in "PROPFIND", "BREW":
        got = ask(connect(LINK), method, "/a%2Fb//c?d=e").headers["Got"]
        assert got == f"{method} {LINK}:{HTTPS_PORT} /a%2Fb//c?d=e", got


def a_body_and_its_events_stream_at_once() -> None:
    with closing(connect(LINK)) as connection:
        connection.putrequest("POST", "/events")
        connection.putheader("Transfer-Encoding", "chunked")
        connection.endheaders()
        reply = connection.getresponse()
        for word in b"one", b"two":
            connection.send(b"3\r\n%s\r\n" % word)
            assert reply.readline() + reply.readline() == b"data: %s\n\n" % word
        connection.send(b"0\r\n\r\n")
        assert reply.read() == b""


def a_websocket_passes() -> None:
    stream = websocket.create_connection(f"wss://{LINK}:{HTTPS_PORT}/live", socket=connect(LINK).sock)
    stream.send("reload")
    assert stream.recv() == "reload"
    stream.shutdown()


def the_log_has_no_ticket_and_no_links_name() -> None:
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as log:
        log.bind(str(JAIL / "dev/log"))
        (JAIL / "dev/log").chmod(0o666)
        # A request can also have the host's name in its target.
        for target in "/failing?ticket=secret", f"https://{LINK}:{HTTPS_PORT}/failing?ticket=secret":
            ask(connect(LINK), "GET", target)
            line = ""
            while " 502 " not in line:
                line = log.recv(4096).decode()
                assert "secret" not in line, line
            assert 'GET "/failing"' in line, line


def the_port_domain_can_have_its_own_certificate() -> None:
    certificate, key = FOLDER / "ports.crt", FOLDER / "ports.key"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=ports",
                    "-addext", f"subjectAltName=DNS:*.{DOMAIN}", "-out", certificate, "-keyout", key],
                   check=True, stderr=subprocess.DEVNULL)
    given = {"screenhost_port_domain": DOMAIN, "screenhost_public_url": f"https://{DASHBOARD}",
             "screenhost_port_tls_certificate": str(certificate), "screenhost_port_tls_key": str(key)}
    play(**given)
    assert ask(connect(LINK, certificate), "GET", "/").status == 200
    assert ask(connect(DASHBOARD), "GET", "/").status == 200
    assert redirect_of(LINK) == f"https://{LINK}/a?b=c"
    again = play(**given)
    assert re.search(r" changed=0 ", again), again


def main() -> None:
    assert os.getpid() == 1, "Run test_proxy.py, which makes the namespaces."
    socket.setdefaulttimeout(60)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for folder in FOLDER, JAIL, SOCKETS:
        subprocess.run(["mount", "-t", "tmpfs", "none", folder], check=True)
    (JAIL / "dev").mkdir()
    (SOCKETS / "haproxy").mkdir()
    backend = ThreadingHTTPServer(("127.0.0.1", 7070), Backend)
    threading.Thread(target=backend.serve_forever, daemon=True).start()

    a_host_without_a_port_domain_has_no_links()
    a_new_port_domain_gets_into_the_certificate_and_the_settings()
    plain_http_stays_on_a_links_host()
    any_method_passes_with_its_host_and_target()
    a_body_and_its_events_stream_at_once()
    a_websocket_passes()
    the_log_has_no_ticket_and_no_links_name()
    the_port_domain_can_have_its_own_certificate()


if __name__ == "__main__":
    main()
