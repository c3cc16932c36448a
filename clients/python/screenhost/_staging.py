"""Writes the entries of an untrusted archive, so that none of them lands outside the target."""

from __future__ import annotations

import errno
import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from ._errors import bad_archive

# Removing a tree takes one of Python's 1,000 frames for each level.
_DEEPEST = 256
# Windows reads these as other paths, or as devices.
_SPECIAL_ON_WINDOWS = re.compile(r"[\\:]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\.|$)", re.I)


def _parts_of(name: str) -> list[str]:
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if name.startswith("/") or ".." in parts:
        raise bad_archive(f"{name!r} is outside the folder")
    if "\0" in name or (os.name == "nt" and any(map(_SPECIAL_ON_WINDOWS.search, parts))):
        raise bad_archive(f"{name!r} cannot be a name on this system")
    if len(parts) > _DEEPEST:
        raise bad_archive(f"it is more than {_DEEPEST} folders deep")
    return parts


def _is_folder(status: os.stat_result) -> bool:
    # A junction is a link of Windows that counts as a folder.
    return stat.S_ISDIR(status.st_mode) and getattr(status, "st_reparse_tag", 0) != 0xA0000003


def _moves(source: str, target: str) -> Iterator[tuple[str, str, bool]]:
    """What to rename to merge two folders, and whether a link in the way must be removed first."""
    for name in os.listdir(source):
        new, old = os.path.join(source, name), os.path.join(target, name)
        if not os.path.lexists(old):
            yield new, old, False
            continue
        adds_folder, status = _is_folder(os.lstat(new)), os.lstat(old)
        if adds_folder and _is_folder(status):
            yield from _moves(new, old)
        elif stat.S_ISLNK(status.st_mode) or not (adds_folder or _is_folder(status)):
            yield new, old, adds_folder
        else:
            raise FileExistsError(errno.EEXIST, "A file and a folder cannot replace each other", old)


class Staging:
    """A private folder that takes the entries.

    No entry replaces another, and links are made after all files and folders. So no path leads through a
    link, even where the file system takes two different names for the same one.
    """

    def __init__(self, folder: str) -> None:
        #: The mode for a target that is new.
        self.top_mode = 0o700
        self._folder = os.path.join(folder, "entries")
        # A new folder's mode shows the umask, which cannot be read without changing it for all threads.
        os.mkdir(self._folder)
        self._allowed_mode = os.stat(self._folder).st_mode & 0o777
        self._made = {self._folder}
        self._folders: list[tuple[str, int, float]] = []
        self._links: list[tuple[str, str, str, float]] = []

    def add_folder(self, name: str, mode: int, mtime: float) -> None:
        if parts := _parts_of(name):
            self._folders.append((self._make_folders(name, parts), mode, mtime))

    def add_file(self, name: str, mode: int, mtime: float, pieces: Iterable[bytes]) -> None:
        path = self._place(name)
        with self._once(name):
            file = open(path, "xb")
        with file:
            file.writelines(pieces)
        os.chmod(path, mode & self._allowed_mode)
        os.utime(path, (mtime, mtime))

    def add_link(self, name: str, leads_to: str, mtime: float) -> None:
        if not leads_to or "\0" in leads_to:
            raise bad_archive(f"the link {name!r} has no valid target")
        self._links.append((name, self._place(name), leads_to, mtime))

    def merge_into(self, target: str, is_new: bool) -> None:
        for name, path, leads_to, mtime in self._links:
            with self._once(name):
                os.symlink(leads_to, path)
            if os.utime in os.supports_follow_symlinks:
                os.utime(path, (mtime, mtime), follow_symlinks=False)
        for path, mode, mtime in self._folders:
            self._set_folder_mode(path, mode)
            os.utime(path, (mtime, mtime))
        if is_new:
            self._set_folder_mode(target, self.top_mode)
        # The whole list comes first, so that a conflict leaves the target as it was.
        for new, old, link_in_the_way in list(_moves(self._folder, target)):
            if link_in_the_way:
                os.unlink(old)
            os.replace(new, old)

    def _set_folder_mode(self, path: str, mode: int) -> None:
        # Without its owner's rights, a folder could not be moved now or added to later.
        os.chmod(path, mode & self._allowed_mode | 0o700)

    def _place(self, name: str) -> str:
        parts = _parts_of(name)
        if not parts:
            raise bad_archive("it would replace the folder itself")
        return os.path.join(self._make_folders(name, parts[:-1]), parts[-1])

    def _make_folders(self, name: str, parts: list[str]) -> str:
        path = os.sep.join([self._folder, *parts])
        if path not in self._made:
            with self._once(name):
                os.makedirs(path, exist_ok=True)
            self._made.add(path)
        return path

    @staticmethod
    @contextmanager
    def _once(name: str) -> Iterator[None]:
        try:
            yield
        except (FileExistsError, NotADirectoryError):
            raise bad_archive(f"{name!r} collides with another entry") from None


@contextmanager
def staged(target: str) -> Iterator[Staging]:
    """The entries appear in the target when the block ends, and not at all if it fails."""
    is_new = not os.path.lexists(target)
    os.makedirs(target, exist_ok=True)
    # Inside the target, it is on the same file system.
    folder = tempfile.mkdtemp(prefix=".screenhost-", dir=target)
    try:
        staging = Staging(folder)
        yield staging
        staging.merge_into(target, is_new)
        is_new = False
    finally:
        shutil.rmtree(folder)
        if is_new:
            with suppress(OSError):
                os.rmdir(target)
