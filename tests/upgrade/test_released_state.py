"""What the released program stored opens whole in this one: its state folder, and its backup."""

import os
import subprocess
import tempfile
import unittest
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

from bench.rest import Rest, Screen
from bench.server import Server, start_server
from bench.support import run, wait_until

RELEASE = "41b245e"
ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.getenv("SCREENHOST_PROGRAM", ROOT / "build/screenhost"))
FLAGS = ["--pool", "0", "--memory-overcommit", "2"]
PASSWORD = "correct horse"
SECRET = "Grüße-7Qx!"

# One note is only in the guest's memory, and one is on its disk.
WRITE_NOTES = "echo {} | tee /dev/shm/note note"
READ_NOTES = "cat /dev/shm/note; sync; dd if=note iflag=direct status=none"


@dataclass(frozen=True)
class Stored:
    key: str
    paused: str
    running: str
    deleted: str
    snapshot: str
    template: str
    #: It waits, in the paused screen, for a file named go.
    command: str
    screenshot_id: str
    screenshot: bytes
    history: list[Any]


def store_everything(program: Path, state: Path, server: Server) -> Stored:
    rest = server.rest
    screen = Screen(rest, server.cli("create", "paused", "--label", "team:qa"))
    screen.execute(command=WRITE_NOTES.format("first"))
    snapshot = server.cli("snapshot", "create", "paused", "before")
    template = server.cli("template", "create", "paused", "base")
    running = server.cli("create", "running", "--template", "base")
    deleted = server.cli("create", "deleted", "--template", "base")
    server.cli("rm", "deleted")

    run(program, "user", "create", "--state", state, "dana", stdin=PASSWORD + "\n")
    run(program, "secret", "set", "--state", state, "--screens", "paused", "TOKEN", stdin=SECRET + "\n")
    screen.execute(command=WRITE_NOTES.format("second"))
    command = screen.post("/exec", command="until [ -e go ]; do sleep 0.5; done; echo $TOKEN", wait_s=0)["id"]
    screenshot_id = rest.call("GET", f"/screens/{screen.id}/screenshot")["screenshot_id"]
    server.cli("pause", "paused")
    return Stored(server.variables["SCREENHOST_KEY"], screen.id, running, deleted, snapshot, template,
                  command, screenshot_id, screen.get(f"/screenshots/{screenshot_id}"),
                  rest.call("GET", f"/screens/{screen.id}/history?limit=100")["data"])


class ReleasedState(unittest.TestCase):
    folder: Path
    images: Path
    stored: Stored

    @classmethod
    def setUpClass(cls) -> None:
        built = subprocess.check_output([ROOT / "tests/upgrade/build-release", RELEASE], text=True)
        release = Path(built.strip())
        program, cls.images = release / "build/screenhost", release / "images"
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(dir="/var/tmp")))
        with start_server(program, cls.images, cls.folder, *FLAGS,
                          permissions="read,control,exec,power") as server:
            cls.stored = store_everything(program, cls.folder / "state", server)
            run(program, "backup", "--state", cls.folder / "state", cls.folder / "backup")

    @contextmanager
    def serving(self, folder: Path) -> Iterator[Rest]:
        """This program on that folder's state, called with the released program's key."""
        with start_server(PROGRAM, self.images, folder, *FLAGS) as server, \
                closing(Rest(server.rest.port, {"Authorization": f"Bearer {self.stored.key}"})) as rest:
            try:
                yield rest
            finally:
                for screen in server.rest.call("GET", "/screens")["data"]:
                    Screen(server.rest, screen["id"]).delete()

    def check_records(self, rest: Rest) -> None:
        stored, path = self.stored, f"/screens/{self.stored.paused}"
        screen = rest.call("GET", path)
        self.assertEqual((screen["name"], screen["state"], screen["labels"]),
                         ("paused", "paused", {"team": "qa"}))
        history = rest.call("GET", f"{path}/history?limit=100")["data"]
        self.assertEqual(len(history), len(stored.history))
        for then, now in zip(stored.history, history):
            self.assertEqual(then, {name: now[name] for name in then})
        picture = rest.open("GET", f"{path}/screenshots/{stored.screenshot_id}").read()
        self.assertEqual(picture, stored.screenshot)
        self.assertEqual([secret["name"] for secret in rest.call("GET", "/secrets")["data"]], ["TOKEN"])
        with closing(Rest.of_person(rest.port, "dana", PASSWORD)) as person:
            self.assertEqual(person.call("GET", path)["id"], stored.paused)

    def check_memory_and_disks(self, rest: Rest) -> None:
        stored, screen = self.stored, Screen(rest, self.stored.paused)
        self.assertTrue(screen.operate("/start")["from_memory"])
        self.assertEqual(screen.execute(command=READ_NOTES), "second\nsecond\n")
        self.assertEqual(screen.execute(command='printf %s "$TOKEN" >token; echo "$TOKEN"'), "************\n")
        self.assertEqual(screen.download("token").read().decode(), SECRET)
        screen.upload("go", b"", 0)
        command = rest.call("GET", f"/screens/{screen.id}/exec/{stored.command}?wait_s=25")
        self.assertEqual((command["exit_code"], command["stdout"]), (0, "************\n"))

        self.assertTrue(screen.operate("/reset", snapshot_id=stored.snapshot)["from_memory"])
        self.assertEqual(screen.execute(command=READ_NOTES), "first\nfirst\n")

        created = rest.finish(rest.call("POST", "/screens", {"template_id": stored.template}))
        self.assertTrue(created["from_memory"])
        self.check_works(rest, created["screen_id"])

    def check_works(self, rest: Rest, screen_id: str) -> None:
        """It came from the template, and so with the released program's helper."""
        screen = Screen(rest, screen_id)
        self.assertEqual(screen.execute(command=READ_NOTES), "first\nfirst\n")
        screen.act("/move", x=640, y=360)
        self.assertTrue(screen.execute(command="xdotool getmouselocation").startswith("x:960 y:540"))
        self.assertEqual(screen.execute(command="stty size", tty={"cols": 90, "rows": 20}), "20 90\r\n")
        screen.execute(command="mkdir -p site; echo served >site/index.html; "
                               "setsid -f python3 -m http.server -d site 8123 >/dev/null 2>&1; "
                               "until curl -s localhost:8123; do sleep 0.2; done")
        self.assertIn(b"served", screen.get("/archive?path=site"))
        # The released program's key has no `network` permission, and a person has all.
        with closing(Rest.of_person(rest.port, "dana", PASSWORD)) as person:
            port = person.call("PUT", f"/screens/{screen.id}/ports/8123", {})
        with urlopen(Request(port["url"], headers={"Kubi-Port-Token": port["token"]})) as reply:
            self.assertEqual(reply.read(), b"served\n")

    def test_its_state_folder_opens_whole(self) -> None:
        with self.serving(self.folder) as rest:
            self.check_records(rest)
            running = f"/screens/{self.stored.running}"
            wait_until(lambda: bool(rest.call("GET", running)["health"]["exec"] == "ok"), "its adoption")
            self.check_works(rest, self.stored.running)
            self.check_memory_and_disks(rest)
            with closing(Rest.of_person(rest.port, "dana", PASSWORD)) as person:
                Screen(person, self.stored.deleted).operate("/restore")
            self.assertEqual(rest.call("GET", f"/screens/{self.stored.deleted}")["state"], "stopped")

    def test_its_backup_restores_whole(self) -> None:
        run(PROGRAM, "restore", "--state", self.folder / "restored/state", self.folder / "backup")
        with self.serving(self.folder / "restored") as rest:
            self.check_records(rest)
            self.assertEqual(rest.call("GET", f"/screens/{self.stored.running}")["state"], "stopped")
            self.check_memory_and_disks(rest)
