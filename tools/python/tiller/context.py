"""Pages that share cookies, storage and routes. All of their news comes through here."""

import json
import mimetypes
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from .connection import TillerError
from .events import ConsoleMessage, Dialog, Download, EventInfo, FileChooser, call_with
from .hooks import Hooks
from .link import Json, Link
from .locator import File, as_list
from .network import Request, Response, Route
from .page import Page

if TYPE_CHECKING:
    from .browser import Browser

__tracebackhide__ = True


class BrowserContext(Hooks):
    def __init__(self, session: "Browser") -> None:
        super().__init__(Link(session._connection, session.driver_id, self._hear, self._after_news), 0)
        self._session = session
        base_url = session._base_url
        self._link.base_url = base_url if "://" in base_url or not base_url else f"http://{base_url}"
        self._pages: dict[int, Page] = {}
        self._requests: dict[str, Request] = {}
        self._early_changes: dict[tuple[str, str], Json] = {}
        self._folder: Path | None = None
        self._is_closed = False
        self._link.call("news", timeout=0)

    def __enter__(self) -> "BrowserContext":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def pages(self) -> list[Page]:
        return [page for page in list(self._pages.values()) if not page.is_closed()]

    def new_page(self) -> Page:
        """A context starts with a blank tab, which is its first page."""
        spare = [tab for tab in self._link.tabs if tab not in self._pages]
        return self._page_of(spare[0] if spare else self._link.call("new_page")["value"])

    def expect_page(
        self, predicate: Callable[[Page], object] | None = None, *, timeout: float | None = None
    ) -> AbstractContextManager[EventInfo[Page]]:
        return self.expect_event("page", predicate, timeout=timeout)

    def cookies(self, urls: str | Sequence[str] = ()) -> list[Json]:
        def is_for(cookie: Json, url: str) -> bool:
            parts = urlsplit(url)
            is_for_host = f".{parts.hostname}".endswith("." + cookie["domain"].lstrip("."))
            is_safe = not cookie["secure"] or parts.scheme == "https" or parts.hostname in ("localhost", "127.0.0.1")
            return is_for_host and is_safe and (parts.path or "/").startswith(cookie["path"])

        wanted = [urls] if isinstance(urls, str) else urls
        return [
            each
            for each in self._link.call("cookies")["value"]
            if not wanted or any(is_for(each, url) for url in wanted)
        ]

    def add_cookies(self, cookies: Sequence[Mapping[str, object]]) -> None:
        def with_path(cookie: Mapping[str, object]) -> Json:
            folder = urlsplit(str(cookie.get("url", ""))).path.rpartition("/")[0]
            return {"path": folder or "/", **cookie}

        self._link.call("add_state", cookies=[with_path(each) for each in cookies])

    def clear_cookies(self) -> None:
        self.add_cookies([cookie | {"expires": 1} for cookie in self.cookies()])

    def storage_state(self, *, path: str | Path | None = None) -> Json:
        saved = self._new_folder() / "state.json"
        self._link.call("run", tab=self._any_tab(), op={"type": "save_state", "path": str(saved)})
        state: Json = json.loads(saved.read_bytes())
        if path is not None:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(saved, path)
        return state

    def set_offline(self, offline: bool) -> None:
        self._link.call("run", tab=self._any_tab(), op={"type": "emulate", "offline": offline})

    def set_geolocation(self, geolocation: Mapping[str, float]) -> None:
        self._link.call("run", tab=self._any_tab(), op={"type": "emulate", **geolocation})

    def close(self) -> None:
        # A handler may call this while an earlier call is still waiting.
        if not self._is_closed and not self._link.is_closing:
            self._session.quit()

    def _end(self) -> None:
        self._is_closed = True
        if self._folder:
            shutil.rmtree(self._folder)
        self._link.tabs = {}
        self._after_news()
        self._emit("close", self)

    def _new_folder(self) -> Path:
        """tiller reads and writes only under the working directory, so other files go through here."""
        self._folder = self._folder or Path(tempfile.mkdtemp(prefix="tiller-files-", dir=Path.cwd()))
        return Path(tempfile.mkdtemp(dir=self._folder))

    def _paths_of(self, files: File | Sequence[File]) -> list[str]:
        return [str(self._within_reach(each)) for each in as_list(files)]

    def _within_reach(self, file: File) -> Path:
        if isinstance(file, Mapping):
            if file.get("mimeType") != (usual := mimetypes.guess_type(file["name"])[0] or "application/octet-stream"):
                raise TillerError(f"unsupported: the browser takes the type from the name, and so gives {usual}")
            written = self._new_folder() / Path(file["name"]).name
            written.write_bytes(file["buffer"])
            return written
        path = Path(file).resolve(strict=True)
        if path.is_relative_to(Path.cwd()):
            return path
        copy = self._new_folder() / path.name
        return Path(shutil.copytree(path, copy) if path.is_dir() else shutil.copy2(path, copy))

    def _page_of(self, tab: int) -> Page:
        if tab not in self._pages:
            self._pages[tab] = Page(self, tab)
        return self._pages[tab]

    def _note_changes(self, asked: tuple[str, str], changes: Json) -> None:
        """The request that listeners hear of shows what a route changed. They may not have heard of it yet."""
        known = self._requests.get(asked[0])
        if known and known.url == asked[1]:
            known._change(changes)
        else:
            self._early_changes[asked] = changes

    def _tell(self, page: Page | None, event: str, value: object) -> bool:
        return any([page is not None and page._emit(event, value), self._emit(event, value)])

    def _hear(self, news: Json) -> None:
        kind = news["kind"]
        page = self._page_of(news["tab"]) if news["tab"] else None
        if kind in ("request", "response", "end"):
            self._hear_of_request(page, news)
        elif kind == "route":
            handlers = self._routes + (page._routes if page else [])
            Route(self._link, Request(page, news), handlers).fallback()
        elif kind == "download":
            for each in [page] if page else self._pages.values():
                each._emit(kind, Download(each, news["name"], Path(news["path"]) if news["isSaved"] else None))
        elif page is not None:
            self._hear_of_page(page, news)

    def _hear_of_page(self, page: Page, news: Json) -> None:
        kind = news["kind"]
        if kind == "page":
            page._opener = self._pages.get(news["opener"])
            if page._opener:
                page._opener._emit("popup", page)
            self._emit("page", page)
        elif kind == "console" and news["isUncaught"]:
            self._tell(page, "pageerror", TillerError(news["text"]))
        elif kind == "console":
            self._tell(page, kind, ConsoleMessage(page, news["level"], news["text"]))
        elif kind == "dialog":
            self._tell(page, kind, Dialog(page, news["type"], news["message"]))
        elif kind == "filechooser":
            page._emit(kind, FileChooser(page))
        elif kind == "asking":
            page._has_told_of_dialog = False
        elif kind == "call" and (function := (self._exposed | page._exposed).get(news["name"])):
            try:
                reply: dict[str, Any] = {"value": call_with(function, *json.loads(news["arguments"]))}
            except Exception as error:
                reply = {"value": str(error), "failed": True}
            self._link.call("return", tab=page._tab, id=news["id"], **reply)

    def _hear_of_request(self, page: Page | None, news: Json) -> None:
        request = self._requests.get(news["id"])
        if request and "sentHeaders" in news:
            request._sent_headers = news["sentHeaders"]
        if news["kind"] == "request":
            earlier, request = request, Request(page, news)
            self._requests[news["id"]] = request
            request._change(self._early_changes.pop((news["id"], request.url), {}))
            if earlier:
                request.redirected_from, earlier.redirected_to = earlier, request
            if page:
                page._requests_made += 1
                page._latest_requests.append(request)
                if news["isForTab"] and request.is_navigation_request():
                    page._document = request
                    page._first_document = page._first_document or request
                    page._open_requests.clear()
                page._open_requests.add(request)
            self._tell(page, "request", request)
        elif request and news["kind"] == "response":
            request._response = Response(self._link, request, news)
            self._tell(page, "response", request._response)
        elif request and not request._has_ended:
            request._has_ended = True
            # Firefox ends a step of a redirect before it tells that another follows.
            may_go_on = request._response and "location" in request._response.headers and not news["failure"]
            if news["failure"] != "redirected" and not may_go_on:
                request.failure = news["failure"] or None
                del self._requests[news["id"]]
            if page:
                page._open_requests.discard(request)
            self._tell(page, "requestfailed" if request.failure else "requestfinished", request)

    def _after_news(self) -> None:
        for page in list(self._pages.values()):
            if page._tab not in self._link.tabs and not page._has_closed:
                page._has_closed = True
                page._emit("close", page)
        self._answer_dialogs()

    def _answer_dialogs(self) -> None:
        """A confirm or a prompt that nothing listens for is dismissed."""
        for tab in list(self._link.tabs.values()):
            if "dialog" in tab and not (page := self._page_of(tab["tab"]))._has_told_of_dialog:
                page._has_told_of_dialog = True
                asked = tab["dialog"]
                dialog = Dialog(page, asked["type"], asked["message"], asked["defaultValue"], is_open=True)
                if not self._tell(page, "dialog", dialog):
                    dialog.dismiss()
