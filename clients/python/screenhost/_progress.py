from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple


class Progress(NamedTuple):
    """How much of a folder has been copied. The totals are from the start, and a folder can change."""

    entries: int
    size_bytes: int
    total_entries: int
    total_bytes: int


OnProgress = Callable[[Progress], object]
