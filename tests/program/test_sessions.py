"""The browser that lasts between shell commands."""

import ctypes
import json
import os
import shutil
import signal
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from conftest import PROGRAM, await_exit, browsers_in

pytestmark = pytest.mark.usefixtures("sessions")


def background(sessions):
    """A handle to the one background process."""
    [path] = sessions.glob("tiller/*.sock")
    for descriptor in Path("/proc").glob("[0-9]*/fd/3"):
        with suppress(OSError):
            if descriptor.readlink() == path.with_suffix(".lock"):
                return os.pidfd_open(int(descriptor.parts[2]))
    raise AssertionError("no process holds the lock")


def leftovers(sessions):
    return [path for path in sessions.rglob("*") if path != sessions / "tiller"]


def test_a_job_is_done_by_commands_and_leaves_nothing(run, sessions):
    assert "is not open" in run("click", "e1", status=3)
    assert 'textbox "Email"' in run("open", "/login")
    assert (sessions / "tiller").stat().st_mode & 0o077 == 0
    ends = [background(sessions), *browsers_in(sessions)]
    run("fill", "Email", "ann@example.com")
    reply = run("batch", stdin="fill Password '${secret.PW}'\r\n# Now\nclick 'Log in'", TILLER_SECRET_PW="tea-time-42")
    assert "Products" in reply and "tea-time" not in reply
    assert "needs the variable" in run("type", "${secret.PW}", status=2)
    assert "Added Espresso" in run("do", 'Click "Add to basket" in the card containing "Espresso"')
    assert run("check", 'the page shows "Espresso"').startswith("true")
    assert run("check", 'the page shows "Gin"', "--timeout", 1, status=1).startswith("false")
    assert json.loads(run("get", "the url", "--json"))["value"].startswith("http")
    assert "did not run" in run("batch", stdin="check 'the page shows \"Gin\"' --timeout 1\nreload", status=1)
    assert "empty" in run("reload", "-s", "", status=2)
    assert "line 2" in run("batch", stdin="reload\nclik e1", status=2)
    assert "default  http" in run("sessions")
    assert run("close") == "closed the session\n"
    await_exit(ends)
    assert not leftovers(sessions)


def test_paths_are_the_callers(run, wiki, monkeypatch):
    Path(".git").mkdir()
    run("open", f"{wiki}/upload.html", "--traces", "on")
    Path("inner").mkdir()
    monkeypatch.chdir("inner")
    Path("notes.txt").write_text("hello")
    assert "notes.txt text/plain hello" in run("upload", "File", "notes.txt")
    run("screenshot", "-o", "page.png")
    assert Path("page.png").read_bytes().startswith(b"\x89PNG")
    assert Path(json.loads(run("close", "--json"))["trace"]).exists()


def test_racing_opens_make_one_process_and_a_kill_is_told_of(run, sessions, site):
    site.pages = {f"/{name}": f"<h1>Page {name}</h1>" for name in "abcde"}
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda name: run("open", f"{site.url}/{name}", "-s", name), "abcde" * 4))
    assert len(list(sessions.glob("tiller/tiller-tmp-*"))) == 1
    for name in "abcde":
        assert f"Page {name}" in run("snapshot", TILLER_SESSION=name)

    browsers = browsers_in(sessions)
    for handle in browsers:
        with suppress(ProcessLookupError):
            signal.pidfd_send_signal(handle, signal.SIGKILL)
    await_exit(browsers)
    for _ in range(2):
        assert "the browser died" in run("press", "Enter", "-s", "a", status=1)
    assert "this is a new one" in run("open", f"{site.url}/b", "-s", "b")

    ends = [background(sessions), *browsers_in(sessions)]
    signal.pidfd_send_signal(ends[0], signal.SIGKILL)
    await_exit(ends)
    for name in "abcde":
        assert "its background process died" in run("press", "Enter", "-s", name, status=3)
    assert not leftovers(sessions)


def test_an_idle_session_ends_and_says_so(run, sessions):
    run("open", "/", "-s", "kept")
    process = background(sessions)
    run("open", "/", "--session-idle", 1)
    run("close", "-s", "kept")
    await_exit([process])
    assert "after it was idle" in run("snapshot", status=3)
    assert not leftovers(sessions)


def test_a_first_page_that_does_not_open_leaves_no_session(run, sessions):
    assert "cannot open" in run("open", "127.0.0.1:0", status=1)
    assert "is not open" in run("snapshot", status=3)


def test_a_setting_or_a_program_that_differs_is_refused(run):
    run("open", "/")
    run("snapshot", "--headless")
    assert "another TILLER_ALLOWED_HOSTS" in run("reload", TILLER_ALLOWED_HOSTS="example.com", status=2)
    assert "takes no session" in run("-s", "a", "snapshot", "/", status=2)
    newer = Path(shutil.copy(PROGRAM, "newer")).absolute()
    newer.write_bytes(newer.read_bytes() + b"\0")
    assert "close --all" in subprocess.run([newer, "reload"], capture_output=True, text=True).stderr
    assert subprocess.check_output([newer, "close"], text=True) == "closed the session\n"


def test_an_interrupt_cancels_the_call_and_keeps_the_page(run, site):
    run("open", "/")
    with subprocess.Popen([PROGRAM, "goto", f"{site.url}/never", "--timeout", "600000"]) as command:
        site.await_request("/never")
        command.send_signal(signal.SIGINT)
    assert command.returncode == 130
    assert "Products" in run("snapshot")


def test_a_sandbox_without_sockets_is_named():
    def forbid_sockets():
        number = {"x86_64": 41, "aarch64": 198}[os.uname().machine]
        steps = [(0x20, 0, 0, 0), (0x15, 0, 1, number), (0x06, 0, 0, 0x50001), (0x06, 0, 0, 0x7FFF0000)]
        program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
        libc = ctypes.CDLL(None)
        libc.prctl(38, 1, 0, 0, 0)
        libc.prctl(22, 2, struct.pack("HP", len(steps), ctypes.addressof(program)), 0, 0)

    done = subprocess.run([PROGRAM, "open", "/"], preexec_fn=forbid_sockets, capture_output=True, text=True)
    assert done.returncode == 3 and "tiller mcp" in done.stderr


def test_the_skill_is_installed_where_agents_look(run):
    run("skill", "install")
    for agent in (".claude", ".agents"):
        assert Path(agent, "skills/tiller/SKILL.md").read_text() == run("skill")
