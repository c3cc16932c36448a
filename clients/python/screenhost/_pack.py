"""Turns a local folder into a tar stream."""

from __future__ import annotations

import os
import stat
import tarfile
from collections.abc import Iterator

from ._progress import OnProgress, Progress
from ._request import Content
from ._transport import PIECE_BYTES

_TYPES = {stat.S_IFREG: tarfile.REGTYPE, stat.S_IFDIR: tarfile.DIRTYPE, stat.S_IFLNK: tarfile.SYMTYPE}
# Windows says that everyone may write to every file.
_KEPT_MODE = 0o755 if os.name == "nt" else 0o777


def _header(name: str, status: os.stat_result) -> tarfile.TarInfo:
    entry = tarfile.TarInfo(name)
    entry.type = _TYPES[stat.S_IFMT(status.st_mode)]
    entry.mode, entry.mtime = status.st_mode & _KEPT_MODE, int(status.st_mtime)
    entry.size = status.st_size if entry.isreg() else 0
    return entry


def _entries(folder: str, prefix: str = "") -> Iterator[tuple[str, tarfile.TarInfo]]:
    """Each entry's local path and header, parents first. Sockets, pipes and devices are left out."""
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        status = os.lstat(path)
        if stat.S_IFMT(status.st_mode) not in _TYPES:
            continue
        entry = _header(prefix + name, status)
        entry.linkname = os.readlink(path) if entry.issym() else ""
        yield path, entry
        if entry.isdir():
            yield from _entries(path, f"{entry.name}/")


def _contents(path: str, entry: tarfile.TarInfo) -> Iterator[bytes]:
    with open(path, "rb", buffering=0) as file:
        left = entry.size
        while left > 0:
            piece = file.read(min(left, PIECE_BYTES))
            if not piece:
                raise OSError(f"'{path}' shrank while it was being sent.")
            left -= len(piece)
            yield piece


def content_of_folder(folder: str, on_progress: OnProgress) -> Content:
    entries = list(_entries(folder))
    top = _header(".", os.stat(folder))
    total_bytes = sum(entry.size for _, entry in entries)

    def parts() -> Iterator[tuple[bytes, int, int]]:
        """Each part of the archive, with the entries and the files' bytes up to its end."""
        size_bytes = 0
        yield top.tobuf(tarfile.GNU_FORMAT), 0, 0
        for done, (path, entry) in enumerate(entries):
            yield entry.tobuf(tarfile.GNU_FORMAT), done, size_bytes
            for piece in _contents(path, entry) if entry.size else ():
                size_bytes += len(piece)
                yield piece, done, size_bytes
            yield bytes(-entry.size % tarfile.BLOCKSIZE), done + 1, size_bytes

    def pieces() -> Iterator[bytes]:
        # One write for each small file would cost more than reading it.
        batch = bytearray()
        for part, done, size_bytes in parts():
            batch += part
            if len(batch) >= PIECE_BYTES:
                yield bytes(batch)
                batch.clear()
                on_progress(Progress(done, size_bytes, len(entries), total_bytes))
        yield bytes(batch) + bytes(2 * tarfile.BLOCKSIZE)
        on_progress(Progress(len(entries), total_bytes, len(entries), total_bytes))

    return Content(pieces, None, repeatable=True, media_type="application/x-tar")
