from __future__ import annotations

import math
import os
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from http.client import HTTPResponse
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, cast

from . import types as t
from ._api import LONGEST_WAIT_S, Api
from ._calls import ScreenCalls
from ._command import OUTPUT_BYTES, Command
from ._errors import ScreenhostError
from ._files import content_of, content_of_file, save
from ._progress import OnProgress, Progress
from ._request import Content, Request, given
from ._tools import Confirm, Vendor, run_turn

# The methods for folders and forwards import their modules themselves, which keeps `import screenhost` quick.
if TYPE_CHECKING:
    from ._forward import Forward


def _waits(timeout_s: float) -> Iterator[int]:
    """The `wait_s` of each long poll, until the time is up. There is at least one."""
    deadline = time.monotonic() + timeout_s
    while True:
        yield math.ceil(max(0, min(LONGEST_WAIT_S, deadline - time.monotonic())))
        if time.monotonic() >= deadline:
            return


class Screen(ScreenCalls):
    """One desktop. Leaving a `with` block deletes it if it came from `create` or `fork`."""

    def __init__(self, api: Api, id: str, *, owned: bool) -> None:
        self.id = id
        self._api = api
        self._path = f"/screens/{id}"
        self._owned = owned

    def __repr__(self) -> str:
        return f"<Screen {self.id}>"

    def __enter__(self) -> Screen:
        return self

    def __exit__(self, kind: object, failure: BaseException | None, traceback: object) -> None:
        if not self._owned:
            return
        try:
            self.delete()
        except ScreenhostError as error:
            if error.code == "SCREEN_NOT_FOUND":
                return
            if failure is None:
                raise
            # The block's own error says more.
            warnings.warn(f"The screen {self.id} was not deleted: {error}", RuntimeWarning, stacklevel=2)

    def launch(self, app: str, *, reuse: bool | None = None, timeout_s: float = 120) -> t.ActionsReply:
        """Start an application, such as "browser", "terminal", "editor" or "files", and await its window."""
        deadline = time.monotonic() + timeout_s
        while True:
            try:
                return self.act([cast(t.LaunchAction, given(type="launch", app=app, reuse=reuse))])
            except ScreenhostError as error:
                if not error.details.get("still_starting") or time.monotonic() >= deadline:
                    raise
            reuse = True

    def wait_for_control(self, timeout_s: float = math.inf) -> bool:
        """Wait until no person has control. Return false if `timeout_s` passes first."""
        return any(not self.control(held=True, wait_s=wait_s)["held"] for wait_s in _waits(timeout_s))

    def wait_for_person(self, timeout_s: float = math.inf) -> t.Handover:
        """Wait until a person has taken control and has gone again, counting from your last call here.

        The `status` is "released" or "lapsed", or after `timeout_s` "not_taken" or "held".
        """
        cursor = None
        for wait_s in _waits(timeout_s):
            handover = self.handover(cursor=cursor, wait_s=wait_s)
            if handover["status"] in ("released", "lapsed"):
                break
            cursor = handover["cursor"]
        return handover

    def tools(
        self,
        vendor: Vendor,
        calls: Iterable[object] | None,
        *,
        confirm: Confirm | None = None,
        size: str | None = None,
        format: Literal["png", "webp", "jpeg"] | None = None,
        quality: int | None = None,
        cursor: bool | None = None,
    ) -> list[Any]:
        """Run the computer-use calls among a turn's items, and return what to add to the conversation.

        A call with a vendor's safety check runs only if `confirm`, which should ask a person, returns True.
        """
        picture = given(size=size, format=format, quality=quality, cursor=cursor)

        def send(body: dict[str, Any], confirmed: bool) -> Any:
            query = picture | given(confirmed=confirmed or None)
            return self._api.json(Request("POST", f"{self._path}/turn", query, body))

        return run_turn(send, vendor, calls or [], confirm)

    def exec(
        self,
        command: str | Sequence[str],
        *,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        stdin: str | None = None,
        timeout_s: int | None = None,
        secrets: bool | None = None,
    ) -> t.Exec:
        """Run a shell command, or a program with its arguments, to its end. Its failure is not an error."""
        return self._begin(
            command, LONGEST_WAIT_S, cwd=cwd, env=env, stdin=stdin, timeout_s=timeout_s, secrets=secrets
        ).wait()

    def spawn(
        self,
        command: str | Sequence[str],
        *,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        stdin: str | None = None,
        timeout_s: int | None = None,
        secrets: bool | None = None,
        stdin_open: bool | None = None,
        tty: t.StartExecTty | None = None,
    ) -> Command:
        """Start a command, to follow its output or to leave it running."""
        return self._begin(command, 0, cwd=cwd, env=env, stdin=stdin, timeout_s=timeout_s, secrets=secrets,
                           stdin_open=stdin_open, tty=tty)

    def read_file(self, path: str) -> bytes:
        """Read a whole file of the guest into memory."""
        return self._api.transport.fetch(Request("GET", f"{self._path}/files", {"path": path}))[1]

    def stream_file(self, path: str) -> Generator[bytes, None, None]:
        """Read a file of the guest piece by piece."""
        return self._api.transport.stream(Request("GET", f"{self._path}/files", {"path": path}))

    def download(self, path: str, local: str | os.PathLike[str]) -> None:
        """Copy a file from the guest to a local path."""
        with closing(self.stream_file(path)) as pieces:
            save(pieces, Path(local))

    def write_file(
        self, path: str, content: str | bytes | BinaryIO | Iterable[bytes], *, mode: str | None = None
    ) -> t.FileWritten:
        """Write text, bytes or a stream to a file in the guest.

        A file object or an iterable is streamed, and so gets only one try.
        """
        return self._put(path, content_of(content), mode)

    def upload(self, local: str | os.PathLike[str], path: str, *, mode: str | None = None) -> t.FileWritten:
        """Copy a local file to the guest."""
        with open(local, "rb") as file:
            return self._put(path, content_of_file(file), mode)

    def upload_dir(
        self, local: str | os.PathLike[str], path: str, *, progress: OnProgress | None = None
    ) -> t.ArchiveWritten:
        """Copy a local folder's contents into a folder of the guest, which is created or added to."""
        from ._pack import content_of_folder

        content = content_of_folder(os.fspath(local), progress or (lambda _: None))
        request = Request("PUT", f"{self._path}/archive", {"path": path}, content=content)
        return cast(t.ArchiveWritten, self._api.json(request))

    def download_dir(
        self, path: str, local: str | os.PathLike[str], *, progress: OnProgress | None = None
    ) -> t.ArchiveWritten:
        """Copy the contents of a folder of the guest into a local folder, which is created or added to."""
        from ._unpack import unpack

        totals: list[int] = []
        mode = 0

        def begin(response: HTTPResponse) -> None:
            nonlocal mode
            mode = int(response.getheader("Screenhost-Archive-Mode", "0"), 8)
            totals.extend(int(response.getheader(f"Screenhost-Archive-{each}", "0"))
                          for each in ("Entries", "Bytes"))

        def report(entries: int, size_bytes: int) -> None:
            if progress:
                progress(Progress(entries, size_bytes, *totals))

        request = Request("GET", f"{self._path}/archive", {"path": path})
        with closing(self._api.transport.stream(request, begin)) as pieces:
            return unpack(pieces, os.fspath(Path(local).absolute()), lambda: mode, report)

    def forward(
        self, port: int, local_port: int = 0, *, on_error: Callable[[ScreenhostError], object] | None = None
    ) -> Forward:
        """Listen on 127.0.0.1, and carry each connection to a port of the guest.

        `local_port` is a free one by default. `on_error` gets the reason for each failed connection, in place
        of a warning. It runs on the thread that carries all connections.
        """
        from ._forward import Forward

        if not (1 <= port <= 65535 and 0 <= local_port <= 65535):
            raise ValueError("A port must be from 1 to 65535.")
        # This needs the same permission, so a wrong key fails here and not at the first connection.
        self.ports()
        request = Request("GET", f"{self._path}/tunnel/{port}", {"half_close": True})
        return Forward(self._api.transport.endpoint(request), local_port, on_error)

    def _put(self, path: str, content: Content, mode: str | None) -> t.FileWritten:
        request = Request("PUT", f"{self._path}/files", given(path=path, mode=mode), content=content)
        return cast(t.FileWritten, self._api.json(request))

    def _begin(self, command: str | Sequence[str], wait_s: int, **options: Any) -> Command:
        options["command" if isinstance(command, str) else "argv"] = command
        return Command(self, self.start_exec(wait_s=wait_s, max_bytes=OUTPUT_BYTES, **options))

    def _adopt(self, operation: t.Operation) -> Screen:
        return Screen(self._api, operation["screen_id"], owned=True)
