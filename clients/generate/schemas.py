"""Turns schemas into named types. Each language says how they are spelled."""

import re
from abc import ABC, abstractmethod

from .spec import Field, Schema, Spec, fields_of

NOTICE = "Made from api/openapi.yaml by `python3 -m clients.generate`. Do not edit."

# These schemas are renamed because `Screen` is a class of the clients, and `Error` is one of JavaScript's.
RENAMED = {"Screen": "ScreenInfo", "Error": "ErrorBody"}


def pascal(name: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in name.split("_"))


def _variant_name(variant: Schema, union: str) -> str:
    tag = variant.get("properties", {}).get("type")
    return pascal(tag.get("const") or tag["enum"][0]) + union if tag else union + "Object"


class Types(ABC):
    scalars: dict[str, str]

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._names: dict[int, str] = {}
        # Each definition comes after the definitions that it uses.
        self.definitions: dict[str, str] = {}
        for operation in spec.operations.values():
            if operation.hand_written_method and "$ref" in operation.reply:
                self._named(operation.reply)

    def of(self, schema: Schema, name: str) -> str:
        """Spells the schema's type. An object that the OpenAPI file leaves unnamed is called `name`."""
        if "$ref" in schema:
            return self._named(schema)
        if "oneOf" in schema:
            return self.union([self.of(each, _variant_name(each, name)) for each in schema["oneOf"]])
        if "enum" in schema or "const" in schema:
            return self.choice(schema.get("enum") or [schema["const"]])
        kinds = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
        return self.union([self._of_kind(kind, schema, name) for kind in kinds])

    def of_field(self, field: Field, owner: str) -> str:
        return self.of(field.schema, owner + pascal(field.name))

    def qualified(self, spelled: str) -> str:
        """Puts `t.` before each named type, because the files of calls import the types as `t`."""
        return re.sub(r'(?<!")\b\w+', lambda word: "t." * (word[0] in self.definitions) + word[0], spelled)

    def _named(self, reference: Schema) -> str:
        name: str = reference["$ref"].split("/")[-1]
        name = RENAMED.get(name, name)
        if name not in self.definitions:
            spelled = self.of(self._spec.resolve(reference), name)
            if spelled != name:
                self.definitions[name] = self.alias(name, spelled)
        return name

    def _of_kind(self, kind: str, schema: Schema, name: str) -> str:
        if kind == "array":
            length = schema.get("minItems") if schema.get("minItems") == schema.get("maxItems") else None
            return self.array(self.of(schema["items"], name + "Item"), length)
        if kind != "object":
            return self.scalars[kind]
        if "properties" not in schema:
            values = schema.get("additionalProperties")
            return self.mapping(self.of(values, name + "Value") if values else self.scalars["any"])
        # A YAML anchor gives several places one object, and so one type.
        name = self._names.setdefault(id(schema), name)
        if name not in self.definitions:
            self.definitions[name] = self.record(name, fields_of(schema))
        return name

    @abstractmethod
    def union(self, members: list[str]) -> str: ...

    @abstractmethod
    def choice(self, values: list[str]) -> str: ...

    @abstractmethod
    def array(self, item: str, length: int | None) -> str: ...

    @abstractmethod
    def mapping(self, value: str) -> str: ...

    @abstractmethod
    def alias(self, name: str, spelled: str) -> str: ...

    @abstractmethod
    def record(self, name: str, fields: list[Field]) -> str: ...
