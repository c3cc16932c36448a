"""The peers' VM: a plain libvirt domain with our screen's image, processor and memory.

libvirt does not hold the qemu-ga socket of a screen, so `virsh` cannot be timed on one.
"""

import base64
import itertools
import json
import os
import socket
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from bench.support import MIB, BenchError, free_port, require, run, say, wait_until

DIRECT_PORT = "org.screenhost.bench.0"
QEMU_XML = "{http://libvirt.org/schemas/domain/qemu/1.0}"
SESSION = ("DISPLAY=:0", "XDG_RUNTIME_DIR=/run/user/1000",
           "DBUS_SESSION_BUS_ADDRESS=unix:path=/run/user/1000/bus")


def virsh(*arguments: str | Path) -> str:
    return run("virsh", "--connect", "qemu:///system", *arguments)


def domain_of(screen_id: str) -> str:
    names = virsh("list", "--name").split()
    return next(name for name in names if name.endswith(screen_id.removeprefix("scr_")))


def model_of(screen_id: str) -> ElementTree.Element:
    return ElementTree.fromstring(virsh("dumpxml", "--inactive", domain_of(screen_id)))


def wait_until_idle(domain: str) -> None:
    """A guest that is still starting programs would slow both sides."""
    stat = Path("/proc", Path(f"/run/libvirt/qemu/{domain}.pid").read_text().strip(), "stat")
    # Two seconds, in steps of a tenth.
    window: deque[float] = deque(maxlen=21)

    def idle() -> bool:
        user, system = stat.read_text().rpartition(")")[2].split()[11:13]
        window.append((int(user) + int(system)) / os.sysconf("SC_CLK_TCK"))
        return len(window) == window.maxlen and window[-1] - window[0] < 0.2

    wait_until(idle, f"{domain} to be idle", limit_s=600, every_s=0.1)


class AgentFiles:
    """qemu-ga's file calls at their best: on a socket of their own, without libvirt, in large pieces."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._replies = connection.makefile("rb", MIB)

    def upload(self, path: str, blocks: Iterable[bytes]) -> None:
        handle = self._call("guest-file-open", {"path": path, "mode": "w"})
        for block in blocks:
            self._call("guest-file-write", {"handle": handle, "buf-b64": base64.b64encode(block).decode()})
        self._call("guest-file-close", {"handle": handle})

    def download(self, path: str) -> Iterator[bytes]:
        handle = self._call("guest-file-open", {"path": path})
        while text := self._call("guest-file-read", {"handle": handle, "count": MIB})["buf-b64"]:
            yield base64.b64decode(text)
        self._call("guest-file-close", {"handle": handle})

    def _call(self, command: str, arguments: dict[str, object]) -> Any:
        self._connection.sendall(json.dumps({"execute": command, "arguments": arguments}).encode())
        reply = json.loads(self._replies.readline())
        require("return" in reply, f"{command} failed: {reply.get('error')}")
        return reply["return"]


class PlainVm:
    def __init__(self, name: str, ssh_port: int) -> None:
        self.name = name
        #: The port on the host's loopback address that leads to the guest's port 22.
        self.ssh_port = ssh_port

    def answers(self) -> bool:
        try:
            return bool(self._call("guest-ping", {}) == {})
        except BenchError:
            return False

    def succeeds(self, *argv: str) -> bool:
        try:
            self.execute(*argv)
        except BenchError:
            return False
        return True

    def execute(self, *argv: str, every_s: float = 0) -> None:
        """Asking for the status without a rest is quickest, but slows a long command down."""
        pid = self._call("guest-exec", {"path": argv[0], "arg": argv[1:], "capture-output": True})["pid"]
        while not (status := self._call("guest-exec-status", {"pid": pid}))["exited"]:
            time.sleep(every_s)
        require(status.get("exitcode") == 0, f"A command in the plain VM failed: {status}")

    @contextmanager
    def files(self) -> Iterator[AgentFiles]:
        self.execute("systemd-run", "--unit=direct-agent", "qemu-ga", "--pidfile", "/run/bench.pid",
                     "--path", f"/dev/virtio-ports/{DIRECT_PORT}", "--statedir", "/tmp")
        channels = ElementTree.fromstring(virsh("dumpxml", self.name))
        source = channels.findall(f"devices/channel/target[@name='{DIRECT_PORT}']/../source")[0]
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(300)
            connection.connect(source.attrib["path"])
            wait_until_idle(self.name)
            yield AgentFiles(connection)
        self.execute("systemctl", "stop", "direct-agent")

    @contextmanager
    def running(self, *argv: str) -> Iterator[None]:
        self.execute("systemd-run", "--unit=scene", "--collect", "--uid=user", "env", *SESSION, *argv)
        wait_until_idle(self.name)
        yield
        self.execute("systemctl", "stop", "scene")

    def start_desktop(self) -> None:
        self.execute("systemctl", "--no-block", "start", "screenhost-desktop.service")
        wait_until(lambda: self.succeeds("pidof", "xfdesktop"), "the plain VM's desktop", 600, every_s=2)
        wait_until_idle(self.name)

    def stop_desktop(self) -> None:
        self.execute("systemctl", "--no-block", "stop", "screenhost-desktop.service")
        wait_until_idle(self.name)

    def _call(self, command: str, arguments: dict[str, object]) -> Any:
        request = json.dumps({"execute": command, "arguments": arguments})
        return json.loads(virsh("qemu-agent-command", self.name, request))["return"]


def describe(name: str, model: ElementTree.Element, disk: Path, ssh_port: int) -> ElementTree.Element:
    domain = ElementTree.parse(Path(__file__).with_name("plain_vm.xml")).getroot()
    domain.set("type", model.attrib["type"])
    ElementTree.SubElement(domain, "name").text = name
    for tag in ("memory", "vcpu", "os", "features", "cpu", "clock"):
        domain.extend(model.findall(tag))
    # The processor's model number is set outside libvirt, and decides how fast an emulated guest is.
    arguments = ElementTree.SubElement(domain, f"{QEMU_XML}commandline")
    for flag, value in itertools.pairwise(model.iter(f"{QEMU_XML}arg")):
        if flag.get("value") == "-global":
            arguments.extend([flag, value])
    # With `restrict`, the guest reaches neither the host nor any network. libvirt has no setting for that.
    for word in ("-netdev", f"user,id=ssh,restrict=on,ipv6=off,hostfwd=tcp:127.0.0.1:{ssh_port}-:22",
                 "-device", "virtio-net-pci,netdev=ssh,romfile=,bus=pcie.0,addr=0x10"):
        ElementTree.SubElement(arguments, f"{QEMU_XML}arg", value=word)
    domain.findall("devices/disk/source")[0].set("file", str(disk))
    domain.findall("devices")[0].extend(model.findall("devices/video") + model.findall("devices/input"))
    return domain


@contextmanager
def start_plain_vm(screen_id: str, image: Path, folder: Path) -> Iterator[PlainVm]:
    say("Starting a plain VM for the peers")
    name, disk, xml = f"{folder.name}-plain", folder / "plain.qcow2", folder / "plain.xml"
    # QEMU's user must reach its disk and the image, and libvirt would take over the image itself.
    folder.chmod(0o711)
    run("qemu-img", "convert", "-f", "qcow2", "-O", "qcow2", image, disk)
    vm = PlainVm(name, free_port())
    ElementTree.ElementTree(describe(name, model_of(screen_id), disk, vm.ssh_port)).write(xml)
    virsh("create", xml)
    try:
        wait_until(vm.answers, "qemu-ga in the plain VM", limit_s=600, every_s=0.5)
        yield vm
    finally:
        virsh("destroy", name)
        disk.unlink()
