"""Archives that a guest could send, for both clients' tests. As a program, prints them as JSON.

A test unpacks into FOLDER/target, and FOLDER/outside/victim must stay as it is.
"""

import base64
import gzip
import json
import sys
import tarfile
from tarfile import DIRTYPE, LNKTYPE, REGTYPE, SYMTYPE

MTIME = 1_600_000_000
END = bytes(1024)


def entry(name: str, kind: bytes = REGTYPE, link: str = "", mode: int = 0o644, mtime: int = MTIME) -> bytes:
    """A file holds the text "new"."""
    info = tarfile.TarInfo(name)
    info.type, info.linkname, info.mode, info.mtime = kind, link, mode, mtime
    info.size = 3 if kind == REGTYPE else 0
    return info.tobuf(tarfile.GNU_FORMAT) + (b"new".ljust(512, b"\0") if info.size else b"")


def refused(outside: str) -> dict[str, bytes]:
    victim, good = f"{outside}/victim", entry("good")
    link = entry("link", SYMTYPE, outside)
    whole = {
        "a parent": entry("../outside/victim"),
        "a parent further in": entry("a/../../../outside/victim"),
        "a parent in a long name": entry("a" * 200 + "/../../../outside/victim"),
        "a folder that is the parent": entry("..", DIRTYPE, mode=0o777),
        "an absolute name": entry(victim),
        "a file through a link": link + entry("link/victim"),
        "a file through a relative link": entry("up", SYMTYPE, "../..") + entry("up/outside/victim"),
        "a folder through a link": link + entry("link/made", DIRTYPE),
        "a link through a link": link + entry("link/made", SYMTYPE, "x"),
        "a file over a link": entry("link", SYMTYPE, victim) + entry("link"),
        "a folder over a link": link + entry("link", DIRTYPE, mode=0o777),
        "a link over a folder": entry("link", DIRTYPE, mode=0o777) + link,
        "a link as the folder itself": entry(".", SYMTYPE, outside) + entry("victim"),
        "a link to nothing": entry("link", SYMTYPE),
        "a file twice": good,
        "a file within a file": entry("good/a/b"),
        "a hard link": entry("hard", LNKTYPE, victim),
        "a character device": entry("device", tarfile.CHRTYPE),
        "a block device": entry("device", tarfile.BLKTYPE),
        "a pipe": entry("pipe", tarfile.FIFOTYPE),
        "a sparse file": entry("sparse", tarfile.GNUTYPE_SPARSE),
        "an unknown type": entry("odd", b"Z"),
        "a huge name": entry("a" * 100_000),
        "a deep name": entry("a/" * 1500 + "b"),
        "an impossible time": entry("late", mtime=1 << 50),
        "a damaged header": b"x" + entry("other")[1:],
        "much after the end": END + bytes(1 << 20),
    }
    return {name: good + body + END for name, body in whole.items()} | {
        "no bytes": b"",
        "no end": good,
        "half a header": good + good[:100],
        "half a file": good[:514],
        "compression": gzip.compress(good + END),
    }


# The test's target already has `folder` and `file`, as links that lead outside.
OVER_LINKS = b"".join([
    entry(".", DIRTYPE, mode=0o777), entry("folder", DIRTYPE, mode=0o2570), entry("folder/victim"),
    entry("file", mode=0o6777), END])


if __name__ == "__main__":
    archives = {"refused": refused(sys.argv[1]), "overLinks": OVER_LINKS}
    print(json.dumps(archives, default=lambda data: base64.b64encode(data).decode()))
