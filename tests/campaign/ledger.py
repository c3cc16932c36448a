"""What the workers asked for, and what the server answered."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.campaign.calls import Outcome, Reply, Request


class Violation(NamedTuple):
    #: One of PROMISES.
    promise: str
    detail: str


PROMISES = ("input lost", "input twice", "refused input ran", "file", "command", "history", "key", "snapshot",
            "hold: input", "hold: call", "hold: picture", "key down", "leak")


class Input(NamedTuple):
    outcome: Outcome
    #: Of a text that was cut short, how many characters the server says arrived.
    confirmed: int = 0


class Command(NamedTuple):
    outcome: Outcome
    exec_id: str | None


class Snapshot(NamedTuple):
    id: str
    #: What a file in the guest held when it was taken.
    mark: bytes


@dataclass
class Page:
    """One screen in one round."""

    #: By the word that the guest's recorder prints for each.
    inputs: dict[str, Input] = field(default_factory=dict)
    commands: dict[str, Command] = field(default_factory=dict)
    #: Every last reply to an agent. All their calls are of the kind that a hold refuses.
    replies: list[Reply] = field(default_factory=list)
    #: When taking control was answered, and when its release was first sent.
    holds: list[tuple[float, float]] = field(default_factory=list)
    #: The first inputs that each agent had acknowledged, to be sent again after the fault.
    repeats: list[tuple[int, Request]] = field(default_factory=list)
    red_pictures: int = 0
    #: Its QEMU was killed, and so its memory is gone.
    crashed: bool = False
    #: A full host disk may have paused it, and a paused guest takes no keys from a view.
    may_be_paused: bool = False

    def acknowledged_inputs(self) -> int:
        return sum(entry.outcome is Outcome.ACKNOWLEDGED for entry in list(self.inputs.values()))


@dataclass
class Book:
    """One screen over the whole run."""

    page: Page = field(default_factory=Page)
    #: The SHA-256 sums that each file may have. None stands for no file.
    files: dict[str, set[str | None]] = field(default_factory=dict)
    request_ids: set[str] = field(default_factory=set)
    snapshots: list[Snapshot] = field(default_factory=list)


@dataclass
class Tally:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    codes: Counter[str] = field(default_factory=Counter)

    def count(self, replies: list[Reply]) -> None:
        self.outcomes.update(reply.outcome for reply in replies)
        self.codes.update(reply.code for reply in replies)
