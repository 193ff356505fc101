"""Tests of the built program, as its users run it."""

import json
import os
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("TILLER_PROGRAM", str(ROOT / "build/tiller"))


@pytest.fixture(scope="session")
def shop():
    with subprocess.Popen([sys.executable, ROOT / "tests/shop/server.py"], stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().split()[-1]
        server.terminate()


@pytest.fixture(scope="session")
def wiki():
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=ROOT / "tests/program/wiki")
    )
    threading.Thread(target=server.serve_forever).start()
    yield f"localhost:{server.server_port}"
    server.shutdown()


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch, shop):
    monkeypatch.chdir(tmp_path)
    for name in ("TILLER_HOME", "TILLER_LLM_ENDPOINT", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TILLER_MODEL", "none")
    monkeypatch.setenv("TILLER_BASE_URL", shop)
    monkeypatch.setenv("TILLER_PROGRAM", PROGRAM)


@pytest.fixture
def run():
    def run(*arguments, status=0, stdin="", **variables):
        command = [PROGRAM, *map(str, arguments)]
        done = subprocess.run(
            command, input=stdin, capture_output=True, text=True, env=os.environ | variables, timeout=240
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


class Server:
    """`tiller mcp`, spoken to line by line."""

    def __init__(self, *arguments, **variables):
        self.process = subprocess.Popen(
            [PROGRAM, "mcp", *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | variables
        )

    def write(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def send(self, method, params=None, **members):
        self.write(json.dumps({"jsonrpc": "2.0", **members, "method": method, "params": params or {}}).encode())

    def read(self):
        return json.loads(self.process.stdout.readline().decode("utf-8"))

    def request(self, method, params=None):
        self.send(method, params, id="r")
        return self.read()

    def result(self, tool, **arguments):
        return self.request("tools/call", {"name": tool, "arguments": arguments})["result"]

    def call(self, tool, **arguments):
        return self.result(tool, **arguments)["content"][0]["text"]

    def act(self, kind, **fields):
        return self.call("act", ops=[{"type": kind, **fields}])


@pytest.fixture
def serve():
    servers = []

    def serve(*arguments, **variables):
        servers.append(Server(*arguments, **variables))
        return servers[-1]

    yield serve
    for server in servers:
        if server.process.returncode is None:
            server.process.communicate(timeout=60)
            assert server.process.returncode == 0
