"""After a round, compares the ledger with what the server and the guests have."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from bench.support import wait_until
from tests.campaign.calls import PATIENCE_S, Caller, Outcome, Request
from tests.campaign.chores import MARK_ROUTE, drop_old_snapshots
from tests.campaign.desk import COMMAND_LOG, FOLDER, KEYS_DOWN, Desk
from tests.campaign.leaks import check_host, check_server, lasting
from tests.campaign.ledger import Page, Violation
from tests.campaign.record import check_record
from tests.campaign.server import Usage
from tests.campaign.site import Site


def audit(site: Site, usual: Usage | None, patience_s: float = 20) -> list[Violation]:
    """`usual` is what the server used after a round with no fault. A crashed screen is started again."""
    found = list(check_keys(site))
    for desk in site.desks:
        found += check_desk(site, desk, patience_s)
    found += lasting(lambda: check_host(site), patience_s)
    return found + (lasting(partial(check_server, site, usual), patience_s) if usual else [])


def check_desk(site: Site, desk: Desk, patience_s: float) -> Iterator[Violation]:
    page = desk.book.page
    if page.crashed:
        wait_until(lambda: site.state_of(desk.path) == "failed", "the crash to show", PATIENCE_S)
        yield from check_record(desk.read_record(), page)
        site.owner.operate("POST", f"{desk.path}/start")
        desk.start_recorder()
    else:
        desk.await_health()
        # Before any more input, which would let go of keys by itself.
        yield from lasting(lambda: check_keys_up(desk), patience_s / 4)
        yield from repeat_calls(site, desk)
        yield from check_record(desk.read_record(), page)
    yield from check_holds(page)
    yield from check_commands(site, desk)
    yield from check_files(desk)
    yield from check_history(site, desk)
    yield from check_snapshots(site, desk)
    drop_old_snapshots(site, desk)


def check_keys_up(desk: Desk) -> Iterator[Violation]:
    if down := desk.shell(KEYS_DOWN).split():
        yield Violation("key down", f"{desk.id} has {down} down")


def repeat_calls(site: Site, desk: Desk) -> Iterator[Violation]:
    """As a client would that never got its answers. The record then shows whether they ran."""
    for agent, request in desk.book.page.repeats:
        site.agents[agent].insist("GET", f"{desk.path}/screenshot/image")
        reply = site.agents[agent].send(request)
        if not reply.replayed and reply.code != "OUTCOME_UNKNOWN":
            yield Violation("input twice", f"A repeat was taken for a new call, and gave {reply.code}")


def check_holds(page: Page) -> Iterator[Violation]:
    for reply in page.replies:
        within = any(taken < reply.sent_at and reply.answered_at < released for taken, released in page.holds)
        if within and reply.ok and not reply.replayed:
            yield Violation("hold: call", f"{reply.headers['Request-Id']} succeeded during a hold")
    if page.red_pictures:
        yield Violation("hold: picture", f"Agents saw the person's desktop {page.red_pictures} times")


def check_commands(site: Site, desk: Desk) -> Iterator[Violation]:
    page = desk.book.page
    for running in site.owner.get(f"{desk.path}/exec")["data"]:
        if running["id"] != desk.recorder_id:
            desk.await_command(running["id"])
    runs = Counter(desk.shell(f"cat {COMMAND_LOG}; : >{COMMAND_LOG}").split())
    for word, command in page.commands.items():
        least = command.outcome is Outcome.ACKNOWLEDGED and not page.crashed
        most = command.outcome is not Outcome.REFUSED
        if not least <= (count := runs.pop(word, 0)) <= most:
            yield Violation("command", f"{word} was {command.outcome.name}, and ran {count} times")
        if command.exec_id:
            reply = site.owner.send(Request("GET", f"{desk.path}/exec/{command.exec_id}"))
            ended = (reply.json["status"], reply.json["stdout"]) if reply.ok else (reply.code, "")
            if ended != ("exited", word + "\n") and not (page.crashed and ended[0] == "lost"):
                yield Violation("command", f"{word} ended as {ended}")
    if runs:
        yield Violation("command", f"{list(runs)} ran after their round")


def check_files(desk: Desk) -> Iterator[Violation]:
    listing = desk.shell(f"cd {FOLDER} && find . -type f -printf '%P\\0' | xargs -0r sha256sum")
    sums = {name: digest for digest, name in map(str.split, listing.splitlines())}
    for name in sums.keys() | desk.book.files.keys():
        if sums.get(name) not in desk.book.files.get(name, ()):
            yield Violation("file", f"{name} has {sums.get(name)}, and not {desk.book.files.get(name)}")
        desk.book.files[name] = {sums.get(name)}


def check_history(site: Site, desk: Desk) -> Iterator[Violation]:
    missing = set(desk.book.request_ids)
    missing -= {row["request_id"] for row in site.owner.rows(f"{desk.path}/history")}
    if missing:
        yield Violation("history", f"{len(missing)} answered calls have no row, such as {min(missing)}")
    desk.book.request_ids -= missing


def check_keys(site: Site) -> Iterator[Violation]:
    for secret, is_good in list(site.keys.items()):
        reply = Caller.of_key(site.line, secret).send(Request("GET", "/me"))
        if is_good not in (None, reply.ok):
            yield Violation("key", f"A {'new' if is_good else 'revoked'} key gives {reply.code}")
        site.keys[secret] = reply.ok


def check_snapshots(site: Site, desk: Desk) -> Iterator[Violation]:
    states = {row["id"]: row["state"] for row in site.owner.rows(f"{desk.path}/snapshots")}
    for snapshot in list(desk.book.snapshots):
        if states.get(snapshot.id) != "ready":
            yield Violation("snapshot", f"{snapshot.id} is {states.get(snapshot.id, 'gone')}")
            desk.book.snapshots.remove(snapshot)


def close_down(site: Site) -> list[Violation]:
    """Goes back to each screen's last snapshot, deletes the screens, and stops the server."""
    found = []
    for desk in site.desks:
        for snapshot in desk.book.snapshots:
            reset = site.owner.operate("POST", f"{desk.path}/reset", {"snapshot_id": snapshot.id})
            mark = site.owner.insist("GET", desk.path + MARK_ROUTE).body
            if not reset["from_memory"] or mark != snapshot.mark:
                found.append(Violation("snapshot", f"{snapshot.id} did not come back as it was taken"))
        site.owner.operate("DELETE", desk.path)
    site.desks.clear()
    found += lasting(lambda: check_host(site), 30)
    site.server.stop()
    return found
