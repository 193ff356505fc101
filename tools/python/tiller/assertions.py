"""Checks that look again until they hold. Each `to_…` has a `not_to_…`."""

import functools
import json
import re
from collections.abc import Callable, Sequence
from datetime import datetime, timezone
from typing import Any, overload

from .connection import TillerError
from .link import Json
from .locator import Locator
from .network import Answer, APIResponse
from .page import Page
from .patterns import Text, to_javascript

__tracebackhide__ = True

Texts = Text | Sequence[Text]
#: These mean that the page is not as expected. Any other means that the check could not be made.
UNMET_CODES = {"mismatch", "not_found", "ambiguous", "timeout", "navigation", "invalid"}

#: By `use_inner_text`.
TEXTS = {None: "text", True: "inner_text", False: "content"}
OPPOSITES = dict(attached="detached", checked="unchecked", editable="readonly", enabled="disabled", visible="hidden")
SUBJECTS = {
    "to_have_title": ("Page title", "to be"),
    "to_have_url": ("Page URL", "to be"),
    "to_be_ok": ("Response", "to be ok"),
}


def expectation(text: Text, way: str, ignore_case: bool | None) -> Json:
    if not isinstance(text, str | re.Pattern):
        raise TillerError(f"invalid: a text or a regular expression is expected, not {text!r}")
    source, flags = (text, "") if isinstance(text, str) else to_javascript(text)
    flags = flags if ignore_case is None else flags.replace("i", "") + "i" * ignore_case
    return {"text": source, "flags": flags, "as": way if isinstance(text, str) else "pattern"}


def as_json(value: object) -> str:
    """A page gives a date as JavaScript writes it."""
    if not isinstance(value, datetime):
        raise TillerError(f"invalid: {value!r} is neither JSON nor a datetime")
    return value.astimezone(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def claim_of(name: str, arguments: Sequence[object], options: Json) -> str:
    """What the assertion of that name says, such as "to be hidden"."""
    for state, opposite in OPPOSITES.items():
        if options.get(state) is False:
            return f"to be {opposite}"
    return " ".join([name.replace("_", " "), *map(repr, arguments)])


def explained(assertion: Callable[..., None]) -> Callable[..., None]:
    """Its failure has the lines that a suite from Playwright may look for, around tiller's own account."""

    @functools.wraps(assertion)
    def checking(self: "Assertions", *arguments: object, **options: Any) -> None:
        try:
            return assertion(self, *arguments, **options)
        except TillerError as error:
            if error.code not in UNMET_CODES:
                raise
            failure = error
        name = assertion.__name__
        subject, claim = SUBJECTS.get(name, ("Locator", name))
        headline = f"{subject} expected {'not ' * self._negated}{claim_of(claim, arguments, options)}"
        lines = [self._message or headline]
        if self._message and arguments:
            lines.append(f"Expected value: {arguments[-1]!r}")
        if failure.actual is not None:
            lines.append(f"Actual value: {failure.actual}")
        lines.append(failure.message)
        if timeout := options.get("timeout") or self._timeout:
            lines.append(f'Expect "{"not_" * self._negated}{name}" with timeout {timeout:.0f}ms')
        raise AssertionError("\n".join(lines))

    return checking


class Assertions:
    def __init_subclass__(cls) -> None:
        for name, assertion in vars(cls).items():
            if name.startswith("to_"):
                setattr(cls, name, explained(assertion))

    def __init__(self, subject: Any, message: str | None, timeout: float | None, negated: bool = False) -> None:
        self._subject = subject
        self._message = message
        self._timeout = timeout
        self._negated = negated

    def __getattr__(self, name: str) -> Callable[..., None]:
        if not name.startswith("not_to_"):
            raise AttributeError(f"tiller has no assertion {name}")
        opposite: Callable[..., None] = getattr(type(self)(self._subject, self._message, self._timeout, True), name[4:])
        return opposite

    def _check(self, kind: str, timeout: float | None, holds: bool = True, **fields: object) -> None:
        target = self._subject if isinstance(self._subject, Locator) else None
        limit = self._timeout if timeout is None else timeout
        self._subject._page._check(kind, target, limit, negated=self._negated == holds, **fields)

    def _has(
        self,
        kind: str,
        expected: Texts,
        timeout: float | None,
        ignore_case: bool | None = None,
        way: str = "whole",
        name: str | None = None,
    ) -> None:
        several = expected if isinstance(expected, list | tuple) else None
        texts = [expectation(each, way, ignore_case) for each in ([expected] if several is None else several)]  # type: ignore[arg-type]
        self._check(
            kind,
            timeout,
            expected=texts,
            name=name,
            list=several is not None,
            others=several is not None and way == "part",
        )

    def _is(self, kind: str, value: object, timeout: float | None, name: str | None = None) -> None:
        self._check(kind, timeout, expected=[{"as": "json", "text": json.dumps(value, default=as_json)}], name=name)


class PageAssertions(Assertions):
    def to_have_title(self, title_or_reg_exp: Text, *, timeout: float | None = None) -> None:
        self._has("title", title_or_reg_exp, timeout)

    def to_have_url(
        self, url_or_reg_exp: Text, *, timeout: float | None = None, ignore_case: bool | None = None
    ) -> None:
        url = self._subject._link.resolve(url_or_reg_exp) if isinstance(url_or_reg_exp, str) else url_or_reg_exp
        self._has("url", url, timeout, ignore_case)


class ResponseAssertions(Assertions):
    def to_be_ok(self) -> None:
        response = self._subject
        if response.ok != self._negated:
            return
        method = response._method if isinstance(response, APIResponse) else response.request.method
        is_text = re.match(r"text/|application/(.+\+)?(json|xml)", response.header_value("content-type") or "")
        body = f"\nResponse Text:\n{response.body().decode(errors='replace')[:1000]}" if is_text else ""
        exchange = f"→ {method} {response.url}\n← {response.status} {response.status_text}"
        raise TillerError(f"mismatch: a status is ok from 200 to 299\n{exchange}{body}")


class LocatorAssertions(Assertions):
    def to_be_visible(self, *, visible: bool = True, timeout: float | None = None) -> None:
        self._check("visible", timeout, visible)

    def to_be_hidden(self, *, timeout: float | None = None) -> None:
        self._check("visible", timeout, False)

    def to_be_attached(self, *, attached: bool = True, timeout: float | None = None) -> None:
        self._check("attached", timeout, attached)

    def to_have_count(self, count: int, *, timeout: float | None = None) -> None:
        self._check("count", timeout, count=count)

    def to_be_checked(
        self, *, checked: bool | None = None, indeterminate: bool | None = None, timeout: float | None = None
    ) -> None:
        if indeterminate and checked is not None:
            raise TillerError("invalid: give checked or indeterminate, but not both")
        self._is("checked", "mixed" if indeterminate else checked is not False, timeout)

    def to_be_enabled(self, *, enabled: bool = True, timeout: float | None = None) -> None:
        self._is("disabled", not enabled, timeout)

    def to_be_disabled(self, *, timeout: float | None = None) -> None:
        self._is("disabled", True, timeout)

    def to_be_editable(self, *, editable: bool = True, timeout: float | None = None) -> None:
        self._is("editable", editable, timeout)

    def to_be_empty(self, *, timeout: float | None = None) -> None:
        self._is("empty", True, timeout)

    def to_be_focused(self, *, timeout: float | None = None) -> None:
        self._is("focused", True, timeout)

    def to_be_in_viewport(self, *, ratio: float = 0, timeout: float | None = None) -> None:
        self._is("in_viewport", True, timeout, str(ratio))

    def to_have_text(
        self,
        expected: Texts,
        *,
        ignore_case: bool | None = None,
        use_inner_text: bool | None = None,
        timeout: float | None = None,
    ) -> None:
        """Of the text that a person sees. `use_inner_text` chooses the DOM's innerText or its textContent instead."""
        self._has(TEXTS[use_inner_text], expected, timeout, ignore_case)

    def to_contain_text(
        self,
        expected: Texts,
        *,
        ignore_case: bool | None = None,
        use_inner_text: bool | None = None,
        timeout: float | None = None,
    ) -> None:
        self._has(TEXTS[use_inner_text], expected, timeout, ignore_case, "part")

    def to_have_value(self, value: Text, *, timeout: float | None = None) -> None:
        self._has("value", value, timeout)

    def to_have_values(self, values: Sequence[Text], *, timeout: float | None = None) -> None:
        self._has("values", list(values), timeout)

    def to_have_attribute(
        self, name: str, value: Text | None = None, *, ignore_case: bool | None = None, timeout: float | None = None
    ) -> None:
        if value is None:
            self._is("has_attribute", True, timeout, name)
        else:
            self._has("attribute", value, timeout, ignore_case, name=name)

    def to_have_id(self, id: Text, *, timeout: float | None = None) -> None:
        self._has("attribute", id, timeout, name="id")

    def to_have_class(self, expected: Texts, *, timeout: float | None = None) -> None:
        self._has("class", expected, timeout)

    def to_contain_class(self, expected: str | Sequence[str], *, timeout: float | None = None) -> None:
        self._has("class", expected, timeout, way="classes")

    def to_have_css(self, name: str, value: Text, *, timeout: float | None = None) -> None:
        self._has("css", value, timeout, name=name)

    def to_have_js_property(self, name: str, value: object, *, timeout: float | None = None) -> None:
        self._is("js", value, timeout, name)

    def to_have_role(self, role: str, *, timeout: float | None = None) -> None:
        self._has("role", role, timeout)

    def to_have_accessible_name(
        self, name: Text, *, ignore_case: bool | None = None, timeout: float | None = None
    ) -> None:
        self._has("name", name, timeout, ignore_case)

    def to_have_accessible_description(
        self, description: Text, *, ignore_case: bool | None = None, timeout: float | None = None
    ) -> None:
        self._has("description", description, timeout, ignore_case)

    def to_have_accessible_error_message(
        self, error_message: Text, *, ignore_case: bool | None = None, timeout: float | None = None
    ) -> None:
        self._has("error", error_message, timeout, ignore_case)


class Expect:
    def __init__(self) -> None:
        self._timeout: float | None = None

    def set_options(self, *, timeout: float | None = None) -> None:
        self._timeout = timeout

    @overload
    def __call__(self, actual: Page, message: str | None = None) -> PageAssertions: ...
    @overload
    def __call__(self, actual: Locator, message: str | None = None) -> LocatorAssertions: ...
    @overload
    def __call__(self, actual: Answer, message: str | None = None) -> ResponseAssertions: ...
    def __call__(self, actual: object, message: str | None = None) -> Assertions:
        for subject, kind in ((Page, PageAssertions), (Locator, LocatorAssertions), (Answer, ResponseAssertions)):
            if isinstance(actual, subject):
                return kind(actual, message, self._timeout)
        raise TillerError(f"invalid: expect takes a page, a locator or a response, not {actual!r}")


expect = Expect()
