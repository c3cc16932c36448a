"""How the client passes a turn on. tests/rules/turns_test.cpp tests what the server does with it."""

from typing import Any

from screenhost import ConfirmationRequired, ControlHeld, ScreenhostError

from .mock import SCREEN, Answer, MockTest, error, refuse, reply

ITEMS = [{"id": "a"}, {"id": "b"}, {"id": "c"}]


def at(index: int) -> dict[str, object]:
    return {"index": index, "key": "k", "failures": []}


def answered(*results: str, next: object = None) -> dict[str, object]:
    return {"results": results, "next": next}


def unconfirmed(*results: str, next: object) -> Answer:
    refusal = error("INVALID_ARGUMENT", details={"field": "confirmed", "problem": "required"})
    return reply({"error": refusal} | answered(*results, next=next), 400)


class SdkObject:
    def model_dump(self, *, mode: str, exclude_none: bool) -> dict[str, object]:
        return {"name": f"{mode} {exclude_none}"}


class Tools(MockTest):
    def test_the_turn_is_sent_again_until_it_has_ended(self) -> None:
        self.answer(answered("A", "B", next=at(2)), answered("C"))
        self.assertEqual(self.screen.tools("anthropic", iter(ITEMS), size="full"), ["A", "B", "C"])
        self.assertEqual([(each.path, each.query) for each in self.seen],
                         [(f"{SCREEN}/turn", {"size": "full"})] * 2)
        self.assertEqual([each.json for each in self.seen],
                         [{"vendor": "anthropic", "items": ITEMS, "next": next} for next in (None, at(2))])

    def test_sdk_objects_and_what_json_cannot_hold_are_sent(self) -> None:
        plain = {"values": [1, 0.5, True, None, "é😀"]}
        odd = {"signature": b"\xff", "parts": ({"score": float("nan")}, object()), "text": "\ud83d"}
        self.answer(answered())
        self.screen.tools("gemini", [SdkObject(), plain, odd, {"image": "A" * (5 << 20)}])
        self.assertEqual(self.seen[0].json["items"], [
            {"name": "json True"},
            plain,
            {"signature": {}, "parts": [{"score": {}}, {}], "text": {}},
            {"image": "A" * 250_000},
        ])

    def test_a_safety_check_needs_a_yes(self) -> None:
        not_yes: list[Any] = [None, lambda call: False, lambda call: "no"]
        for confirm in not_yes:
            self.answer(unconfirmed("A", next=at(1)))
            with self.assertRaises(ConfirmationRequired) as caught:
                self.screen.tools("openai", ITEMS, confirm=confirm)
            self.assertEqual(caught.exception.results, ["A"])

    def test_a_yes_counts_for_one_request(self) -> None:
        self.answer(unconfirmed("A", next=at(1)), answered("B", next=at(2)), answered("C"))
        results = self.screen.tools("openai", ITEMS, confirm=lambda call: call == ITEMS[1])
        self.assertEqual(results, ["A", "B", "C"])
        self.assertEqual([(each.json["next"], each.query) for each in self.seen],
                         [(None, {}), (at(1), {"confirmed": "true"}), (at(2), {})])

    def test_each_safety_check_needs_its_own_yes(self) -> None:
        self.answer(unconfirmed(next=at(0)), unconfirmed("A", next=at(1)))
        with self.assertRaises(ConfirmationRequired) as caught:
            self.screen.tools("openai", ITEMS, confirm=lambda call: call == ITEMS[0])
        self.assertEqual(caught.exception.results, ["A"])

    def test_an_error_keeps_the_earlier_answers(self) -> None:
        held = reply({"error": error("CONTROL_HELD")} | answered("B", next=at(2)), 409)
        self.answer(answered("A", next=at(1)), held)
        with self.assertRaises(ControlHeld) as caught:
            self.screen.tools("openai", ITEMS, confirm=lambda call: True)
        self.assertEqual(caught.exception.results, ["A", "B"])

    def test_an_error_with_no_results_of_its_own_keeps_them_too(self) -> None:
        for failure in refuse("UNAUTHENTICATED"), reply(b"Bad gateway", 502):
            self.answer(answered("A", next=at(1)), failure)
            with self.assertRaises(ScreenhostError) as caught:
                self.screen.tools("openai", ITEMS)
            self.assertEqual(caught.exception.results, ["A"])

    def test_an_empty_turn_or_a_wrong_argument_sends_nothing(self) -> None:
        self.assertEqual(self.screen.tools("gemini", None), [])
        self.assertRaises(TypeError, self.screen.tools, "anthropic", ITEMS[0])
        self.assertRaises(ValueError, self.screen.tools, "claude", [])
        self.assertEqual(self.seen, [])
