"""The test's steps, in order. Each builds on those before it."""

import http.client
import io
import os
import shutil
import time
from urllib.parse import urlsplit

from PIL import Image

from tests.playbook.client import Client, View
from tests.playbook.site import PORT_DOMAIN, Site
from tests.playbook.support import ROOT, require, run, wait_until

BOOT_LIMIT_S = 1800
NOTE = "Documents/note.bin"


def qemu_pid(site: Site) -> str:
    return site.vm.shell("cat /run/libvirt/qemu/screenhost-*.pid")


def await_desktop(site: Site) -> None:
    agent = site.agent()
    wait_until(site.screen, "the server")
    screen = site.screen()
    wait_until(lambda: agent.call("GET", screen)["state"] in ("running", "failed", "stopped"),
               "the screen to boot", BOOT_LIMIT_S)
    status = agent.call("GET", screen)
    require(status["state"] == "running", f"The screen does not run: {status}")

    def painted() -> bool:
        (site.folder / "desktop.png").write_bytes(png := agent.fetch("GET", f"{screen}/screenshot/image"))
        picture = Image.open(io.BytesIO(png))
        return picture.size == (800, 600) and len(picture.getcolors(1 << 24)) > 100

    wait_until(painted, "a screenshot of the desktop")


def require_confinement(site: Site) -> None:
    label = site.vm.shell(f"cat /proc/{qemu_pid(site)}/attr/current")
    require(label.startswith("libvirt-") and label.endswith("(enforce)"), f"QEMU's profile is {label}")
    # Without this, a log that has no AppArmor lines at all would pass.
    log = site.vm.shell("journalctl --boot --quiet --output=cat | grep apparmor=").splitlines()
    require(any(label.split()[0] in line for line in log), "The log does not show QEMU's profile")
    denials = [line for line in log if 'apparmor="DENIED"' in line]
    require(not denials, "AppArmor refused:\n" + "\n".join(denials))


def a_host_without_virtualization_is_refused(site: Site) -> None:
    play = site.try_play("site.yml")
    require(play.failed and "no hardware virtualization" in play.output and not play.changed, play.output)
    site.play("site.yml", "--check", screenhost_allow_emulation=True)
    site.vm.power_off()
    site.vm.start(virtualization=True)


def a_package_for_another_release_is_refused(site: Site) -> None:
    (site.folder / "other").mkdir(exist_ok=True)
    other = shutil.copy(site.package(), site.folder / "other/screenhost_1+ubuntu24.04_amd64.deb")
    play = site.try_play("site.yml", screenhost_package=str(other))
    require(play.failed and "built on debian1" in play.output and not play.changed, play.output)


def check_mode_leaves_a_fresh_host_alone(site: Site) -> None:
    files = "find /etc /var/lib/dpkg /var/lib/apt /var/cache -printf '%p %T@\\n' | sort | md5sum"
    before = site.vm.shell(files)
    require(site.play("site.yml", "--check").changed, "Check mode found nothing to do")
    require(site.vm.shell(files) == before and not site.secrets.exists(), "Check mode changed something")


def the_playbook_sets_the_host_up(site: Site) -> None:
    output = site.play("site.yml").output + site.vm.shell("journalctl --quiet")
    require(site.key() not in output and site.password() not in output, "A secret is in a log")
    for name in "key.env", "password":
        require((site.secrets / name).stat().st_mode & 0o777 == 0o600, f"Others can read {name}")
    site.agent().call("GET", "/ready")


def a_second_run_changes_nothing(site: Site) -> None:
    for flags in (), ("--check",):
        play = site.play("site.yml", *flags)
        require(not play.changed, play.output)


def the_service_is_hardened(site: Site) -> None:
    status = site.vm.shell("cat /proc/$(systemctl show -P MainPID screenhost)/status")
    require(f"Uid:\t{site.vm.shell('id -u screenhost')}\t" in status, status)
    require("CapEff:\t0000000000001000" in status and "Seccomp:\t2" in status, status)
    print("   ", site.vm.shell("systemd-analyze security --threshold=30 screenhost | tail -n 1"))
    rules = site.vm.shell("nft list table inet host_firewall")
    require("policy drop" in rules and "tcp dport { 22, 80, 443 } accept" in rules, rules)


def doctor_starts_its_vm_and_finds_the_limits_raised(site: Site) -> None:
    # UEFI under KVM would crash QEMU's emulation of AMD-V, so doctor is shown a host without it.
    said = site.vm.shell("unshare --mount sh -c 'mount -t tmpfs none /usr/share/OVMF; "
                         "screenhost doctor --config /etc/screenhost/screenhost.conf'")
    for subject in "trial VM", "other firewalls", "kernel limits":
        require(f"ok       {subject}" in said, said)


def plain_http_redirects(site: Site) -> None:
    link = f"some-link.{PORT_DOMAIN}"
    for host, origin in ("127.0.0.1", site.agent().origin), (link, f"https://{link}:{site.vm.port(443)}"):
        connection = http.client.HTTPConnection("127.0.0.1", site.vm.port(80), timeout=60)
        connection.request("GET", "/keys?a=b", headers={"Host": host})
        location = connection.getresponse().getheader("Location")
        require(location == origin + "/keys?a=b", f"{host} leads to {location}")


def a_screen_starts_and_gives_a_screenshot(site: Site) -> None:
    site.agent().call("POST", "/screens", {"egress": "none", "desktop": "800x600",
                                           "resources": {"vcpu": 1, "memory_mb": 1024, "disk_gb": 8}})
    await_desktop(site)
    # The server boots a second VM for its boot save. The later steps expect only the screen's.
    wait_until(lambda: len(site.vm.shell("ls /var/lib/screenhost/state/disks").split()) == 1,
               "the boot save", BOOT_LIMIT_S)
    links = site.vm.shell("stat -c %h /var/lib/screenhost/state/disks/*/base-*")
    require(int(links) > 2, "The image was copied, not linked")


def the_firewall_lets_the_screen_get_its_address(site: Site) -> None:
    wait_until(lambda: site.vm.shell("grep ip-address /var/lib/libvirt/dnsmasq/sh*.status"), "a DHCP lease")


def files_and_long_polls_pass_the_proxy(site: Site) -> None:
    agent, screen, content = site.agent(), site.screen(), os.urandom(4 << 20)
    (site.folder / "note.bin").write_bytes(content)
    wait_until(lambda: agent.fetch("PUT", f"{screen}/files?path={NOTE}", content), "an upload")
    require(agent.fetch("GET", f"{screen}/files?path={NOTE}") == content, "The file came back changed")
    start = time.monotonic()
    agent.call("GET", f"{screen}/control?held=false&wait_s=25")
    require(time.monotonic() - start > 24, "The wait was cut short")


def a_ports_link_passes_the_proxy_and_stays_out_of_the_logs(site: Site) -> None:
    agent, screen, note = site.agent(), site.screen(), (site.folder / "note.bin").read_bytes()
    url = agent.call("PUT", f"{screen}/ports/8000", {"access": "link"})["url"]
    name = urlsplit(url).netloc.split(".")[0]
    require(url == f"https://{name}.{PORT_DOMAIN}:{site.vm.port(443)}", f"The link is {url}")
    # HAProxy logs only the requests that fail, such as one to a port where nothing listens yet.
    status, content = agent.visit(f"{url}/too-early?ticket=not-for-logs")
    require(status == 502 and b"PORT_UNREACHABLE" in content, f"It gave {status}: {content[:500]!r}")
    argv = ["python3", "-m", "http.server", "--bind", "127.0.0.1", "--directory", "/home/user", "8000"]
    service = agent.call("POST", f"{screen}/exec", {"argv": argv, "wait_s": 0})["id"]
    wait_until(lambda: agent.visit(f"{url}/{NOTE}") == (200, note), "the file through the link")
    agent.fetch("POST", f"{screen}/exec/{service}/kill", {"signal": "KILL"})
    agent.fetch("DELETE", f"{screen}/ports/8000")
    require(agent.visit(f"{url}/{NOTE}")[0] == 404, "The link outlasts its port")
    wait_until(lambda: "/too-early" in site.vm.shell("journalctl --quiet --identifier=haproxy"),
               "HAProxy's line about the failed request")
    require("not-for-logs" not in site.vm.shell("journalctl --quiet --identifier=haproxy"),
            "A query is in HAProxy's log")
    require(name not in site.vm.shell("journalctl --quiet"), "The link's name is in a log")


def a_view_link_shows_the_desktop(site: Site) -> None:
    view = View(site.agent(), site.screen(), "view")
    wait_until(lambda: view.count_colours() > 100, "a frame of the desktop")
    view.close()


def a_person_signs_in_and_takes_control(site: Site) -> None:
    agent, person, screen = site.agent(), site.client(), site.screen()
    cookie = person.sign_in("admin", site.password())
    require("; Secure" in cookie, "The cookie is not marked Secure")
    view = View(person, screen, "interactive")
    person.call("POST", f"{screen}/control", {})
    reply, content = agent.send("GET", f"{screen}/screenshot")
    require(reply.status == 409 and b"CONTROL_HELD" in content, f"An agent got {reply.status} during a hold")

    def pointer_follows() -> bool:
        view.move_pointer(321, 234)
        place = person.call("POST", f"{screen}/exec", {"argv": ["xdotool", "getmouselocation"]})
        return str(place["stdout"]).startswith("x:321 y:234 ")

    wait_until(pointer_follows, "the guest's pointer to follow the person's")
    person.fetch("DELETE", f"{screen}/control")
    view.close()
    agent.fetch("GET", f"{screen}/screenshot")


def the_screen_starts_from_shared_memory(site: Site) -> None:
    agent, screen = site.agent(), site.screen()
    note = f"{screen}/files?path=/dev/shm/note"
    agent.fetch("PUT", note, b"only in memory")
    snapshot = agent.finish("POST", f"{screen}/snapshots", {"name": "kept"})["snapshot_id"]
    agent.fetch("PUT", note, b"changed")
    reset = agent.finish("POST", f"{screen}/reset", {"snapshot_id": snapshot})
    require(reset["from_memory"] and agent.fetch("GET", note) == b"only in memory", f"It has booted: {reset}")
    require("screenhost-ram" in site.vm.shell(f"cat /proc/{qemu_pid(site)}/maps"), "Its memory is not shared")
    await_desktop(site)


def a_running_screen_is_backed_up(site: Site) -> None:
    before = qemu_pid(site)
    site.vm.shell("screenhost backup /var/backups/screenhost")
    site.vm.shell("screenhost restore --state /var/tmp/restored /var/backups/screenhost")
    require(" first " in site.vm.shell("screenhost key list --state /var/tmp/restored"), "The key is missing")
    site.vm.shell("qemu-img check /var/tmp/restored/disks/*/disk.qcow2")
    site.vm.shell("rm -r /var/tmp/restored /var/backups/screenhost")
    require(qemu_pid(site) == before, "The screen's QEMU changed")
    site.agent().fetch("GET", f"{site.screen()}/screenshot")


def qemu_was_confined_throughout(site: Site) -> None:
    require_confinement(site)


def an_upgrade_leaves_the_screen_running(site: Site) -> None:
    service = "systemctl show -P MainPID screenhost; dpkg-query -W screenhost"
    qemu, before = qemu_pid(site), site.vm.shell(service).splitlines()
    (site.folder / "newer").mkdir(exist_ok=True)
    newer = run(ROOT / "packaging/make-deb", site.folder / "screenhost", site.folder / "newer",
                env=os.environ | {"SOURCE_DATE_EPOCH": str(int(time.time()))}).strip()
    site.play("upgrade.yml", screenhost_package=newer)
    require(not set(before) & set(site.vm.shell(service).splitlines()), "The server was not replaced")
    require(qemu_pid(site) == qemu, "The screen's QEMU changed")
    site.package().unlink()
    shutil.move(newer, site.folder)
    await_desktop(site)
    require_confinement(site)


def the_screen_returns_after_a_reboot(site: Site) -> None:
    site.vm.reboot()
    await_desktop(site)
    note = (site.folder / "note.bin").read_bytes()
    wait_until(lambda: site.agent().fetch("GET", f"{site.screen()}/files?path={NOTE}") == note, "its file")
    site.vm.shell("nft list table inet host_firewall")
    require_confinement(site)


def the_operators_certificate_takes_over(site: Site) -> None:
    certificate, key = site.folder / "operator.crt", site.folder / "operator.key"
    run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=operator",
        "-addext", f"subjectAltName=IP:127.0.0.1,DNS:*.{PORT_DOMAIN}", "-out", certificate, "-keyout", key)
    play = site.play("site.yml", screenhost_tls_certificate=str(certificate), screenhost_tls_key=str(key))
    require(key.read_text().splitlines()[1] not in play.output, "The private key is in the log")
    Client(site.vm.port(443), certificate, site.key()).call("GET", "/me")


def a_purge_keeps_the_screen_and_says_so(site: Site) -> None:
    before = qemu_pid(site)
    said = site.vm.shell("dpkg --purge screenhost 2>&1")
    require("still runs" in said and "are kept in /var/lib/screenhost" in said, said)
    site.vm.shell(f"test -d /proc/{before} && test -f /var/lib/screenhost/state/disks/*/disk.qcow2")


STEPS = [
    a_host_without_virtualization_is_refused,
    a_package_for_another_release_is_refused,
    check_mode_leaves_a_fresh_host_alone,
    the_playbook_sets_the_host_up,
    a_second_run_changes_nothing,
    the_service_is_hardened,
    doctor_starts_its_vm_and_finds_the_limits_raised,
    plain_http_redirects,
    a_screen_starts_and_gives_a_screenshot,
    the_firewall_lets_the_screen_get_its_address,
    files_and_long_polls_pass_the_proxy,
    a_ports_link_passes_the_proxy_and_stays_out_of_the_logs,
    a_view_link_shows_the_desktop,
    a_person_signs_in_and_takes_control,
    the_screen_starts_from_shared_memory,
    a_running_screen_is_backed_up,
    qemu_was_confined_throughout,
    an_upgrade_leaves_the_screen_running,
    the_screen_returns_after_a_reboot,
    the_operators_certificate_takes_over,
    a_purge_keeps_the_screen_and_says_so,
]
