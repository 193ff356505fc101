"""What a page and a frame both do, mostly with a selector in place of a locator."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .connection import TillerError
from .link import ActionResult, Json
from .locator import ElementHandle, Locator, State, to_arguments
from .scope import Scope

if TYPE_CHECKING:
    from .page import Page

__tracebackhide__ = True

CONTENT = """(document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '')
  + document.documentElement.outerHTML"""


@dataclass(frozen=True)
class JSHandle:
    """A copy of the value that a wait ended on."""

    value: Any

    def json_value(self) -> Any:
        if self.value is None:
            raise TillerError("stale: the value has gone with its page, or is not JSON")
        return self.value


class Shortcut:
    """A locator's method, with a selector before its own arguments. `strict=False` takes the first match."""

    def __init__(self, method: str | None = None) -> None:
        self._method = method

    def __set_name__(self, owner: type, name: str) -> None:
        self._method = self._method or name

    def __get__(self, scope: Scope, owner: type) -> Any:
        def call(selector: str, *arguments: object, strict: bool = True, **options: object) -> Any:
            found = scope.locator(selector)
            return getattr(found if strict else found.first, str(self._method))(*arguments, **options)

        return call


class Document(Scope):
    click = Shortcut()
    dblclick = Shortcut()
    tap = Shortcut()
    hover = Shortcut()
    fill = Shortcut()
    type = Shortcut()
    press = Shortcut()
    focus = Shortcut()
    uncheck = Shortcut()
    set_checked = Shortcut()
    select_option = Shortcut()
    set_input_files = Shortcut()
    dispatch_event = Shortcut()
    get_attribute = Shortcut()
    inner_html = Shortcut()
    inner_text = Shortcut()
    input_value = Shortcut()
    text_content = Shortcut()
    is_checked = Shortcut()
    is_disabled = Shortcut()
    is_editable = Shortcut()
    is_enabled = Shortcut()
    is_hidden = Shortcut()
    is_visible = Shortcut()
    eval_on_selector_all = Shortcut("evaluate_all")

    def drag_and_drop(self, source: str, target: str, **options: Any) -> ActionResult:
        return self.locator(source).drag_to(self.locator(target), **options)

    def evaluate(self, expression: str, arg: object = None) -> Any:
        """The argument and the value are JSON. The argument may also hold element handles."""
        if self._steps:
            return self.locator(":root")._call_function(expression, arg, None, all=False)
        return self._page._run("call_function", script=expression, body=to_arguments(expression, arg)).get("value")

    def eval_on_selector(self, selector: str, expression: str, arg: object = None) -> Any:
        return self._attached(selector).first.evaluate(expression, arg, timeout=1)

    def query_selector(self, selector: str) -> ElementHandle | None:
        return next(iter(self._attached(selector).first.element_handles()), None)

    def query_selector_all(self, selector: str) -> list[ElementHandle]:
        return self._attached(selector).element_handles()

    def wait_for_selector(
        self, selector: str, *, state: State = "visible", timeout: float | None = None
    ) -> ElementHandle | None:
        first = (self._attached(selector) if state.endswith("tached") else self.locator(selector)).first
        first.wait_for(state=state, timeout=timeout)
        return first.element_handle(timeout=timeout) if state in ("visible", "attached") else None

    def content(self) -> str:
        return str(self.evaluate(CONTENT))

    def _attached(self, selector: str) -> Locator:
        return self.locator(selector)._then({"hidden": True})


class Frame(Document):
    """The frame of one element, whichever document it shows."""

    check = Shortcut()

    def __init__(self, page: "Page", steps: tuple[Json, ...], parent_frame: "Frame | None") -> None:
        self.page = self._page = page
        self.parent_frame = parent_frame
        self._steps = steps

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Frame) and (other.page, other._steps) == (self.page, self._steps)

    def __hash__(self) -> int:
        return hash(json.dumps(self._steps))

    @property
    def name(self) -> str:
        return str(self.evaluate("window.name"))

    @property
    def url(self) -> str:
        return str(self.evaluate("location.href"))

    @property
    def child_frames(self) -> list["Frame"]:
        """Those that show."""
        owners = self.locator("iframe, frame").element_handles()
        return [Frame(self.page, each.content_frame._steps, self) for each in owners]

    def title(self) -> str:
        return str(self.evaluate("document.title"))
