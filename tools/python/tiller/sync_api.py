"""In place of `playwright.sync_api`."""

from .assertions import LocatorAssertions, PageAssertions, expect
from .connection import TillerError as Error
from .connection import TillerTimeoutError as TimeoutError
from .context import BrowserContext
from .events import ConsoleMessage, Dialog, Download, FileChooser
from .frame import Frame, JSHandle
from .inputs import Keyboard, Mouse
from .launcher import Browser, BrowserType, Playwright, sync_playwright
from .locator import ElementHandle, FrameLocator, Locator
from .network import APIRequestContext, APIResponse, Request, Response, Route
from .page import Page

__all__ = [
    "APIRequestContext",
    "APIResponse",
    "Browser",
    "BrowserContext",
    "BrowserType",
    "ConsoleMessage",
    "Dialog",
    "Download",
    "ElementHandle",
    "Error",
    "FileChooser",
    "Frame",
    "FrameLocator",
    "JSHandle",
    "Keyboard",
    "Locator",
    "LocatorAssertions",
    "Mouse",
    "Page",
    "PageAssertions",
    "Playwright",
    "Request",
    "Response",
    "Route",
    "TimeoutError",
    "expect",
    "sync_playwright",
]
