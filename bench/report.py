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


@dataclass(frozen=True)
class Comparison:
    task: str
    ours: Timing
    peer: Timing
    #: How many times faster than the peer we mean to be.
    target: float
    note: str = ""
    #: False if a part of the target other than speed was missed.
    sound: bool = True

    @property
    def ratio(self) -> float:
        return self.peer.cost / self.ours.cost

    @property
    def holds(self) -> bool:
        return self.sound and self.ratio >= self.target


def print_report(results: list[Comparison]) -> None:
    """As a Markdown table."""
    if not results:
        return
    figures = ["Median", "p99", "n"]
    lines = [["Task", "Ours", *figures, "Peer", *figures, "Ratio", "Target", "Holds", "Note"]]
    lines += [[result.task, *result.ours.cells(), *result.peer.cells(), f"{result.ratio:.2f}x",
               f"{result.target:g}x", "yes" if result.holds else "NO", result.note] for result in results]
    widths = [max(map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(line, widths)) + " |")
