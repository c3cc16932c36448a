"""Clicks and typing, into a terminal that records what arrives."""

import itertools
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bench.lab import GUEST_FOLDER, Lab
from bench.report import Comparison, Timing
from bench.support import SCENES, background, require, sample, wait_until

Recording = Callable[[], str]

TEXT = "The quick brown fox, aged 12, jumps over the lazy dog's bowl (twice)! Is it <50% full? " * 6
#: xdotool waits for the pointer to move, so no click is where the last one was.
POINTS = ((300, 200), (500, 300))


@contextmanager
def our_terminal(lab: Lab, name: str) -> Iterator[Recording]:
    file = f"{GUEST_FOLDER}/{name}.log"
    with lab.screen.running("xfce4-terminal", "--disable-server", "--maximize",
                            "-x", "sh", f"{GUEST_FOLDER}/record.sh", file):
        lab.let_screen_rest()
        yield lambda: lab.screen.download(file).read().decode()


@contextmanager
def peer_terminal(lab: Lab, name: str) -> Iterator[Recording]:
    file = lab.folder / f"{name}.log"
    with background("xterm", "-geometry", "200x60+0+0", "-e", "sh", SCENES / "record.sh", file,
                    env=lab.xvfb.env, stderr=subprocess.DEVNULL):
        wait_until(file.exists, "xterm")
        # With no window manager, keys go to the window under the pointer.
        lab.xvfb.run("xdotool", "mousemove", "100", "100")
        yield file.read_text


def time_clicks(name: str, click_at: Callable[[int, int], None], count: int, recording: Recording) -> Timing:
    points = itertools.cycle(POINTS)
    seconds = sample(lambda: click_at(*next(points)), count)
    release = re.compile(r"\x1b\[<0;\d+;\d+m")
    wait_until(lambda: len(release.findall(recording())) == count + 1, f"every click of {name}", 30)
    return Timing(name, seconds)


def time_typing(name: str, type_text: Callable[[], None], runs: int, recording: Recording) -> Timing:
    seconds = sample(type_text, runs, rest_s=0.5)
    expected = TEXT * (runs + 1)
    wait_until(lambda: len(recording()) >= len(expected), f"all the text of {name}", 30)
    require(recording() == expected, f"The text of {name} did not arrive exactly.")
    return Timing(name, seconds, (len(TEXT), "chars"))


def click(lab: Lab) -> list[Comparison]:
    def xdotool(x: int, y: int) -> None:
        lab.xvfb.run("xdotool", "mousemove", "--sync", str(x), str(y), "click", "1")

    with our_terminal(lab, "clicks") as recording:
        ours = time_clicks("POST /click", lambda x, y: lab.screen.act("/click", x=x, y=y),
                           lab.settings.samples, recording)
    with peer_terminal(lab, "clicks") as recording:
        peer = time_clicks("xdotool", xdotool, lab.slow_samples, recording)
    return [Comparison("Click", ours, peer, 5, "every click arrived")]


def typing(lab: Lab) -> list[Comparison]:
    with our_terminal(lab, "keys") as recording:
        ours = time_typing("POST /type", lambda: lab.screen.act("/type", text=TEXT, via="keys"), 3, recording)
    with peer_terminal(lab, "keys") as recording:
        # Its time is its own delay, so once is enough.
        peer = time_typing("xdotool", lambda: lab.xvfb.run("xdotool", "type", "--delay", "12", TEXT), 1,
                           recording)
    return [Comparison("Typing", ours, peer, 3, "the text arrived exactly")]
