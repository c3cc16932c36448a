"""The main features, as each interface spells them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

#: The path of a screen, or its id where a program wants that.
SCREEN = "{screen}"
#: Stands for a file on the host that holds KIB.
LOCAL_FILE = "{file}"
KIB = "0123456789abcdef" * 64
KIB_FILE = "/home/user/kib.txt"
WORD = "screenhost"


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    #: A string is a file's content.
    body: dict[str, object] | str | None = None


@dataclass(frozen=True)
class Feature:
    """An interface whose field is None does not offer it."""

    name: str
    rest: Call | None
    #: Gets the client and its screen.
    python: Callable[[Any, Any], object]
    #: A method of the screen, or else of the client, and its arguments.
    typescript: tuple[object, ...]
    tool: tuple[str, dict[str, object]] | None = None
    cli: tuple[str, ...] | None = None
    #: The call that the CLI makes, if that is not `rest`.
    cli_call: Call | None = None


def act(**action: object) -> tuple[str, dict[str, object]]:
    return "act", {"actions": [action], "screenshot": "none"}


#: MCP's pictures are JPEG, so all ask for that.
SCREENSHOT = Feature(
    "Screenshot", Call("GET", f"{SCREEN}/screenshot?format=jpeg"),
    lambda _, screen: screen.screenshot(format="jpeg"), ("screenshot", {"format": "jpeg"}), ("look", {}),
    ("shot", SCREEN, f"{LOCAL_FILE}.jpg"), Call("GET", f"{SCREEN}/screenshot/image?format=jpeg"))

OTHER_FEATURES = [
    Feature("Click", Call("POST", f"{SCREEN}/click", {"x": 600, "y": 400}),
            lambda _, screen: screen.click(600, 400), ("click", {"x": 600, "y": 400}),
            act(type="click", x=600, y=400), ("click", SCREEN, "600", "400")),
    Feature("Typing a word", Call("POST", f"{SCREEN}/type", {"text": WORD}),
            lambda _, screen: screen.type(WORD), ("type", WORD),
            act(type="type", text=WORD), ("type", SCREEN, WORD)),
    Feature("Key press", Call("POST", f"{SCREEN}/press", {"keys": "n"}),
            lambda _, screen: screen.press("n"), ("press", "n"), act(type="key", keys="n")),
    Feature("Command", Call("POST", f"{SCREEN}/exec", {"command": "true"}),
            lambda _, screen: screen.exec("true"), ("exec", "true"),
            ("exec", {"command": "true"}), ("exec", SCREEN, "true")),
    Feature("Tree", Call("GET", f"{SCREEN}/accessibility?format=text"),
            lambda _, screen: screen.tree(format="text"), ("tree", {"format": "text"}), ("tree", {})),
    Feature("Upload, 1 KiB", Call("PUT", f"{SCREEN}/files?path={KIB_FILE}", KIB),
            lambda _, screen: screen.write_file(KIB_FILE, KIB), ("writeFile", KIB_FILE, KIB),
            ("files", {"action": "write", "path": KIB_FILE, "content": KIB}),
            ("cp", LOCAL_FILE, f"{SCREEN}:{KIB_FILE}")),
    Feature("Download, 1 KiB", Call("GET", f"{SCREEN}/files?path={KIB_FILE}"),
            lambda _, screen: screen.read_file(KIB_FILE), ("readFile", KIB_FILE),
            ("files", {"action": "read", "path": KIB_FILE}),
            ("cp", f"{SCREEN}:{KIB_FILE}", f"{LOCAL_FILE}.back")),
    Feature("Set the clipboard", Call("PUT", f"{SCREEN}/clipboard", {"text": WORD}),
            lambda _, screen: screen.set_clipboard(WORD), ("setClipboard", WORD)),
    Feature("Read the clipboard", Call("GET", f"{SCREEN}/clipboard"),
            lambda _, screen: screen.clipboard(), ("clipboard",)),
    Feature("History, 100 rows", Call("GET", f"{SCREEN}/history?limit=100"),
            lambda _, screen: next(screen.history()), ("history",)),
    Feature("List screens", Call("GET", "/screens?limit=100"),
            lambda client, _: next(client.screens()), ("screens",), ("screens", {}), ("ls",)),
]


def upload_of(local: str, path: str) -> Feature:
    return Feature("Upload", None, lambda _, screen: screen.upload(local, path), ("upload", local, path),
                   cli=("cp", local, f"{SCREEN}:{path}"))


def download_of(path: str, local: str) -> Feature:
    return Feature("Download", None, lambda _, screen: screen.download(path, local),
                   ("download", path, local), cli=("cp", f"{SCREEN}:{path}", local))


def upload_of_folder(local: str, path: str) -> Feature:
    return Feature("Upload of a folder", None, lambda _, screen: screen.upload_dir(local, path),
                   ("uploadDir", local, path), cli=("cp", local, f"{SCREEN}:{path}"))


def download_of_folder(path: str, local: str) -> Feature:
    return Feature("Download of a folder", None, lambda _, screen: screen.download_dir(path, local),
                   ("downloadDir", path, local), cli=("cp", f"{SCREEN}:{path}", local))
