"""The ways in which an agent can reach a screen. Each times a feature until its reply is parsed."""

import importlib
import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from bench.features import KIB, LOCAL_FILE, SCREEN, Call, Feature
from bench.lab import Lab
from bench.support import require, run, timed

ROOT = Path(__file__).parent.parent
#: Gives the seconds that one use took.
Timer = Callable[[], float]


@dataclass(frozen=True)
class Interface:
    name: str
    #: The plain REST calls that it is compared with; empty for those.
    beside: str
    #: None for a feature that it does not offer.
    timer_for: Callable[[Feature], Timer | None]


def timer_of(call: Callable[[], object]) -> Timer:
    return lambda: timed(call)


def on_screen(lab: Lab, call: Call) -> Call:
    return replace(call, path=call.path.replace(SCREEN, f"/screens/{lab.screen.id}"))


def environment(lab: Lab) -> dict[str, str]:
    """libcurl would send even loopback calls to a proxy."""
    return os.environ | lab.server.variables | {"no_proxy": "*"}


def converse(lab: Lab, stack: ExitStack, *argv: str | Path) -> Callable[[object], Any]:
    """Starts a program that answers each line of JSON with one."""
    process = stack.enter_context(subprocess.Popen(
        argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=1 << 20, env=environment(lab)))

    def ask(message: object) -> Any:
        assert process.stdin and process.stdout
        process.stdin.write(json.dumps(message).encode() + b"\n")
        process.stdin.flush()
        answer = process.stdout.readline()
        require(bool(answer), f"{argv[0]} ended.")
        return json.loads(answer)

    return ask


def bundle(lab: Lab, name: str) -> Path:
    """Makes a program of bench/node ready for Node, which finds its libraries beside it."""
    program, libraries = lab.folder / f"{name}.mjs", lab.folder / "node_modules"
    if not libraries.is_symlink():
        libraries.symlink_to(ROOT / "dashboard/node_modules")
    run(libraries / ".bin/esbuild", ROOT / f"bench/node/{name}.ts", f"--outfile={program}",
        "--bundle", "--platform=node", "--format=esm",
        *(f"--external:{library}" for library in ("playwright-core", "tar", "ws")))
    return program


def from_python(lab: Lab, stack: ExitStack) -> list[Interface]:
    rest, variables = lab.server.rest, lab.server.variables

    def send(call: Call) -> object:
        if isinstance(call.body, str):
            return json.load(rest.open(call.method, call.path, call.body.encode()))
        if "/files?" in call.path:
            return rest.open(call.method, call.path).read()
        return rest.call(call.method, call.path, call.body)

    def plain(feature: Feature) -> Timer | None:
        if not feature.rest:
            return None
        call = on_screen(lab, feature.rest)
        return timer_of(lambda: send(call))

    sys.path.insert(0, str(ROOT / "clients/python"))
    package = importlib.import_module("screenhost")
    client = package.Client(variables["SCREENHOST_URL"], variables["SCREENHOST_KEY"])
    screen = stack.enter_context(closing(client)).screen(lab.screen.id)
    return [Interface("REST", "", plain),
            Interface("Python client", "REST", lambda each: timer_of(lambda: each.python(client, screen)))]


def over_mcp(lab: Lab, stack: ExitStack) -> list[Interface]:
    def transport(name: str, send: Callable[[object], Any]) -> Interface:
        def call(tool: str, arguments: dict[str, object]) -> None:
            params = {"name": tool, "arguments": arguments | {"screen": lab.screen.id}}
            answer = send({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
            require(answer["result"]["isError"] is False, f"The tool {tool} failed.")

        def timer_for(feature: Feature) -> Timer | None:
            if not feature.tool:
                return None
            tool, arguments = feature.tool
            return timer_of(lambda: call(tool, arguments))

        return Interface(name, "REST", timer_for)

    return [transport("MCP, HTTP", lambda message: lab.server.rest.call("POST", "/mcp", message)),
            transport("MCP, stdio", converse(lab, stack, lab.settings.program, "mcp"))]


def from_node(lab: Lab, stack: ExitStack) -> list[Interface]:
    node = converse(lab, stack, "node", bundle(lab, "timer"), lab.screen.id)

    def plain(feature: Feature) -> Timer | None:
        if not feature.rest:
            return None
        call = asdict(on_screen(lab, feature.rest))
        return lambda: float(node(call))

    return [Interface("REST, Node", "", plain),
            Interface("TypeScript client", "REST, Node", lambda each: lambda: float(node(each.typescript)))]


def from_a_shell(lab: Lab) -> list[Interface]:
    """Each is timed from its start to its exit."""
    env, local = environment(lab), lab.folder / "kib.txt"
    local.write_text(KIB)

    def curl(feature: Feature) -> Timer | None:
        if not feature.cli or not feature.rest:
            return None
        call = on_screen(lab, feature.cli_call or feature.rest)
        body = (["--upload-file", str(local)] if isinstance(call.body, str)
                else ["--json", json.dumps(call.body)] if call.body else [])
        # The CLI saves these, and prints the rest.
        output = ["--output", f"{local}.curl"] if feature.cli[-1].startswith(LOCAL_FILE) else []
        argv = ["curl", "--disable", "--silent", "--show-error", "--fail", "--request", call.method, *body,
                *output, "--oauth2-bearer", env["SCREENHOST_KEY"], f"{env['SCREENHOST_URL']}/v1{call.path}"]
        return timer_of(lambda: run(*argv, env=env))

    def cli(feature: Feature) -> Timer | None:
        if not feature.cli:
            return None
        argv = [word.replace(SCREEN, lab.screen.id).replace(LOCAL_FILE, str(local)) for word in feature.cli]
        return timer_of(lambda: run(lab.settings.program, *argv, env=env))

    return [Interface("curl", "", curl), Interface("CLI", "curl", cli)]


def interfaces(lab: Lab, stack: ExitStack) -> list[Interface]:
    return [*from_python(lab, stack), *over_mcp(lab, stack), *from_node(lab, stack), *from_a_shell(lab)]
