"""The faults. Each begins while a person holds a key on one screen, and returns once its cause is gone."""

import email.utils
import time
from collections.abc import Callable
from functools import partial

from bench.support import require
from tests.campaign import connections
from tests.campaign.calls import Request
from tests.campaign.shift import Shift

#: Longer than a hold's timer and an input's Idempotency-Key last, and shorter than a view.
CLOCK_STEP_S = 30 * 60


def kill_server(shift: Shift) -> None:
    shift.site.server.kill()
    shift.pause(1)
    shift.site.server.start()


def kill_libvirtd(shift: Shift) -> None:
    shift.site.host.kill_libvirtd()
    shift.pause(4)
    shift.site.host.start_libvirtd()


def kill_qemu(shift: Shift) -> None:
    desk = shift.site.random.choice(shift.site.desks)
    desk.book.page.crashed = True
    shift.site.host.kill_qemu(desk.id)


def in_guests(shift: Shift, script: str) -> None:
    # Only the person may run a command on the screen that they hold.
    for desk in (shift.held_desk, shift.free_desk):
        desk.shell(script, shift.site.person)


def kill_in_guests(find_pid: str, shift: Shift) -> None:
    in_guests(shift, f'pid=$({find_pid}) && [ "$pid" -gt 1 ] && sudo kill -KILL "$pid"')


def fill_host_disk(shift: Shift) -> None:
    for desk in shift.site.desks:
        desk.book.page.may_be_paused = True
    with shift.site.host.small_disk():
        # Again and again, since a save that fails gives its room back.
        shift.pause(12, shift.site.host.fill_disk)


def fill_guest_disks(shift: Shift) -> None:
    fill = "fallocate -l 1T filler; cat /dev/zero >crumbs; sync; cat /dev/zero >>crumbs"
    in_guests(shift, f"sudo sh -c '{fill}' 2>&1 | grep -c 'No space left'")
    shift.pause(6)
    in_guests(shift, "sudo rm filler crumbs")


def step_clock(offset_s: int, shift: Shift) -> None:
    """Sets the clock wrong for longer than the server takes between sweeps, and then right again."""
    # libfaketime also shifts the monotonic timers that pace a view's pictures, so no new view would open.
    shift.person.staying.set()
    shift.site.server.step_clock(offset_s)
    date = shift.site.owner.send(Request("GET", "/health")).headers["Date"]
    ahead_s = email.utils.parsedate_to_datetime(date).timestamp() - time.time()
    require(abs(ahead_s - offset_s) < 300, "The server's clock did not move.")
    shift.pause(7)
    shift.site.server.step_clock(0)
    shift.person.staying.clear()


CLOCK_FAULTS = {"clock-forward": partial(step_clock, CLOCK_STEP_S),
                "clock-back": partial(step_clock, -CLOCK_STEP_S)}
FAULTS: dict[str, Callable[[Shift], None]] = {
    "kill-server": kill_server,
    "kill-libvirtd": kill_libvirtd,
    "kill-qemu": kill_qemu,
    "kill-qemu-ga": partial(kill_in_guests, "systemctl show -P MainPID qemu-guest-agent"),
    "kill-helper-daemon": partial(kill_in_guests, "systemctl show -P MainPID screenhost-helper"),
    "kill-helper-desktop": partial(kill_in_guests, "pidof -s screenhost-desktop"),
    "full-host-disk": fill_host_disk,
    "full-guest-disk": fill_guest_disks,
    "drop": connections.drop,
    "stall": connections.stall,
    "flood": connections.flood,
    **CLOCK_FAULTS,
}
