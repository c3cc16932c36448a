import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

from screenhost import ActionFailed, Client, ControlHeld, ScreenhostError, StaleObservation

from .mock import COMPLETED, DONE, SCREEN, Handler, MockTest, error, refuse, reply


class Calls(MockTest):
    def test_settings_come_from_the_environment_however_they_were_pasted(self) -> None:
        for ending in ("", "/", "/v1", "/v1/\n"):
            self.answer({})
            with patch.dict(os.environ, SCREENHOST_URL=f" {self.mock.url}{ending}", SCREENHOST_KEY=" k\n"):
                with Client(run="job") as client:
                    client.me()
            last = self.seen[-1]
            self.assertEqual((last.path, last.headers["Authorization"], last.headers["Kubi-Run"]),
                             ("/v1/me", "Bearer k", "job"))

    def test_bad_settings_name_their_variable(self) -> None:
        self.assertRaisesRegex(ValueError, "SCREENHOST_KEY", Client, self.mock.url, " ")
        self.assertRaisesRegex(ValueError, "SCREENHOST_URL", Client, self.mock.url[len("http://"):], "key")

    def test_arguments_become_the_query_or_the_body(self) -> None:
        self.answer({}, COMPLETED, {}, {}, DONE)
        self.screen.tree(query="a+b &東", max_elements=5)
        self.screen.click(0, 2, guard=False)
        self.screen.update(name="new")
        self.screen.update(ends_at=None)
        self.screen.reset(None)
        self.assertEqual(self.seen[0].query, {"query": "a+b &東", "max_elements": "5"})
        self.assertEqual([each.json for each in self.seen[1:]], [
            {"x": 0, "y": 2, "guard": False}, {"name": "new"}, {"ends_at": None}, {"snapshot_id": None}])

    def test_a_number_goes_in_the_path_and_a_reserved_word_in_the_body(self) -> None:
        self.answer({}, {})
        self.screen.open_port(8000, access="link")
        self.screen.move_file(from_="a", to="b")
        self.assertEqual([(each.path, each.json) for each in self.seen], [
            (f"{SCREEN}/ports/8000", {"access": "link"}), (f"{SCREEN}/files/move", {"from": "a", "to": "b"})])

    def test_browser_waits_for_a_cold_browser(self) -> None:
        starting = reply({"error": error("SCREEN_UNAVAILABLE", retryable=True, retry_after=0)}, 503)
        self.answer(starting, starting, {"cdp_url": "ws://it"})
        self.assertEqual(self.screen.browser()["cdp_url"], "ws://it")

    def test_importing_the_package_loads_no_library_for_folders_or_forwards(self) -> None:
        heavy = "{'asyncio', 'tarfile', 'wsproto'} & sys.modules.keys()"
        program = f"import sys, screenhost; print(len({heavy})); screenhost.Forward; print(len({heavy}))"
        self.assertEqual(subprocess.check_output([sys.executable, "-B", "-c", program]).split(), [b"0", b"2"])

    def test_calls_share_one_connection(self) -> None:
        self.answer({}, refuse("NOT_FOUND"), b"text", {})
        self.client.me()
        self.assertRaises(ScreenhostError, self.client.me)
        list(self.screen.stream_file("a"))
        self.client.me()
        self.assertEqual(len({each.port for each in self.seen}), 1)

    def test_threads_call_side_by_side_and_get_their_own_replies(self) -> None:
        together = threading.Barrier(8, timeout=30)

        def echo(handler: Handler) -> None:
            together.wait()
            reply(handler.seen.query["path"].encode())(handler)

        names = [str(number) for number in range(64)]
        self.answer(*[echo] * len(names))
        with ThreadPoolExecutor(8) as threads:
            self.assertEqual([each.decode() for each in threads.map(self.screen.read_file, names)], names)

    def test_a_list_fetches_each_page_when_it_is_needed(self) -> None:
        self.answer({"data": [1, 2], "next": "c"}, {"data": [3], "next": None})
        screens = self.client.screens(state="running")
        self.assertEqual((next(screens), next(screens), len(self.seen)), (1, 2, 1))
        self.assertEqual(list(screens), [3])
        self.assertEqual(self.seen[1].query, {"state": "running", "limit": "100", "after": "c"})

    def test_errors_are_typed_and_keep_their_fields(self) -> None:
        kinds = {"CONTROL_HELD": ControlHeld, "STALE_OBSERVATION": StaleObservation, "NEW": ScreenhostError}
        for code, kind in kinds.items():
            self.answer(refuse(code, details={"a": 1}, retry_after=7))
            with self.assertRaises(kind) as caught:
                self.screen.press("enter")
            got = pickle.loads(pickle.dumps(caught.exception))
            self.assertEqual(
                (type(got), got.code, got.status, got.outcome, got.details, got.request_id, got.retry_after),
                (kind, code, 409, "not_applied", {"a": 1}, "req_1", 7))

    def test_another_servers_reply_is_an_error(self) -> None:
        for answer in (reply(b"<html>", 502), reply({"error": "no"}, 404), reply(b"<html>")):
            self.answer(answer)
            self.assertRaisesRegex(ScreenhostError, "BAD_REPLY", self.client.me)

    def test_a_partial_batch_raises_with_its_reply(self) -> None:
        for code, kind in {"ELEMENT_GONE": ActionFailed, "CONTROL_HELD": ControlHeld}.items():
            failed = {"status": "failed", "error": error(code, retryable=True)}
            partial = {"status": "partial", "results": [{"status": "ok"}, failed]}
            self.answer(partial)
            with self.assertRaises(kind) as caught:
                self.screen.act([{"type": "cursor_position"}])
            got = caught.exception
            self.assertEqual((got.code, got.outcome, got.retryable, got.reply),
                             (code, "unknown", False, partial))
