"""The default screenshot: of each kind of picture and change, on desktops of three sizes."""

import base64
import io
import itertools
import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.lab import GUEST_FOLDER, Lab
from bench.report import Comparison, Timing
from bench.support import require, sample, wait_until
from bench.xvfb import Image, Xvfb, start_xvfb

Size = tuple[int, int]
USUAL_SIZE = (1920, 1080)
#: From the package lomiri-wallpapers-20.04.
PHOTOGRAPH = Path("/usr/share/backgrounds/Kleiber_by_Lukas_Baubkus.jpg")
PHOTO_FILE = f"{GUEST_FOLDER}/photo.png"
PHOTO_SCENE = ("python3", f"{GUEST_FOLDER}/photo.py", PHOTO_FILE)
TEXT_SCENE = ("xfce4-terminal", "--disable-server", "--maximize", "-x", "bash", f"{GUEST_FOLDER}/text.sh")
EDITOR_SCENE = ("bash", f"{GUEST_FOLDER}/editor.sh")
#: Time for an emulated guest to repaint 1920x1080. Looking instead would make the timed frame an old one.
REPAINT_S = 0.25
#: Each route, and how to get the picture out of its reply.
ROUTES: dict[str, Callable[[bytes], bytes]] = {
    "/screenshot/image": bytes,
    "/screenshot": lambda body: base64.b64decode(json.loads(body)["data"]),
}


def photograph(size: Size = USUAL_SIZE) -> bytes:
    png = io.BytesIO()
    Image.open(PHOTOGRAPH).resize(size, Image.LANCZOS).save(png, "PNG", compress_level=1)
    return png.getvalue()


@dataclass(frozen=True)
class Desktop:
    lab: Lab
    size: Size
    xvfb: Xvfb
    routes: tuple[str, ...]
    samples: int

    def time_frames(self, change: Callable[[], object] | None) -> list[Timing]:
        """Counts the pictures that differ from the one before, or with no `change` those that do not."""
        timings = [Timing(f"GET {route}", []) for route in self.routes]
        rest_s = REPAINT_S * max(1, self.size[1] / USUAL_SIZE[1]) ** 2 if change else 0.05
        last = self.lab.screen.get("/screenshot/image")
        for route, timing in zip(self.routes, timings):
            for _ in range(self.samples * 3):
                if change:
                    change()
                time.sleep(rest_s)
                start = time.perf_counter()
                body = self.lab.screen.get(route)
                taken = time.perf_counter() - start
                previous, last = last, ROUTES[route](body)
                if (last != previous) == bool(change):
                    timing.seconds.append(taken)
                if len(timing.seconds) == self.samples:
                    break
            require(len(timing.seconds) == self.samples, "The screen did not change as the row expects.")
        require(Image.open(io.BytesIO(last)).convert("RGB").size == (1280, 720), "It is not 1280x720.")
        return timings

    def compare(self, cases: dict[str, tuple[list[Timing], float]], png: bytes) -> list[Comparison]:
        """Each case has its target against scrot. The peers cost the same whatever has changed."""
        self.xvfb.show(png)
        scrot, pillow = (Timing(name, sample(recipe, self.lab.slow_samples))
                         for name, recipe in (("scrot -p", self.xvfb.scrot), ("Pillow", self.xvfb.pillow)))
        return [Comparison(f"{self.size[0]}x{self.size[1]}, {case}", timing, peer, target)
                for case, (timings, against_scrot) in cases.items()
                for peer, target in ((scrot, against_scrot), (pillow, 2)) for timing in timings]

    def full_picture(self, least_bytes: int) -> bytes:
        png = self.lab.screen.get("/screenshot/image?size=full&cursor=false")
        require(len(png) > least_bytes, "The scene is not on the screen.")
        return png

    def whole_changes(self, scene: str, *argv: str) -> list[Comparison]:
        with self.lab.screen.running(*argv):
            self.lab.let_screen_rest()
            new = self.time_frames(lambda: self.lab.screen.act("/press", keys="n"))
            same = self.time_frames(None)
            png = self.full_picture(130_000)
        return self.compare({f"{scene}, all new": (new, 6), f"{scene}, unchanged": (same, 30)}, png)

    def typed_words(self) -> list[Comparison]:
        words = itertools.cycle("the quick brown fox jumps over a lazy dog".split())
        with self.lab.screen.running(*EDITOR_SCENE):
            self.lab.let_screen_rest()
            timings = self.time_frames(lambda: self.lab.screen.act("/type", text=next(words) + " "))
            png = self.full_picture(50_000)
        return self.compare({"a typed word": (timings, 10)}, png)

    def video(self) -> list[Comparison]:
        """Our side shares the host with the guest that plays it; the peers get a still."""
        with self.lab.screen.running(*PHOTO_SCENE, "pan"):
            wait_until(lambda: len(self.lab.screen.get("/screenshot/image")) > 500_000, "the video")
            timings = self.time_frames(lambda: None)
            png = self.full_picture(500_000)
        return self.compare({"video": (timings, 6)}, png)


@contextmanager
def desktop_of(lab: Lab, size: Size) -> Iterator[Desktop]:
    def resize(width: int, height: int) -> None:
        # The adapter does not offer every size, and takes any timings.
        mode, across, down = f"{width}x{height}", f"{width} " * 4, f"{height} " * 4
        lab.screen.execute(command=f"xrandr | grep -q ' {mode} ' || "
                                   f"(xrandr --newmode {mode} 75 {across}{down} && "
                                   f"xrandr --addmode Virtual-1 {mode}) && "
                                   f"xrandr --output Virtual-1 --mode {mode}")
        lab.let_screen_rest()

    png = photograph(size)
    lab.screen.upload(PHOTO_FILE, png, len(png))
    with start_xvfb(lab.folder, size) as xvfb:
        if size == USUAL_SIZE:
            yield Desktop(lab, size, xvfb, tuple(ROUTES), lab.settings.samples)
            return
        resize(*size)
        yield Desktop(lab, size, xvfb, ("/screenshot/image",), lab.slow_samples)
        resize(*USUAL_SIZE)


def on_desktop(size: Size) -> Callable[[Lab], list[Comparison]]:
    def row(lab: Lab) -> list[Comparison]:
        with desktop_of(lab, size) as desktop:
            return [*desktop.whole_changes("text", *TEXT_SCENE), *desktop.typed_words(),
                    *desktop.whole_changes("photograph", *PHOTO_SCENE), *desktop.video()]

    return row
