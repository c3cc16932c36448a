"""Start-up, history and lists as the database grows. It is filled directly, so no VM runs."""

import shutil
import sqlite3
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from pathlib import Path

from bench.lab import Lab
from bench.report import Comparison, Timing
from bench.server import Server, start_server
from bench.support import require, run, timed

FEW, MANY, MOST = SIZES = 100, 100_000, 1_000_000
SCREEN = f"/screens/scr_{1:020}"
#: Probing for KVM takes long enough to hide what the rows cost.
FLAGS = ("--pool", "0", "--accelerator", "emulation")
STARTS = 5
#: With how many rows a page has, once there are enough.
HISTORY_FILTERS = {"": 20, "run=common": 20, "actor=person": 20, "errors_only=true": 20, "run=rare": 1,
                   "actor=system": 0, "run=common&actor=person": 0, "run=common&errors_only=true": 0,
                   "actor=person&errors_only=true": 0}
LISTS = {"Screens": ("/screens", 20), "Screens with a label that none has": ("/screens?label=team:none", 0),
         "Deleted screens": ("/screens?state=deleted", 20), "Operations": (f"{SCREEN}/operations", 20),
         "Snapshots": (f"{SCREEN}/snapshots", 20), "Running commands": (f"{SCREEN}/exec", 0),
         "Templates": ("/templates", 0)}
#: By task, then by size.
Seconds = dict[str, dict[int, list[float]]]


def fill(lab: Lab, folder: Path, rows: int) -> str:
    """Gives the id of a row that has nine tenths of the history after it."""
    run(lab.settings.program, "key", "create", "--state", folder / "state", "--name", "first",
        "--permissions", "read")
    file = folder / "state/screenhost.db"
    with closing(sqlite3.connect(file)) as database:
        database.executescript(f"""
            PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000;
            PRAGMA temp_store = MEMORY;
            CREATE TEMP TABLE size AS SELECT {rows} AS rows, unixepoch() * 1000 AS now;
            BEGIN; {Path(__file__).with_suffix(".sql").read_text()} COMMIT;""")
        deep_row, = database.execute("SELECT id FROM history WHERE seq = ?", [rows // 10 + 1]).fetchone()
    # Or the first start would wait for all of it to reach the disk.
    run("sync", file)
    return str(deep_row)


def time_starts(lab: Lab, folders: dict[int, Path], seconds: Seconds) -> None:
    for turn in range(STARTS + 1):
        for size, folder in folders.items():
            with start_server(lab.settings.program, lab.settings.images, folder, *FLAGS) as server:
                server.rest.call("GET", f"{SCREEN}/history")
                seconds["Start-up, to a page of history"][size] += [time.perf_counter() - server.began][:turn]


def calls(deep_row: str) -> dict[str, tuple[str, int | None]]:
    """By task: the path, and how many items it gives."""
    tasks: dict[str, tuple[str, int | None]] = {}
    for query, count in HISTORY_FILTERS.items():
        for page, place in ("first page", ""), ("deep page", f"after={deep_row}"):
            path = f"{SCREEN}/history?" + "&".join(filter(None, (query, place)))
            tasks[f"History, {query or 'all'}, {page}"] = path, count
    tasks["History, since an old row"] = f"{SCREEN}/history?since={deep_row}", 20
    return {**tasks, **LISTS, "Metrics": ("/metrics", None)}


def time_calls(lab: Lab, servers: dict[int, Server], deep_rows: dict[int, str], seconds: Seconds) -> None:
    tasks = {size: calls(row) for size, row in deep_rows.items()}
    for task in tasks[MOST]:
        for size in MANY, MOST:
            path, count = tasks[size][task]
            require(count is None or len(servers[size].rest.call("GET", path)["data"]) == count,
                    f"{path} does not give {count} items.")
        for _ in range(lab.settings.samples):
            for size, server in servers.items():
                path = tasks[size][task][0]
                seconds[task][size].append(timed(lambda: server.rest.open("GET", path).read()))


def tenfold(lab: Lab) -> list[Comparison]:
    lab.stop_server()
    seconds: Seconds = defaultdict(lambda: defaultdict(list))
    folders = {size: lab.folder / f"rows-{size}" for size in SIZES}
    deep_rows = {size: fill(lab, folder, size) for size, folder in folders.items()}
    time_starts(lab, folders, seconds)
    with ExitStack() as stack:
        servers = {
            size: stack.enter_context(start_server(lab.settings.program, lab.settings.images, folder, *FLAGS))
            for size, folder in folders.items()}
        time_calls(lab, servers, deep_rows, seconds)
    for folder in folders.values():
        shutil.rmtree(folder)
    return [Comparison(task, Timing(f"{MOST:,} rows", each[MOST]), Timing(f"{MANY:,} rows", each[MANY]),
                       1 / 2, f"{Timing('', each[FEW]).cost * 1000:.1f} ms with {FEW}")
            for task, each in seconds.items()]
