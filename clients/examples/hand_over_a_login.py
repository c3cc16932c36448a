"""Asks a person to sign in to a site, and then reads the site: hand_over_a_login.py SCREEN"""

import sys

from screenhost import Client, Command, Screen

SITE = """<!doctype html>
<title>Invoices</title>
<form onsubmit="if (secret.value == 'open sesame') document.body.innerHTML = invoices.innerHTML;
                else this.reset();
                return false">
  <h1>Sign in</h1>
  <label>Password <input id="secret" type="password" autofocus></label>
</form>
<template id="invoices"><h1>Invoices</h1><p>Invoice 1042 is due: 310 EUR</p></template>
"""


def serve_site(screen: Screen) -> Command:
    screen.write_file("invoices/index.html", SITE)
    server = screen.spawn("python3 -u -m http.server 8080 --bind 127.0.0.1", cwd="invoices")
    next(iter(server))  # The server prints its first line once it listens.
    return server


def ask_for_help(screen: Screen) -> None:
    print("Please take control and sign in:", screen.view_link()["url"], flush=True)
    handover = screen.wait_for_person(timeout_s=900)
    if handover["status"] in ("not_taken", "held"):
        sys.exit("Nobody finished within 15 minutes.")
    print("Control was", handover["status"])


def main() -> None:
    screen = Client().screen(sys.argv[1])
    server = serve_site(screen)
    screen.launch("browser", reuse=True)

    page = screen.page("navigate", url="http://127.0.0.1:8080/")
    while "Sign in" in page["text"]:
        ask_for_help(screen)
        page = screen.page("read")

    print(page["text"])
    server.kill()


if __name__ == "__main__":
    main()
