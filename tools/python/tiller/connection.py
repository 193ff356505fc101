"""One `tiller mcp` process, spoken to over its standard input and output."""

import json
import os
import shutil
import subprocess
import sysconfig
from collections.abc import Callable, Sequence
from typing import Any

from .program import PROGRAM_FOLDER

__tracebackhide__ = True


class TillerError(Exception):
    """A tool failed. `code` is one of tiller's error codes, such as "not_found"."""

    def __init__(self, text: str, actual: object = None) -> None:
        #: What a check that failed saw in place of what it expected.
        self.actual = actual
        self.message: str = json.loads(text).get("explanation", text) if text.startswith("{") else text
        super().__init__(self.message)
        self.code: str = self.message.partition(":")[0]


class TillerTimeoutError(TillerError):
    """What was awaited did not come in time."""


def text_of(reply: dict[str, Any]) -> str:
    """Of a tool's reply. Raises its failure."""
    if "error" in reply:
        raise TillerError(f"invalid: {reply['error']['message']}")
    text = "\n".join(part["text"] for part in reply["result"].get("content", []) if part["type"] == "text")
    if reply["result"].get("isError"):
        raise TillerError(text)
    return text


class Connection:
    """Starts `program`, else $TILLER_PROGRAM, else the tiller that is installed. Use it from one thread at a time."""

    def __init__(self, program: str | None = None, flags: Sequence[str] = ()) -> None:
        folders = os.pathsep.join([str(PROGRAM_FOLDER), sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
        found = shutil.which(program or os.environ.get("TILLER_PROGRAM", "tiller"), path=folders)
        if found is None:
            raise TillerError("browser: the tiller program was not found; put it on PATH, or set TILLER_PROGRAM")
        self._process = subprocess.Popen([found, "mcp", *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._last_id = 0
        self._receivers: dict[int, Callable[[dict[str, Any]], None]] = {}
        client = {"name": "tiller-pytest", "version": "0.1.0"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        replies: list[dict[str, Any]] = []
        self.await_reply(self._request("initialize", hello, replies.append))
        text_of(replies[0])
        self._send({"method": "notifications/initialized"})

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def call(self, tool: str, **arguments: object) -> str:
        """The text of a tool's reply."""
        replies: list[dict[str, Any]] = []
        self.await_reply(self.post(tool, arguments, replies.append))
        return text_of(replies[0])

    def post(self, tool: str, arguments: dict[str, object], receive: Callable[[dict[str, Any]], None]) -> int:
        """Does not wait. `receive` gets the reply when some call comes to read it. Gives the call's id."""
        return self._request("tools/call", {"name": tool, "arguments": arguments}, receive)

    def await_reply(self, call: int) -> None:
        try:
            while call in self._receivers:
                self.read_reply()
        except BaseException:
            # A time-out or Ctrl+C must free the driver for the teardown that follows.
            if self._receivers.pop(call, None) and self.is_running:
                self._send({"method": "notifications/cancelled", "params": {"requestId": call}})
            raise

    def read_reply(self) -> None:
        """Of any call."""
        assert self._process.stdout is not None
        line = self._process.stdout.readline()
        if not line:
            self._process.wait()
            raise TillerError("crashed: tiller has exited; any reason is on standard error")
        reply = json.loads(line)
        if receive := self._receivers.pop(reply.get("id"), None):
            receive(reply)

    def close(self) -> None:
        for call in self._receivers if self.is_running else []:
            self._send({"method": "notifications/cancelled", "params": {"requestId": call}})
        self._receivers.clear()
        self._process.communicate()

    def _send(self, message: dict[str, object]) -> None:
        assert self._process.stdin is not None
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}, allow_nan=False).encode() + b"\n")
        self._process.stdin.flush()

    def _request(self, method: str, params: object, receive: Callable[[dict[str, Any]], None]) -> int:
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params})
        self._receivers[self._last_id] = receive
        return self._last_id
