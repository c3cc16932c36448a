"""What an agent does at each turn: a step, and reading a page."""

import json
import time
from collections.abc import Callable
from itertools import cycle

from bench.lab import GUEST_FOLDER, Lab
from bench.report import Comparison, Timing
from bench.support import require, sample, say, timed, wait_until

#: Anthropic's demo waits this long after every action.
DEMO_SLEEP_S = 2
PAGE_ELEMENTS = 2000


def step(lab: Lab) -> list[Comparison]:
    """The click opens or closes the desktop's menu, so there is something to wait for."""
    def ours() -> None:
        reply = lab.screen.post("/click", x=30, y=707, screenshot="after")
        changed = reply["results"][0]["screen_changed"]
        settled = reply["screenshot"]["settled"]
        require(changed and settled, f"A step has screen_changed {changed} and settled {settled}.")

    points = cycle((("300", "200"), ("500", "300")))

    def demo() -> None:
        lab.xvfb.run("xdotool", "mousemove", "--sync", *next(points), "click", "1")
        time.sleep(DEMO_SLEEP_S)
        lab.xvfb.scrot_and_resize()

    # The menu takes seconds to open for the first time.
    for _ in range(2):
        lab.screen.act("/click", x=30, y=707)
        lab.let_screen_rest()
    lab.xvfb.show(lab.screen.get("/screenshot/image?size=full&cursor=false"))
    seconds = sample(ours, lab.settings.samples // 2 * 2 + 1)
    peer = Timing("Anthropic's demo", [timed(demo) for _ in range(min(3, lab.slow_samples))])
    return [Comparison("A click and a settled screenshot", Timing("POST /click", seconds), peer, 5)]


def tree(lab: Lab) -> list[Comparison]:
    # In a table, their cells would take the tree past its 4,000 rows.
    rows = "".join(f'<p><a href="#{row}">Item {row}</a><input aria-label="Amount {row}">'
                   f'<input type="checkbox" aria-label="Keep {row}"><button>Open {row}</button>'
                   for row in range(PAGE_ELEMENTS // 4))
    page = f"<title>Items</title>{rows}".encode()
    lab.screen.upload(f"{GUEST_FOLDER}/items.html", page, len(page))

    def read(query: str) -> Callable[[], int]:
        def count() -> int:
            reply = json.loads(lab.screen.get(f"/accessibility?budget_ms=25000&{query}"))
            return sum(element["web"] and element["id"] is not None for element in reply["elements"])
        return count

    whole = read("max_elements=4000")

    def read_whole() -> None:
        found = whole()
        require(found >= PAGE_ELEMENTS, f"The tree has only {found} elements. Is the host busy?")

    def has_loaded() -> bool:
        windows = json.loads(lab.screen.get("/screenshot?windows=true"))["windows"]
        return any("Items" in window["title"] for window in windows) and whole() >= PAGE_ELEMENTS

    def walk() -> float:
        state = lab.screen.post("/exec", argv=["python3", f"{GUEST_FOLDER}/walk.py"])
        while state["status"] == "running":
            state = json.loads(lab.screen.get(f"/exec/{state['id']}?wait_s=25"))
        nodes, seconds = state["stdout"].split()
        require(int(nodes) >= PAGE_ELEMENTS, f"pyatspi saw {nodes} nodes.")
        return float(seconds)

    with lab.screen.running("chromium", f"file://{GUEST_FOLDER}/items.html"):
        wait_until(has_loaded, "the page", limit_s=600, every_s=2)
        say("The page has loaded")
        lab.let_screen_rest()
        # The wait for the page has warmed this up.
        ours = Timing("GET /accessibility", [timed(read_whole) for _ in range(2)])
        usual = Timing("GET /accessibility", [timed(read("")) for _ in range(2)])
        rows_of_page = Timing("POST /page", sample(lambda: lab.screen.post("/page", op="read"), 3))
        say(f"The tree takes {ours.cost:.1f} s, and its start {usual.cost:.1f} s. The peer can take minutes")
        peer = Timing("pyatspi", [walk()])
    return [Comparison("The tree of a page of 2,000 elements", ours, peer, 3),
            Comparison("Its first 250 elements", usual, peer, None),
            Comparison("Its first 8,000 characters", rows_of_page, peer, None)]
