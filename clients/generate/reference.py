"""Writes docs/client-reference.md from the source of both clients."""

import ast
import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from .methods import methods_of
from .spec import ROOT, Spec
from .typescript import camel

PYTHON = ROOT / "clients/python/screenhost"
TYPESCRIPT = ROOT / "clients/typescript/src"

HEAD = """# Client reference

<!-- Made from the clients' source by `python3 -m clients.generate`. Do not edit. -->

This page lists every method of the Python and TypeScript clients. [Clients](clients.md) shows how to
install them, connect to a server and handle errors.

- A TypeScript method takes Python's optional arguments as the fields of one `options` object, under the same
  names.
- [types.py](../clients/python/screenhost/types.py) and [types.ts](../clients/typescript/src/types.ts) define
  the types that the signatures name.
- A method that makes a single call names its route. [openapi.yaml](../api/openapi.yaml) describes each field
  of that route.
"""

# Prettier has laid the source out. So a public method starts with its name at an indent of two spaces, and
# its signature is either one line or ends on a line that starts with the closing bracket.
TYPESCRIPT_METHOD = re.compile(
    r"^(?:  /\*\*(?P<comment>(?:(?!\*/)[\s\S])*)\*/\n)?"
    r"  (?:async )?(?P<signature>(?!constructor)(?P<name>\w+)[(<](?:.*|.*\n(?:    .*\n)*  \).*)) \{$",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Declaration:
    name: str
    signature: str
    summary: str


def _without_module(signature: str) -> str:
    """Both clients import their types as `t`, which a reader need not see."""
    return re.sub(r"\bt\.", "", signature)


def _python_methods(source: str, owner: str) -> Iterator[Declaration]:
    lines = source.splitlines()
    for definition in ast.parse(source).body:
        if not isinstance(definition, ast.ClassDef) or definition.name not in (owner, f"{owner}Calls"):
            continue
        for method in definition.body:
            if isinstance(method, ast.FunctionDef) and not method.name.startswith("_"):
                head = textwrap.dedent("\n".join(lines[method.lineno - 1:method.body[0].lineno - 1]))
                signature = re.sub(r"\bself\b,?\s*", "", head.removeprefix("def ").removesuffix(":"), count=1)
                summary = (ast.get_docstring(method) or "").partition("\n")[0]
                yield Declaration(method.name, _without_module(signature), summary)


def _typescript_methods(source: str, owner: str) -> Iterator[Declaration]:
    for body in re.findall(rf"^export (?:abstract )?class {owner}(?:Calls)? .*?^}}", source, re.M | re.S):
        for method in TYPESCRIPT_METHOD.finditer(body):
            signature = method["signature"].replace("\n  ", "\n")
            summary = (method["comment"] or "").strip("\n *").partition("\n")[0]
            yield Declaration(method["name"], _without_module(signature), summary)


def _entry(title: str, route: str | None, python: Declaration | None, typescript: Declaration) -> str:
    summary = (python or typescript).summary
    if not summary:
        raise ValueError(f"Give '{title}' a docstring, for the client reference.")
    if route:
        summary += f" Its route is `{route}`."
    if not python:
        summary += " Only TypeScript has this method."
    python_block = f"```python\n{python.signature}\n```\n\n" if python else ""
    return f"### {title}\n\n{summary}\n\n{python_block}```ts\n{typescript.signature}\n```\n"


def _section(owner: str, spec: Spec, generated: Mapping[Path, str]) -> str:
    variable = owner.lower()
    python_source = generated[PYTHON / "_calls.py"], (PYTHON / f"_{variable}.py").read_text(encoding="utf-8")
    python = {camel(each.name): each for source in python_source for each in _python_methods(source, owner)}
    source = generated[TYPESCRIPT / "calls.ts"] + (TYPESCRIPT / f"{variable}.ts").read_text(encoding="utf-8")
    typescript = {each.name: each for each in _typescript_methods(source, owner)}
    if missing := python.keys() - typescript.keys():
        raise ValueError(f"TypeScript's {owner} lacks these methods of Python's: {sorted(missing)}")

    routes = {f"{'screen' if each.on_screen else 'client'}.{each.name}":
              f"{each.operation.verb} /v1{each.operation.path}" for each in methods_of(spec)}
    links, entries = [], []
    for key in sorted(typescript, key=str.lower):
        name = python.get(key, typescript[key]).name
        title = f"{variable}.{name}"
        links.append(f"[`{name}`](#{variable}{name.lower()})")
        entries.append(_entry(title, routes.get(title), python.get(key), typescript[key]))
    return "\n".join([f"## {owner}\n", textwrap.fill(", ".join(links), 110) + "\n", *entries])


def page(spec: Spec, generated: Mapping[Path, str]) -> str:
    """`generated` has the new text of the generated files, which may not be on disk yet."""
    owners = "Client", "Screen", "Command", "Forward"
    return "\n".join([HEAD, *(_section(owner, spec, generated) for owner in owners)])
