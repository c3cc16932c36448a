"""The saves that the tests on real VMs start from, so that none has to boot a guest or start a browser.

They are made once for each image and build of the guest's programs, by whichever test needs them first. A
test's own state folder then gets them as hard links.
"""

import argparse
import fcntl
import hashlib
import os
import secrets
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

from bench.server import create_screen, start_server

GUEST_FILES = [Path(__file__).parents[1] / "guest" / name for name in ("form.html", "form_server.py")]
#: On the file system of the tests' state folders.
CACHE = Path("/var/tmp/screenhost-test-saves")
MOST_KEPT = 4
DATABASE = "screenhost.db"
IMAGES = Path(os.getenv("SCREENHOST_IMAGES", "/var/lib/screenhost/images"))
ACCELERATOR = os.getenv("SCREENHOST_ACCELERATOR", "auto")

OPEN_THE_FORM = """
setsid -f python3 /tmp/form_server.py 2>/dev/null
until curl -s localhost:8000 >/dev/null; do sleep 0.2; done
setsid -f chromium http://localhost:8000/ >/dev/null 2>&1
until xdotool getactivewindow getwindowname | grep -q Order; do sleep 1; done
"""


def fingerprint(program: Path) -> str:
    """It changes with whatever the saves hold."""
    image = (IMAGES / "debian-12-desktop/disk.qcow2").stat()
    digest = hashlib.sha256(f"{image.st_ino} {image.st_mtime_ns} {ACCELERATOR}".encode())
    for file in [Path(__file__), *GUEST_FILES, *sorted((program.parent / "guest/programs").iterdir())]:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def make(program: Path, folder: Path) -> None:
    """Leaves the default screen's boot save, and a template "browser" with the form open in Chromium."""
    flags = ["--pool", "1", "--keep-deleted-days", "0", "--memory-overcommit", "2"]
    with start_server(program, IMAGES, folder, *flags, "--accelerator", ACCELERATOR) as server:
        server.await_pool(1)
        with create_screen(server.rest) as screen:
            for file in GUEST_FILES:
                server.cli("cp", str(file), f"{screen.id}:/tmp/")
            server.cli("exec", "--timeout-s", "400", screen.id, OPEN_THE_FORM)
            # What the browser still has to do when it is saved, every test would do again.
            screen.act("/actions", actions=[{"type": "settle", "quiet_ms": 2000, "max_ms": 5000}] * 2)
            server.cli("template", "create", screen.id, "browser")


def provide(program: Path) -> Path:
    """Returns the state folder that has the saves."""
    CACHE.mkdir(exist_ok=True)
    folder = CACHE / fingerprint(program)
    with (CACHE / f"{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "done").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(program, folder)
        (folder / "done").touch()
    for done in sorted(CACHE.glob("*/done"), key=os.path.getmtime)[:-MOST_KEPT]:
        shutil.rmtree(done.parent, ignore_errors=True)
    return folder / "state"


def link_saves(source: Path, state: Path, pattern: str) -> None:
    (state / "saves").mkdir(mode=0o700, parents=True, exist_ok=True)
    for save in (source / "saves").glob(pattern):
        shutil.copytree(save, state / "saves" / save.name, copy_function=os.link)


def copy_database(source: Path, state: Path) -> None:
    with closing(sqlite3.connect(source / DATABASE)) as old, \
            closing(sqlite3.connect(state / DATABASE)) as new:
        old.backup(new)
        # A server takes all VMs with its instance's mark for its own.
        new.execute("UPDATE settings SET value = ? WHERE name = 'instance'", [secrets.token_hex(4)])
        new.commit()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("state", type=Path, nargs="?", help="an empty state folder, which gets the boot save")
    parser.add_argument("--template", action="store_true", help='it also gets the template "browser"')
    arguments = parser.parse_args()
    # scripts/test ends this program when a quick test fails. The server and its screen must go with it.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    source = provide(arguments.program.resolve())
    if arguments.state:
        link_saves(source, arguments.state, "*" if arguments.template else "boot_*")
        if arguments.template:
            copy_database(source, arguments.state)


if __name__ == "__main__":
    main()
