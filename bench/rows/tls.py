"""What HAProxy with TLS adds to a screenshot."""

import time
from contextlib import closing

from bench.lab import Lab
from bench.proxy import CERTIFICATE, start_proxy
from bench.report import Comparison, Timing
from bench.rest import Screen
from bench.rows.screenshots import PHOTO_FILE, PHOTO_SCENE, REPAINT_S, TEXT_SCENE, photograph
from bench.support import require, timed

ROUTE = "/screenshot"


def compare_scene(lab: Lab, ways: dict[str, Screen], scene: str, *argv: str) -> list[Comparison]:
    """`ways` has the long way to the screen, and then the short one."""
    new, same = ({name: Timing(name, []) for name in ways} for _ in range(2))
    with lab.screen.running(*argv):
        lab.let_screen_rest()
        size = min(len(screen.get(ROUTE)) for screen in ways.values())
        require(size > 130_000, f"The {scene} is not on the screen.")
        # In turns, so that a drift of the machine's speed falls on both.
        for _ in range(lab.settings.samples):
            for name, screen in ways.items():
                lab.screen.act("/press", keys="n")
                for timings, rest_s in (new, REPAINT_S), (same, 0.05):
                    time.sleep(rest_s)
                    timings[name].seconds.append(timed(lambda: screen.get(ROUTE)))
    long, short = ways
    return [Comparison(f"Screenshot, {scene}, {case}", timings[long], timings[short], 1 / 1.2,
                       f"{size // 1000} kB of JSON")
            for case, timings in (("all new", new), ("unchanged", same))]


def through_proxy(lab: Lab) -> list[Comparison]:
    png = photograph()
    lab.screen.upload(PHOTO_FILE, png, len(png))
    rest = lab.server.rest
    with start_proxy(lab.folder, rest.port) as port, \
            closing(rest.over_tls(port, lab.folder / CERTIFICATE)) as tls:
        ways = {"HAProxy, TLS": Screen(tls, lab.screen.id), "direct": lab.screen}
        return [*compare_scene(lab, ways, "text", *TEXT_SCENE),
                *compare_scene(lab, ways, "photograph", *PHOTO_SCENE)]
