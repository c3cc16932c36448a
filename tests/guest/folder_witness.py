"""Prints a line for each file that is read in a folder or moved into it, in the order in which that happened.

A line has the file's name, and the monotonic time at which this program heard of it. That is never too early.
A file's own times can be, since they come from a clock that lags while a virtual processor stands still.
"""

import ctypes
import os
import struct
import sys
import time

IN_ACCESS = 0x01
IN_MOVED_TO = 0x80
EVENT = struct.Struct("iIII")


def watch(folder: str) -> None:
    libc = ctypes.CDLL(None, use_errno=True)
    inotify = libc.inotify_init()
    if libc.inotify_add_watch(inotify, folder.encode(), IN_ACCESS | IN_MOVED_TO) < 0:
        raise OSError(ctypes.get_errno(), f"Cannot watch {folder}")
    print("watching", time.monotonic(), flush=True)
    with os.fdopen(inotify, "rb") as events:
        while True:
            *_, name_size = EVENT.unpack(events.read(EVENT.size))
            name = events.read(name_size).rstrip(b"\0").decode()
            print(name, time.monotonic(), flush=True)


if __name__ == "__main__":
    watch(sys.argv[1])
