"""A folder of small files, up and then down."""

import random
import shutil
from contextlib import ExitStack
from pathlib import Path

from bench.features import download_of_folder, upload_of_folder
from bench.interfaces import Timer, interfaces, timer_of
from bench.lab import Lab
from bench.plain_vm import wait_until_idle
from bench.report import Comparison, Timing
from bench.ssh import LOGIN
from bench.support import require

PATH = "/home/user/bench-folder"
FOLDERS, FILES_IN_EACH = 50, 100
FILES = FOLDERS * FILES_IN_EACH
SIZES = range(100, 4000)


def make_folder(folder: Path) -> None:
    noise = random.Random(1)
    for index in range(FILES):
        file = folder / f"folder-{index // FILES_IN_EACH}/file-{index}.bin"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(noise.randbytes(noise.choice(SIZES)))


def contents(folder: Path) -> dict[Path, bytes]:
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def both_ways(lab: Lab) -> list[Comparison]:
    """Once each, from the program's start or the method's call. The target never exists beforehand."""
    source, target = lab.folder / "folder-up", lab.folder / "folder-down"
    make_folder(source)
    up, down = upload_of_folder(str(source), PATH), download_of_folder(PATH, str(target))

    def round_trip(name: str, *timers: Timer) -> list[Timing]:
        timings = [Timing(name, [timer()], (FILES, "files")) for timer in timers]
        require(contents(target) == contents(source), f"The folder came back changed through {name}.")
        shutil.rmtree(target)
        return timings

    vm, ssh = lab.plain_vm, lab.ssh
    peers = round_trip("scp -r", timer_of(lambda: ssh.copy(source, f"{LOGIN}:{PATH}")),
                       timer_of(lambda: ssh.copy(f"{LOGIN}:{PATH}", target)))
    vm.execute("sh", "-c", f"rm -r {PATH} && sync", every_s=0.5)
    wait_until_idle(vm.name)
    results = []
    with ExitStack() as stack:
        for interface in interfaces(lab, stack):
            if (upload := interface.timer_for(up)) and (download := interface.timer_for(down)):
                lab.let_screen_rest()
                timings = round_trip(interface.name, upload, download)
                results += [Comparison(f"{feature.name}, {FILES:,} files", ours, peer, 3)
                            for feature, ours, peer in zip((up, down), timings, peers)]
                lab.screen.execute(argv=["sh", "-c", f"rm -r {PATH} && sync"])
    shutil.rmtree(source)
    return results
