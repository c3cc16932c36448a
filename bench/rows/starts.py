"""From the request for a desktop until it has been used, against a boot of the same image."""

import io
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from bench.lab import Lab
from bench.report import Comparison, Timing
from bench.rest import Rest, Screen
from bench.server import create_screen
from bench.support import require, sample, timed
from bench.xvfb import Image

#: Lets the host finish with the screen before.
REST_S = 1.5
Use = Callable[[Screen], object]


def look(screen: Screen) -> bytes:
    return screen.get("/screenshot/image")


def run_command(screen: Screen) -> None:
    screen.execute(command="true")


def require_painted(screen: Screen, png: bytes) -> None:
    require(len(Image.open(io.BytesIO(png)).getcolors(1 << 24)) > 100, f"{screen.id} was not painted.")


def time_boot(lab: Lab) -> dict[Use, Timing]:
    """Once: half a minute of emulation varies little."""
    screen = lab.screen
    screen.operate("/stop")
    began = time.perf_counter()
    require(not screen.operate("/start")["from_memory"], "The screen did not boot.")
    booted = time.perf_counter() - began
    return {use: Timing("cold boot", [booted + timed(lambda: use(screen))]) for use in (look, run_command)}


def start_count(lab: Lab) -> int:
    return max(1, lab.settings.samples // 4)


def time_creates(lab: Lab, name: str, create: Callable[[], str], use: Use, pool: int) -> Timing:
    rest, seconds = lab.server.rest, []
    for _ in range(start_count(lab)):
        lab.server.await_pool(pool)
        time.sleep(REST_S)
        began = time.perf_counter()
        screen = Screen(rest, create())
        result = use(screen)
        seconds.append(time.perf_counter() - began)
        require_painted(screen, result if isinstance(result, bytes) else look(screen))
        screen.delete()
    return Timing(name, seconds)


def through_rest(rest: Rest, **fields: str) -> Callable[[], str]:
    def create() -> str:
        operation = rest.finish(rest.call("POST", "/screens", {"kind": "disposable", **fields}))
        require(operation["from_memory"], "The screen did not start from memory.")
        return str(operation["screen_id"])

    return create


def time_resets(lab: Lab, screen: Screen, snapshot_id: str | None) -> Timing:
    def reset() -> None:
        require(screen.operate("/reset", snapshot_id=snapshot_id)["from_memory"], "The screen booted.")
        run_command(screen)

    return Timing("POST /reset", sample(reset, start_count(lab), REST_S))


def from_the_pool(lab: Lab, boot: Timing) -> list[Comparison]:
    saving = lab.server.rest.call("POST", "/templates", {"screen_id": lab.screen.id, "name": "bench"})
    template = lab.server.rest.finish(saving)["template_id"]
    server = lab.use_server()
    ways = [("the pool", "POST /screens", through_rest(server.rest), 300),
            ("the pool", "screenhost create", lambda: server.cli("create", "--kind", "disposable"), 300),
            ("a template's pool", "POST /screens", through_rest(server.rest, template_id=template), None)]
    return [Comparison(f"Create from {source}, to a screenshot", time_creates(lab, name, create, look, 2),
                       boot, target) for source, name, create, target in ways]


def with_no_pool(lab: Lab, boot: Timing) -> list[Comparison]:
    rest = lab.use_server("--pool", "0").rest
    timings = {"Create with no pool": time_creates(lab, "POST /screens", through_rest(rest), run_command, 0)}
    with create_screen(rest) as screen:
        run_command(screen)
        snapshot = screen.operate("/snapshots")["snapshot_id"]
        timings["Reset to the start"] = time_resets(lab, screen, None)
        timings["Reset to a snapshot"] = time_resets(lab, screen, snapshot)
    return [Comparison(f"{task}, to a command", timing, boot, 30) for task, timing in timings.items()]


def from_memory(lab: Lab) -> list[Comparison]:
    boots = time_boot(lab)
    return from_the_pool(lab, boots[look]) + with_no_pool(lab, boots[run_command])


def beside_a_removal(lab: Lab) -> list[Comparison]:
    """A create from the pool, while another screen's large snapshot is being deleted and while none is."""
    server = lab.use_server()
    create, other_connection = through_rest(server.rest), server.sign_in()
    seconds: dict[str, list[float]] = {"alone": [], "beside a delete": [], "DELETE": []}

    def time_create(name: str) -> None:
        began = time.perf_counter()
        screen = Screen(server.rest, create())
        seconds[name].append(time.perf_counter() - began)
        screen.delete()

    with create_screen(server.rest) as large, ThreadPoolExecutor(1) as background:
        large.execute(command="head -c 64M /dev/urandom >0; for i in $(seq 13); do cat 0 >$i; done; sync")
        for _ in range(start_count(lab)):
            path = f"/screens/{large.id}/snapshots"
            snapshot = large.operate("/snapshots")["snapshot_id"]
            size = server.rest.call("GET", path)["data"][0]["size_bytes"]
            require(size > 2e9, f"The snapshot has only {size} bytes.")
            server.await_pool(2)
            time.sleep(REST_S)
            time_create("alone")
            server.await_pool(2)
            time.sleep(REST_S)
            removal = background.submit(
                timed, lambda: other_connection.open("DELETE", f"{path}/{snapshot}").read())
            time.sleep(0.01)
            require(not removal.done(), "The delete ended before the create began.")
            time_create("beside a delete")
            seconds["DELETE"].append(removal.result())
    timings = {name: Timing(name, each) for name, each in seconds.items()}
    return [Comparison("Create from the pool", timings["beside a delete"], timings["alone"], 0.5),
            Comparison("Deleting a snapshot of 2 GB", timings["DELETE"], None, None)]
