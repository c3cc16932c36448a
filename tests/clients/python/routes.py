"""A call of each client method that stands for an operation. As a program, prints them as JSON."""

import json
import re
from typing import TypedDict

from clients.generate.methods import methods_of
from clients.generate.spec import SCREEN_PATH, Spec

# The calls are refused, so they leave this folder as it is.
FOLDER = "tests/docs"
BY_HAND: dict[str, list[object]] = {
    "readFile": ["x"],
    "writeFile": ["x", "x"],
    "runTurn": ["anthropic", [{"type": "tool_use", "name": "computer"}]],
    "readArchive": ["x", FOLDER],
    "writeArchive": [FOLDER, "x"],
}
# Its method calls it only once a connection comes, as the tests of `forward` show.
CALLED_LATER = "openTunnel"


class Route(TypedDict):
    operation: str
    method: str
    on_screen: bool
    arguments: list[object]
    verb: str
    path: str


def routes(spec: Spec) -> list[Route]:
    calls: list[tuple[str, str, list[object]]]
    calls = [(each.operation.id, each.name, ["x"] * len(each.leading)) for each in methods_of(spec)]
    calls += [(each.id, each.hand_written_method, BY_HAND[each.id])
              for each in spec.operations.values() if each.hand_written_method and each.id != CALLED_LATER]
    found = []
    for operation_id, name, arguments in calls:
        operation = spec.operations[operation_id]
        path = re.sub(r"{\w+}", "x", operation.path.replace("{screen_id}", "scr_" + "0" * 20))
        found.append(Route(operation=operation_id, method=name, arguments=arguments, verb=operation.verb,
                           on_screen=operation.path.startswith(SCREEN_PATH), path="/v1" + path))
    return found


if __name__ == "__main__":
    print(json.dumps(routes(Spec())))
