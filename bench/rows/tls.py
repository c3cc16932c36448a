"""What HAProxy with TLS adds to a screenshot."""

import time
from contextlib import closing

from bench.lab import Lab
from bench.proxy import CERTIFICATE, start_proxy
from bench.report import Comparison, Timing
from bench.rest import Screen
from bench.rows.screenshots import PHOTO_FILE, PHOTO_SCENE, TEXT_SCENE, photograph
from bench.support import require, timed

ROUTE = "/screenshot"


def compare_scene(lab: Lab, proxied: Screen, scene: str, *argv: str) -> Comparison:
    through, direct = Timing("HAProxy, TLS", []), Timing("direct", [])
    with lab.screen.running(*argv):
        lab.let_screen_rest()
        size = len(proxied.get(ROUTE))
        require(size > 130_000, f"The {scene} is not on the screen.")
        # In turns, so that a drift of the machine's speed falls on both.
        for _ in range(lab.settings.samples):
            for screen, timing in ((proxied, through), (lab.screen, direct)):
                time.sleep(0.05)
                timing.seconds.append(timed(lambda: screen.get(ROUTE)))
    return Comparison(f"Screenshot, {scene}", through, direct, 1 / 1.2, f"{size // 1000} kB of JSON")


def through_proxy(lab: Lab) -> list[Comparison]:
    png = photograph()
    lab.screen.upload(PHOTO_FILE, png, len(png))
    rest = lab.server.rest
    with start_proxy(lab.folder, rest.port) as port, \
            closing(rest.over_tls(port, lab.folder / CERTIFICATE)) as tls:
        proxied = Screen(tls, lab.screen.id)
        return [compare_scene(lab, proxied, "text", *TEXT_SCENE),
                compare_scene(lab, proxied, "photograph", *PHOTO_SCENE)]
