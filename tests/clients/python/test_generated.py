from screenhost import ScreenhostError

from clients.generate import generated_files
from clients.generate.spec import Spec

from .mock import MockTest
from .routes import CALLED_LATER, routes


class Generated(MockTest):
    def test_the_committed_files_are_up_to_date(self) -> None:
        made = generated_files()
        stale = [str(path) for path, text in made.items() if path.read_text(encoding="utf-8") != text]
        self.assertEqual(stale, [], "Run: python3 -m clients.generate")

    def test_every_operation_for_keys_has_a_method_or_a_reason(self) -> None:
        spec = Spec()
        for_keys = [each.id for each in spec.operations.values() if not each.people_only]
        covered = {route["operation"] for route in routes(spec)} | {CALLED_LATER}
        left_out = [each.id for each in spec.operations.values() if each.why_no_client]
        self.assertCountEqual([*covered, *left_out], for_keys, "Give it x-client in api/openapi.yaml.")

    def test_each_method_calls_its_route(self) -> None:
        expected = routes(Spec())
        for route in expected:
            method = getattr(self.screen if route["on_screen"] else self.client, route["method"])
            with self.assertRaisesRegex(ScreenhostError, "UNEXPECTED_CALL"):
                list(method(*route["arguments"]))
        self.assertEqual([(each.verb, each.path) for each in self.seen],
                         [(route["verb"], route["path"]) for route in expected])
