"""What a page and a context both take: routes, init scripts and exposed functions."""

from contextlib import ExitStack
from pathlib import Path

from .connection import TillerError
from .events import Emitter, Listener
from .link import Json, Link
from .network import APIRequestContext, RouteHandler
from .patterns import UrlPattern

__tracebackhide__ = True


class Hooks(Emitter):
    """`tab` is 0 for a context."""

    def __init__(self, link: Link, tab: int) -> None:
        super().__init__(link)
        self.request = APIRequestContext(link, patience=self._patience)
        self._tab = tab
        self._routes: list[RouteHandler] = []
        self._exposed: dict[str, Listener] = {}

    def route(self, url: UrlPattern, handler: Listener, *, times: int | None = None) -> ExitStack:
        """In a `with`, it lasts until the end of that."""
        self._link.watch()
        self._routes.append(RouteHandler(url, handler, times))
        if len(self._routes) == 1:
            self._link.call("route", tab=self._tab, on=True)
        ending = ExitStack()
        ending.callback(self.unroute, url, handler)
        return ending

    def unroute(self, url: UrlPattern, handler: Listener | None = None) -> None:
        self._routes = [each for each in self._routes if each.url != url or handler not in (None, each.handler)]
        if not self._routes:
            self.unroute_all()

    def unroute_all(self) -> None:
        self._routes = []
        self._link.call("route", tab=self._tab, on=False)

    def add_init_script(self, script: str | None = None, *, path: str | Path | None = None) -> None:
        if not isinstance(script, str) and path is None:
            raise TillerError("invalid: give a script or a path")
        self._install({"type": "add_init_script", "script": script or Path(path or "").read_text(encoding="utf-8")})

    def expose_function(self, name: str, callback: Listener) -> None:
        if name in self._exposed:
            raise TillerError(f'invalid: a function "{name}" has been exposed already')
        self._link.watch()
        self._exposed[name] = callback
        self._install({"type": "expose_function", "name": name})

    def _install(self, operation: Json) -> None:
        self._link.call("run", tab=self._tab or self._any_tab(), op=operation | {"all": not self._tab})

    def _any_tab(self) -> int:
        """A command needs a page, though it is for the whole context."""
        return next(iter(self._link.tabs), 0) or int(self._link.call("new_page")["value"])
