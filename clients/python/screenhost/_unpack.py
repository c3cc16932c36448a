"""Reads a guest's tar stream. tarfile only parses it, because it extracts unsafely before Python 3.11.4."""

from __future__ import annotations

import io
import tarfile
from collections.abc import Callable, Iterator
from typing import BinaryIO, cast

from . import types as t
from ._errors import bad_archive
from ._staging import Staging, staged
from ._transport import PIECE_BYTES

# tarfile holds an entry's headers in memory, at whatever size they claim.
_HEADER_BYTES = 64 << 10
_LATEST_TIME = 1 << 40


class _Source:
    """The download, as a file that can only go forward."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = pieces
        self._piece = io.BytesIO()
        self._position = 0
        self._limit = _HEADER_BYTES
        self.last_read = b""

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        self.read(position - self._position)

    def read(self, size: int) -> bytes:
        if not 0 <= size <= self._limit - self._position:
            raise bad_archive("a header has an impossible size")
        self.last_read = b"".join(self._take(size))
        return self.last_read

    def contents(self, size: int) -> Iterator[bytes]:
        """An entry's own bytes. The next entry's headers may follow them."""
        self._limit = self._position + size + _HEADER_BYTES
        return self._take(size)

    def finish(self) -> None:
        """Only the end of the reply shows that the server has sent everything."""
        padding = 0
        for piece in self._pieces:
            padding += len(piece)
            if padding > PIECE_BYTES:
                raise bad_archive("it goes on after its end")

    def _take(self, size: int) -> Iterator[bytes]:
        while size > 0:
            if part := self._piece.read(min(size, PIECE_BYTES)):
                size -= len(part)
                self._position += len(part)
                yield part
            elif piece := next(self._pieces, b""):
                self._piece = io.BytesIO(piece)
            else:
                raise bad_archive("it ends early")


def _entries(source: _Source) -> Iterator[tarfile.TarInfo]:
    try:
        yield from tarfile.TarFile(fileobj=cast(BinaryIO, source))
    except (tarfile.TarError, ValueError, IndexError, RecursionError) as cause:
        raise bad_archive(f"it is damaged: {cause}") from cause
    # tarfile takes a damaged header for the end of the archive.
    if source.last_read != bytes(tarfile.BLOCKSIZE):
        raise bad_archive("it has a damaged header")


def _add(staging: Staging, entry: tarfile.TarInfo, contents: Iterator[bytes]) -> None:
    if entry.size < 0 or not abs(entry.mtime) < _LATEST_TIME:
        raise bad_archive(f"{entry.name!r} has an impossible size or time")
    if entry.isdir():
        staging.add_folder(entry.name, entry.mode, entry.mtime)
    elif entry.issym():
        staging.add_link(entry.name, entry.linkname, entry.mtime)
    elif entry.isreg() and not entry.issparse():
        staging.add_file(entry.name, entry.mode, entry.mtime, contents)
    else:
        raise bad_archive(f"{entry.name!r} is not a plain file, a folder or a symbolic link")


def unpack(
    pieces: Iterator[bytes], target: str, top_mode: Callable[[], int], report: Callable[[int, int], object]
) -> t.ArchiveWritten:
    """`report` gets the entries and the files' bytes so far, for each piece's worth and at the end.

    `top_mode` gives the mode of the guest's folder itself, once the pieces have begun.
    """
    source = _Source(pieces)
    entries = size_bytes = reported_at = 0

    def report_if_due() -> None:
        nonlocal reported_at
        if source.tell() - reported_at >= PIECE_BYTES:
            reported_at = source.tell()
            report(entries, size_bytes)

    def counted(contents: Iterator[bytes]) -> Iterator[bytes]:
        nonlocal size_bytes
        for part in contents:
            yield part
            size_bytes += len(part)
            report_if_due()

    with staged(target) as staging:
        for entry in _entries(source):
            _add(staging, entry, counted(source.contents(entry.size if entry.isreg() else 0)))
            entries += 1
            report_if_due()
        source.finish()
        staging.top_mode = top_mode()
        report(entries, size_bytes)
    return {"path": target, "entries": entries, "size_bytes": size_bytes}
