"""What goes on beside the input: keys, snapshots, and screens and views that come and go."""

import secrets
from contextlib import closing

from tests.campaign.calls import Outcome, Request
from tests.campaign.desk import SHAPE, Desk
from tests.campaign.ledger import Snapshot
from tests.campaign.site import Site
from tests.campaign.view import View

MARK_ROUTE = "/files?path=snapshot-mark"


def make_keys(site: Site) -> None:
    """Makes two, and revokes the second."""
    for revoke in (False, True):
        made = site.person.send(
            Request("POST", "/keys", {"name": secrets.token_hex(8), "permissions": ["read"]}))
        # A repeat has no secret.
        if made.ok and (secret := made.json.get("secret")):
            site.keys[secret] = True
            if revoke:
                outcome = site.person.send(Request("DELETE", f"/keys/{made.json['id']}")).outcome
                site.keys[secret] = None if outcome is Outcome.IN_DOUBT else outcome is Outcome.REFUSED


def take_snapshot(site: Site, desk: Desk) -> None:
    mark = secrets.token_bytes()
    if site.owner.send(Request("PUT", desk.path + MARK_ROUTE, mark)).ok:
        reply = site.owner.send(Request("POST", f"{desk.path}/snapshots", {"name": secrets.token_hex(8)}))
        if reply.ok and (operation := site.owner.await_end(reply.json))["status"] == "succeeded":
            desk.book.snapshots.append(Snapshot(operation["snapshot_id"], mark))


def drop_old_snapshots(site: Site, desk: Desk) -> None:
    """Each takes the guest's memory again on a file system that is itself in memory."""
    del desk.book.snapshots[:-1]
    for snapshot in list(site.owner.rows(f"{desk.path}/snapshots")):
        if snapshot["id"] not in (kept.id for kept in desk.book.snapshots):
            site.owner.insist("DELETE", f"{desk.path}/snapshots/{snapshot['id']}")


def use_another_screen(site: Site) -> None:
    path = "/screens/" + site.owner.operate("POST", "/screens", SHAPE | {"kind": "disposable"})["screen_id"]
    for watched in (path, site.random.choice(site.desks).path):
        with closing(View(site.owner, watched)) as view:
            view.watch(2)
    site.owner.insist("GET", f"{path}/screenshot")
    site.owner.operate("DELETE", path)
