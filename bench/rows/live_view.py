"""The live view, against a plain proxy to QEMU's VNC, and what viewers cost an agent."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass

from bench.lab import GUEST_FOLDER, Lab
from bench.report import Comparison, Timing
from bench.rows.screenshots import PHOTO_FILE, PHOTO_SCENE, TEXT_SCENE, photograph
from bench.support import SCENES, require, sample, timed
from bench.viewer import Viewer

#: Full screen, so that the panel's clock does not end the idle time.
ECHO_SCENE = ("xfce4-terminal", "--disable-server", "--fullscreen", "--hide-menubar",
              "-x", "bash", f"{GUEST_FOLDER}/echo.sh")
#: In the terminal's first cell.
ECHO_AT = (5, 9)
IDLE_S = 10
TYPING_PAUSE_S = 0.15
#: Longer than the server keeps a display's picture after its last viewer.
UNWATCHED_S = 3.5
VIEWERS = 10
ROUNDS = 3


@dataclass(frozen=True)
class Side:
    name: str
    running: Callable[..., AbstractContextManager[None]]
    open_viewer: Callable[[], Viewer]
    open_controlling_viewer: Callable[[], AbstractContextManager[Viewer]]
    #: Has an agent press a key, and gives the seconds until the viewer has the change.
    time_agent_key: Callable[[Viewer], float]


@dataclass(frozen=True)
class Measured:
    agent_key: Timing
    person_key: Timing
    #: By scene, with the frame's bytes.
    first_frames: dict[str, tuple[Timing, int]]


def time_after_pauses(viewer: Viewer, call: Callable[[Viewer], float], count: int, pause_s: float,
                      spread_s: float) -> list[float]:
    """A fixed pause would always meet a server's refresh timer at the same point."""
    pauses = [pause_s + spread_s * step / count for step in range(count)]
    random.Random(1).shuffle(pauses)
    call(viewer)
    seconds = []
    for pause in pauses:
        viewer.watch(pause)
        seconds.append(call(viewer))
    return seconds


def time_echo(viewer: Viewer, press: Callable[[], None]) -> float:
    start = time.perf_counter()
    press()
    viewer.await_change(*ECHO_AT)
    return time.perf_counter() - start


def time_person_key(viewer: Viewer) -> float:
    return time_echo(viewer, lambda: viewer.press("n"))


def time_first_frames(side: Side, scene: str, count: int) -> tuple[Timing, int]:
    seconds, size = [], 0
    for _ in range(count):
        time.sleep(UNWATCHED_S)
        start = time.perf_counter()
        with closing(side.open_viewer()) as viewer:
            seconds.append(time.perf_counter() - start)
            size = viewer.bytes_received
    require(size > 60_000, f"{side.name} does not show the {scene}.")
    return Timing(side.name, seconds), size


def measure(lab: Lab, side: Side) -> Measured:
    with side.running(*ECHO_SCENE):
        with closing(side.open_viewer()) as viewer:
            agent = time_after_pauses(viewer, side.time_agent_key, lab.slow_samples, IDLE_S, 1.5)
        with side.open_controlling_viewer() as viewer:
            person = time_after_pauses(viewer, time_person_key, lab.settings.samples, TYPING_PAUSE_S, 0.1)
    first_frames = {}
    for scene, argv in (("text", TEXT_SCENE), ("photograph", PHOTO_SCENE)):
        with side.running(*argv):
            first_frames[scene] = time_first_frames(side, scene, max(1, lab.slow_samples // 2))
    return Measured(Timing(side.name, agent), Timing(side.name, person), first_frames)


def measure_ours(lab: Lab, photo: bytes) -> Measured:
    @contextmanager
    def running(*argv: str) -> Iterator[None]:
        with lab.screen.running(*argv):
            lab.let_screen_rest()
            yield

    @contextmanager
    def open_controlling_viewer() -> Iterator[Viewer]:
        with closing(lab.screen_of_person.open_viewer("interactive")) as viewer:
            lab.screen_of_person.take_control()
            yield viewer
            lab.screen_of_person.release_control()
        # An agent must look before it acts again.
        lab.screen.get("/screenshot/image")

    def time_agent_key(viewer: Viewer) -> float:
        return time_echo(viewer, lambda: lab.screen.act("/press", keys="n"))

    lab.screen.upload(PHOTO_FILE, photo, len(photo))
    return measure(lab, Side("Live view", running, lab.screen.open_viewer, open_controlling_viewer,
                             time_agent_key))


def measure_peer(lab: Lab, photo: bytes) -> Measured:
    with lab.vnc_proxy_instead_of_screen() as proxy:
        def time_agent_key(viewer: Viewer) -> float:
            # The clock starts once the key is sent, so that virsh's slowness does not count.
            proxy.press("n")
            return timed(lambda: viewer.await_change(*ECHO_AT))

        proxy.vm.execute("mkdir", GUEST_FOLDER)
        with proxy.vm.files() as files:
            files.upload(PHOTO_FILE, [photo])
            for file in SCENES.glob("*.*"):
                files.upload(f"{GUEST_FOLDER}/{file.name}", [file.read_bytes()])
        return measure(lab, Side("websockify", proxy.vm.running, proxy.open_viewer,
                                 lambda: closing(proxy.open_viewer()), time_agent_key))


def against_proxy(lab: Lab) -> list[Comparison]:
    photo = photograph()
    ours, peer = measure_ours(lab, photo), measure_peer(lab, photo)
    results = [Comparison("Agent's key to a viewer", ours.agent_key, peer.agent_key, 10,
                          f"after {IDLE_S} idle s"),
               Comparison("Person's key to its echo", ours.person_key, peer.person_key, 1)]
    for scene, (timing, size) in ours.first_frames.items():
        peer_timing, peer_size = peer.first_frames[scene]
        note = f"{size // 1000} kB against {peer_size // 1000} kB"
        results.append(Comparison(f"First frame, {scene}", timing, peer_timing, None, note))
    return results


def screenshots_with_viewers(lab: Lab) -> list[Comparison]:
    def time_screenshots() -> list[float]:
        return sample(lambda: lab.screen.get("/screenshot/image"), max(1, lab.settings.samples // ROUNDS))

    alone: list[float] = []
    watched: list[float] = []
    with lab.screen.running(*TEXT_SCENE):
        lab.let_screen_rest()
        # In turns, so that a drift of the machine's speed falls on both.
        for _ in range(ROUNDS):
            time.sleep(UNWATCHED_S)
            alone += time_screenshots()
            with ExitStack() as stack:
                viewers = [stack.enter_context(closing(lab.screen.open_viewer())) for _ in range(VIEWERS)]
                watched += time_screenshots()
                lab.screen.act("/press", keys="n")
                for viewer in viewers:
                    viewer.await_change(300, 300)
    return [Comparison("Screenshot of a still desktop", Timing(f"{VIEWERS} viewers", watched),
                       Timing("no viewer", alone), 1 / 1.2, "every viewer was live")]


def take_control(lab: Lab) -> list[Comparison]:
    seconds = []
    with closing(lab.screen.open_viewer()) as viewer:
        for _ in range(lab.slow_samples):
            viewer.watch(0.05)
            seconds.append(timed(lab.screen_of_person.take_control))
            lab.screen_of_person.release_control()
    # An agent must look before it acts again.
    lab.screen.get("/screenshot/image")
    return [Comparison("Take control", Timing("POST /control", seconds), None, None)]
