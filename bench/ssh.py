"""The peer of ports, tunnels, terminals and folders: OpenSSH with its default settings, into the plain VM."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.plain_vm import PlainVm, wait_until_idle
from bench.support import MIB, await_listener, background, free_port, run, say

LOGIN = "user@127.0.0.1"
#: Where the guest gets the packages and the public key.
SUPPLIES = "/tmp/sshd"


class Ssh:
    def __init__(self, port: int, key: Path) -> None:
        # These only say where to connect and how to sign in. The host's own settings are left out.
        self._options = ["-F", "/dev/null", "-i", str(key), "-o", f"Port={port}", "-o", "BatchMode=yes",
                         "-o", "IdentitiesOnly=yes", "-o", "StrictHostKeyChecking=accept-new",
                         "-o", f"UserKnownHostsFile={key}.hosts", "-o", "LogLevel=ERROR"]

    def command(self, *flags: str) -> list[str]:
        return ["ssh", *self._options, *flags, LOGIN]

    def copy(self, source: str | Path, target: str | Path) -> None:
        run("scp", *self._options, "-r", source, target)

    @contextmanager
    def forward(self, guest_port: int) -> Iterator[int]:
        """Gives the port on the host."""
        port = free_port()
        with background(*self.command("-N", "-L", f"127.0.0.1:{port}:127.0.0.1:{guest_port}")) as process:
            await_listener(process, port, lambda: "ssh ended.")
            yield port


def install_sshd(vm: PlainVm, folder: Path) -> Ssh:
    """The guest has no way out, so the host fetches the packages."""
    say("Installing sshd in the plain VM")
    key = folder / "ssh_key"
    for stale in folder.glob("ssh_key*"):
        stale.unlink()
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
    vm.execute("mkdir", SUPPLIES)
    with vm.files() as agent, TemporaryDirectory(dir=folder) as packages:
        Path(packages, "status").write_bytes(b"".join(agent.download("/var/lib/dpkg/status")))
        run(Path(__file__).with_name("fetch-sshd"), packages)
        for file in key.with_suffix(".pub"), *Path(packages).glob("*.deb"):
            with file.open("rb") as content:
                agent.upload(f"{SUPPLIES}/{file.name}", iter(lambda: content.read(MIB), b""))
    vm.execute("sh", "-ec", f"""
        export DEBIAN_FRONTEND=noninteractive PATH=/usr/sbin:/usr/bin:/sbin:/bin
        dpkg --force-unsafe-io --no-triggers --install {SUPPLIES}/*.deb
        install -D -m 644 {SUPPLIES}/ssh_key.pub /home/user/.ssh/authorized_keys
        systemctl start ssh""", every_s=0.5)
    ssh = Ssh(vm.ssh_port, key)
    run(*ssh.command(), "true")
    wait_until_idle(vm.name)
    return ssh
