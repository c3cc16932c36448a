"""Looks for what is left on the host and in the server, and belongs to nothing."""

import time
from collections.abc import Callable, Iterator

from tests.campaign.ledger import Violation
from tests.campaign.server import Usage
from tests.campaign.site import Site

#: Threads and descriptors that come and go by themselves, as for housekeeping.
SLACK = 2


def lasting(check: Callable[[], Iterator[Violation]], patience_s: float) -> list[Violation]:
    """What a check still finds after the server has had time to tidy up."""
    deadline = time.monotonic() + patience_s
    while (found := list(check())) and time.monotonic() < deadline:
        time.sleep(1)
    return found


def check_host(site: Site) -> Iterator[Violation]:
    screens = [desk.id for desk in site.desks]
    snapshots = [row["id"] for desk in site.desks for row in site.owner.rows(f"{desk.path}/snapshots")]
    # These have no screen's id in their names.
    allowed = {"bridge": len(screens), "nft table": 2 if screens else 0}
    for kind, names in site.host.inventory().items():
        owners = screens + snapshots if kind == "save" else screens
        strays = names[allowed[kind]:] if kind in allowed else [
            name for name in names if not any(owner in name for owner in owners)]
        for name in strays:
            yield Violation("leak", f"{kind}: {name}")


def check_server(site: Site, usual: Usage) -> Iterator[Violation]:
    now = site.server.usage()
    if now.threads > usual.threads + SLACK:
        yield Violation("leak", f"The server has {now.threads} threads, and had {usual.threads}")
    if now.fds > usual.fds + SLACK:
        yield Violation("leak", f"The server has {now.fds} descriptors, and had {usual.fds}")
