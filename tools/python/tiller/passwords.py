"""The passwords that this process has typed. A test's record must mask them, whichever driver took them."""

import json
import threading
from contextlib import suppress
from weakref import WeakKeyDictionary

from .connection import Connection, TillerError

MOST_KEPT = 100

#: Each open driver's thread, by its connection and its id.
_drivers: WeakKeyDictionary[Connection, dict[str, int]] = WeakKeyDictionary()
#: Of the drivers that have been stopped, oldest first.
_kept: list[str] = []


def _ask(connection: Connection, driver_id: str) -> list[str]:
    with suppress(TillerError, OSError, ValueError):  # Its process has ended.
        return list(json.loads(connection.call("list_passwords", driver_id=driver_id)))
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
