"""The clients' generated methods, which `x-client` names in the OpenAPI file, and how they treat a reply."""

import re
from dataclasses import dataclass

from .spec import SCREEN_PATH, Field, Operation, Schema, Spec

# A method's docstring is its operation's summary, which does not fit an operation's second method.
SECOND_METHODS = {"type_secret": "Type the value of the secret with this name"}


@dataclass(frozen=True)
class Method:
    name: str
    operation: Operation
    leading: list[Field]
    optional_leading: list[Field]
    options: list[Field]
    # The method of the clients' `Api` class that makes the call.
    handler: str
    # The reply's schema, or that of one item of a list.
    result: Schema
    page_size: int | None

    @property
    def summary(self) -> str:
        return SECOND_METHODS.get(self.name, self.operation.summary)

    @property
    def on_screen(self) -> bool:
        return self.operation.path.startswith(SCREEN_PATH)

    @property
    def makes_screen(self) -> bool:
        return self.operation.id in ("createScreen", "forkScreen")

    @property
    def fields(self) -> list[Field]:
        return self.leading + self.optional_leading + self.options


def _handler(spec: Spec, operation: Operation) -> tuple[str, Schema]:
    data = spec.resolve(operation.reply).get("properties", {}).get("data", {})
    if "items" in data:
        paged = any(field.name == "after" for field in operation.fields)
        return "pages" if paged else "items", data["items"]
    if operation.status == "202":
        return "finish", operation.reply
    if operation.reply.get("$ref", "").endswith("/ActionsReply"):
        return "act", operation.reply
    kinds = {"": "nothing", "image": "image", "text": "text", "application": "json"}
    return kinds[operation.media_type.split("/")[0]], operation.reply


def _method(spec: Spec, operation: Operation, signature: str) -> Method:
    name, *leading = re.findall(r"[\w?]+", signature)
    handler, result = _handler(spec, operation)
    rest = {field.name: field for field in operation.fields}
    page_size = None
    if handler == "pages":
        del rest["after"]
        page_size = rest.pop("limit").schema["maximum"]
    required = [rest.pop(each) for each in leading if not each.endswith("?")]
    optional = [rest.pop(each[:-1]) for each in leading if each.endswith("?")]
    if missing := [field.name for field in rest.values() if field.required]:
        raise ValueError(f"The x-client '{signature}' must lead with its required fields: {missing}")
    return Method(name, operation, required, optional, list(rest.values()), handler, result, page_size)


def methods_of(spec: Spec) -> list[Method]:
    return [_method(spec, operation, signature)
            for operation in spec.operations.values() for signature in operation.client_methods]
