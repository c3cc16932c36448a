"""The private host: its libvirtd, the state's file system, and what is on them."""

import errno
import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bench.support import MIB, run, wait_until

ROOM = 16 << 30


def kill_by_pid_file(path: Path) -> None:
    pid = int(path.read_text())
    os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not Path(f"/proc/{pid}").exists(), f"the end of {path.stem}")


class Host:
    """Only for use inside tests/host/private_host.sh, where /run and all processes are the campaign's own."""

    def __init__(self, scratch: Path) -> None:
        self.state = scratch / "state"
        self.state.mkdir()
        run("mount", "-t", "tmpfs", "-o", f"size={ROOM},mode=700", "campaign", self.state)

    def kill_libvirtd(self) -> None:
        kill_by_pid_file(Path("/run/libvirtd.pid"))

    def start_libvirtd(self) -> None:
        subprocess.run(["libvirtd", "--daemon"], check=True)

    def kill_qemu(self, screen_id: str) -> None:
        kill_by_pid_file(next(Path("/run/libvirt/qemu").glob(f"*-{screen_id}.pid")))

    @contextmanager
    def small_disk(self) -> Iterator[None]:
        """Shrinks the file system to little more than it holds, so that filling it takes no memory."""
        def shrink() -> bool:
            size = shutil.disk_usage(self.state).used + 16 * MIB
            # This fails if a save has grown meanwhile.
            return subprocess.run(["mount", "-o", f"remount,size={size}", self.state],
                                  capture_output=True, check=False).returncode == 0

        wait_until(shrink, "the file system to shrink")
        try:
            yield
        finally:
            (self.state / "filler").unlink(missing_ok=True)
            run("mount", "-o", f"remount,size={ROOM}", self.state)

    def fill_disk(self) -> None:
        with (self.state / "filler").open("ab", buffering=0) as filler:
            try:
                while True:
                    filler.write(bytes(MIB))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

    def inventory(self) -> dict[str, list[str]]:
        """The names of all that a server makes, by kind. Boot saves are meant to stay."""
        def names_in(folder: Path) -> list[str]:
            return [entry.name for entry in folder.glob("*") if not entry.name.startswith("boot_")]

        def virsh(command: str) -> list[str]:
            return run("virsh", "-c", "qemu:///system", command, "--all", "--name").split()

        command_lines = []
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                # The script's stand-in hosts are in another network namespace.
                if (process / "ns/net").samefile("/proc/self/ns/net"):
                    command_lines.append((process / "cmdline").read_text().replace("\0", " "))
        return {
            "VM": virsh("list"),
            "network": virsh("net-list"),
            "QEMU": [line[:120] for line in command_lines if "qemu-system" in line.partition(" ")[0]],
            "dnsmasq": [line for line in command_lines if "dnsmasq" in line.partition(" ")[0]],
            "bridge": run("ip", "-brief", "link", "show", "type", "bridge").splitlines(),
            "nft table": [line for line in run("nft", "list", "tables").splitlines() if "screenhost" in line],
            "socket folder": [entry.name for entry in Path("/run/screenhost").glob("screenhost-*")],
            "disk": names_in(self.state / "disks"),
            "save": names_in(self.state / "saves"),
        }
