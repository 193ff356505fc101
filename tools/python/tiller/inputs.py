"""The keyboard and the mouse. What is put down stays so until it is let go, or the page closes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from .link import ActionResult
from .protocol import Button

if TYPE_CHECKING:
    from .page import Page

__tracebackhide__ = True


class Keyboard:
    def __init__(self, page: "Page") -> None:
        self._page = page
        self._held: set[str] = set()

    def down(self, key: str) -> ActionResult:
        result = self._page._act("hold_key", key=key)
        self._held.add(key)
        return result

    def up(self, key: str) -> ActionResult:
        self._held.discard(key)
        return self._page._act("hold_key", key=key, clear=True)

    def press(self, key: str) -> ActionResult:
        return self._page._act("press_key", key=key)

    def insert_text(self, text: str) -> ActionResult:
        return self._page._act("insert_text", text=text)

    def type(self, text: str, *, delay: float | None = None) -> ActionResult:
        return self._page._act("type_keys", text=text, delay=round(delay) if delay else None)

    @contextmanager
    def _without_modifiers(self) -> Iterator[None]:
        """For an action that names its own."""
        lifted = [key for key in self._held if key.startswith(("Alt", "Control", "Meta", "Shift"))]
        for key in lifted:
            self.up(key)
        try:
            yield
        finally:
            for key in lifted:
                self.down(key)


class Mouse:
    def __init__(self, page: "Page") -> None:
        self._page = page

    def move(self, x: float, y: float, *, steps: int | None = None) -> ActionResult:
        return self._page._act("use_mouse", motion="move", x=x, y=y, steps=steps)

    def down(self, *, button: Button = "left", click_count: int = 1) -> ActionResult:
        return self._page._act("use_mouse", motion="down", button=button, count=click_count)

    def up(self, *, button: Button = "left", click_count: int = 1) -> ActionResult:
        return self._page._act("use_mouse", motion="up", button=button, count=click_count)

    def click(self, x: float, y: float, *, button: Button = "left", click_count: int = 1) -> ActionResult:
        return self._page._act("use_mouse", motion="click", x=x, y=y, button=button, count=click_count)

    def dblclick(self, x: float, y: float, *, button: Button = "left") -> ActionResult:
        return self.click(x, y, button=button, click_count=2)

    def wheel(self, delta_x: float, delta_y: float) -> ActionResult:
        return self._page._act("use_mouse", motion="wheel", dx=delta_x, dy=delta_y)
