"""What the clients call each operation, and how they treat its reply."""

from dataclasses import dataclass

from .spec import SCREEN_PATH, Field, Operation, Schema, Spec

# Each method's operation, and then its leading arguments. One with "?" is optional, and leads only in Python.
GENERATED = {
    "create": "createScreen",
    "screens": "listScreens",
    "hosts": "listHosts",
    "operation": "getOperation operation_id",
    "create_template": "createTemplate screen_id name",
    "templates": "listTemplates",
    "template": "getTemplate template_id",
    "delete_template": "deleteTemplate template_id",
    "secrets": "listSecrets",
    "me": "getMe",
    "health": "getHealth",
    "ready": "getReady",
    "metrics": "getMetrics",
    "info": "getScreen",
    "update": "updateScreen",
    "delete": "deleteScreen",
    "purge": "purgeScreen",
    "start": "startScreen",
    "stop": "stopScreen",
    "restart": "restartScreen",
    "pause": "pauseScreen",
    "convert": "convertScreen kind",
    "operations": "listOperations",
    "snapshot": "createSnapshot",
    "snapshots": "listSnapshots",
    "delete_snapshot": "deleteSnapshot snapshot_id",
    "reset": "resetScreen snapshot_id",
    "fork": "forkScreen",
    "screenshot": "getScreenshot",
    "image": "getScreenshotImage",
    "saved_image": "getSavedScreenshot screenshot_id",
    "tree": "getAccessibilityTree",
    "apps": "listApps",
    "act": "runActions actions",
    "click": "click x? y?",
    "move": "movePointer x? y?",
    "scroll": "scroll",
    "drag": "drag path",
    "type": "typeText text",
    "type_secret": "typeText secret",
    "press": "pressKey keys",
    "page": "runPage op",
    "clipboard": "getClipboard",
    "set_clipboard": "setClipboard text",
    "start_exec": "startExec",
    "get_exec": "getExec exec_id",
    "kill_exec": "killExec exec_id",
    "execs": "listExecs",
    "list_files": "listFiles path?",
    "view_link": "createViewer",
    "control": "getControl",
    "handover": "getHandover",
    "history": "listHistory",
}

WRITTEN_BY_HAND = {
    "readFile": "read_file",
    "writeFile": "write_file",
    "runAnthropicTool": "tools",
    "runOpenAiTool": "tools",
    "runGeminiTool": "tools",
}

# Besides the operations that are for people only.
LEFT_OUT = {
    "callMcp": "MCP has its own clients.",
    "openMcpStream": "It only answers 405.",
    "endMcpSession": "It only answers 405.",
    "takeFleetChanges": "Only a fleet's hosts call it.",
    "openViewer": "It is a WebSocket for the viewer page.",
    "checkViewer": "It takes a link's ticket, not a key.",
    "signIn": "It takes a person's password, not a key.",
    "getOpenApi": "The clients are made from it.",
}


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


def _method(spec: Spec, name: str, operation_id: str, *leading: str) -> Method:
    operation = spec.operations[operation_id]
    handler, result = _handler(spec, operation)
    rest = {field.name: field for field in operation.fields}
    page_size = None
    if handler == "pages":
        del rest["after"]
        page_size = rest.pop("limit").schema["maximum"]
    required = [rest.pop(each) for each in leading if not each.endswith("?")]
    optional = [rest.pop(each[:-1]) for each in leading if each.endswith("?")]
    if missing := [field.name for field in rest.values() if field.required]:
        raise ValueError(f"'{name}' in methods.py must lead with its required fields: {missing}")
    return Method(name, operation, required, optional, list(rest.values()), handler, result, page_size)


def methods_of(spec: Spec) -> list[Method]:
    return [_method(spec, name, *words.split()) for name, words in GENERATED.items()]
