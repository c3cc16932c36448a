"""Spells the types and calls in Python 3.10."""

import json
import keyword
import re
import textwrap

from .methods import Method, methods_of
from .schemas import NOTICE, Types, pascal
from .spec import SCREEN_PATH, Field, Spec

WIDTH = 110

TYPES_HEAD = f'''"""{NOTICE}"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, TypedDict, Union
'''

CALLS_HEAD = f'''"""{NOTICE}"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, Union, cast

from . import types as t
from ._api import Api, Image
from ._request import UNSET, Request, Unset, given, nullable, segment

if TYPE_CHECKING:
    from ._screen import Screen
'''

CLASS_HEAD = '''

class {name}:
    _api: Api
{more}
    def _adopt(self, operation: t.Operation) -> Screen:
        raise NotImplementedError
'''


def _fit(line: str, brackets: str = "[]") -> str:
    """Breaks a long line inside its outermost brackets, or inside a Literal that fills those brackets."""
    if len(line) <= WIDTH:
        return line
    start, end = line.index(brackets[0]) + 1, line.rindex(brackets[1])
    if line[start:].startswith("Literal[") and line[:end].endswith("]"):
        start, end = start + len("Literal["), end - 1
    indent = line[:len(line) - len(line.lstrip())]
    inner = textwrap.wrap(line[start:end] + ",", WIDTH - len(indent) - 4, break_on_hyphens=False)
    return "\n".join([line[:start], *(f"{indent}    {each}" for each in inner), indent + line[end:]])


def _argument(field: Field) -> str:
    """A field such as `from` cannot be an argument under its own name."""
    return field.name + "_" * keyword.iskeyword(field.name)


def _keyword_argument(field: Field) -> str:
    name = _argument(field)
    return f"{name}={name}" if name == field.name else f'**{{"{field.name}": {name}}}'


class PythonTypes(Types):
    scalars = {
        "string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None", "any": "Any",
    }

    def union(self, members: list[str]) -> str:
        return members[0] if len(members) == 1 else f"Union[{', '.join(members)}]"

    def choice(self, values: list[str]) -> str:
        return f"Literal{json.dumps(values)}"

    def array(self, item: str, length: int | None) -> str:
        return f"Sequence[{item}]" if length else f"list[{item}]"

    def mapping(self, value: str) -> str:
        return f"dict[str, {value}]"

    def alias(self, name: str, spelled: str) -> str:
        return _fit(f"{name} = {spelled}")

    def record(self, name: str, fields: list[Field]) -> str:
        def block(head: str, required: bool) -> str:
            chosen = [field for field in fields if field.required == required]
            lines = [_fit(f"    {field.name}: {self.of_field(field, name)}") for field in chosen]
            return "\n".join([f"class {head}:", *lines])

        kinds = {field.required for field in fields}
        if len(kinds) == 1:
            return block(f"{name}(TypedDict{'' if True in kinds else ', total=False'})", True in kinds)
        # Python 3.10 has no NotRequired.
        return block(f"_{name}(TypedDict)", True) + "\n\n\n" + block(f"{name}(_{name}, total=False)", False)


def _parameters(method: Method, types: PythonTypes) -> list[str]:
    def parameter(field: Field) -> str:
        spelled = types.qualified(types.of_field(field, pascal(method.name)))
        rest = "" if field in method.leading else " | Unset = UNSET" if field.nullable else " | None = None"
        return f"{_argument(field)}: {re.sub('^list', 'Sequence', spelled)}{rest}"

    options = ["*", *map(parameter, method.options)] if method.options else []
    return ["self", *map(parameter, method.leading + method.optional_leading), *options]


def _request(method: Method) -> list[str]:
    path = re.sub(r"/{(\w+)}", r"/{segment(\1)}", method.operation.path.replace(SCREEN_PATH, "{self._path}"))
    arguments = [f'"{method.operation.verb}"', f'{"f" * ("{" in path)}"{path}"']
    lines = []
    for place in ("query", "body"):
        fields = [field for field in method.fields if field.place == place]
        values = [_keyword_argument(field) for field in fields if not field.nullable]
        values += [f"limit={method.page_size}"] if place == "query" and method.page_size else []
        nulls = [_keyword_argument(field) for field in fields if field.nullable]
        if values or nulls:
            lines.append(_fit(f"        _{place} = given({', '.join(values)})", "()"))
            lines += [f"        _{place} |= nullable({', '.join(nulls)})"] if nulls else []
            arguments.append(f"{place}=_{place}")
    return [*lines, f"        request = Request({', '.join(arguments)})"]


def _method(method: Method, types: PythonTypes) -> str:
    result = types.qualified(types.of(method.result, pascal(method.name))) if method.result else ""
    returned = {
        "pages": f"Iterator[{result}]", "items": f"list[{result}]",
        "nothing": "None", "image": "Image", "text": "str",
    }.get(method.handler, result)
    call = f"self._api.{method.handler}(request)"
    if method.makes_screen:
        returned, call = "Screen", f"self._adopt({call})"
    elif method.handler == "json":
        call = f"cast({returned}, {call})"
    parameters = _parameters(method, types)
    head = [f"    def {method.name}({', '.join(parameters)}) -> {returned}:"]
    if len(head[0]) > WIDTH:
        lines = [_fit(f"        {each},") for each in parameters]
        head = [f"    def {method.name}(", *lines, f"    ) -> {returned}:"]
    last = call if returned == "None" else f"return {call}"
    summary = f'        """{method.summary}."""'
    return "\n".join(["", *head, summary, *_request(method), f"        {last}", ""])


def files(spec: Spec) -> dict[str, str]:
    types = PythonTypes(spec)
    calls = CALLS_HEAD
    for name, on_screen in (("ClientCalls", False), ("ScreenCalls", True)):
        calls += CLASS_HEAD.format(name=name, more="    _path: str\n" * on_screen)
        calls += "".join(_method(each, types) for each in methods_of(spec) if each.on_screen == on_screen)
    definitions = "".join(f"\n\n{each}\n" for each in types.definitions.values())
    return {"types.py": TYPES_HEAD + definitions, "_calls.py": calls}
