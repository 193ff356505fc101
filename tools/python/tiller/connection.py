"""One `tiller mcp` process, spoken to over its standard input and output."""

import json
import os
import shutil
import subprocess
from collections.abc import Sequence
from typing import Any


class TillerError(Exception):
    """A tool failed. `code` is one of tiller's error codes, such as "not_found"."""

    def __init__(self, text: str) -> None:
        message = json.loads(text).get("explanation", text) if text.startswith("{") else text
        super().__init__(message)
        self.code: str = message.partition(":")[0]


class Connection:
    """Starts `program`, else $TILLER_PROGRAM, else the tiller on PATH. Use it from one thread at a time."""

    def __init__(self, program: str | None = None, flags: Sequence[str] = ()) -> None:
        found = shutil.which(program or os.environ.get("TILLER_PROGRAM", "tiller"))
        if found is None:
            raise TillerError("browser: the tiller program was not found; put it on PATH, or set TILLER_PROGRAM")
        self._process = subprocess.Popen([found, "mcp", *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._last_id = 0
        client = {"name": "tiller-pytest", "version": "0.1.0"}
        self._request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self._send({"method": "notifications/initialized"})

    def call(self, tool: str, **arguments: object) -> str:
        """The text of a tool's reply."""
        __tracebackhide__ = True
        result = self._request("tools/call", {"name": tool, "arguments": arguments})
        text = "\n".join(part["text"] for part in result["content"] if part["type"] == "text")
        if result.get("isError"):
            raise TillerError(text)
        return text

    def close(self) -> None:
        self._process.communicate()

    def _send(self, message: dict[str, object]) -> None:
        assert self._process.stdin is not None
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()

    def _request(self, method: str, params: dict[str, object]) -> Any:
        assert self._process.stdout is not None
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params})
        try:
            reply = next(
                (each for each in map(json.loads, self._process.stdout) if each.get("id") == self._last_id), None
            )
        except BaseException:
            # A time-out or Ctrl+C must free the driver for the teardown that follows.
            self._send({"method": "notifications/cancelled", "params": {"requestId": self._last_id}})
            raise
        if reply is None:
            raise TillerError("crashed: tiller has exited")
        if "error" in reply:
            raise TillerError(f"invalid: {reply['error']['message']}")
        return reply["result"]
