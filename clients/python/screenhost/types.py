"""Made from api/openapi.yaml by `python3 -m clients.generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, TypedDict, Union


class FileWritten(TypedDict):
    path: str
    size_bytes: int
    sha256: str


class ArchiveWritten(TypedDict):
    path: str
    entries: int
    size_bytes: int


class ErrorBody(TypedDict):
    code: Literal[
        "INVALID_ARGUMENT", "COORDINATE_OUT_OF_RANGE", "BATCH_TOO_LONG", "UNAUTHENTICATED", "QUOTA_EXCEEDED",
        "PERMISSION_DENIED", "HUMAN_ONLY", "CSRF_REJECTED", "SCREEN_NOT_FOUND", "NOT_FOUND", "FILE_NOT_FOUND",
        "CONTROL_HELD", "STALE_OBSERVATION", "SCREEN_NOT_RUNNING", "OPERATION_IN_PROGRESS", "NO_CAPACITY",
        "IDEMPOTENCY_KEY_IN_USE", "UNSUPPORTED_CAPABILITY", "ELEMENT_NOT_FOUND", "ELEMENT_GONE",
        "ELEMENT_NOT_VISIBLE", "PAYLOAD_TOO_LARGE", "UNSUPPORTED_MEDIA_TYPE", "IDEMPOTENCY_KEY_REUSED",
        "SECRET_BLOCKED", "RATE_LIMITED", "INTERNAL", "PORT_UNREACHABLE", "SCREEN_UNAVAILABLE",
        "OUTCOME_UNKNOWN",
    ]
    message: str
    request_id: str
    retryable: bool
    retry_after: Union[int, None]
    outcome: Literal["not_applied", "unknown"]
    details: dict[str, Any]


class Operation(TypedDict):
    id: str
    kind: Literal[
        "screen.create", "screen.start", "screen.stop", "screen.restart", "screen.delete", "screen.convert",
        "screen.restore", "screen.pause", "screen.snapshot", "screen.reset", "screen.fork",
        "screen.save_for_fork", "screen.purge", "template.create",
    ]
    status: Literal["queued", "running", "succeeded", "failed"]
    screen_id: str
    template_id: Union[str, None]
    snapshot_id: Union[str, None]
    error: Union[ErrorBody, None]
    progress: Union[str, None]
    from_memory: Union[bool, None]
    notice: Union[str, None]
    created_at: str
    updated_at: str
    done_at: Union[str, None]


Kind = Literal["persistent", "disposable"]


class Resources(TypedDict, total=False):
    vcpu: int
    memory_mb: int
    disk_gb: int


class CreateEgressObject(TypedDict):
    allow: list[str]


State = Literal[
    "provisioning", "starting", "running", "stopping", "stopped", "paused", "restarting", "deleting",
    "failed", "deleted",
]


class Size(TypedDict):
    width: int
    height: int


class ScreenInfoHealth(TypedDict):
    display: Literal["ok", "degraded", "down", "unknown"]
    input: Literal["ok", "degraded", "down", "unknown"]
    exec: Literal["ok", "degraded", "down", "unknown"]
    viewer: Literal["ok", "degraded", "down", "unknown"]
    observed_at: Union[str, None]


class Named(TypedDict):
    id: str
    name: str


class Control(TypedDict):
    held: bool
    held_by: Union[Named, None]
    since: Union[str, None]
    releases_at: Union[str, None]


class Actor(TypedDict):
    type: Literal["api_key", "person", "system"]
    credential_id: Union[str, None]
    credential_name: Union[str, None]
    user_id: Union[str, None]
    user_name: Union[str, None]


class ScreenInfo(TypedDict):
    name: str
    color: Literal["green", "lime", "teal", "cyan", "blue", "indigo", "violet", "pink", "orange", "amber"]
    labels: dict[str, str]
    history_detail: bool
    id: str
    kind: Kind
    state: State
    state_reason: Union[str, None]
    desktop: Size
    screenshot_default: Size
    image: str
    os: Literal["linux", "windows"]
    size: str
    resources: Resources
    egress: Union[Literal["internet", "none"], CreateEgressObject]
    region: str
    health: ScreenInfoHealth
    control: Control
    viewers: int
    incarnation: int
    host: Union[str, None]
    has_secrets: bool
    template_id: Union[str, None]
    parent_id: Union[str, None]
    ends_at: Union[str, None]
    operation_id: Union[str, None]
    last_action_at: Union[str, None]
    created_by: Actor
    created_at: str
    updated_at: str
    restorable_until: Union[str, None]
    spend: None
    delete_after: None


class Template(TypedDict):
    id: str
    name: str
    state: Literal["saving", "ready"]
    source_screen_id: Union[str, None]
    image: str
    os: Literal["linux", "windows"]
    resources: Resources
    desktop: Size
    with_memory: bool
    host: Union[str, None]
    has_secrets: bool
    size_bytes: Union[int, None]
    screens_started: int
    last_used_at: Union[str, None]
    created_at: str


class Host(TypedDict):
    name: str
    state: Literal["up", "draining", "down"]
    answering: bool
    problem: Union[str, None]
    screens: int
    running: int
    memory_mb: int
    promised_mb: int
    free_disk_mb: int
    cpus: int
    load: float
    images: list[str]
    accelerator: str
    version: str


class Health(TypedDict):
    status: Literal["ok"]


class Secret(TypedDict):
    name: str
    screen_ids: Union[list[str], None]
    updated_at: str


class MeBilling(TypedDict):
    state: Literal["ok"]


class MeCredential(TypedDict):
    type: Literal["api_key", "cookie"]
    id: Union[str, None]
    name: Union[str, None]
    permissions: list[Literal["read", "control", "exec", "power", "network"]]
    screen_ids: Union[list[str], None]
    expires_at: Union[str, None]


class MeScreens(TypedDict):
    count: int
    cap: int


class MeLimits(TypedDict, total=False):
    actions_per_call: int
    images_per_reply: int
    call_time_limit_s: int
    file_max_bytes: int
    requests_per_minute: int
    image_calls_per_second: int
    calls_per_second: int
    control_idle_s: int
    keep_deleted_days: int


class Me(TypedDict):
    billing: MeBilling
    organization: Named
    user: Union[Named, None]
    credential: MeCredential
    screens: MeScreens
    templates: MeScreens
    limits: MeLimits


class Snapshot(TypedDict):
    id: str
    screen_id: str
    name: Union[str, None]
    state: Literal["creating", "ready"]
    with_memory: bool
    has_secrets: bool
    size_bytes: Union[int, None]
    created_at: str


Region = Sequence[int]


class Window(TypedDict):
    x: int
    y: int
    width: int
    height: int
    id: str
    title: str
    app: str
    active: bool
    state: Literal["normal", "maximized", "minimized", "fullscreen"]


class Mark(TypedDict):
    x: int
    y: int
    width: int
    height: int
    id: str
    role: str
    name: str


class _Screenshot(TypedDict):
    screenshot_id: str
    mime_type: Literal["image/png", "image/webp", "image/jpeg"]
    width: int
    height: int
    screen_width: int
    screen_height: int
    region: Union[Region, None]
    captured_at: str
    input_seq: int
    settle_ms: Union[int, None]
    settled: Union[bool, None]
    quality: Union[int, None]
    size_bytes: int
    data: str


class Screenshot(_Screenshot, total=False):
    windows: list[Window]
    marks: list[Mark]


ShotSize = str


MaxUpscale = Union[Literal["fit"], float]


Space = Sequence[int]


class _Element(TypedDict):
    id: Union[str, None]
    role: str
    name: str
    value: Union[str, None]
    states: list[Literal[
        "disabled", "focused", "checked", "selected", "pressed", "expanded", "collapsed", "mixed", "editable",
        "read_only", "required", "invalid", "modal",
    ]]
    x: Union[int, None]
    y: Union[int, None]
    width: Union[int, None]
    height: Union[int, None]
    depth: int
    parent: Union[int, None]
    web: bool


class Element(_Element, total=False):
    description: str
    actions: list[str]
    offscreen: bool
    closed_items: int
    unlisted_children: int
    window: str


class TreeTruncated(TypedDict):
    reason: Literal["timeout", "element_cap", "row_cap", "app_unresponsive", "size_cap", "input_pending"]
    listed: int
    left: int


class _Tree(TypedDict):
    screenshot_id: str
    space: Space
    window: Union[Window, None]
    windows: list[Window]
    app: str
    window_scoped: bool
    elements: list[Element]
    complete: bool
    truncated: Union[TreeTruncated, None]
    read_ms: int


class Tree(_Tree, total=False):
    text: str


class App(TypedDict):
    id: str
    name: str
    comment: str
    categories: list[str]
    terminal: bool
    running: bool


Point = Sequence[int]


class _ActionResult(TypedDict):
    index: int
    type: str
    status: Literal["ok", "failed", "not_executed"]
    duration_ms: int


class ActionResult(_ActionResult, total=False):
    error: ErrorBody
    typed_chars: int
    cursor: Point
    screen_changed: bool
    screenshot: Screenshot
    element: str
    value: Union[str, None]
    checked: bool
    expanded: bool
    invoked: str
    app: str
    pid: int
    window: Window


class ExpectationConditionsItem(TypedDict):
    index: int
    result: Literal["satisfied", "unsatisfied", "unknown"]
    observed: Union[str, None]


class _Expectation(TypedDict):
    result: Literal["satisfied", "unsatisfied", "unknown"]
    conditions: list[ExpectationConditionsItem]
    waited_ms: int


class Expectation(_Expectation, total=False):
    reason: str


class _ActionsReply(TypedDict):
    status: Literal["completed", "partial"]
    results: list[ActionResult]
    screenshot: Union[Screenshot, None]
    screenshot_unchanged: bool
    space: Space


class ActionsReply(_ActionsReply, total=False):
    input_pending: bool
    active_window: Union[Window, None]
    windows_opened: list[Window]
    tree: Union[Tree, None]
    expectation: Expectation


class ScreenshotOptions(TypedDict, total=False):
    size: ShotSize
    format: Literal["png", "webp", "jpeg"]
    quality: int
    max_bytes: int
    cursor: bool
    settle_quiet_ms: int
    settle_max_ms: int


class ActTreeOptions(TypedDict, total=False):
    query: str
    max_elements: int
    budget_ms: int
    format: Literal["both", "text", "elements"]


class Condition(TypedDict, total=False):
    text: str
    window_title: str
    gone: bool
    element: str
    value: str
    value_contains: str
    name_contains: str
    enabled: bool
    selected: bool
    checked: bool
    focused: bool


class _Expect(TypedDict):
    conditions: list[Condition]


class Expect(_Expect, total=False):
    timeout_ms: int


class _ClickAction(TypedDict):
    type: Literal["click"]


class ClickAction(_ClickAction, total=False):
    x: int
    y: int
    element: str
    guard: bool
    button: Literal["left", "right", "middle", "back", "forward"]
    count: int
    modifiers: list[Literal["shift", "ctrl", "alt", "super"]]


class _MoveAction(TypedDict):
    type: Literal["move"]


class MoveAction(_MoveAction, total=False):
    element: str
    guard: bool
    x: int
    y: int
    dwell_ms: int


class _MouseDownAction(TypedDict):
    type: Literal["mouse_down", "mouse_up"]


class MouseDownAction(_MouseDownAction, total=False):
    x: int
    y: int
    element: str
    guard: bool
    button: Literal["left", "right", "middle", "back", "forward"]


class _DragAction(TypedDict):
    path: list[Point]
    type: Literal["drag"]


class DragAction(_DragAction, total=False):
    guard: bool
    button: Literal["left", "right", "middle", "back", "forward"]
    modifiers: list[Literal["shift", "ctrl", "alt", "super"]]


class _ScrollAction(TypedDict):
    type: Literal["scroll"]


class ScrollAction(_ScrollAction, total=False):
    x: int
    y: int
    element: str
    guard: bool
    dx: int
    dy: int
    unit: Literal["notch", "px"]
    modifiers: list[Literal["shift", "ctrl", "alt", "super"]]


class _TypeAction(TypedDict):
    type: Literal["type"]


class TypeAction(_TypeAction, total=False):
    secret: str
    text: str
    enter: bool
    delay_ms: int
    via: Literal["keys", "paste"]


class _KeyAction(TypedDict):
    keys: str
    type: Literal["key"]


class KeyAction(_KeyAction, total=False):
    repeat: int
    hold_ms: int


class KeyDownAction(TypedDict):
    type: Literal["key_down", "key_up"]
    keys: str


class WaitAction(TypedDict):
    type: Literal["wait"]
    ms: int


class _SettleAction(TypedDict):
    type: Literal["settle"]


class SettleAction(_SettleAction, total=False):
    quiet_ms: int
    max_ms: int


class CursorPositionAction(TypedDict):
    type: Literal["cursor_position"]


class _ScreenshotAction(TypedDict):
    type: Literal["screenshot"]


class ScreenshotAction(_ScreenshotAction, total=False):
    size: ShotSize
    format: Literal["png", "webp", "jpeg"]
    quality: int
    max_bytes: int
    cursor: bool


class _ZoomAction(TypedDict):
    type: Literal["zoom"]
    region: Region


class ZoomAction(_ZoomAction, total=False):
    size: ShotSize
    format: Literal["png", "webp", "jpeg"]
    quality: int
    max_bytes: int
    cursor: bool
    max_upscale: MaxUpscale


class FocusAction(TypedDict):
    type: Literal["focus"]
    window: str


class _WindowAction(TypedDict):
    type: Literal["window"]
    window: str


class WindowAction(_WindowAction, total=False):
    state: Literal["maximize", "minimize", "restore", "close"]
    x: int
    y: int
    width: int
    height: int


class _LaunchAction(TypedDict):
    type: Literal["launch"]
    app: str


class LaunchAction(_LaunchAction, total=False):
    reuse: bool
    terminal: bool


class SetValueAction(TypedDict):
    type: Literal["set_value"]
    element: str
    value: str


class _InvokeAction(TypedDict):
    type: Literal["invoke"]
    element: str


class InvokeAction(_InvokeAction, total=False):
    action: str


class SelectAction(TypedDict):
    type: Literal["select"]
    element: str
    option: str


class CheckAction(TypedDict):
    type: Literal["check", "uncheck", "expand", "collapse", "scroll_to"]
    element: str


Action = Union[
    ClickAction, MoveAction, MouseDownAction, DragAction, ScrollAction, TypeAction, KeyAction, KeyDownAction,
    WaitAction, SettleAction, CursorPositionAction, ScreenshotAction, ZoomAction, FocusAction, WindowAction,
    LaunchAction, SetValueAction, InvokeAction, SelectAction, CheckAction,
]


class Tab(TypedDict):
    id: str
    title: str
    url: str
    active: bool


class _PageReply(TypedDict):
    op: Literal["prepare", "read", "click", "fill", "select", "check", "press", "navigate", "back"]
    ready: bool
    browser: Union[str, None]
    tab: Union[Tab, None]
    tabs: list[Tab]


class PageReply(_PageReply, total=False):
    text: str
    refs: int
    truncated: bool
    navigated: bool
    note: str


class BrowserLink(TypedDict):
    cdp_url: str
    expires_at: str


class Clipboard(TypedDict):
    text: str
    truncated: bool


class Exec(TypedDict):
    id: str
    screen_id: str
    command: Union[str, None]
    status: Literal["running", "exited", "killed", "timed_out", "lost"]
    exit_code: Union[int, None]
    signal: Union[str, None]
    out_of_memory: bool
    started_at: str
    ended_at: Union[str, None]
    duration_ms: Union[int, None]
    stdout: str
    stderr: str
    stdout_bytes: int
    stderr_bytes: int
    stdout_next: int
    stderr_next: int
    output_dropped: bool
    incarnation: int
    tty: bool
    stdin_open: bool
    private_to: Union[str, None]


class StartExecTty(TypedDict, total=False):
    cols: int
    rows: int


class StdinWritten(TypedDict):
    written_bytes: int
    closed: bool


class Port(TypedDict):
    port: int
    access: Literal["token", "link"]
    url: str
    token: Union[str, None]
    screen_id: str
    created_at: str


class FileInfo(TypedDict):
    name: str
    type: Literal["file", "dir", "symlink", "other"]
    size_bytes: int
    modified_at: str
    path: str
    mode: str
    link_target: Union[str, None]


class FileEntry(TypedDict):
    name: str
    type: Literal["file", "dir", "symlink", "other"]
    size_bytes: int
    modified_at: str


class ViewLink(TypedDict):
    url: str
    mode: Literal["view", "interactive"]
    expires_at: str
    session_expires_at: str


class Handover(TypedDict):
    status: Literal["not_taken", "held", "released", "lapsed"]
    summary: Union[str, None]
    ended_at: Union[str, None]
    cursor: str


class HistoryEntryVendorCall(TypedDict):
    vendor: Literal["anthropic", "openai", "gemini"]
    paths: list[list[list[int]]]
    space: Union[list[int], None]
    zooms: bool


class HistoryEntry(TypedDict):
    id: str
    at: str
    screen_id: str
    kind: str
    operation: Union[str, None]
    actor: Actor
    run: Union[str, None]
    summary: str
    params: Union[dict[str, Any], None]
    vendor_call: Union[HistoryEntryVendorCall, None]
    result: str
    duration_ms: Union[int, None]
    screenshot_id: Union[str, None]
    screenshot_saved: bool
    request_id: Union[str, None]
