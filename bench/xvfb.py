"""The peers' display: Xvfb on the host, with no emulation in the way."""

import importlib
import io
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bench.support import background, require, run

# By name, because Debian 12's Pillow has no type hints.
Image = importlib.import_module("PIL.Image")
ImageGrab = importlib.import_module("PIL.ImageGrab")


class Xvfb:
    def __init__(self, name: str, folder: Path) -> None:
        self.env = os.environ | {"DISPLAY": name}
        self._folder = folder

    def run(self, *argv: str | Path) -> None:
        run(*argv, env=self.env)

    def show(self, png: bytes) -> None:
        picture = self._folder / "scene.png"
        picture.write_bytes(png)
        self.run("xwallpaper", "--no-randr", "--center", picture)
        same = self._grab().tobytes() == Image.open(picture).tobytes()
        require(same, "Xvfb does not show the screen's picture.")

    def scrot(self) -> bytes:
        picture = self._folder / "scrot.png"
        self.run("scrot", "-p", "-o", picture)
        return picture.read_bytes()

    def scrot_and_resize(self) -> bytes:
        picture = self._folder / "scrot.png"
        self.run("scrot", "-p", "-o", picture)
        self.run("convert", picture, "-resize", "1280x720!", picture)
        return picture.read_bytes()

    def pillow(self) -> bytes:
        png = io.BytesIO()
        self._grab().resize((1280, 720), Image.BILINEAR).save(png, "PNG", compress_level=1)
        return png.getvalue()

    def _grab(self) -> Any:
        return ImageGrab.grab(xdisplay=self.env["DISPLAY"])


@contextmanager
def start_xvfb(folder: Path, size: tuple[int, int] = (1920, 1080)) -> Iterator[Xvfb]:
    shape = f"{size[0]}x{size[1]}x24"
    with background("Xvfb", "-displayfd", "1", "-screen", "0", shape, "-nolisten", "tcp", "-noreset",
                    stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        number = process.stdout.readline().decode().strip() if process.stdout else ""
        require(number.isdigit(), "Xvfb did not start. Run it by hand to see why.")
        yield Xvfb(f":{number}", folder)
