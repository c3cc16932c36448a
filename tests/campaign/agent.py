"""An agent at work on one screen."""

import hashlib
import random
import threading

from tests.campaign.calls import Caller, Outcome, Reply, Request
from tests.campaign.desk import COMMAND_LOG, FOLDER, Desk, is_red
from tests.campaign.ledger import Command, Input

REPEATS_KEPT = 4


def input_of(reply: Reply) -> Input:
    """What became of a call's first action."""
    if not reply.ok:
        return Input(reply.outcome)
    result = reply.json["results"][0]
    if result["status"] == "ok":
        return Input(Outcome.ACKNOWLEDGED)
    confirmed = result.get("typed_chars") or 0
    untouched = result["status"] == "not_executed" or result["error"]["outcome"] == "not_applied"
    return Input(Outcome.REFUSED if untouched and not confirmed else Outcome.IN_DOUBT, confirmed)


class Agent:
    def __init__(self, index: int, caller: Caller, desk: Desk, seed: float, stop: threading.Event) -> None:
        self._index = index
        self._caller = caller
        self._desk = desk
        self._page = desk.book.page
        self._random = random.Random(seed)
        self._stop = stop

    def work(self, rest_s: float) -> None:
        tasks = {self.type: 6, self.click: 3, self.hold_down: 3, self.command: 2, self.upload: 2,
                 self.look: 3}
        while not self._stop.wait(self._random.uniform(0, 2 * rest_s)):
            self._random.choices(list(tasks), list(tasks.values()))[0]()

    def type(self) -> None:
        word = f"a{self._desk.number()}."
        self._act(word, {"type": "type", "text": word, "delay_ms": self._random.choice((0, 60))})

    def click(self) -> None:
        word, place = self._desk.place()
        self._act(word, {"type": "click"} | place)

    def hold_down(self) -> None:
        word, place = self._desk.place()
        self._act(word, {"type": "mouse_down"} | place, {"type": "key_down", "keys": "shift"},
                  {"type": "wait", "ms": 400}, {"type": "key_up", "keys": "shift"}, {"type": "mouse_up"})

    def command(self) -> None:
        word = str(self._desk.number())
        script = f"echo {word} >>{COMMAND_LOG}; sleep {self._random.choice((0, 3))}; echo {word}"
        reply = self._send(self._request("POST", "/exec", {"argv": ["sh", "-c", script], "wait_s": 0}))
        self._page.commands[word] = Command(reply.outcome, reply.json["id"] if reply.ok else None)

    def upload(self) -> None:
        name = f"{self._index}-{self._random.randrange(4)}"
        content = self._random.randbytes(self._random.choice((100, 10_000, 300_000)))
        reply = self._send(self._request("PUT", f"/files?path={FOLDER}/{name}", content))
        possible = self._desk.book.files.setdefault(name, {None})
        if reply.ok:
            possible.clear()
        if reply.outcome is not Outcome.REFUSED:
            possible.add(hashlib.sha256(content).hexdigest())

    def look(self) -> None:
        settle = self._random.choice(("", "?settle=true"))
        reply = self._send(self._request("GET", "/screenshot/image" + settle))
        if reply.ok and is_red(reply.body):
            self._page.red_pictures += 1

    def _act(self, word: str, *actions: object) -> None:
        request = self._request("POST", "/actions", {"actions": actions, "screenshot": "none"})
        reply = self._send(request)
        if reply.code == "STALE_OBSERVATION" and reply.outcome is Outcome.REFUSED:
            self.look()
            reply = self._send(request)
        self._page.inputs[word] = input_of(reply)
        if reply.ok and len(self._page.repeats) < REPEATS_KEPT:
            self._page.repeats.append((self._index, request))

    def _request(self, method: str, route: str, body: object = None) -> Request:
        return Request(method, self._desk.path + route, body)

    def _send(self, request: Request) -> Reply:
        reply = self._caller.send(
            request, lambda failed: failed.code == "SCREEN_UNAVAILABLE" and not self._stop.is_set())
        self._page.replies.append(reply)
        if reply.code != "RATE_LIMITED":
            self._desk.book.request_ids.add(reply.headers["Request-Id"])
        return reply
