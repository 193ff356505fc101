"""One tab."""

import json
import re
from base64 import b64decode
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from .connection import TillerError, TillerTimeoutError
from .events import ConsoleMessage, Download, EventInfo, FileChooser
from .frame import Document, Frame, JSHandle
from .hooks import Hooks
from .inputs import Keyboard, Mouse
from .link import ActionResult, Json, milliseconds, without_none
from .locator import Locator
from .network import Request, Response
from .patterns import Text, UrlPattern, fits_url
from .protocol import ColorScheme, Fields, Media, Operation, ReducedMotion

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .browser import DoResult
    from .context import BrowserContext

__tracebackhide__ = True

LoadState = Literal["commit", "domcontentloaded", "load", "networkidle"]
IDLE_MS = 500
#: The values of document.readyState that come before each state.
UNREADY = {
    "commit": [],
    "domcontentloaded": ["loading"],
    "load": ["loading", "interactive"],
    "networkidle": ["loading", "interactive"],
}
#: A phone, which alone has an orientation, may lay a page out wider than its viewport.
VIEWPORT = """'orientation' in window
  ? { width: outerWidth, height: outerHeight } : { width: innerWidth, height: innerHeight }"""
AWAITED = "globalThis[Symbol.for('tiller-awaited')]"


def states_before(state: LoadState) -> list[str]:
    if state not in UNREADY:
        raise TillerError(f"invalid: a load state is one of {', '.join(UNREADY)}, not {state!r}")
    return UNREADY[state]


class Page(Document, Hooks):
    def __init__(self, context: "BrowserContext", tab: int) -> None:
        Hooks.__init__(self, context._link, tab)
        self.context = context
        self.keyboard = Keyboard(self)
        self.mouse = Mouse(self)
        self.main_frame = Frame(self, (), None)
        self._page = self
        self._opener: Page | None = None
        self._document: Request | None = None
        self._first_document: Request | None = None
        self._open_requests: set[Request] = set()
        self._latest_requests: deque[Request] = deque(maxlen=100)
        self._requests_made = 0
        self._owns_context = False
        self._has_closed = False
        self._has_told_of_dialog = False

    def __repr__(self) -> str:
        return f"<Page url={self._link.tabs.get(self._tab, {}).get('url')!r}>"

    def requests(self) -> list[Request]:
        """The latest hundred."""
        return list(self._latest_requests)

    def __enter__(self) -> "Page":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def do(self, goal: str) -> "DoResult":
        """Meets a goal in plain language."""
        self._link.call("pin", tab=self._tab)
        return self.context._session.do(goal)

    def check(self, selector: str, **options: Any) -> ActionResult | str:
        """Ticks the checkbox that a selector finds. A sentence is a statement, as `verify` takes."""
        try:
            has_marks = len(selector.split()) < 3 or re.search(r"[#\[>=]|[.:][a-z]|^[(/]", selector)
            is_selector = bool(options or has_marks or self.query_selector(selector))
        except TillerError:
            is_selector = False
        return self.locator(selector).check(**options) if is_selector else self.verify(selector)

    def verify(self, statement: str) -> str:
        """Checks a statement in plain language. Returns the explanation, or raises AssertionError with it."""
        self._link.call("pin", tab=self._tab)
        return self.context._session.check(statement)

    def get(self, data: str) -> Any:
        """A value, a list or a table; None when the page lacks it."""
        self._link.call("pin", tab=self._tab)
        return self.context._session.get(data)

    @property
    def url(self) -> str:
        if self.is_closed():
            raise TillerError("stale: the page has closed")
        return str(self._link.tabs[self._tab]["url"])

    @property
    def frames(self) -> list[Frame]:
        def with_children(frame: Frame) -> list[Frame]:
            return [frame, *(each for child in frame.child_frames for each in with_children(child))]

        return with_children(self.main_frame)

    @property
    def viewport_size(self) -> dict[str, int]:
        return dict(self.evaluate(VIEWPORT))

    def frame(self, name: str | None = None, *, url: UrlPattern | None = None) -> Frame | None:
        return next(
            (each for each in self.frames if (each.name == name if url is None else self._fits(url, each.url))), None
        )

    def title(self) -> str:
        return str(self._link.call("title", tab=self._tab)["value"])

    def opener(self) -> "Page | None":
        return self._opener

    def goto(self, url: str, *, timeout: float | None = None, wait_until: LoadState | None = None) -> Response | None:
        return self._navigate("navigate", timeout, wait_until, url=self._link.resolve(url))

    def reload(self, *, timeout: float | None = None, wait_until: LoadState | None = None) -> Response | None:
        return self._navigate("reload", timeout, wait_until)

    def go_back(self, *, timeout: float | None = None, wait_until: LoadState | None = None) -> Response | None:
        return self._navigate("go_back", timeout, wait_until)

    def go_forward(self, *, timeout: float | None = None, wait_until: LoadState | None = None) -> Response | None:
        return self._navigate("go_forward", timeout, wait_until)

    def set_content(self, html: str, *, timeout: float | None = None) -> None:
        self._run("set_content", None, timeout, text=html)

    def set_viewport_size(self, viewport_size: Mapping[str, int]) -> None:
        self._run("set_viewport", width=viewport_size["width"], height=viewport_size["height"])

    def emulate_media(
        self,
        *,
        media: Media | None = None,
        color_scheme: ColorScheme | None = None,
        reduced_motion: ReducedMotion | None = None,
    ) -> None:
        self._run("emulate_media", media=media, colorScheme=color_scheme, reducedMotion=reduced_motion)

    def screenshot(self, *, path: str | Path | None = None, full_page: bool = False) -> bytes:
        return self._picture(path, fullPage=full_page)

    def bring_to_front(self) -> None:
        self._run("switch_tab", tab=self._tab)

    def is_closed(self) -> bool:
        if not self.context._is_closed:
            self._link.call("news", timeout=0)
        return self._has_closed

    def close(self) -> None:
        if self._owns_context:
            self.context.close()
        elif not self.is_closed():
            self._link.call("close_page", tab=self._tab)

    def wait_for_timeout(self, timeout: float) -> None:
        self._link.wait_until(lambda: False, timeout)

    def wait_for_function(self, expression: str, *, arg: object = None, timeout: float | None = None) -> JSHandle:
        script = expression.strip().rstrip(";")
        given = f"(given => typeof given === 'function' ? given({json.dumps(arg)}) : given)(({script}\n))"
        self._check("script", None, timeout, waits=True, script=f"async () => Boolean({AWAITED} = await {given})")
        with suppress(TillerError):  # The wait has succeeded, and few callers want its value.
            return JSHandle(self.evaluate(f"() => {AWAITED}"))
        return JSHandle(None)

    def wait_for_load_state(self, state: LoadState = "load", *, timeout: float | None = None) -> None:
        is_ready = f"!{states_before(state)}.includes(document.readyState)"
        self._check("script", None, self._patience(timeout), waits=True, script=is_ready)
        for _ in range(self._patience(timeout) // IDLE_MS + 1 if state == "networkidle" else 0):
            before = (self._requests_made, set(self._open_requests))
            self.wait_for_timeout(IDLE_MS)
            if before == (self._requests_made, set()):
                return
        if state == "networkidle":
            raise TillerTimeoutError("timeout: the page kept making requests")

    def wait_for_url(self, url: UrlPattern, *, timeout: float | None = None, wait_until: LoadState = "load") -> None:
        # An address that a script changes comes with no news.
        for _ in range(self._patience(timeout) // 20 + 1):
            if self._fits(url, self.url):
                return self.wait_for_load_state(wait_until, timeout=timeout)
            self.wait_for_timeout(20)
        raise TillerTimeoutError(f"timeout: expected the URL to fit {url!r}, but it is {self.url}")

    @contextmanager
    def expect_navigation(
        self, *, url: UrlPattern = "**", timeout: float | None = None
    ) -> Iterator[EventInfo[Response]]:
        """Of another document."""

        def is_it(response: Response) -> bool:
            return response.request is self._document and response.status // 100 != 3 and self._fits(url, response.url)

        with self.expect_event("response", is_it, timeout=timeout) as info:
            yield info
        self.wait_for_load_state(timeout=timeout)

    def expect_request(
        self, url_or_predicate: Text | Callable[[Request], object], *, timeout: float | None = None
    ) -> AbstractContextManager[EventInfo[Request]]:
        return self.expect_event("request", self._to_predicate(url_or_predicate), timeout=timeout)

    def expect_response(
        self, url_or_predicate: Text | Callable[[Response], object], *, timeout: float | None = None
    ) -> AbstractContextManager[EventInfo[Response]]:
        return self.expect_event("response", self._to_predicate(url_or_predicate), timeout=timeout)

    def expect_popup(
        self, predicate: Callable[["Page"], object] | None = None, *, timeout: float | None = None
    ) -> AbstractContextManager[EventInfo["Page"]]:
        return self.expect_event("popup", predicate, timeout=timeout)

    def expect_download(
        self, predicate: Callable[[Download], object] | None = None, *, timeout: float | None = None
    ) -> AbstractContextManager[EventInfo[Download]]:
        return self.expect_event("download", predicate, timeout=timeout)

    def expect_file_chooser(
        self, predicate: Callable[[FileChooser], object] | None = None, *, timeout: float | None = None
    ) -> AbstractContextManager[EventInfo[FileChooser]]:
        return self.expect_event("filechooser", predicate, timeout=timeout)

    def expect_console_message(
        self, predicate: Callable[[ConsoleMessage], object] | None = None, *, timeout: float | None = None
    ) -> AbstractContextManager[EventInfo[ConsoleMessage]]:
        return self.expect_event("console", predicate, timeout=timeout)

    def _fits(self, pattern: UrlPattern, url: str) -> bool:
        return fits_url(pattern, url, self._link.base_url)

    def _to_predicate(self, given: Text | Callable[[Any], object]) -> Callable[[Any], object]:
        return given if callable(given) else lambda message: self._fits(given, message.url)

    def _patience(self, timeout: float | None) -> int:
        return self.context._patience(self._timeout if timeout is None else timeout)

    def _limit(self, timeout: float | None) -> int | None:
        return milliseconds(
            next((each for each in (timeout, self._timeout, self.context._timeout) if each is not None), None)
        )

    def _navigate(
        self, operation: Operation, timeout: float | None, wait_until: LoadState | None, **fields: "Unpack[Fields]"
    ) -> Response | None:
        """Gives the response to what was asked for, though the page's script may have moved on since."""
        if wait_until and not states_before(wait_until):
            raise TillerError("unsupported: a navigation returns when its page has settled, and not at its commit")
        self._link.call("news", timeout=0)
        self._first_document = None
        self._run(operation, None, timeout, **fields)
        if wait_until:
            self.wait_for_load_state(wait_until, timeout=timeout)
        request: Request | None = self._first_document
        while request and request.redirected_to:
            request = request.redirected_to
        return request._response if request else None

    def _picture(self, path: str | Path | None, **fields: object) -> bytes:
        is_jpeg = Path(path or "").suffix.lower() in (".jpg", ".jpeg")
        picture = b64decode(self._link.call("screenshot", tab=self._tab, jpeg=is_jpeg, **fields)["value"])
        if path is not None:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_bytes(picture)
        return picture

    def _send(self, target: Locator | None, **request: object) -> Json:
        self.context._answer_dialogs()
        return self._link.call("run", tab=self._tab, target=target and target._steps, **request)

    def _run(
        self,
        operation: Operation,
        target: Locator | None = None,
        timeout: float | None = None,
        *,
        changes: bool = False,
        destination: object = None,
        **fields: "Unpack[Fields]",
    ) -> Json:
        given = without_none({"type": operation, "timeout": self._limit(timeout), **fields})
        return self._send(target, op=given, changes=changes, destination=destination)

    def _act(
        self,
        operation: Operation,
        target: Locator | None = None,
        timeout: float | None = None,
        *,
        destination: object = None,
        **fields: "Unpack[Fields]",
    ) -> ActionResult:
        reply = self._run(operation, target, timeout, changes=True, destination=destination, **fields)
        return ActionResult(reply["line"], reply["changes"], reply.get("verified", True))

    def _check(
        self, kind: str, target: Locator | None, timeout: float | None, negated: bool = False, **fields: object
    ) -> None:
        self._send(target, check=kind, timeout=self._limit(timeout), **{"not": negated}, **fields)
