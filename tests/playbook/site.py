"""The operator's side: an inventory for the VM, runs of the playbooks, and the secrets that they save."""

import json
import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.playbook.client import Client
from tests.playbook.support import ROOT, require
from tests.playbook.vm import Vm

DEFAULT_IMAGE = "debian-12-desktop"
PORT_DOMAIN = "ports.test"


@dataclass(frozen=True)
class Play:
    failed: bool
    changed: int
    output: str


class Site:
    def __init__(self, vm: Vm) -> None:
        self.vm = vm
        self.folder = vm.folder
        self.secrets = self.folder / "secrets/test-host"

    def package(self) -> Path:
        return next(self.folder.glob("screenhost_*.deb"))

    def try_play(self, playbook: str, *flags: str, **overrides: object) -> Play:
        host = {
            "ansible_host": "127.0.0.1", "ansible_port": self.vm.port(22), "ansible_user": "deploy",
            "ansible_ssh_common_args": shlex.join(self.vm.ssh_options),
            "screenhost_package": str(self.package()),
            "screenhost_public_url": f"https://127.0.0.1:{self.vm.port(443)}",
            "screenhost_port_domain": PORT_DOMAIN,
            "screenhost_secrets_folder": str(self.secrets.parent),
            # The server's own test would find this KVM no faster than emulation.
            "screenhost_settings": {"egress": "none", "accelerator": "kvm", "boot-timeout-s": 1800,
                                    "pool": 0},
            "screenhost_shutdown_timeout_s": 600,
            "screenhost_images": [{"name": DEFAULT_IMAGE, "host_disk": f"/srv/{DEFAULT_IMAGE}/disk.qcow2"},
                                  {"name": "blank", "disk": str(self.folder / "blank.qcow2")}]}
        inventory, log = self.folder / "inventory.json", self.folder / "ansible.log"
        inventory.write_text(json.dumps({"screenhost": {"hosts": {"test-host": host | overrides}}}))
        with log.open("a+") as output:
            start = output.tell()
            status = subprocess.call(
                ["ansible-playbook", "-v", "--diff", "--timeout=120", "-i", inventory, playbook, *flags],
                cwd=ROOT / "ansible", stdin=subprocess.DEVNULL, stdout=output, stderr=output,
                env=os.environ | {"LC_ALL": "C.UTF-8"})
            output.seek(start)
            text = output.read()
        return Play(status != 0, sum(map(int, re.findall(r" changed=(\d+) ", text))), text)

    def play(self, playbook: str, *flags: str, **overrides: object) -> Play:
        play = self.try_play(playbook, *flags, **overrides)
        require(not play.failed, f"{playbook} failed:\n{play.output[-4000:]}")
        return play

    def key(self) -> str:
        return (self.secrets / "key.env").read_text().split("SCREENHOST_KEY=")[1].strip()

    def password(self) -> str:
        return (self.secrets / "password").read_text().strip()

    def client(self, key: str = "") -> Client:
        return Client(self.vm.port(443), self.secrets / "certificate.pem", key)

    def agent(self) -> Client:
        return self.client(self.key())

    def screen(self) -> str:
        """The path of the one screen."""
        return f"/screens/{self.agent().call('GET', '/screens')['data'][0]['id']}"
