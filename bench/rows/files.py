"""One large file, up and then down."""

import itertools
import random
from collections.abc import Callable, Iterable, Iterator

from bench.lab import Lab
from bench.report import Comparison, Timing
from bench.support import MIB, require, timed

PATH = "/home/user/bench.bin"
RUNS = 2
#: qemu-ga would take minutes over the whole file, and its rate does not depend on the size.
PEER_MIB = 16
#: What the server's memory may grow by and still count as flat.
FLAT_MIB = 32
NOISE = random.Random(1).randbytes(MIB - 8)


def blocks(count: int) -> Iterator[bytes]:
    """Incompressible and all different, at almost no cost to the client."""
    return (index.to_bytes(8, "big") + NOISE for index in range(count))


def check(received: Iterable[bytes], count: int) -> None:
    same = all(got == sent for got, sent in itertools.zip_longest(received, blocks(count)))
    require(same, "The file came back changed.")


def time_transfer(name: str, transfer: Callable[[], None], mib: int) -> Timing:
    return Timing(name, [timed(transfer) for _ in range(RUNS)], (mib, "MiB"))


def compare_transfer(lab: Lab, task: str, name: str, transfer: Callable[[], None], peer: Timing,
                     target: int) -> Comparison:
    lab.let_screen_rest()
    lab.server.reset_peak_memory()
    before = lab.server.peak_memory_mib()
    ours = time_transfer(name, transfer, lab.settings.file_mib)
    peak = lab.server.peak_memory_mib()
    return Comparison(f"{task}, {lab.settings.file_mib} MiB", ours, peer, target,
                      f"server memory {before:.0f} MiB, peak {peak:.0f} MiB", sound=peak - before <= FLAT_MIB)


def both_ways(lab: Lab) -> list[Comparison]:
    mib = lab.settings.file_mib

    def upload() -> None:
        lab.screen.upload(PATH, blocks(mib), mib * MIB)

    def download() -> None:
        body = lab.screen.download(PATH)
        check(iter(lambda: body.read(MIB), b""), mib)

    with lab.plain_vm.files() as agent:
        written = time_transfer("guest-file-write", lambda: agent.upload(PATH, blocks(PEER_MIB)), PEER_MIB)
        read = time_transfer("guest-file-read", lambda: check(agent.download(PATH), PEER_MIB), PEER_MIB)
    return [compare_transfer(lab, "Upload", "PUT /files", upload, written, 15),
            compare_transfer(lab, "Download", "GET /files", download, read, 4)]
