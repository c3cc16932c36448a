"""The peer of the live view: websockify in front of a plain VM's own VNC."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree import ElementTree

from bench.plain_vm import PlainVm, virsh
from bench.support import await_listener, background, free_port, require
from bench.viewer import Viewer


class VncProxy:
    def __init__(self, vm: PlainVm, port: int) -> None:
        self.vm = vm
        self._port = port

    def open_viewer(self) -> Viewer:
        return Viewer(f"ws://127.0.0.1:{self._port}/", subprotocols=["binary"])

    def press(self, key: str) -> None:
        """Through QMP, as an agent's key goes."""
        events = [{"type": "key", "data": {"key": {"type": "qcode", "data": key}, "down": down}}
                  for down in (True, False)]
        request = json.dumps({"execute": "input-send-event", "arguments": {"events": events}})
        reply = json.loads(virsh("qemu-monitor-command", self.vm.name, request))
        require("return" in reply, f"The plain VM refused a key: {reply}")


@contextmanager
def start_vnc_proxy(vm: PlainVm) -> Iterator[VncProxy]:
    vm.start_desktop()
    listen = ElementTree.fromstring(virsh("dumpxml", vm.name)).findall("devices/graphics/listen")[0]
    port = free_port()
    with background("websockify", f"--unix-target={listen.attrib['socket']}", f"127.0.0.1:{port}",
                    stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        await_listener(process, port, lambda: "websockify ended.")
        yield VncProxy(vm, port)
