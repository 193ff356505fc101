"""A new context takes as long as a short test, so the next test's driver is started while this one runs."""

import copy
import json
from contextlib import suppress
from typing import Any

from .connection import Connection, TillerError, text_of


class SpareDriver:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._call = 0
        self._capabilities: dict[str, object] = {}
        self._replies: list[dict[str, Any]] = []

    def start(self, capabilities: dict[str, object]) -> None:
        self._capabilities = copy.deepcopy(capabilities)
        self._call = self._connection.post("start_spare_driver", {"capabilities": capabilities}, self._replies.append)

    def take(self, capabilities: dict[str, object] | None) -> str:
        """The reply of its start, if it has those capabilities. Otherwise it is stopped, and this gives ""."""
        self._connection.await_reply(self._call)
        # A test that must start its own driver meets the same error.
        with suppress(TillerError):
            started = text_of(self._replies.pop()) if self._replies else ""
            if started and capabilities == self._capabilities:
                return started
            if started:
                self._connection.call("stop_driver", driver_id=json.loads(started)["driver_id"])
        return ""
