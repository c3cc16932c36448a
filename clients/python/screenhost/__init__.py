"""The client of screenhost, which gives AI agents full desktops."""

from typing import TYPE_CHECKING

from . import types
from ._api import Image
from ._client import Client
from ._command import Command, Output
from ._errors import (
    ActionFailed,
    ConfirmationRequired,
    ConnectionLost,
    ControlHeld,
    OperationFailed,
    ScreenhostError,
    StaleObservation,
)
from ._progress import Progress
from ._screen import Screen
from ._tools import Vendor

if TYPE_CHECKING:
    from ._forward import Forward
else:
    def __getattr__(name):
        # A program that never forwards does not load asyncio and the WebSocket library.
        if name != "Forward":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ._forward import Forward
        return Forward

__all__ = [
    "ActionFailed",
    "Client",
    "Command",
    "ConfirmationRequired",
    "ConnectionLost",
    "ControlHeld",
    "Forward",
    "Image",
    "OperationFailed",
    "Output",
    "Progress",
    "Screen",
    "ScreenhostError",
    "StaleObservation",
    "Vendor",
    "types",
]
