"""Drives a browser through `tiller mcp`. `tiller.sync_api` has the names of Playwright's synchronous API."""

from .assertions import expect
from .browser import Browser, DoResult, Download, Element, Response
from .connection import Connection, TillerError
from .context import BrowserContext
from .launcher import launch
from .locator import Locator
from .page import Page

__all__ = [
    "Browser",
    "BrowserContext",
    "Connection",
    "DoResult",
    "Download",
    "Element",
    "Locator",
    "Page",
    "Response",
    "TillerError",
    "expect",
    "launch",
]
