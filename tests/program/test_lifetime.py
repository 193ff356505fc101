import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from conftest import await_exit, browsers_in


@pytest.mark.parametrize("transport", ["websocket", "pipe"])
@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_no_browser_or_profile_outlives_tiller(serve, run, scratch, transport, ending):
    server = serve("--transport", transport, TMPDIR=str(scratch))
    server.act("navigate", url="/")
    browsers = browsers_in(scratch)
    if ending:
        server.process.send_signal(ending)
    server.process.communicate()
    await_exit(browsers)
    if ending == signal.SIGKILL:
        run("snapshot", "/", TMPDIR=str(scratch))
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("ending", [None, signal.SIGKILL])
def test_firefox_ends_with_tiller(serve, scratch, ending):
    server = serve("--browser", "firefox", TMPDIR=str(scratch), TILLER_BROWSER_PATH="")
    assert "Products" in server.act("navigate", url="/")
    browsers = browsers_in(scratch)
    if ending:
        server.process.send_signal(ending)
    server.process.communicate()
    await_exit(browsers)


@pytest.fixture
def running_browser(scratch):
    """Its process and its address."""
    flags = ["--headless", "--remote-debugging-port=0", f"--user-data-dir={scratch}", "--disable-background-networking"]
    program = os.environ.get("TILLER_BROWSER_PATH") or shutil.which("chromium-headless-shell")
    command = [program, *flags, *(["--no-sandbox"] if os.geteuid() == 0 else []), "about:blank"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as browser:
        try:
            yield browser, next(line for line in browser.stderr if "DevTools listening" in line).split()[-1]
        finally:
            browsers = browsers_in(scratch)
            os.killpg(browser.pid, signal.SIGKILL)
            await_exit(browsers)


@pytest.mark.parametrize("ending", [None, signal.SIGKILL])
def test_an_attached_browser_stays_alive_and_takes_uploads(serve, run, running_browser, wiki, ending):
    _, socket = running_browser
    server = serve("--browser-url", socket)
    Path("notes.txt").write_text("héllo")
    server.act("navigate", url=f"{wiki}/upload.html")
    for target in ("File", "Choose"):
        reply = server.act("upload_file", by="role", value=f'any "{target}"', filePath="notes.txt")
        assert "notes.txt text/plain héllo" in reply + server.call("snapshot")
        server.act("reload")
    if ending:
        server.process.send_signal(ending)
    server.process.communicate()
    assert "Products" in run("snapshot", "/", "--browser-url", "http://" + socket.split("/")[2])


def test_a_remote_browser_that_falls_silent_is_lost(serve, running_browser):
    browser, socket = running_browser
    server = serve("--browser-url", socket)
    server.act("navigate", url="/")
    os.killpg(browser.pid, signal.SIGSTOP)
    assert server.act("click_element", by="text", value="Products").startswith("crashed: the connection")


def test_a_dead_browser_is_an_error_and_then_navigation_works(serve, scratch):
    server = serve(TMPDIR=str(scratch))
    server.act("navigate", url="/")
    browsers = browsers_in(scratch)
    for handle in browsers:
        with suppress(ProcessLookupError):
            signal.pidfd_send_signal(handle, signal.SIGKILL)
    await_exit(browsers)
    assert server.act("hover", ref="e1").startswith(
        "crashed: the browser died, and its tabs, cookies and storage are lost"
    )
    assert server.call("snapshot").startswith("crashed:")
    reply = server.act("navigate", url="/")
    assert "Products" in reply
    assert "this is a new one" in reply
    assert "this is a new one" not in server.act("navigate", url="/")


def test_a_profile_keeps_its_storage_and_serves_one_driver_at_a_time(serve):
    first, second = serve(), serve()
    first.call("start_driver", capabilities={"profile": "work"})
    first.call("do", goal="Go to /. Run the script `localStorage.kept = 'yes'`")
    assert "is in use" in second.call("start_driver", capabilities={"profile": "work"})
    first.call("stop_driver")
    second.call("start_driver", capabilities={"profile": "work"})
    assert 'to \\"yes' in second.call("do", goal="Go to /. Run the script `localStorage.kept`")


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_a_stopped_browser_is_replaced(serve, scratch, browser):
    server = serve("--browser", browser, TMPDIR=str(scratch), TILLER_BROWSER_PATH="")
    server.act("navigate", url="/")
    browsers = browsers_in(scratch)
    for handle in browsers:
        signal.pidfd_send_signal(handle, signal.SIGSTOP)
    assert server.act("hover", ref="e1").startswith("crashed:")
    await_exit(browsers)
    assert "Products" in server.act("navigate", url="/")
