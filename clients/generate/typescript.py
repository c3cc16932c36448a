"""Spells the types and calls in TypeScript, and has Prettier lay them out."""

import json
import re
import subprocess

from .methods import Method, methods_of
from .schemas import NOTICE, Types, pascal
from .spec import ROOT, SCREEN_PATH, Field, Spec

CALLS_HEAD = f"""// {NOTICE}
import type {{ Api, Image }} from './api.js';
import type {{ Screen }} from './screen.js';
import type * as t from './types.js';
"""

CLASS_HEAD = """
export abstract class {name} {{
protected abstract readonly api: Api;
{more}protected abstract adopt(operation: t.Operation): Screen;
"""

# No method of the clients returns these schemas, but the dashboard imports them with the other types.
DASHBOARD_SCHEMAS = ["HostList", "Key", "ViewLinkCheck"]


def camel(name: str) -> str:
    return name[0] + pascal(name)[1:]


class TypeScriptTypes(Types):
    scalars = {
        "string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null",
        "any": "unknown",
    }

    def union(self, members: list[str]) -> str:
        return " | ".join(members)

    def choice(self, values: list[str]) -> str:
        return " | ".join(map(json.dumps, values))

    def array(self, item: str, length: int | None) -> str:
        return f"[{', '.join([item] * length)}]" if length else f"({item})[]"

    def mapping(self, value: str) -> str:
        return f"Record<string, {value}>"

    def alias(self, name: str, spelled: str) -> str:
        return f"export type {name} = {spelled};"

    def record(self, name: str, fields: list[Field], owner: str = "") -> str:
        lines = [f"export interface {name} {{"]
        for field in fields:
            if description := field.schema.get("description"):
                lines.append(f"/** {description} */")
            spelled = self.of_field(field, owner or name)
            lines.append(f"{field.name}{'' if field.required else '?'}: {spelled};")
        return "\n".join([*lines, "}"])


def _parameters(method: Method, types: TypeScriptTypes) -> list[str]:
    owner = pascal(method.name)
    parameters = [f"{camel(each.name)}: {types.qualified(types.of_field(each, owner))}"
                  for each in method.leading]
    if options := method.optional_leading + method.options:
        name = owner + "Params"
        types.definitions[name] = types.record(name, options, owner)
        parameters.append(f"options: t.{name} = {{}}")
    return parameters


def _request(method: Method) -> str:
    path = method.operation.path.replace(SCREEN_PATH, "${this.path}")
    path = re.sub(r"/{(\w+)}", lambda match: f"/${{encodeURIComponent({camel(match[1])})}}", path)
    path = "this.path" if path == "${this.path}" else f"`{path}`" if "$" in path else f"'{path}'"
    members = [f"verb: '{method.operation.verb}'", f"path: {path}"]
    places = {field.place for field in method.fields} - {"path"}
    if len(places) > 1:
        raise ValueError(f"'{method.name}' has both a query and a body, and must be written by hand.")
    values = ["...options"] if method.optional_leading + method.options else []
    values += [each.name if each.name == camel(each.name) else f"{each.name}: {camel(each.name)}"
               for each in method.leading if each.place != "path"]
    values += [f"limit: {method.page_size}"] if method.page_size else []
    if values:
        value = "options" if values == ["...options"] else f"{{ {', '.join(values)} }}"
        members.append(f"{'body' if 'body' in places else 'query'}: {value}")
    return f"{{ {', '.join(members)} }}"


def _method(method: Method, types: TypeScriptTypes) -> str:
    result = types.qualified(types.of(method.result, pascal(method.name))) if method.result else ""
    returned = {
        "pages": f"AsyncGenerator<{result}, void>", "items": f"Promise<{result}[]>",
        "nothing": "Promise<void>", "image": "Promise<Image>", "text": "Promise<string>",
    }.get(method.handler, f"Promise<{result}>")
    name, call = camel(method.name), f"this.api.{method.handler}({_request(method)})"
    if method.makes_screen:
        name, returned, call = f"async {name}", "Promise<Screen>", f"this.adopt(await {call})"
    head = f"{name}({', '.join(_parameters(method, types))}): {returned}"
    return f"\n/** {method.summary}. */\n{head} {{ return {call}; }}\n"


def _laid_out(source: str) -> str:
    tools = ROOT / "dashboard"
    command = [f"{tools}/node_modules/.bin/prettier", "--config", f"{tools}/package.json"]
    return subprocess.check_output([*command, "--stdin-filepath", "made.ts"], input=source, encoding="utf-8")


def files(spec: Spec) -> dict[str, str]:
    types = TypeScriptTypes(spec)
    calls = CALLS_HEAD
    for name, on_screen in (("ClientCalls", False), ("ScreenCalls", True)):
        calls += CLASS_HEAD.format(name=name, more="protected abstract readonly path: string;\n" * on_screen)
        calls += "".join(_method(each, types) for each in methods_of(spec) if each.on_screen == on_screen)
        calls += "}\n"
    for name in DASHBOARD_SCHEMAS:
        types.of({"$ref": f"#/components/schemas/{name}"}, name)
    definitions = "\n\n".join([f"// {NOTICE}", *types.definitions.values()])
    return {"types.ts": _laid_out(definitions), "calls.ts": _laid_out(calls)}
