"""The Python half of clients.ts, on the installed package: on_screen.py SCREEN OnScreen.TEST"""

import hashlib
import os
import sys
import unittest
from pathlib import Path

from screenhost import Client, ConfirmationRequired, ControlHeld, ScreenhostError, StaleObservation


class OnScreen(unittest.TestCase):
    def setUp(self) -> None:
        self.screen = self.enterContext(Client()).screen(sys.argv[1])

    def test_output_comes_while_a_command_runs(self) -> None:
        command = self.screen.spawn(
            "echo first; until rm go 2>/dev/null; do sleep 0.1; done; echo é >&2; exit 3", timeout_s=120)
        output = {"stdout": "", "stderr": ""}
        for stream, text in command:
            output[stream] += text
            if stream == "stdout":
                self.screen.write_file("go", "")
        self.assertEqual((output, command.state["exit_code"]), ({"stdout": "first\n", "stderr": "é\n"}, 3))

    def test_a_file_streams_in_and_out(self) -> None:
        data = os.urandom(8 << 20)
        Path("data").write_bytes(data)
        self.screen.upload("data", "a b+ü")
        copy = self.screen.write_file("copy", self.screen.stream_file("a b+ü"))
        self.assertEqual(copy["sha256"], hashlib.sha256(data).hexdigest())
        self.screen.download("copy", "data.back")
        self.assertTrue(Path("data.back").read_bytes() == data)
        with self.assertRaisesRegex(ScreenhostError, "PERMISSION_DENIED"):
            self.screen.upload("data", "/etc/refused")

    def test_an_old_screenshot_is_stale(self) -> None:
        seen = self.screen.image().screenshot_id
        self.screen.move(600, 300, screenshot_id=seen)
        self.assertRaises(StaleObservation, self.screen.move, 610, 300, screenshot_id=seen)

    def test_a_turn_of_each_vendor_is_answered(self) -> None:
        blocks = self.screen.tools("anthropic", [
            {"type": "tool_use", "id": name, "name": name, "toolset_name": "computer", "input": {}}
            for name in ("cursor_position", "fly", "screenshot")])
        self.assertEqual([block.get("is_error") for block in blocks], [None, True, True])

        items = self.screen.tools("openai", [
            {"type": "computer_call", "call_id": name, "actions": [{"type": name}]}
            for name in ("fly", "wait")])
        self.assertEqual([item.get("role") or item["call_id"] for item in items], ["fly", "wait", "user"])

        risky = {"name": "take_screenshot", "args": {"safety_decision": {"decision": "require_confirmation"}}}
        self.assertRaises(ConfirmationRequired, self.screen.tools, "gemini", [risky])
        [part] = self.screen.tools("gemini", [risky], confirm=lambda call: True)
        self.assertIs(part["functionResponse"]["response"]["safety_acknowledgement"], True)

    def test_a_held_screen_refuses_calls(self) -> None:
        self.assertRaises(ControlHeld, self.screen.screenshot)
        self.assertFalse(self.screen.wait_for_control(0))

    def test_a_person_who_has_come_and_gone_is_told_from_one_who_has_not(self) -> None:
        self.assertEqual(self.screen.wait_for_person()["status"], "released")
        self.screen.view_link()
        self.assertEqual(self.screen.wait_for_person(0)["status"], "not_taken")

    def test_a_command_can_go_without_the_secrets(self) -> None:
        self.assertEqual(self.screen.exec(["printenv", "PIN"])["stdout"], "*******\n")
        self.assertEqual(self.screen.exec(["printenv", "PIN"], secrets=False)["exit_code"], 1)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], sys.argv[2]])
