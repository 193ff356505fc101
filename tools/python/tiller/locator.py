"""Acting on elements, and reading them."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from .connection import TillerError
from .link import STRICTNESS, ActionResult, Json
from .patterns import Text, text_fields
from .protocol import Button, Fields, Operation
from .scope import Scope

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .page import Page

__tracebackhide__ = True

Position = Mapping[str, float]
File = str | Path | Mapping[str, Any]
State = Literal["attached", "detached", "visible", "hidden"]

DISPATCH = """(element, [type, init]) => {
  const kinds = [[/^(dbl|aux)?click$|^mouse|^contextmenu/, MouseEvent], [/^key/, KeyboardEvent], [/./, Event]];
  kinds.unshift([/^pointer/, PointerEvent], [/^focus|^blur/, FocusEvent], [/^drag|^drop/, DragEvent],
    [/^wheel/, WheelEvent]);
  const Kind = kinds.find(([names]) => names.test(type))[1];
  element.dispatchEvent(new Kind(type, { bubbles: true, cancelable: true, composed: true, ...init }));
}"""
CLEAR_FILES = """target => {
  const input = target.control ?? target;
  if (input.type !== 'file') throw new Error('it is not a file input');
  input.value = '';
  for (const type of ['input', 'change']) input.dispatchEvent(new Event(type, { bubbles: true }));
}"""
OPTION_INDEX = """(list, option) => {
  if (!(list.control ?? list).contains(option)) throw new Error('that option is not in this list');
  return option.index;
}"""


def as_list(given: Any) -> list[Any]:
    return [] if given is None else list(given) if isinstance(given, list | tuple) else [given]


class Locator(Scope):
    """A description of elements, which is looked up afresh at each use."""

    def __init__(self, page: "Page", steps: tuple[Json, ...]) -> None:
        self._page = page
        self._steps = steps

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {list(self._steps)}>"

    @property
    def page(self) -> "Page":
        return self._page

    @property
    def first(self) -> "Locator":
        return self.nth(0)

    @property
    def last(self) -> "Locator":
        return self.nth(-1)

    @property
    def content_frame(self) -> "FrameLocator":
        return FrameLocator(self)

    def nth(self, index: int) -> "Locator":
        return self._then({"nth": index})

    def filter(
        self,
        *,
        has_text: Text | None = None,
        has_not_text: Text | None = None,
        has: "Locator | None" = None,
        has_not: "Locator | None" = None,
        visible: bool | None = None,
    ) -> "Locator":
        steps: list[Json] = []
        for text, inner, negated in ((has_text, has, False), (has_not_text, has_not, True)):
            steps += [] if text is None else [{"not": negated, **text_fields("hasText", text)}]
            steps += [] if inner is None else [{"not": negated, "has": self._steps_of(inner)}]
        return self._then(*steps, *([] if visible is None else [{"property": "visible", "is": visible}]))

    def or_(self, locator: "Locator") -> "Locator":
        return self._then({"other": self._steps_of(locator), "either": True})

    def and_(self, locator: "Locator") -> "Locator":
        return self._then({"other": self._steps_of(locator)})

    def click(
        self,
        *,
        modifiers: Sequence[str] | None = None,
        position: Position | None = None,
        button: Button = "left",
        click_count: int = 1,
        force: bool | None = None,
        scroll: Literal["auto", "none"] = "auto",
        timeout: float | None = None,
    ) -> ActionResult:
        """With `scroll="none"`, it waits for the whole element to be in the viewport."""
        if scroll == "none":
            self._page._check(
                "in_viewport", self, timeout, waits=True, name="1", expected=[{"as": "json", "text": "true"}]
            )
        fields: Fields = {"modifiers": modifiers, **self._point(position, timeout)}
        checked: dict[tuple[Button, int], Operation] = {
            ("left", 1): "click_element",
            ("left", 2): "double_click",
            ("right", 1): "right_click",
        }
        if not force and (button, click_count) in checked:
            return self._act(checked[button, click_count], timeout, **fields)
        if not force:
            self._page._check("disabled", self, timeout, waits=True, expected=[{"as": "json", "text": "false"}])
            self.hover(position=position, timeout=timeout)
        fields |= {"motion": "click", "button": button, "count": click_count}
        return self._act("use_mouse", timeout, **fields)

    def dblclick(self, **options: Any) -> ActionResult:
        return self.click(click_count=2, **options)

    def tap(self, **options: Any) -> ActionResult:
        if not self.evaluate("() => navigator.maxTouchPoints"):
            raise TillerError("invalid: a tap needs a context that has_touch")
        return self.click(**options)

    def hover(
        self,
        *,
        modifiers: Sequence[str] | None = None,
        position: Position | None = None,
        force: bool | None = None,
        timeout: float | None = None,
    ) -> ActionResult:
        fields: Fields = {"modifiers": modifiers, "motion": "move" if force else None, **self._point(position, timeout)}
        return self._act("use_mouse" if force else "hover", timeout, **fields)

    def drag_to(
        self,
        target: "Locator",
        *,
        source_position: Position | None = None,
        target_position: Position | None = None,
        timeout: float | None = None,
    ) -> ActionResult:
        end = target._point(target_position, timeout)
        fields: Fields = {"targetX": end.get("x"), "targetY": end.get("y"), **self._point(source_position, timeout)}
        return self._page._act("drag_and_drop", self, timeout, destination=self._steps_of(target), **fields)

    def fill(self, value: str, *, timeout: float | None = None) -> ActionResult:
        return self._act("send_keys", timeout, text=value)

    def clear(self, *, timeout: float | None = None) -> ActionResult:
        return self.fill("", timeout=timeout)

    def press(self, key: str, *, timeout: float | None = None) -> ActionResult:
        return self._act("press_key", timeout, key=key)

    def press_sequentially(
        self, text: str, *, delay: float | None = None, timeout: float | None = None
    ) -> ActionResult:
        self.focus(timeout=timeout)
        return self._page.keyboard.type(text, delay=delay)

    type = press_sequentially

    def focus(self, *, timeout: float | None = None) -> ActionResult:
        return self._act("set_focus", timeout)

    def blur(self, *, timeout: float | None = None) -> ActionResult:
        return self._act("set_focus", timeout, clear=True)

    def set_checked(self, checked: bool, *, force: bool | None = None, timeout: float | None = None) -> ActionResult:
        if not force or self.is_checked(timeout=timeout) == checked:
            return self._act("set_checked", timeout, checked=checked)
        result = self.click(force=True, timeout=timeout)
        self._page._check("checked", self, timeout, expected=[{"as": "json", "text": str(checked).lower()}])
        return result

    def check(self, **options: Any) -> ActionResult:
        return self.set_checked(True, **options)

    def uncheck(self, **options: Any) -> ActionResult:
        return self.set_checked(False, **options)

    def select_option(
        self,
        value: str | Sequence[str] | None = None,
        *,
        index: int | Sequence[int] | None = None,
        label: str | Sequence[str] | None = None,
        element: "ElementHandle | Sequence[ElementHandle] | None" = None,
        timeout: float | None = None,
    ) -> list[str]:
        """For a <select>. Gives the values that are then chosen."""
        indexes = as_list(index) + [self.evaluate(OPTION_INDEX, each, timeout=timeout) for each in as_list(element)]
        kinds = {"either": as_list(value), "index": indexes, "label": as_list(label)}
        wanted = [{kind: each} for kind, given in kinds.items() for each in given]
        return list(self._page._run("choose_options", self, timeout, body=wanted)["value"])

    def select_text(self, *, timeout: float | None = None) -> ActionResult:
        return self._act("select_text", timeout)

    def set_input_files(self, files: File | Sequence[File], *, timeout: float | None = None) -> ActionResult:
        paths = self._page.context._paths_of(files)
        return (
            self._act("upload_file", timeout, filePath=paths)
            if paths
            else self._act("call_function", timeout, script=CLEAR_FILES)
        )

    def drop(self, payload: Mapping[str, File | Sequence[File]], *, timeout: float | None = None) -> ActionResult:
        if set(payload) != {"files"}:
            raise TillerError('unsupported: only "files" can be dropped')
        return self._act("give_files", timeout, filePath=self._page.context._paths_of(payload["files"]))

    def scroll_into_view_if_needed(self, *, timeout: float | None = None) -> ActionResult:
        return self._act("scroll", timeout)

    def dispatch_event(self, type: str, event_init: Json | None = None, *, timeout: float | None = None) -> None:
        self.evaluate(DISPATCH, [type, event_init], timeout=timeout)

    def wait_for(self, *, state: State = "visible", timeout: float | None = None) -> None:
        kind, negated = {
            "visible": ("visible", False),
            "hidden": ("visible", True),
            "attached": ("attached", False),
            "detached": ("attached", True),
        }[state]
        self._page._check(kind, self, timeout, waits=True, negated=negated)

    def wait_for_function(self, expression: str, *, arg: object = None, timeout: float | None = None) -> None:
        script = f"async element => Boolean(await ({expression}\n)(element, {json.dumps(arg)}))"
        self._page._check("script", self, timeout, waits=True, name=script, expected=[{"as": "json", "text": "true"}])

    def count(self) -> int:
        return len(self._each(None))

    def all(self) -> list["Locator"]:
        return [self.nth(index) for index in range(self.count())]

    def all_inner_texts(self) -> list[str]:
        return self._each("inner_text")

    def all_text_contents(self) -> list[str]:
        return self._each("content")

    def element_handle(self, *, timeout: float | None = None) -> "ElementHandle":
        return ElementHandle(self._page, ({"ref": self._read("ref", timeout)},))

    def element_handles(self) -> list["ElementHandle"]:
        return [ElementHandle(self._page, ({"ref": ref},)) for ref in self._each(None)]

    def is_visible(self, *, timeout: float | None = None) -> bool:
        """Does not wait, whatever the `timeout`."""
        shown = self._each("visible").count(True)
        if shown > 1:
            raise TillerError(
                f"ambiguous: {shown} elements match {self}; say which with first, nth or filter{STRICTNESS}"
            )
        return shown == 1

    def is_hidden(self, *, timeout: float | None = None) -> bool:
        return not self.is_visible()

    def is_checked(self, *, timeout: float | None = None) -> bool:
        checked = self._read("checked", timeout)
        if checked is None:
            raise TillerError(f"invalid: {self} is not a checkbox, radio button or switch")
        return checked is True

    def is_disabled(self, *, timeout: float | None = None) -> bool:
        return bool(self._read("disabled", timeout))

    def is_enabled(self, *, timeout: float | None = None) -> bool:
        return not self.is_disabled(timeout=timeout)

    def is_editable(self, *, timeout: float | None = None) -> bool:
        return bool(self._read("editable", timeout))

    def get_attribute(self, name: str, *, timeout: float | None = None) -> str | None:
        value: str | None = self._read("attribute", timeout, name)
        return value

    def inner_html(self, *, timeout: float | None = None) -> str:
        return str(self._read("html", timeout))

    def inner_text(self, *, timeout: float | None = None) -> str:
        return str(self._read("inner_text", timeout))

    def text_content(self, *, timeout: float | None = None) -> str:
        return str(self._read("content", timeout))

    def input_value(self, *, timeout: float | None = None) -> str:
        return str(self._read("value", timeout))

    def bounding_box(self, *, timeout: float | None = None) -> dict[str, float] | None:
        box: dict[str, float] | None = self._read("box", timeout)
        return box

    def screenshot(self, *, path: str | Path | None = None, timeout: float | None = None) -> bytes:
        self.wait_for(timeout=timeout)
        return self._page._picture(path, ref=self._read("ref", timeout))

    def evaluate(self, expression: str, arg: object = None, *, timeout: float | None = None) -> Any:
        return self._call_function(expression, arg, timeout)

    def evaluate_all(self, expression: str, arg: object = None) -> Any:
        return self._call_function(expression, arg, None, all=True)

    def _call_function(self, script: str, arg: object, timeout: float | None, **fields: Any) -> Any:
        return self._page._run(
            "call_function", self, timeout, script=script, body=to_arguments(script, arg), **fields
        ).get("value")

    def _act(self, operation: Operation, timeout: float | None, **fields: "Unpack[Fields]") -> ActionResult:
        with nullcontext() if fields.get("modifiers") is None else self._page.keyboard._without_modifiers():
            return self._page._act(operation, self, timeout, **fields)

    def _point(self, position: Position | None, timeout: float | None) -> Fields:
        """A position is measured from inside the border, and an operation's point from outside it."""
        if position is None:
            return {}
        border = self._read("border", timeout)
        return {"x": position["x"] + border["x"], "y": position["y"] + border["y"]}

    def _read(self, what: str, timeout: float | None, name: str | None = None) -> Any:
        return self._page._run("read_property", self, timeout, property=what, name=name).get("value")

    def _each(self, what: str | None) -> list[Any]:
        return list(self._page._run("list_elements", self, None, property=what)["value"])


class ElementHandle(Locator):
    """One element, for as long as it is in its document."""

    def as_element(self) -> "ElementHandle":
        return self

    def query_selector(self, selector: str) -> "ElementHandle | None":
        return next(iter(self.query_selector_all(selector)), None)

    def query_selector_all(self, selector: str) -> list["ElementHandle"]:
        return self.locator(selector)._then({"hidden": True}).element_handles()


class FrameLocator(Scope):
    def __init__(self, owner: Locator) -> None:
        self.owner = owner
        self._page = owner._page
        self._steps = (*owner._steps, {"frame": True})

    @property
    def first(self) -> "FrameLocator":
        return self.nth(0)

    @property
    def last(self) -> "FrameLocator":
        return self.nth(-1)

    def nth(self, index: int) -> "FrameLocator":
        return FrameLocator(self.owner.nth(index))


def to_arguments(script: str, arg: object) -> list[object] | None:
    """A script's argument, which is JSON with elements in it. None is null, for a function that takes it."""

    def written(value: object) -> object:
        if isinstance(value, ElementHandle):
            return {"$tillerRef": value._steps[0]["ref"]}
        if isinstance(value, Mapping):
            return {name: written(each) for name, each in value.items()}
        return [written(each) for each in value] if isinstance(value, list | tuple) else value

    takes_it = re.match(r"\s*(async\s+)?(\w+|\([^()]+\))\s*=>", script)
    return None if arg is None and not takes_it else [written(arg)]
