"""Has the server run the computer-use calls of one turn of a model."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, get_args

from ._errors import ConfirmationRequired, ScreenhostError

Vendor = Literal["anthropic", "openai", "gemini"]
Item = dict[str, Any]
Confirm = Callable[[Item], bool]
#: Posts a body to the turn route. The flag says that a person has agreed to the next call.
Send = Callable[[dict[str, Any], bool], Any]

# No valid call has a text this long. Cutting longer texts keeps inline images from overfilling the request.
_LONGEST_TEXT = 250_000
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def _plain(item: object) -> Item:
    if isinstance(item, Mapping):
        return dict(item)
    if dump := getattr(item, "model_dump", None):
        return dict(dump(mode="json", exclude_none=True))
    raise TypeError(f"Give a list of the turn's items, as dicts or SDK objects, not {type(item).__name__}.")


def _sendable(value: object) -> object:
    """Replace whatever JSON cannot hold, such as bytes, with an empty object.

    The server refuses that object in a field that it reads, whereas it would take null for a missing field.
    """
    if isinstance(value, Mapping):
        return {str(name): _sendable(member) for name, member in value.items()}
    if isinstance(value, (list, tuple)):
        return [_sendable(member) for member in value]
    if isinstance(value, str):
        text = value[:_LONGEST_TEXT]
        return {} if _SURROGATE.search(text) else text
    if isinstance(value, float):
        return value if math.isfinite(value) else {}
    return value if value is None or isinstance(value, int) else {}


def run_turn(send: Send, vendor: Vendor, calls: Iterable[object], confirm: Confirm | None) -> list[Any]:
    if vendor not in get_args(Vendor):
        raise ValueError(f"The vendor must be one of: {', '.join(get_args(Vendor))}.")
    items = [_plain(call) for call in calls]
    if not items:
        return []
    turn = {"vendor": vendor, "items": _sendable(items)}
    results: list[Any] = []
    position, confirmed = None, False
    while True:
        try:
            reply = send(turn | {"next": position}, confirmed)
        except ScreenhostError as error:
            refusal = error.reply or {}
            results += refusal.get("results", [])
            error.results = results
            position = refusal.get("next")
            if not isinstance(error, ConfirmationRequired) or position is None or confirm is None:
                raise
            # Only True agrees: a coroutine, or the answer "no", is truthy as well.
            if confirm(items[position["index"]]) is not True:
                raise
            confirmed = True
        else:
            results += reply["results"]
            position, confirmed = reply["next"], False
            if position is None:
                return results
