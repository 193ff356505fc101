"""The passwords that this process has typed. A test's record must mask them, whichever driver took them."""

import json
import threading
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from .connection import Connection, TillerError, text_of

MOST_KEPT = 1000  # One that was typed key by key counts for each of its beginnings.

#: Each open driver's thread, by its connection and its id.
_drivers: WeakKeyDictionary[Connection, dict[str, int]] = WeakKeyDictionary()
#: Of the drivers that have been stopped, oldest first.
_kept: list[str] = []


def _ask(connection: Connection, driver_id: str) -> list[str]:
    replies: list[dict[str, Any]] = []
    if connection.is_running:
        connection.await_reply(connection.post("list_passwords", {"driver_id": driver_id}, replies.append))
    # Only the reply's own failure, that the driver has gone. A handler that raises meanwhile must be heard.
    with suppress(TillerError):
        return [password for reply in replies for password in json.loads(text_of(reply))]
    return []


def follow(connection: Connection, driver_id: str) -> None:
    _drivers.setdefault(connection, {})[driver_id] = threading.get_ident()


def keep(connection: Connection, driver_id: str) -> None:
    """Call before the driver is stopped."""
    _drivers[connection].pop(driver_id, None)
    latest = _ask(connection, driver_id)
    _kept[:] = [each for each in _kept if each not in latest][-MOST_KEPT:] + latest


def typed() -> list[str]:
    """A connection is for one thread, so another thread's open drivers are not asked."""
    return _kept + [
        password
        for connection, threads in list(_drivers.items())
        for driver_id, thread in list(threads.items())
        if thread == threading.get_ident()
        for password in _ask(connection, driver_id)
    ]
