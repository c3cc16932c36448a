from screenhost import ActionFailed, ControlHeld, OperationFailed, ScreenhostError

from .mock import COMPLETED, DONE, SCREEN, SCREEN_ID, MockTest, error, refuse

RUNNING = DONE | {"done_at": None}


class Screens(MockTest):
    def calls(self) -> list[str]:
        return [f"{each.verb} {each.path}" for each in self.seen]

    def test_a_created_screen_is_waited_for_and_deleted_at_the_end(self) -> None:
        self.answer(RUNNING, RUNNING, DONE, RUNNING, DONE)
        with self.client.create() as screen:
            self.assertEqual((screen.id, len(self.seen)), (SCREEN_ID, 3))
        wait = "GET /v1/operations/op_1"
        self.assertEqual(self.calls(), ["POST /v1/screens", wait, wait, f"DELETE {SCREEN}", wait])
        self.assertEqual(self.seen[1].query, {"wait_s": "25"})

    def test_a_failed_operation_raises(self) -> None:
        self.answer(RUNNING, DONE | {"error": error("NO_CAPACITY")})
        with self.assertRaises(OperationFailed) as caught:
            self.screen.start()
        got = caught.exception
        self.assertEqual((got.code, got.reply["screen_id"]), ("NO_CAPACITY", SCREEN_ID))

    def test_a_fork_is_deleted_after_an_error_and_a_looked_up_screen_never(self) -> None:
        self.answer({"data": [{"name": "a", "id": SCREEN_ID}], "next": None}, DONE | {"screen_id": "b"}, DONE)
        with self.assertRaises(KeyError), self.client.screen("a") as original, original.fork():
            raise KeyError
        self.assertEqual(self.calls(), ["GET /v1/screens", f"POST {SCREEN}/fork", "DELETE /v1/screens/b"])

    def test_an_unknown_name_raises(self) -> None:
        self.answer({"data": [{"name": "a", "id": SCREEN_ID}], "next": None})
        self.assertRaisesRegex(ScreenhostError, "SCREEN_NOT_FOUND", self.client.screen, "b")

    def test_a_screen_that_has_gone_already_is_no_error(self) -> None:
        self.answer(DONE, refuse("SCREEN_NOT_FOUND"))
        with self.client.create():
            pass
        self.assertEqual(self.calls()[-1], f"DELETE {SCREEN}")

    def test_a_refused_delete_raises_unless_it_would_hide_an_error(self) -> None:
        self.answer(DONE, refuse("CONTROL_HELD"), DONE, refuse("CONTROL_HELD"))
        with self.assertRaises(ControlHeld), self.client.create():
            pass
        with self.assertWarnsRegex(RuntimeWarning, SCREEN_ID), self.assertRaises(KeyError):
            with self.client.create():
                raise KeyError

    def test_waiting_for_control_ends_at_the_release_or_the_timeout(self) -> None:
        self.answer({"held": True}, {"held": False}, {"held": True})
        self.assertTrue(self.screen.wait_for_control())
        self.assertFalse(self.screen.wait_for_control(0))
        self.assertEqual([each.query for each in self.seen],
                         [{"held": "true", "wait_s": wait} for wait in ("25", "25", "0")])

    def test_waiting_for_a_person_goes_on_from_its_cursor_until_they_have_gone(self) -> None:
        self.answer(*({"status": each, "cursor": "7"} for each in ("not_taken", "held", "lapsed", "held")))
        self.assertEqual(self.screen.wait_for_person()["status"], "lapsed")
        self.assertEqual(self.screen.wait_for_person(0)["status"], "held")
        self.assertEqual([each.query.get("cursor") for each in self.seen], [None, "7", "7", None])

    def test_a_launch_waits_on_without_starting_a_second_copy(self) -> None:
        failure = error("OUTCOME_UNKNOWN", details={"still_starting": True})
        starting = {"status": "partial", "results": [{"status": "failed", "error": failure}]}
        self.answer(starting, starting, COMPLETED, starting)
        self.assertEqual(self.screen.launch("browser"), COMPLETED)
        self.assertRaises(ActionFailed, self.screen.launch, "browser", timeout_s=0)
        reuses = [each.json["actions"][0].get("reuse") for each in self.seen]
        self.assertEqual(reuses, [None, True, True, None])
