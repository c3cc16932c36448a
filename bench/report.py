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

    @property
    def p99(self) -> float:
        return sorted(self.seconds)[math.ceil(len(self.seconds) * 0.99) - 1]

    def cells(self) -> list[str]:
        median = statistics.median(self.seconds)
        return [self.name, self._show(median), self._show(self.p99), str(len(self.seconds))]

    def brief(self) -> str:
        return f"{self.cost * 1000:.1f} ({self.p99 * 1000:.1f})"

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


class Overhead(Comparison):
    """An interface, with plain REST as its peer."""

    #: Beside a call that is quicker than this, a millisecond more also holds.
    SHORT_CALL_S = 0.003

    @property
    def holds(self) -> bool:
        assert self.peer
        is_short = self.peer.cost < self.SHORT_CALL_S
        return super().holds or (is_short and self.ours.cost - self.peer.cost <= 0.001)


def overhead_lines(results: list[Overhead]) -> list[list[str]]:
    """A line for each task, and a column for each interface."""
    cells: dict[tuple[str, str], str] = {}
    for result in results:
        assert result.peer
        cells[result.task, result.peer.name] = result.peer.brief()
        verdict = "" if result.holds else " NO"
        cells[result.task, result.ours.name] = f"{result.ours.brief()} {1 / result.ratio:.2f}x{verdict}"
    tasks, names = (dict.fromkeys(keys) for keys in zip(*cells))
    return [["Median (p99) in ms, and cost", *names],
            *([task, *(cells.get((task, name), "") for name in names)] for task in tasks)]


def print_table(lines: list[list[str]]) -> None:
    """In Markdown."""
    widths = [max(map(len, column)) for column in zip(*lines)]
    for line in lines[0], ["-" * width for width in widths], *lines[1:]:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(line, widths)) + " |")
    print(flush=True)


def print_report(results: list[Comparison]) -> None:
    figures = ["Median", "p99", "n"]
    if lines := [result.cells() for result in results if not isinstance(result, Overhead)]:
        heads = ["Task", "Ours", *figures, "Peer", *figures, "Ratio", "Target", "Holds", "Note"]
        print_table([heads, *lines])
    if overheads := [result for result in results if isinstance(result, Overhead)]:
        print_table(overhead_lines(overheads))
