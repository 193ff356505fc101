"""Making locators. Their steps are those that src/wire/programs.cpp reads."""

from typing import TYPE_CHECKING

from .connection import TillerError
from .link import Json
from .patterns import Text, text_fields

if TYPE_CHECKING:
    from .locator import FrameLocator, Locator
    from .page import Page

__tracebackhide__ = True


class Scope:
    """A page, a frame or an element, as a place to look for elements in."""

    _page: "Page"
    _steps: tuple[Json, ...] = ()

    def locator(
        self,
        selector_or_locator: "str | Locator",
        *,
        has_text: Text | None = None,
        has_not_text: Text | None = None,
        has: "Locator | None" = None,
        has_not: "Locator | None" = None,
    ) -> "Locator":
        given = selector_or_locator
        found = self._then({"selector": given} if isinstance(given, str) else {"inner": self._steps_of(given)})
        return found.filter(has_text=has_text, has_not_text=has_not_text, has=has, has_not=has_not)

    def frame_locator(self, selector: str) -> "FrameLocator":
        return self.locator(selector).content_frame

    def get_by_role(
        self,
        role: str,
        *,
        name: Text | None = None,
        exact: bool | None = None,
        checked: bool | None = None,
        disabled: bool | None = None,
        expanded: bool | None = None,
        level: int | None = None,
        pressed: bool | None = None,
        selected: bool | None = None,
        include_hidden: bool | None = None,
    ) -> "Locator":
        query = {"by": "role", "value": role.lower(), "exact": exact, "hidden": include_hidden}
        states = dict(
            checked=checked, disabled=disabled, expanded=expanded, level=level, pressed=pressed, selected=selected
        )
        return self._then(
            query | ({} if name is None else text_fields("name", name)),
            *({"property": state, "is": value} for state, value in states.items() if value is not None),
        )

    def get_by_text(self, text: Text, *, exact: bool | None = None) -> "Locator":
        return self._by("text", text, exact)

    def get_by_label(self, text: Text, *, exact: bool | None = None) -> "Locator":
        return self._by("label", text, exact)

    def get_by_placeholder(self, text: Text, *, exact: bool | None = None) -> "Locator":
        return self._by("placeholder", text, exact)

    def get_by_alt_text(self, text: Text, *, exact: bool | None = None) -> "Locator":
        return self._by("alt", text, exact)

    def get_by_title(self, text: Text, *, exact: bool | None = None) -> "Locator":
        return self._by("title", text, exact)

    def get_by_test_id(self, test_id: Text) -> "Locator":
        return self._by("testid", test_id, None)

    def _by(self, strategy: str, text: Text, exact: bool | None) -> "Locator":
        return self._then({"by": strategy, "exact": exact, **text_fields("value", text)})

    def _then(self, *steps: Json) -> "Locator":
        from .locator import Locator

        return Locator(self._page, self._steps + steps)

    def _steps_of(self, other: "Locator") -> tuple[Json, ...]:
        if other._page is not self._page:
            raise TillerError("invalid: the two locators belong to different pages")
        return other._steps
