"""The default screenshot of a frame that has just changed."""

import base64
import io
import json
import time
from collections.abc import Callable
from pathlib import Path

from bench.lab import GUEST_FOLDER, Lab
from bench.report import Comparison, Timing
from bench.support import require, sample
from bench.xvfb import Image

#: From the package lomiri-wallpapers-20.04.
PHOTOGRAPH = Path("/usr/share/backgrounds/Kleiber_by_Lukas_Baubkus.jpg")
PHOTO_FILE = f"{GUEST_FOLDER}/photo.png"
PHOTO_SCENE = ("python3", f"{GUEST_FOLDER}/photo.py", PHOTO_FILE)
TEXT_SCENE = ("xfce4-terminal", "--disable-server", "--maximize", "-x", "bash", f"{GUEST_FOLDER}/text.sh")
#: Time for an emulated guest to repaint. Looking instead would make the timed frame an old one.
REPAINT_S = 0.25
#: Each route, and how to get the picture out of its reply.
ROUTES: dict[str, Callable[[bytes], bytes]] = {
    "/screenshot/image": bytes,
    "/screenshot": lambda body: base64.b64decode(json.loads(body)["data"]),
}


def time_changed_frames(lab: Lab, route: str) -> Timing:
    seconds: list[float] = []
    last = lab.screen.get("/screenshot/image")
    for _ in range(lab.settings.samples * 3):
        lab.screen.act("/press", keys="n")
        time.sleep(REPAINT_S)
        start = time.perf_counter()
        body = lab.screen.get(route)
        taken = time.perf_counter() - start
        previous, last = last, ROUTES[route](body)
        if last != previous:
            seconds.append(taken)
        if len(seconds) == lab.settings.samples:
            break
    require(len(seconds) == lab.settings.samples, "The screen did not change between screenshots.")
    require(Image.open(io.BytesIO(last)).convert("RGB").size == (1280, 720), "The picture is not 1280x720.")
    return Timing(f"GET {route}", seconds)


def compare_scene(lab: Lab, scene: str, *argv: str) -> list[Comparison]:
    with lab.screen.running(*argv):
        lab.let_screen_rest()
        ours = [time_changed_frames(lab, route) for route in ROUTES]
        lab.let_screen_rest()
        size = len(lab.screen.get("/screenshot/image"))
        require(size > 130_000, f"The {scene} is not on the screen.")
        lab.xvfb.show(lab.screen.get("/screenshot/image?size=full&cursor=false"))
    results = []
    for name, recipe, target in (("scrot -p", lab.xvfb.scrot, 6), ("Pillow", lab.xvfb.pillow, 2)):
        peer = Timing(name, sample(recipe, lab.slow_samples))
        note = f"{size // 1000} kB against {len(recipe()) // 1000} kB"
        results += [Comparison(f"Screenshot, {scene}", timing, peer, target, note) for timing in ours]
    return results


def photograph() -> bytes:
    png = io.BytesIO()
    Image.open(PHOTOGRAPH).resize((1920, 1080), Image.LANCZOS).save(png, "PNG", compress_level=1)
    return png.getvalue()


def text(lab: Lab) -> list[Comparison]:
    return compare_scene(lab, "text", *TEXT_SCENE)


def photo(lab: Lab) -> list[Comparison]:
    png = photograph()
    lab.screen.upload(PHOTO_FILE, png, len(png))
    return compare_scene(lab, "photograph", *PHOTO_SCENE)
