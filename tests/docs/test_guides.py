"""Runs the Python program that each guide shows on real VMs, and compares its output with the guide's.

tests/clients/real/devtools.ts runs the guide to Playwright.
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from bench.rest import Screen
from bench.server import Server, start_server
from bench.support import background, run
from tests.support import shared_saves

from .pages import GUIDES, ROOT, code_block

PROGRAM = Path(os.getenv("SCREENHOST_PROGRAM", ROOT / "build/screenhost")).resolve()
# A pool would prepare VMs that no test uses, and the VMs of other tests count as promised memory.
FLAGS = ["--pool", "0", "--memory-overcommit", "2", "--accelerator", shared_saves.ACCELERATOR]


def stable_part(output: str) -> str:
    """Drops what differs between runs: a view link, a port's link, and an element's id and position."""
    links = r"http://\S+/view/scr_\w+#t=\w+|http://[\w-]+\.localhost:\d+"
    return re.sub(links + r"|\[[er]\d+\]|@\d+,\d+ \d+x\d+", "…", output).strip()


class Guides(unittest.TestCase):
    maxDiff = None
    server: Server

    @classmethod
    def setUpClass(cls) -> None:
        # Hard links to the shared saves need their file system.
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory("", "screenhost-test-", "/var/tmp")))
        saves = shared_saves.provide(PROGRAM)
        shared_saves.link_saves(saves, folder / "state", "*")
        shared_saves.copy_database(saves, folder / "state")
        cls.server = cls.enterClassContext(start_server(PROGRAM, shared_saves.IMAGES, folder, *FLAGS))

    def setUp(self) -> None:
        self.person = self.enterContext(closing(self.server.sign_in()))
        self.addCleanup(self.delete_screens)

    def delete_screens(self) -> None:
        for info in self.person.call("GET", "/screens")["data"]:
            screen = Screen(self.person, info["id"])
            if info["control"]["held"]:
                screen.release_control()
            screen.delete()

    def ids_of(self, route: str) -> list[str]:
        return [each["id"] for each in self.person.call("GET", route)["data"]]

    def create_demo(self) -> Screen:
        """The shared template has Chromium open, which saves the time that it takes to start."""
        screen_id = self.server.cli("create", "demo", "--template", "browser", "--kind", "disposable")
        return Screen(self.person, screen_id)

    def check_guide(self, name: str, *arguments: str, on_line: Callable[[str], None] | None = None) -> None:
        guide = GUIDES / f"{name}.md"
        env = self.server.variables | {"PYTHONPATH": str(ROOT / "clients/python")}
        output = ""
        with background(sys.executable, "-B", "-c", code_block(guide, "python"), *arguments,
                        env=env, stdout=subprocess.PIPE) as program:
            for line in map(bytes.decode, program.stdout or []):
                output += line
                if on_line:
                    on_line(line)
            self.assertEqual(program.wait(), 0, output)
        self.assertEqual(stable_part(output), stable_part(code_block(guide, "text")))

    def test_hand_over_a_login(self) -> None:
        screen = self.create_demo()
        passwords = ["open barley", "open sesame"]

        def help_when_asked(line: str) -> None:
            if line.startswith("Please take control"):
                self.assertTrue(passwords, "The program asked again after the right password.")
                screen.take_control()
                screen.act("/type", text=passwords.pop(0), enter=True)
                screen.release_control()

        self.check_guide("hand-over-a-login", "demo", on_line=help_when_asked)
        history = screen.get("/history?limit=100").decode()
        self.assertIn("control.released", history)
        self.assertNotIn("barley", history)

    def test_fill_in_a_web_form(self) -> None:
        self.create_demo()
        self.check_guide("fill-in-a-web-form", "demo")

    def test_open_a_web_app(self) -> None:
        screen = self.create_demo()

        def try_the_app(line: str) -> None:
            if line.startswith("Please try"):
                curl = "curl", "--silent", "--show-error", "--noproxy", "*", line.split()[-1]
                self.assertIn("What do you think?", run(*curl))
                # Once it has the verdict, the program closes the port, and so may cut this reply.
                subprocess.run([*curl, "--data", "verdict=Ship+it"], capture_output=True)

        self.check_guide("open-a-web-app", "demo", on_line=try_the_app)
        self.assertEqual(self.person.call("GET", f"/screens/{screen.id}/ports")["data"], [])

    def test_run_episodes(self) -> None:
        templates = self.ids_of("/templates")
        self.check_guide("run-episodes")
        self.assertEqual((self.ids_of("/screens"), self.ids_of("/templates")), ([], templates))
