"""A large file and a small one, up and then down."""

import itertools
import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from bench.features import KIB, KIB_FILE, download_of, upload_of
from bench.interfaces import interfaces
from bench.lab import Lab
from bench.plain_vm import AgentFiles
from bench.report import Comparison, Timing
from bench.support import MIB, require, sample, timed

PATH = "/home/user/bench.bin"
RUNS = 2
#: qemu-ga would take minutes over the whole file, and its rate does not depend on the size.
PEER_MIB = 8
#: What the server's memory may grow by and still count as flat.
FLAT_MIB = 32
UP_TARGET, DOWN_TARGET = 15, 4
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


def small_file(lab: Lab, agent: AgentFiles) -> list[Comparison]:
    data = KIB.encode()

    def compare(task: str, name: str, ours: Callable[[], None], peer: Callable[[], None]) -> Comparison:
        return Comparison(f"{task}, 1 KiB", Timing(name, sample(ours, lab.settings.samples)),
                          Timing("qemu-ga", sample(peer, lab.slow_samples)), None)

    def check_small(received: bytes) -> None:
        require(received == data, "The small file came back changed.")

    return [compare("Upload", "PUT /files", lambda: lab.screen.upload(KIB_FILE, data, len(data)),
                    lambda: agent.upload(KIB_FILE, [data])),
            compare("Download", "GET /files", lambda: check_small(lab.screen.download(KIB_FILE).read()),
                    lambda: check_small(b"".join(agent.download(KIB_FILE))))]


def check_file(file: Path, mib: int) -> None:
    with file.open("rb") as received:
        check(iter(lambda: received.read(MIB), b""), mib)


def through_clients(lab: Lab, written: Timing, read: Timing) -> list[Comparison]:
    """Once each, from and to a file on the host."""
    mib, source, target = lab.settings.file_mib, lab.folder / "up.bin", lab.folder / "down.bin"
    with source.open("wb") as file:
        file.writelines(blocks(mib))
    ways = ((upload_of(str(source), PATH), written, UP_TARGET),
            (download_of(PATH, str(target)), read, DOWN_TARGET))
    results = []
    with ExitStack() as stack:
        for interface in interfaces(lab, stack):
            if timers := [(timer, *way) for way in ways if (timer := interface.timer_for(way[0]))]:
                # So that only this upload can account for what comes back.
                lab.screen.execute(argv=["rm", PATH])
                lab.let_screen_rest()
                results += [
                    Comparison(f"{feature.name}, {mib} MiB", Timing(interface.name, [timer()], (mib, "MiB")),
                               peer, goal) for timer, feature, peer, goal in timers]
                check_file(target, mib)
                target.unlink()
    source.unlink()
    return results


def both_ways(lab: Lab) -> list[Comparison]:
    mib = lab.settings.file_mib

    def upload() -> None:
        lab.screen.upload(PATH, blocks(mib), mib * MIB)

    def download() -> None:
        body = lab.screen.download(PATH)
        check(iter(lambda: body.read(MIB), b""), mib)

    with lab.plain_vm.files() as agent:
        small = small_file(lab, agent)
        written = time_transfer("guest-file-write", lambda: agent.upload(PATH, blocks(PEER_MIB)), PEER_MIB)
        read = time_transfer("guest-file-read", lambda: check(agent.download(PATH), PEER_MIB), PEER_MIB)
    return [compare_transfer(lab, "Upload", "PUT /files", upload, written, UP_TARGET),
            compare_transfer(lab, "Download", "GET /files", download, read, DOWN_TARGET),
            *through_clients(lab, written, read), *small]
