"""What the rows measure with. Each part starts when a row first asks for it."""

import tempfile
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bench.plain_vm import PlainVm, domain_of, start_plain_vm, wait_until_idle
from bench.rest import Rest, Screen
from bench.server import Server, create_screen, start_server
from bench.ssh import Ssh, install_sshd
from bench.support import SCENES, BenchError, say
from bench.vnc_proxy import VncProxy, start_vnc_proxy
from bench.xvfb import Xvfb, start_xvfb

#: Where the guest has the files of bench/scenes.
GUEST_FOLDER = "/home/user/bench"


@dataclass(frozen=True)
class Settings:
    program: Path
    images: Path
    samples: int
    file_mib: int
    #: Where boot saves wait between runs.
    kept_state: Path | None = None


def move_boot_saves(source: Path, target: Path) -> None:
    target.mkdir(0o700, parents=True, exist_ok=True)
    for save in source.glob("boot_*"):
        if not (target / save.name).exists():
            save.rename(target / save.name)


class Lab(ExitStack):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        kept = settings.kept_state
        # Disks grow by gigabytes, and /tmp may be memory. A save can only be moved within a file system.
        parent = kept or Path("/var/tmp")
        parent.mkdir(parents=True, exist_ok=True)
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="bench-", dir=parent)))
        if kept:
            # The peers' QEMU has its disk in there.
            kept.chmod(kept.stat().st_mode | 0o011)
            move_boot_saves(kept, self.folder / "state/saves")
            self.callback(move_boot_saves, self.folder / "state/saves", kept)
        self._image = settings.images / "debian-12-desktop" / "disk.qcow2"
        self._server_life = ExitStack()
        self._screen_life = ExitStack()
        self._flags: tuple[str, ...] = ()
        self._has_boot_save = False
        self.callback(self.start_afresh)

    @property
    def slow_samples(self) -> int:
        """For peers that take a large part of a second."""
        return max(1, self.settings.samples // 3)

    @cached_property
    def server(self) -> Server:
        return self.use_server()

    def use_server(self, *flags: str) -> Server:
        """Ends the server with its screen and the peers' VM, and starts one on the same state."""
        self.stop_server()
        self._flags = flags
        self.server = self._server_life.enter_context(
            start_server(self.settings.program, self.settings.images, self.folder, *flags))
        return self.server

    def stop_server(self) -> None:
        for part in "server", "screen", "person", "plain_vm", "_peers_vm", "ssh":
            vars(self).pop(part, None)
        self._flags = ()
        with self._server_life:
            self._screen_life.close()

    def end_row(self) -> None:
        """The next row expects default settings."""
        if self._flags:
            self.stop_server()

    def start_afresh(self) -> None:
        """Removes whatever a row has left. Screens outlive their server, so that can take a new one."""
        with suppress(BenchError, OSError):
            self.stop_server()
        if any(self.folder.glob("state/disks/*")):
            rest = self.use_server("--pool", "0").rest
            with self._server_life:
                for screen in rest.call("GET", "/screens?limit=100")["data"]:
                    Screen(rest, screen["id"]).delete()
            self.stop_server()

    @cached_property
    def screen(self) -> Screen:
        say("Starting a screen")
        self._let_pool_rest()
        self._has_boot_save = True
        screen = self._screen_life.enter_context(create_screen(self.server.rest))
        self._let_pool_rest()
        for file in SCENES.glob("*.*"):
            screen.upload(f"{GUEST_FOLDER}/{file.name}", file.read_bytes(), file.stat().st_size)
        return screen

    @cached_property
    def person(self) -> Rest:
        return self._server_life.enter_context(closing(self.server.sign_in()))

    @property
    def screen_of_person(self) -> Screen:
        return Screen(self.person, self.screen.id)

    @cached_property
    def xvfb(self) -> Xvfb:
        return self.enter_context(start_xvfb(self.folder))

    @cached_property
    def _peers_vm(self) -> PlainVm:
        return self._server_life.enter_context(start_plain_vm(self.screen.id, self._image, self.folder))

    @cached_property
    def plain_vm(self) -> PlainVm:
        """qemu-ga needs no desktop, which would take most of a minute to start."""
        self._peers_vm.stop_desktop()
        return self._peers_vm

    def plain_vm_with_desktop(self) -> PlainVm:
        self._peers_vm.start_desktop()
        vars(self).pop("plain_vm", None)
        return self._peers_vm

    @cached_property
    def ssh(self) -> Ssh:
        """Ask for the plain VM first, with its desktop or without."""
        return install_sshd(self._peers_vm, self.folder)

    def vnc_proxy_instead_of_screen(self) -> AbstractContextManager[VncProxy]:
        """Each desktop has the host to itself. A later row gets a new screen."""
        vm = self._peers_vm
        self._screen_life.close()
        for part in "screen", "plain_vm":
            vars(self).pop(part, None)
        return start_vnc_proxy(vm)

    def _let_pool_rest(self) -> None:
        """Beside the peers' VM, there may be no memory for a full pool."""
        if "_peers_vm" in vars(self):
            self.server.await_still_pool()
        else:
            self.server.await_pool(2)

    def make_boot_save(self) -> None:
        """For a row whose server has no pool."""
        if not self._has_boot_save:
            self.use_server().await_pool(2)
            self._has_boot_save = True

    def let_screen_rest(self) -> None:
        wait_until_idle(domain_of(self.screen.id))
