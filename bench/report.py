"""Results, and the table that shows them."""

import math
import statistics
from dataclasses import dataclass


@dataclass(frozen=True)
class Timing:
    name: str
    seconds: list[float]
    #: How much each call moved, such as (1024, "MiB"), where a rate is compared and not a time.
    amount: tuple[int, str] | None = None

    @property
    def cost(self) -> float:
        return statistics.median(self.seconds) / (self.amount[0] if self.amount else 1)

    def cells(self) -> list[str]:
        slow = sorted(self.seconds)[math.ceil(len(self.seconds) * 0.99) - 1]
        median = statistics.median(self.seconds)
        return [self.name, self._show(median), self._show(slow), str(len(self.seconds))]

    def _show(self, seconds: float) -> str:
        if self.amount:
            return f"{self.amount[0] / seconds:.1f} {self.amount[1]}/s"
        return f"{seconds * 1000:.1f} ms"


class Megabytes(Timing):
    """Sizes in place of times."""

    def _show(self, seconds: float) -> str:
        return f"{seconds:.0f} MB"


@dataclass(frozen=True)
class Comparison:
    task: str
    ours: Timing
    #: None where no peer does the task.
    peer: Timing | None
    #: How many times faster than the peer we mean to be; None for a figure that is only reported.
    target: float | None
    note: str = ""
    #: False if a part of the target other than speed was missed.
    sound: bool = True

    @property
    def ratio(self) -> float:
        return self.peer.cost / self.ours.cost if self.peer else math.nan

    @property
    def holds(self) -> bool:
        return self.sound and (self.target is None or self.ratio >= self.target)

    def cells(self) -> list[str]:
        peer = [*self.peer.cells(), f"{self.ratio:.2f}x"] if self.peer else [""] * 5
        verdict = [f"{self.target:.3g}x", "yes" if self.holds else "NO"] if self.target else [""] * 2
        return [self.task, *self.ours.cells(), *peer, *verdict, self.note]


def print_report(results: list[Comparison]) -> None:
    """As a Markdown table."""
    if not results:
        return
    figures = ["Median", "p99", "n"]
    lines = [["Task", "Ours", *figures, "Peer", *figures, "Ratio", "Target", "Holds", "Note"]]
    lines += [result.cells() for result in results]
    widths = [max(map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(line, widths)) + " |")
    print(flush=True)
