"""Working in a browser that is somebody else's: a person's own, an application's window, or a remote one."""

import json
import os
import re
import select
import shutil
import signal
import socket
import ssl
import subprocess
import threading
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from conftest import ROOT, free_port

pytestmark = pytest.mark.usefixtures("sessions")


@contextmanager
def debuggable(command, **variables):
    """Gives the port of a program that says where its DevTools listen, and the process."""
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True, env=os.environ | variables
    ) as process:
        try:
            yield (
                int(re.search(r":(\d+)/", next(line for line in process.stderr if "DevTools listening" in line))[1]),
                process,
            )
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def chromium(program, profile, *more, screen="--headless"):
    flags = [screen, "--remote-debugging-port=0", f"--user-data-dir={profile}", "--disable-background-networking"]
    flags += ["--disable-gpu", "--disable-component-update", "--no-first-run", "--log-level=3"]
    return debuggable([program, *flags, *(["--no-sandbox"] if os.geteuid() == 0 else []), *more])


def devtools(port, path, method="GET"):
    with urllib.request.urlopen(urllib.request.Request(f"http://127.0.0.1:{port}/json/{path}", method=method)) as reply:
        return json.load(reply)


def tabs(port):
    return {tab["id"]: tab["url"] for tab in devtools(port, "list") if tab["type"] == "page"}


@pytest.mark.skipif(not shutil.which("chromium"), reason="tools/install-servers installs the full Chromium")
def test_a_job_in_the_users_browser_leaves_every_tab_as_it_was(run, site, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))
    assert "chrome://inspect" in run("open", "--attach", status=3)
    site.pages = {
        "/login": "<title>Mail</title><input aria-label=Draft>"
        "<script>document.cookie = 'user=Ann'; fetch('/in')</script>",
        "/stuck": "<title>Stuck</title><script>onload = () => setTimeout(() => { const request = new XMLHttpRequest();"
        "request.open('GET', '/never', false); request.send() })</script>",
        "/work": "<script>document.write(document.cookie)</script><a href=/popup target=_blank>More</a>",
        "/popup": "<button onclick=\"this.textContent = 'Sent'\">Send</button>",
    }
    with chromium("chromium", tmp_path / "chromium", "--renderer-process-limit=4", f"{site.url}/login") as (port, _):
        site.await_request("/in")
        for number in range(58):
            devtools(port, f"new?about:blank%23{number}", "PUT")
        devtools(port, f"new?http://localhost:{site.server_port}/stuck", "PUT")
        site.await_request("/never")
        before = tabs(port)
        assert len(before) == 60

        assert "user=Ann" in run("open", "--attach", f"{site.url}/work")
        assert 'button "Send"' in run("click", "More")
        assert "Sent" in run("click", "Send")
        run("screenshot", "-o", "own.png")
        assert run("tabs").count("the user's") == 60
        assert "does not answer" in run("tab", "Stuck", status=1)
        assert 'textbox "Draft"' in run("tab", "Mail")
        assert 'value="Hi"' in run("fill", "Draft", "Hi")
        for refused in (["close-tab"], ["set-viewport", 500, 500], ["save-state"], ["set-clock", "2001-01-01"]):
            assert "blocked" in run(*refused, status=1)
        assert "cannot be used" in run("open", "--attach", "-s", "b", "--allowed-hosts", "example.com", status=2)
        assert "user=Ann" in run("open", "--attach", f"{site.url}/work")
        assert f"{site.url}/login" in tabs(port).values()
        for tab in tabs(port).keys() - before.keys():
            urllib.request.urlopen(f"http://127.0.0.1:{port}/json/close/{tab}").close()
        while tabs(port).keys() - before.keys():
            pass
        assert "closed" in run("press", "Enter", status=1)
        assert "user=Ann" in run("goto", f"{site.url}/work")
        run("close")
        assert tabs(port) == before


@pytest.mark.skipif(
    not Path("/usr/lib/python3/dist-packages/PyQt6/QtWebEngineWidgets.abi3.so").exists(),
    reason="tools/install-servers installs Qt",
)
@pytest.mark.full
def test_a_qt_window_is_driven_and_left_open(run, shop):
    flags = "--disable-gpu --disable-background-networking" + (" --no-sandbox" if os.geteuid() == 0 else "")
    command = ["/usr/bin/python3", ROOT / "tests/program/window.py", f"{shop}/login"]
    with debuggable(
        command,
        QT_QPA_PLATFORM="offscreen",
        QTWEBENGINE_REMOTE_DEBUGGING=str(free_port()),
        QTWEBENGINE_CHROMIUM_FLAGS=flags,
        QT_QUICK_BACKEND="software",
    ) as (port, window):
        next(line for line in window.stderr if line == "loaded\n")
        assert 'textbox "Email"' in run("open", "--attach", "--browser-url", f"127.0.0.1:{port}")
        run("fill", "Email", "ann@example.com")
        run("fill", "Password", "tea-time-42")
        assert "Products" in run("click", "Log in")
        run("close")
        assert len(tabs(port)) == 1


def test_a_tab_in_the_background_has_its_picture_taken(run, site, tmp_path):
    site.pages = {"/own": "<title>Own</title><script>fetch('/in')</script>", "/work": "<h1>Work</h1>"}
    # With windows, on a screen that nobody sees.
    more = ["--ozone-override-screen-size=1280,800", f"{site.url}/own"]
    with chromium("chromium", tmp_path / "chromium", *more, screen="--ozone-platform=headless") as (port, _):
        site.await_request("/in")
        run("open", "--attach", "--browser-url", f"127.0.0.1:{port}", f"{site.url}/work")
        for number in range(6):
            assert "saved a screenshot" in run("screenshot", "-o", f"{number}.png")
        run("close")


def test_attach_page_takes_the_open_page_and_leaves_it_open(run, site, tmp_path):
    site.pages = {"/own": "<h1>Draft</h1><script>fetch('/in')</script>"}
    with chromium("chromium-headless-shell", tmp_path / "chromium", f"{site.url}/own") as (port, _):
        site.await_request("/in")
        before = tabs(port)
        assert 'heading "Draft"' in run("open", "--attach-page", "--browser-url", f"127.0.0.1:{port}")
        run("close")
        assert tabs(port) == before


def test_a_port_file_that_cannot_be_read_is_named(run, tmp_path):
    (tmp_path / "chromium/DevToolsActivePort").mkdir(parents=True)
    said = run("open", "--attach", status=3, XDG_CONFIG_HOME=str(tmp_path), HOME=str(tmp_path))
    assert "DevToolsActivePort says where Chrome listens, but cannot be read" in said


@contextmanager
def proxy_to(port, tls=None):
    """Passes connections on as they are, as a container's network does. Gives its port, and the requests' heads."""

    def pass_both_ways(near, far):
        with suppress(OSError), near, far:
            while data := (source := select.select([near, far], [], [])[0][0]).recv(65536):
                if data.startswith(b"GET"):
                    heads.append(data.decode())
                    data = re.sub(rb"\?token=\w+", b"", data)
                (far if source is near else near).sendall(data)

    def accept():
        while listener.fileno() >= 0:
            with suppress(OSError):
                near = listener.accept()[0]
                near = tls.wrap_socket(near, server_side=True) if tls else near
                far = socket.create_connection(("127.0.0.1", port))
                threading.Thread(target=pass_both_ways, args=(near, far), daemon=True).start()

    heads = []
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield listener.getsockname()[1], heads


def test_a_remote_browser_is_reached_over_tls(run, tmp_path):
    making = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost"
    subprocess.run([*making.split(), "-addext", "subjectAltName=DNS:localhost"], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("cert.pem", "key.pem")
    with chromium("chromium-headless-shell", tmp_path / "profile") as (port, _):
        path = devtools(port, "version")["webSocketDebuggerUrl"].split(str(port), 1)[1]
        with proxy_to(port, tls) as (secure, heads):
            address = f"wss://localhost:{secure}{path}?token=abc"
            assert "certificate" in run("snapshot", "/", "--browser-url", address, status=3)
            assert "Products" in run(
                "snapshot",
                "/",
                "--browser-url",
                address,
                SSL_CERT_FILE="cert.pem",
                TILLER_BROWSER_HEADERS='{"X-Key": "k"}',
            )
            assert "?token=abc" in heads[0] and "X-Key: k" in heads[0]


def test_a_remote_browser_is_reached_by_a_host_name(run, tmp_path):
    name = socket.gethostname()
    if not re.search(rf"^127\.0\.0\.1\s.*\b{re.escape(name)}\b", Path("/etc/hosts").read_text(), re.MULTILINE):
        pytest.skip("this machine's name is not one of loopback")
    with chromium("chromium-headless-shell", tmp_path / "profile") as (port, _), proxy_to(port) as (plain, heads):
        assert "Products" in run("snapshot", "/", "--browser-url", f"http://{name}:{plain}?token=abc", no_proxy="*")
        assert all("?token=abc " in head for head in heads)
