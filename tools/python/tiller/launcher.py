"""Starting a browser outside pytest."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import browser
from .connection import Connection, TillerError
from .context import BrowserContext
from .network import APIRequestContext
from .page import Page

__tracebackhide__ = True

#: The capability that each option of new_context() is.
CAPABILITIES = {
    "base_url": "baseUrl",
    "color_scheme": "colorScheme",
    "device_scale_factor": "deviceScaleFactor",
    "extra_http_headers": "headers",
    "geolocation": "geolocation",
    "has_touch": "hasTouch",
    "ignore_https_errors": "acceptInsecureCerts",
    "is_mobile": "isMobile",
    "locale": "locale",
    "offline": "offline",
    "permissions": "permissions",
    "proxy": "proxy",
    "timezone_id": "timezoneId",
    "user_agent": "userAgent",
    "viewport": "viewport",
}


class Browser:
    def __init__(self, connection: Connection, capabilities: dict[str, object]) -> None:
        self._connection = connection
        self._capabilities = capabilities
        self._contexts: list[BrowserContext] = []
        self._is_open = True

    def __enter__(self) -> "Browser":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def contexts(self) -> list[BrowserContext]:
        self._contexts = [each for each in self._contexts if not each._is_closed]
        return list(self._contexts)

    def is_connected(self) -> bool:
        return self._is_open

    def new_context(
        self, *, storage_state: str | Path | Mapping[str, Any] | None = None, **options: object
    ) -> BrowserContext:
        if unknown := sorted(options.keys() - CAPABILITIES.keys()):
            raise TillerError(f"unsupported: a context has no option {unknown[0]}; it has {', '.join(CAPABILITIES)}")
        own: dict[str, Any] = {CAPABILITIES[name]: value for name, value in options.items()}
        if screen := {name: own.pop(name) for name in ("deviceScaleFactor", "hasTouch", "isMobile") if name in own}:
            own["device"] = screen | (own.pop("viewport", None) or {})
        context = browser.Browser(self._connection, **(self._capabilities | own)).context
        self._contexts = [*self.contexts, context]
        if storage_state is not None:
            state = (
                storage_state if isinstance(storage_state, Mapping) else json.loads(Path(storage_state).read_bytes())
            )
            context._link.call("add_state", cookies=state.get("cookies"), origins=state.get("origins"))
        return context

    def new_page(self, **options: Any) -> Page:
        """In a context of its own, which closes with it."""
        page = self.new_context(**options).new_page()
        page._owns_context = True
        return page

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            try:
                for context in self.contexts:
                    context.close()
            finally:
                self._connection.close()


def launch(name: str = "chromium", *, headless: bool = True, executable_path: str | Path | None = None) -> Browser:
    """`with launch() as browser:` ends it afterwards."""
    flags = [f"--browser-path={executable_path}"] if executable_path else []
    return Browser(Connection(flags=flags), {"browserName": name, "headless": headless})


@dataclass
class BrowserType:
    name: str
    launched: list[Browser] = field(default_factory=list)

    def launch(self, **options: Any) -> Browser:
        self.launched.append(launch(self.name, **options))
        return self.launched[-1]


@dataclass
class APIRequest:
    """Requests with cookies of their own. A browser keeps those, so one is started."""

    browsers: BrowserType

    def new_context(self, **options: Any) -> APIRequestContext:
        own = self.browsers.launch()
        return APIRequestContext(own.new_context(**options)._link, own.close)


class Playwright:
    def __init__(self) -> None:
        self.chromium = BrowserType("chromium")
        self.request = APIRequest(self.chromium)
        self.firefox = BrowserType("firefox")

    def __enter__(self) -> "Playwright":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> "Playwright":
        return self

    def stop(self) -> None:
        for each in self.chromium.launched + self.firefox.launched:
            each.close()


def sync_playwright() -> Playwright:
    return Playwright()
