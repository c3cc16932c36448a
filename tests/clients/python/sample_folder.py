"""A folder with each kind of entry, for both clients' tests: sample_folder.py make|describe FOLDER"""

import hashlib
import os
import stat
import sys
from pathlib import Path

ENTRIES = 10
SIZE_BYTES = 700_017


def make(folder: Path) -> None:
    long = "é" * 120
    (folder / "empty").mkdir(0o750, parents=True)
    folder.chmod(0o750)
    (folder / long / long).mkdir(parents=True)
    (folder / long / long / "a b+ü").write_text("deep")
    (folder / "large").write_bytes(os.urandom(700_003))
    (folder / "nothing").touch(0o600)
    (folder / "run").touch(0o755)
    (folder / "run").write_text("#!/bin/sh\n")
    for name, leads_to in {"near": "empty", "far": f"{long}/{long}", "absolute": "/nowhere/at/all"}.items():
        (folder / name).symlink_to(leads_to)
    for index, path in enumerate(sorted(folder.rglob("*"))):
        os.utime(path, (1_600_000_000 + index,) * 2, follow_symlinks=False)


def describe(folder: Path) -> str:
    """A line for each entry, with all that a copy must keep."""
    lines = [f". {stat.filemode(folder.stat().st_mode)}\n"]
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in folders + files):
            status = path.lstat()
            holds = (os.readlink(path) if path.is_symlink()
                     else hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "")
            mode = stat.filemode(status.st_mode)
            # A guest does not keep the time of a link.
            time = "" if path.is_symlink() else int(status.st_mtime)
            lines.append(f"{path.relative_to(folder)} {mode} {time} {holds}\n")
    return "".join(sorted(lines))


if __name__ == "__main__":
    if sys.argv[1] == "make":
        make(Path(sys.argv[2]))
    print(describe(Path(sys.argv[2])), end="")
