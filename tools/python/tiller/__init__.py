"""Drives a browser through `tiller mcp`."""

from .browser import Browser, DoResult, Download, Element, Response
from .connection import Connection, TillerError

__all__ = ["Browser", "Connection", "DoResult", "Download", "Element", "Response", "TillerError"]
