"""A screen with the recorder on it."""

import importlib
import io
import itertools
from pathlib import Path
from typing import Any

from bench.support import require, wait_until
from tests.campaign.calls import PATIENCE_S, Caller, Outcome
from tests.campaign.ledger import Book, Input

Image: Any = importlib.import_module("PIL.Image")

SHAPE = {"desktop": "640x480", "resources": {"vcpu": 1, "memory_mb": 640}}
#: Where the agents' files go. The commands write to memory, so that they work on a full disk.
FOLDER = "campaign"
COMMAND_LOG = "/dev/shm/commands"
KEYS_DOWN = ("set -o pipefail; xinput list --name-only | grep -E '^(QEMU|AT Translated)' | "
             "xargs -d '\\n' -n 1 xinput query-state | sed -n 's/=down//p'")


def is_red(picture: bytes) -> bool:
    """Whether any part shows the recorder as a person has it. Each quarter has a point that is looked at."""
    image = Image.open(io.BytesIO(picture)).convert("RGB")
    return any(image.getpixel(point) == (255, 0, 0) for point in itertools.product((160, 480), (120, 360)))


class Desk:
    def __init__(self, owner: Caller) -> None:
        self._owner = owner
        self.id: str = owner.operate("POST", "/screens", SHAPE)["screen_id"]
        self.path = f"/screens/{self.id}"
        self.book = Book()
        self.recorder_id = ""
        self._read_bytes = 0
        self._numbers = itertools.count(1)
        self._places = itertools.count()

    def number(self) -> int:
        return next(self._numbers)

    def place(self) -> tuple[str, dict[str, int]]:
        """A point that has not been clicked yet, and the recorder's word for it."""
        row, column = divmod(next(self._places), 600)
        x, y = 20 + column, 40 + row % 400
        return f"c{y * 1000 + x}.", {"x": x, "y": y}

    def shell(self, script: str, caller: Caller | None = None) -> str:
        caller = caller or self._owner
        command = caller.insist("POST", f"{self.path}/exec", {"argv": ["bash", "-c", script]}).json
        command = self.await_command(command["id"])
        require(command["exit_code"] == 0, f"A command in the guest failed: {command}")
        return str(command["stdout"])

    def await_command(self, exec_id: str) -> Any:
        path = f"{self.path}/exec/{exec_id}"
        wait_until(lambda: bool(self._owner.get(f"{path}?wait_s=25")["ended_at"]), "a command", PATIENCE_S)
        return self._owner.get(path)

    def await_health(self) -> None:
        def is_healthy() -> bool:
            health = self._owner.get(self.path)["health"]
            # The other parts are unknown until they have been used.
            return health["input"] == health["exec"] == "ok" and set(health.values()) <= {"ok", "unknown"}

        wait_until(is_healthy, f"{self.id} to be healthy", PATIENCE_S)

    def start_recorder(self) -> None:
        source = Path(__file__).with_name("recorder.py").read_text()
        self.shell(f"mkdir -p {FOLDER}; touch {COMMAND_LOG}")
        command = {"argv": ["python3", "-"], "stdin": source, "wait_s": 0, "timeout_s": 86400}
        self.recorder_id = self._owner.insist("POST", f"{self.path}/exec", command).json["id"]
        self._read_bytes = 0
        self._read_until("+")

    def look(self) -> None:
        self._owner.insist("GET", f"{self.path}/screenshot/image")

    def read_record(self) -> str:
        """All that the recorder has seen since the last time. A last word shows where that ends."""
        if self.book.page.crashed:
            return self._read_more(wait_s=0)
        last = f"a{self.number()}."
        self.look()
        self._owner.insist("POST", f"{self.path}/type", {"text": last, "screenshot": "none"})
        self.book.page.inputs[last] = Input(Outcome.ACKNOWLEDGED)
        return self._read_until(last)

    def _read_until(self, end: str) -> str:
        pieces: list[str] = []

        def has_come() -> bool:
            pieces.append(self._read_more(wait_s=5))
            return end in "".join(pieces)

        wait_until(has_come, f"the recorder on {self.id} to print '{end}'", PATIENCE_S, every_s=0.05)
        return "".join(pieces)

    def _read_more(self, wait_s: int) -> str:
        seen = self._owner.get(f"{self.path}/exec/{self.recorder_id}?until=output&wait_s={wait_s}"
                               f"&stdout_from={self._read_bytes}&max_bytes=1048576")
        require(seen["status"] == "running" or self.book.page.crashed, f"The recorder has ended: {seen}")
        self._read_bytes = seen["stdout_next"]
        return str(seen["stdout"])
