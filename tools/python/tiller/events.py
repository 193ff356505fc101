"""Listening to a page or a context, and the things that they tell of."""

import inspect
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from .connection import TillerError, TillerTimeoutError
from .link import ActionResult, Link, milliseconds

if TYPE_CHECKING:
    from .locator import File
    from .page import Page

__tracebackhide__ = True

T = TypeVar("T")
Listener = Callable[..., object]

EVENTS = "close console dialog download filechooser page pageerror popup request requestfailed requestfinished response"
USUAL_TIMEOUT = 30_000


def call_with(listener: Listener, *arguments: object) -> object:
    """A listener gets as many arguments as it takes."""
    for count in range(len(arguments), 0, -1):
        with suppress(ValueError):  # A built-in may have no signature.
            try:
                inspect.signature(listener).bind(*arguments[:count])
            except TypeError:
                continue
        return listener(*arguments[:count])
    return listener()


class EventInfo(Generic[T]):
    def __init__(self, wait: Callable[[], T]) -> None:
        self._wait = wait

    @property
    def value(self) -> T:
        return self._wait()


class Emitter:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._listeners: defaultdict[str, list[tuple[Listener, bool]]] = defaultdict(list)
        self._timeout: float | None = None

    def set_default_timeout(self, timeout: float) -> None:
        self._timeout = timeout

    def on(self, event: str, f: Listener) -> None:
        self._listen(event, f, once=False)

    def once(self, event: str, f: Listener) -> None:
        self._listen(event, f, once=True)

    def remove_listener(self, event: str, f: Listener) -> None:
        self._listeners[event] = [each for each in self._listeners[event] if each[0] != f]

    @contextmanager
    def expect_event(
        self, event: str, predicate: Callable[[Any], object] | None = None, *, timeout: float | None = None
    ) -> Iterator[EventInfo[Any]]:
        found: list[object] = []

        def note(value: object) -> None:
            if not found and (predicate is None or predicate(value)):
                found.append(value)

        def wait() -> object:
            if not self._link.wait_until(lambda: found, self._patience(timeout)):
                raise TillerTimeoutError(f"timeout: no such {event} came in time")
            return found[0]

        self._link.call("news", timeout=0)  # What has happened already does not count.
        self.on(event, note)
        try:
            yield EventInfo(wait)
            wait()
        finally:
            self.remove_listener(event, note)

    def wait_for_event(
        self, event: str, predicate: Callable[[Any], object] | None = None, *, timeout: float | None = None
    ) -> Any:
        with self.expect_event(event, predicate, timeout=timeout) as info:
            return info.value

    def _patience(self, timeout: float | None) -> int:
        return milliseconds(self._timeout if timeout is None else timeout) or USUAL_TIMEOUT

    def _listen(self, event: str, listener: Listener, once: bool) -> None:
        if event not in EVENTS.split():
            raise TillerError(f'unsupported: there is no event "{event}"; there are {EVENTS}')
        self._listeners[event].append((listener, once))

    def _emit(self, event: str, value: object) -> bool:
        """Gives whether anything listens."""
        listeners = self._listeners[event]
        self._listeners[event] = [each for each in listeners if not each[1]]
        for listener, _ in listeners:
            call_with(listener, value)
        return bool(listeners)


@dataclass(frozen=True)
class ConsoleMessage:
    page: "Page"
    type: str
    text: str


@dataclass(frozen=True)
class Dialog:
    """An alert, and the question before a page is left, have been accepted before a listener hears of them."""

    page: "Page"
    type: str
    message: str
    default_value: str = ""
    is_open: bool = False

    def accept(self, prompt_text: str | None = None) -> None:
        if self.is_open:
            self.page._run("handle_dialog", accept=True, text=prompt_text)

    def dismiss(self) -> None:
        if self.is_open:
            self.page._run("handle_dialog", accept=False)
        elif self.type != "alert":
            raise TillerError(f"unsupported: the {self.type} dialog has been answered already")


@dataclass(frozen=True)
class FileChooser:
    """It stays open until the page's next action."""

    page: "Page"

    def set_files(self, files: "File | Sequence[File]", *, timeout: float | None = None) -> ActionResult:
        return self.page._act("give_files", None, timeout, filePath=self.page.context._paths_of(files))


@dataclass(frozen=True)
class Download:
    """A page tells of it once it has ended."""

    page: "Page"
    suggested_filename: str
    saved_as: Path | None

    def failure(self) -> str | None:
        return None if self.saved_as else "the download did not end well"

    def path(self) -> Path:
        if self.saved_as is None:
            raise TillerError(f"storage: {self.suggested_filename} was not saved")
        return self.saved_as

    def save_as(self, path: str | Path) -> None:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(self.path(), path)
