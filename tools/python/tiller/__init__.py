"""Drives a browser through `tiller mcp`."""

from .browser import Browser, DoResult, Element
from .connection import Connection, TillerError

__all__ = ["Browser", "Connection", "DoResult", "Element", "TillerError"]
