"""A context's calls of the `drive_page` tool, and the news that comes back with them."""

import json
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin

from .connection import Connection, TillerError, TillerTimeoutError, text_of

__tracebackhide__ = True

LONGEST_TIMEOUT = 3_600_000
#: tiller gives these only once it has waited in vain.
AWAITED_CODES = {"timeout", "not_found", "covered", "disabled"}
STRICTNESS = "\nThis is a strict mode violation: a locator must mean one element."

#: What a call fails with when its driver is stopped under it.
STOPPED_CODES = {"stale", "cancelled"}

Json = dict[str, Any]


class ClosedError(TillerError):
    """A call failed because its context is being closed."""


@dataclass(frozen=True)
class ActionResult:
    """What an action did, and what changed because of it, as an agent would be told."""

    summary: str
    changes: str
    verified: bool


def milliseconds(timeout: float | None) -> int | None:
    """0 is as long as tiller waits for anything."""
    return None if timeout is None else min(max(round(timeout), 1), LONGEST_TIMEOUT) if timeout else LONGEST_TIMEOUT


def without_none(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def error_of(error: Json, request: Json) -> TillerError:
    """Its last line has the words that a suite from Playwright may look for."""
    text = f"{error['code']}: {error['message']}"
    if error["code"] not in AWAITED_CODES:
        return TillerError(text + STRICTNESS * (error["code"] == "ambiguous"), error.get("actual"))
    timeout = request.get("op", request).get("timeout")
    return TillerTimeoutError(text + (f"\nTimeout {timeout}ms exceeded." if timeout else ""), error.get("actual"))


class Link:
    """`hear` gets each piece of news, in order. `after_news` follows them."""

    def __init__(
        self, connection: Connection, driver_id: str, hear: Callable[[Json], None], after_news: Callable[[], None]
    ) -> None:
        self.connection = connection
        self.driver_id = driver_id
        self.tabs: dict[int, Json] = {}
        self.base_url = ""
        self.is_closing = False
        self._hear = hear
        self._after_news = after_news
        self._news: deque[Json] = deque()
        self._is_watching = False

    def resolve(self, url: str) -> str:
        """Under a base URL, "orders" is a path and not a host."""
        return urljoin(self.base_url, url) if self.base_url and ":" not in url.partition("/")[0] else url

    def call(self, name: str, /, **fields: object) -> Json:
        """Raises the reply's error, once its news has been heard."""
        replies: list[Json] = []
        self.connection.await_reply(self._post(name, fields, lambda reply: replies.append(self._take(reply))))
        if "news" in replies[0]:
            self._deliver()
        if error := replies[0].get("error"):
            failure = error_of(error, fields)
            raise ClosedError(failure.message) if self.is_closing and failure.code in STOPPED_CODES else failure
        return replies[0]

    def watch(self) -> None:
        """From now on, news that a page waits on is heard during any call of the connection."""

        def receive(reply: Json) -> None:
            self._is_watching = False
            if self._take_unless_closed(reply):
                self.watch()
                self._deliver()

        if not self._is_watching:
            self._is_watching = True
            self._post("news", {}, receive)

    def wait_until(self, is_done: Callable[[], object], timeout: float) -> bool:
        """Hears the news until then, or for that many milliseconds."""
        end = time.monotonic() + timeout / 1000
        asked: list[bool] = []

        def receive(reply: Json) -> None:
            asked.clear()
            if self._take_unless_closed(reply):
                self._deliver()
            elif end > time.monotonic() and is_waiting:
                raise TillerError("stale: the context has been closed")

        is_waiting = True
        try:
            while not is_done() and (left := end - time.monotonic()) > 0:
                if not asked:
                    asked.append(True)
                    self._post("news", {"any": True, "timeout": round(1000 * left) + 1}, receive)
                self.connection.read_reply()
        finally:
            is_waiting = False
        return bool(is_done())

    def _post(self, name: str, fields: Json, receive: Callable[[Json], None]) -> int:
        request = {"call": name, **without_none(fields)}
        return self.connection.post("drive_page", {"driver_id": self.driver_id, "request": request}, receive)

    def _take(self, message: Json) -> Json:
        try:
            reply: Json = json.loads(text_of(message))
        except TillerError as error:
            raise ClosedError("stale: the context has been closed") if self.is_closing else error from None
        self._news.extend(reply.get("news", []))
        self.tabs = {tab["tab"]: tab for tab in reply["tabs"]}
        return reply

    def _take_unless_closed(self, message: Json) -> bool:
        try:
            self._take(message)
        except TillerError:
            return False
        return True

    def _deliver(self) -> None:
        try:
            while self._news:
                self._hear(self._news.popleft())
            self._after_news()
        except ClosedError:
            # A handler cannot answer a request whose context has gone meanwhile.
            if not self.is_closing:
                raise
