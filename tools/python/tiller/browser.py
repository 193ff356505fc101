"""One browser session, in the manner of Alumnium's API."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from . import passwords
from .connection import Connection, TillerError
from .context import BrowserContext
from .page import Page


@dataclass(frozen=True)
class DoResult:
    explanation: str
    steps: list[str]
    changes: str
    resolved_by: str


@dataclass(frozen=True)
class Download:
    name: str
    path: Path
    size: int


@dataclass(frozen=True)
class Response:
    status: int
    headers: dict[str, str]
    body: Any


@dataclass(frozen=True)
class Element:
    browser: "Browser"
    ref: str

    def click(self) -> str:
        return self.browser.act({"type": "click_element", "ref": self.ref})

    def send_keys(self, text: str) -> str:
        return self.browser.act({"type": "send_keys", "ref": self.ref, "text": text})

    def evaluate(self, script: str) -> Any:
        """`script` is a function, which is called with the element."""
        __tracebackhide__ = True
        return self.browser.run({"type": "evaluate", "ref": self.ref, "script": script})[0]

    def download(self) -> Download:
        """Clicks, and gives the file that came of it."""
        __tracebackhide__ = True
        earlier = self.browser.downloads
        self.click()
        new = [each for each in self.browser.downloads if each not in earlier]
        if not new:
            raise TillerError("not_found: the click downloaded nothing")
        return new[-1]

    @property
    def text(self) -> str:
        return str(self.browser.get(f"the text of {self.ref}"))


class Browser:
    """`capabilities` are those of the `start_driver` tool."""

    def __init__(self, connection: Connection, started: str = "", /, **capabilities: object) -> None:
        """`started` is the reply of a driver that has been started already."""
        self._connection = connection
        self.has_quit = False
        self._base_url = str(capabilities.get("baseUrl") or "")
        reply = json.loads(started or connection.call("start_driver", capabilities=capabilities))
        self.driver_id: str = reply["driver_id"]
        passwords.follow(connection, self.driver_id)
        if ignored := reply.get("ignored"):
            self.quit()
            raise TillerError(f"unsupported: {ignored[0]} is not a capability; they are spelt like timezoneId")

    @cached_property
    def context(self) -> BrowserContext:
        return BrowserContext(self)

    @cached_property
    def page(self) -> Page:
        """The first tab, with the names of Playwright's synchronous API."""
        return self.context._page_of(min(self.context._link.tabs))

    def do(self, goal: str) -> DoResult:
        """Raises TillerError when the goal is not met."""
        __tracebackhide__ = True
        reply = self._call("do", goal=goal)
        steps = [step["name"] for step in reply["performed_steps"]]
        return DoResult(reply["explanation"], steps, reply.get("changes", ""), reply["resolved_by"])

    def check(self, statement: str, vision: bool = False) -> str:
        """Returns the explanation, or raises AssertionError with it."""
        __tracebackhide__ = True
        reply = self._call("check", statement=statement, vision=vision)
        if reply["result"] != "success":
            raise AssertionError(reply["explanation"])
        return str(reply["explanation"])

    def get(self, data: str, vision: bool = False) -> Any:
        """A value, a list or a table; None when the page lacks it."""
        return self._call("get", data=data, vision=vision)["value"]

    def act(self, *operations: dict[str, object]) -> str:
        __tracebackhide__ = True
        return self._connection.call("act", ops=operations, driver_id=self.driver_id)

    def run(self, *operations: dict[str, object]) -> list[Any]:
        """As `act`, but gives each operation's value, or None for one that has none."""
        __tracebackhide__ = True
        return [result.get("value") for result in self._call("run_operations", ops=operations)["results"]]

    def evaluate(self, script: str) -> Any:
        __tracebackhide__ = True
        return self.run({"type": "evaluate", "script": script})[0]

    def request(self, method: str, url: str, body: object = None, headers: dict[str, str] | None = None) -> Response:
        """With the browser's cookies. A body that is JSON comes decoded."""
        __tracebackhide__ = True
        sent = {"type": "http_request", "method": method, "url": url, "body": body, "headers": headers}
        return Response(**self.run(sent)[0])

    @property
    def downloads(self) -> list[Download]:
        """Those that have been saved, oldest first."""
        return [
            Download(each["name"], Path(each["path"]), each["size"])
            for each in self._call("run_operations")["downloads"]
        ]

    def find(self, description: str) -> Element:
        """`description` is a target as a literal step names one: 'the "Pay" button'."""
        found = re.search(r"^found .*(?<!\\)\[(e\d+)\]", self.do(f"Find {description}").explanation)
        if found is None:
            raise TillerError(f"not_found: {description} names no single element")
        return Element(self, found[1])

    def quit(self, save_cache: bool = False) -> None:
        self._begin_closing()
        passwords.keep(self._connection, self.driver_id)
        self._call("stop_driver", save_cache=save_cache)
        self.has_quit = True
        if "context" in vars(self):
            self.context._end()

    def _begin_closing(self) -> None:
        if "context" in vars(self):
            self.context._link.is_closing = True

    def _call(self, tool: str, **arguments: object) -> Any:
        __tracebackhide__ = True
        return json.loads(self._connection.call(tool, driver_id=self.driver_id, **arguments))
