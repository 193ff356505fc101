"""A test's failure in words, for tiller's history and evidence.

pytest's own report cuts long values in the middle, and no mask recognises the pieces of a password. So this has each
value whole, or not at all.
"""

import re
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass

import pytest

if sys.version_info < (3, 11):
    from exceptiongroup import BaseExceptionGroup  # pytest requires it there.

CUT = "..."


@dataclass
class Comparison:
    """One that an `assert` found false."""

    summary: str  # pytest's first line about it.
    left: object
    operator: str
    right: object

    def __str__(self) -> str:
        try:
            return f"{self.left!r} {self.operator} {self.right!r}"
        except Exception as error:  # A test's own __repr__ may raise anything.
            return f"(the values cannot be shown: {type(error).__name__})"


def frames_of(error: BaseException) -> list[traceback.FrameSummary]:
    """Without those of pytest itself, or those that ask to be hidden."""
    shown = (
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not str(frame.f_globals.get("__name__")).startswith(("_pytest.", "pluggy."))
        and not frame.f_locals.get("__tracebackhide__", frame.f_globals.get("__tracebackhide__"))
    )
    return traceback.StackSummary.extract(shown)


def lines_of(error: BaseException, comparisons: list[Comparison]) -> Iterator[str]:
    frames = frames_of(error)
    message = "".join(traceback.format_exception_only(type(error), error)).rstrip()
    # pytest's explanation comes after the assertion's own message, if that has one.
    explanation = re.search(r"(?:^|^AssertionError: )(assert .*)", message, re.MULTILINE | re.DOTALL)
    values: list[str] = []
    if isinstance(error, AssertionError) and explanation and CUT in explanation[1]:
        message = message[: explanation.start(1)] + (frames[-1].line or "" if frames else "")
        latest = {each.summary: each for each in comparisons}
        values = [f"It compared {each}" for summary, each in latest.items() if summary in explanation[1]]
    yield message
    yield from (line.rstrip() for line in traceback.format_list(frames))
    yield from values


def describe(failure: pytest.ExceptionInfo[BaseException], comparisons: list[Comparison]) -> str:
    """The failure's message comes first. Then come its traceback, and the errors that led to it."""
    errors = [failure.value]
    for error in errors:
        earlier = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        grouped = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
        errors.extend(each for each in (*grouped, earlier) if each is not None and each not in errors)
    return "\nAfter ".join("\n".join(lines_of(each, comparisons)) for each in errors)
