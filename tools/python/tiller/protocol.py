"""The operations and their fields, against which mypy checks this package's calls."""

# Generated from protocol/operations.json by tools/generate/python.py.
# fmt: off
from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

Operation = Literal["navigate", "click_element", "double_click", "right_click", "hover", "send_keys", "select_option",
    "set_checked", "press_key", "type_text", "select_text", "paste", "drag_and_drop", "upload_file", "scroll",
    "click_at", "handle_dialog", "go_back", "go_forward", "reload", "list_tabs", "new_tab", "switch_tab", "close_tab",
    "set_viewport", "find_element", "get_element_text", "expect", "wait_for", "pause", "evaluate", "http_request",
    "get_console", "get_network", "inspect", "audit", "explain", "save_har", "load_har", "get_storage", "set_storage",
    "clear_storage", "mock_route", "unmock_route", "emulate", "set_clock", "save_state", "load_state",
    "take_screenshot", "save_pdf", "start_browser", "switch_user", "close_session", "set_focus", "hold_key",
    "type_keys", "emulate_media", "insert_text", "use_mouse", "choose_options", "give_files", "read_property",
    "list_elements", "call_function", "set_content", "add_init_script", "expose_function"]
Strategy = Literal["id", "css", "xpath", "name", "tag", "class", "text", "label", "placeholder", "testid", "role",
    "alt", "title"]
BrowserName = Literal["chrome", "chromium", "firefox"]
Direction = Literal["up", "down", "left", "right", "top", "bottom"]
State = Literal["visible", "hidden", "enabled", "disabled", "checked", "unchecked", "focused", "editable", "selected",
    "expanded", "collapsed", "invalid"]
Storage = Literal["local", "session", "cookie"]
ColorScheme = Literal["light", "dark"]
Media = Literal["screen", "print"]
ReducedMotion = Literal["reduce", "no-preference"]
Network = Literal["slow-3g", "slow-4g", "fast-4g", "full"]
Level = Literal["error", "warning", "info", "debug"]
Kind = Literal["accessibility", "layout", "performance", "failed", "fetch", "document", "socket", "file"]
Motion = Literal["move", "down", "up", "click", "wheel"]
Button = Literal["left", "middle", "right"]


class Fields(TypedDict, total=False):
    ref: str | None
    by: Strategy | None
    value: str | None
    within: str | None
    nth: int | None
    targetRef: str | None
    targetBy: str | None
    targetValue: str | None
    targetWithin: str | None
    targetNth: int | None
    url: str | None
    text: Sequence[str] | None
    key: str | None
    checked: bool | None
    accept: bool | None
    filePath: Sequence[str] | None
    outputPath: str | None
    fullPage: bool | None
    annotate: bool | None
    browser: BrowserName | None
    headless: bool | None
    direction: Direction | None
    amount: float | None
    x: float | None
    y: float | None
    targetX: float | None
    targetY: float | None
    dx: float | None
    dy: float | None
    through: Sequence[Sequence[float]] | None
    modifiers: Sequence[str] | None
    tab: int | None
    width: int | None
    height: int | None
    hasValue: str | None
    state: State | None
    count: int | None
    title: str | None
    exact: bool | None
    baseline: str | None
    tolerance: float | None
    field: str | None
    script: str | None
    method: str | None
    headers: Mapping[str, str] | None
    body: object | None
    status: int | None
    abort: bool | None
    username: str | None
    password: str | None
    path: str | None
    attribute: str | None
    items: Sequence[str] | None
    itemCount: int | None
    storage: Storage | None
    request: str | None
    download: str | None
    consoleErrors: int | None
    pageStatus: int | None
    duration: int | None
    locale: str | None
    timezoneId: str | None
    latitude: float | None
    longitude: float | None
    colorScheme: ColorScheme | None
    offline: bool | None
    device: str | None
    media: Media | None
    reducedMotion: ReducedMotion | None
    network: Network | None
    cpuSlowdown: float | None
    level: Level | None
    kind: Kind | None
    properties: Sequence[str] | None
    all: bool | None
    clear: bool | None
    cursor: int | None
    time: str | None
    advance: float | None
    motion: Motion | None
    button: Button | None
    steps: int | None
    delay: int | None
    property: str | None
    name: str | None
