from __future__ import annotations

import enum
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode


class Unset(enum.Enum):
    """The default of an argument for which None has a meaning."""

    UNSET = enum.auto()


UNSET = Unset.UNSET


class Content(NamedTuple):
    """A body that is not JSON."""

    pieces: Callable[[], Iterable[bytes]]
    size: int | None
    repeatable: bool
    media_type: str = "application/octet-stream"


class Request(NamedTuple):
    verb: str
    path: str
    query: dict[str, Any] | None = None
    body: dict[str, Any] | None = None
    content: Content | None = None

    def target(self) -> str:
        if not self.query:
            return self.path
        pairs = [(name, str(value).lower() if isinstance(value, bool) else value)
                 for name, value in self.query.items()]
        return f"{self.path}?{urlencode(pairs)}"


def given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def nullable(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not UNSET}


def segment(value: str | int) -> str:
    return quote(str(value), safe="")
