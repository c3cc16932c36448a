from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, Literal

_CLOSED_FOR_A_PERSON = 4005


class ScreenhostError(Exception):
    """A call was refused or failed. After the outcome "unknown", look before you act again."""

    def __init__(self, error: Mapping[str, Any], status: int | None = None, reply: Any = None) -> None:
        # In `args`, so that the error can be pickled.
        super().__init__(error)
        self.code: str = error["code"]
        self.message: str = error["message"]
        self.outcome: Literal["not_applied", "unknown"] = error.get("outcome", "unknown")
        self.details: dict[str, Any] = error.get("details", {})
        self.request_id: str | None = error.get("request_id")
        self.retryable: bool = error.get("retryable", False)
        self.retry_after: int | None = error.get("retry_after")
        self.status = status
        #: The body that held the error: a partial batch, a failed operation, or an error reply.
        self.reply = reply
        #: From `Screen.tools`: the answers to the turn's earlier calls.
        self.results: list[Any] = []

    def __str__(self) -> str:
        return f"{self.code}: {self.message}" + (f" ({self.request_id})" if self.request_id else "")


class ControlHeld(ScreenhostError):
    """A person has control. Call `wait_for_control`, and then look."""


class StaleObservation(ScreenhostError):
    """The screen has changed since the action was planned. Look again."""


class ActionFailed(ScreenhostError):
    """A batch stopped at a failed action. `reply` says which ones ran."""


class OperationFailed(ScreenhostError):
    """Slow work, such as a create, began and failed. `reply` is the operation."""


class ConfirmationRequired(ScreenhostError):
    """A model's call has a vendor's safety check, and nobody has agreed to it."""


class ConnectionLost(ScreenhostError):
    """The server could not be reached, or did not finish its answer."""


def typed_error(
    error: Mapping[str, Any], status: int, reply: Any, otherwise: type[ScreenhostError] = ScreenhostError
) -> ScreenhostError:
    details = error.get("details", {})
    if (details.get("field"), details.get("problem")) == ("confirmed", "required"):
        return ConfirmationRequired(error, status, reply)
    kinds = {"CONTROL_HELD": ControlHeld, "STALE_OBSERVATION": StaleObservation}
    return kinds.get(error["code"], otherwise)(error, status, reply)


def bad_reply(status: int, body: bytes) -> ScreenhostError:
    message = f"The reply, with status {status}, is not screenhost's: {body[:200].decode(errors='replace')}"
    return ScreenhostError({"code": "BAD_REPLY", "message": message}, status)


def refusal(status: int, body: bytes) -> ScreenhostError:
    try:
        reply = json.loads(body)
        return typed_error(reply["error"], status, reply)
    except (ValueError, LookupError, TypeError, AttributeError):
        return bad_reply(status, body)


def connection_lost(url: str, cause: object, may_have_applied: bool) -> ConnectionLost:
    return ConnectionLost({
        "code": "CONNECTION_LOST",
        "message": f"The connection to {url} failed: {cause}",
        "outcome": "unknown" if may_have_applied else "not_applied",
        "retryable": True,
    })


def tunnel_closed(code: int, reason: str) -> ScreenhostError:
    error = {"message": reason or f"The tunnel was closed with code {code}.", "details": {"close_code": code}}
    if code == _CLOSED_FOR_A_PERSON:
        return ControlHeld(error | {"code": "CONTROL_HELD"})
    return ConnectionLost(error | {"code": "CONNECTION_LOST"})


def bad_archive(problem: str) -> ScreenhostError:
    message = f"The guest's archive was refused, because {problem}."
    return ScreenhostError({"code": "BAD_ARCHIVE", "message": message, "outcome": "not_applied"})
