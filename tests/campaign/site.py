"""The host, its server, two screens, and the credentials of all who work there."""

import random
from dataclasses import dataclass
from pathlib import Path

from bench.support import run, say, wait_until
from tests.campaign.calls import PATIENCE_S, Caller, Line
from tests.campaign.desk import SHAPE, Desk
from tests.campaign.host import Host
from tests.campaign.server import Server

AGENTS_PER_DESK = 2


@dataclass(frozen=True)
class Settings:
    program: Path
    scratch: Path
    log: Path
    seed: int
    #: A folder that keeps the boot save between runs.
    keep: Path | None


class Site:
    def __init__(self, settings: Settings) -> None:
        self.random = random.Random(settings.seed)
        self.host = Host(settings.scratch)
        if settings.keep and settings.keep.exists():
            run("cp", "-aT", settings.keep, self.host.state)
        settings.log.write_bytes(b"")
        self.server = Server(settings.program, self.host.state, settings.log)
        self.line = Line(self.server.port, settings.seed)
        self.owner = Caller.of_key(self.line, self.server.make_key())
        self.agents = [Caller.of_key(self.line, self.server.make_key()) for _ in range(AGENTS_PER_DESK)]
        self._sign_in = self.server.make_person()
        #: The keys that the person has made, and whether each is still good. None if that is in doubt.
        self.keys: dict[str, bool | None] = {}
        self.server.start()
        if self._make_boot_save() and settings.keep:
            self._keep_state(settings.keep)
        self.person = self.sign_in()
        self.desks = [Desk(self.owner), Desk(self.owner)]
        for desk in self.desks:
            desk.start_recorder()

    def sign_in(self) -> Caller:
        origin = {"Origin": f"http://127.0.0.1:{self.server.port}"}
        reply = Caller(self.line, origin).insist("POST", "/session", self._sign_in)
        return Caller(self.line, origin | {"Cookie": reply.headers["Set-Cookie"].partition(";")[0]})

    def state_of(self, screen_path: str) -> str:
        return str(self.owner.get(screen_path)["state"])

    def _make_boot_save(self) -> bool:
        """Returns whether that took a boot. A create asks for the save, and its screen is not needed."""
        path = "/screens/" + self.owner.insist("POST", "/screens", SHAPE).json["screen_id"]
        wait_until(lambda: self.state_of(path) != "provisioning", "the first screen", PATIENCE_S)
        self.owner.operate("DELETE", path)

        def is_booting() -> bool:
            return 'vms{state="preparing"} 0' not in self.owner.insist("GET", "/metrics").body.decode()

        if not is_booting():
            return False
        say("Booting the screens' image")
        wait_until(lambda: not is_booting(), "the boot save", 3 * PATIENCE_S, every_s=1)
        return True

    def _keep_state(self, folder: Path) -> None:
        self.server.stop()
        folder.mkdir(parents=True, exist_ok=True)
        run("cp", "-aT", "--remove-destination", self.host.state, folder)
        self.server.start()
