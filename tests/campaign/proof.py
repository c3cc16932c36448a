"""Shows that the checks can fail: breaks each promise on purpose, and requires the audit to say so."""

import time

from bench.support import require
from tests.campaign.audit import audit
from tests.campaign.calls import Outcome
from tests.campaign.desk import is_red
from tests.campaign.ledger import PROMISES, Command, Input, Page, Snapshot
from tests.campaign.site import Site


def prove_checks(site: Site) -> None:
    for desk in site.desks:
        desk.book.page = Page()
    desk = site.desks[0]
    book, page = desk.book, desk.book.page

    def act(*actions: object) -> None:
        body = {"actions": actions, "screenshot": "none"}
        page.replies.append(site.owner.insist("POST", f"{desk.path}/actions", body))

    never, twice, refused = (f"a{desk.number()}." for _ in range(3))
    page.inputs = {never: Input(Outcome.ACKNOWLEDGED), twice: Input(Outcome.ACKNOWLEDGED),
                   refused: Input(Outcome.REFUSED)}
    began = time.monotonic()
    act({"type": "type", "text": f"r{twice}{twice}{refused}"}, {"type": "settle", "quiet_ms": 1000})
    page.red_pictures = is_red(site.owner.insist("GET", f"{desk.path}/screenshot/image").body)
    act({"type": "type", "text": "w"}, {"type": "key_down", "keys": "ctrl"})
    page.holds.append((began, time.monotonic()))
    page.commands["0"] = Command(Outcome.ACKNOWLEDGED, None)
    book.files["never-sent"] = {"0" * 64}
    book.request_ids.add("req_never_made")
    book.snapshots.append(Snapshot("never-taken", b""))
    site.keys["never-made"] = True
    stray = site.host.state / "saves" / "stray"
    stray.touch()

    missed = set(PROMISES) - {violation.promise for violation in audit(site, None, patience_s=0)}
    require(not missed, f"The audit did not notice these false entries: {sorted(missed)}")
    stray.unlink()
    act({"type": "key_up", "keys": "ctrl"})
