"""Tests of the built program, as its users run it."""

import json
import os
import queue
import re
import select
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import tiller
from tiller.launcher import Browser

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("TILLER_PROGRAM", str(ROOT / "build/tiller"))
# Each of the processes that run tests side by side has its own.
FIRST_PORT = 12000 + 500 * int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
unused_ports = iter(range(FIRST_PORT, FIRST_PORT + 500))


def pytest_configure(config):
    config.addinivalue_line("markers", "full: slow and seldom broken, so that only `tools/test full` runs it")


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


@pytest.fixture
def scratch():
    # Short, because the browser puts a socket in it.
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def free_port():
    """For a program that cannot take port 0. It is below those that the system gives to connections meanwhile."""
    for port in unused_ports:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("no port is free")


def browsers_in(scratch):
    """Handles to the processes whose profile is in this test's own folder."""
    handles = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if re.search(rf"(--user-data-dir=|--profile\0){scratch}".encode(), (process / "cmdline").read_bytes()):
                handles.append(os.pidfd_open(int(process.name)))
    assert handles
    return handles


def await_exit(handles):
    for handle in handles:
        assert select.select([handle], [], [], 60)[0]
        os.close(handle)


@pytest.fixture
def sessions(scratch, monkeypatch, run):
    """A folder for all that shell sessions make. They are closed afterwards."""
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(scratch))
    monkeypatch.setenv("TMPDIR", str(scratch))
    yield scratch
    run("close", "--all")


@pytest.fixture
def site():
    """Serves `pages` with their `statuses` and `headers`, and keeps each request in `seen`. /never hangs."""

    class Pages(BaseHTTPRequestHandler):
        def do_GET(self):
            server.seen.put((self.path, self.headers))
            if self.path == "/never":
                return ended.wait()
            body = server.pages.get(self.path.split("?")[0], "").encode()
            self.send_response(server.statuses.get(self.path, 200), server.status_texts.get(self.path))
            for name, value in server.headers.get(self.path, {}).items():
                self.send_header(name, value)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(body)

        def do_POST(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.do_GET()

        def log_message(self, *_):
            pass

    def await_request(path):
        while (request := server.seen.get(timeout=60))[0] != path:
            pass
        return request[1]

    ended = threading.Event()
    server = ThreadingHTTPServer(("127.0.0.1", 0), Pages)
    server.pages, server.seen, server.await_request = {}, queue.Queue(), await_request
    server.statuses, server.status_texts, server.headers = {}, {}, {}
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever).start()
    yield server
    ended.set()
    server.shutdown()


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    flags = ["--timeout=1000", f"--home={tmp_path_factory.mktemp('home')}", f"--roots={tmp_path_factory.getbasetemp()}"]
    with Browser(tiller.Connection(PROGRAM, flags), {}) as browser:
        yield browser


@pytest.fixture
def page(browser, site):
    with browser.new_page(base_url=site.url) as page:
        yield page


@pytest.fixture(params=["chromium", pytest.param("firefox", marks=pytest.mark.full)])
def any_page(request, browser, site):
    """For what the two browsers do differently."""
    session = tiller.Browser(browser._connection, browserName=request.param, baseUrl=site.url)
    session.page.goto("/", timeout=60_000)
    yield session.page
    session.quit()
