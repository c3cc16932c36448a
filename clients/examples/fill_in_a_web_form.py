"""Fills in an order form, and checks that the site took it: fill_in_a_web_form.py SCREEN"""

import sys

from screenhost import Client, Command, Screen
from screenhost.types import Action, Tree

SITE = """<!doctype html>
<title>Shop</title>
<form onsubmit="document.body.innerText = 'Thank you: ' + new URLSearchParams(new FormData(this));
                return false">
  <h1>Order a parcel</h1>
  <p><label>Town <input name="town"></label>
  <p><label>Size <select name="size"><option>Small<option>Large</select></label>
  <p><label><input name="gift" type="checkbox"> Gift wrap</label>
  <p><button>Send order</button>
</form>
"""


def serve_site(screen: Screen) -> Command:
    screen.write_file("shop/index.html", SITE)
    server = screen.spawn("python3 -u -m http.server 8081 --bind 127.0.0.1", cwd="shop")
    next(iter(server))  # The server prints its first line once it listens.
    return server


def act_until(screen: Screen, actions: list[Action], text: str) -> None:
    """Runs the actions, and waits until the active window shows the text."""
    reply = screen.act(actions, expect={"conditions": [{"text": text}], "timeout_ms": 20_000})
    if reply["expectation"]["result"] != "satisfied":
        sys.exit(f"The window does not show '{text}': {reply['expectation']}")


def find(tree: Tree, role: str, name: str) -> str:
    """Returns the id of the element with this role and name."""
    for element in tree["elements"]:
        if element["id"] and (element["role"], element["name"]) == (role, name):
            return element["id"]
    sys.exit(f"The window has no {role} named '{name}'.")


def main() -> None:
    screen = Client().screen(sys.argv[1])
    server = serve_site(screen)
    screen.launch("browser", reuse=True)
    screen.page("navigate", url="http://127.0.0.1:8081/")
    act_until(screen, [{"type": "settle"}], "Send order")

    form = screen.tree(query="Town|Size|Gift wrap|Send order")
    print(form["text"])

    act_until(screen, [
        {"type": "set_value", "element": find(form, "entry", "Town"), "value": "Leeds"},
        {"type": "select", "element": find(form, "combo box", "Size"), "option": "Large"},
        {"type": "check", "element": find(form, "check box", "Gift wrap")},
        {"type": "click", "element": find(form, "push button", "Send order")},
    ], "Thank you")

    print(screen.page("read")["text"])
    server.kill()


if __name__ == "__main__":
    main()
