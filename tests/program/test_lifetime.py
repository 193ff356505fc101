import os
import select
import signal
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest


@pytest.fixture
def scratch():
    # Short, because the browser puts a socket in it.
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def browsers_in(scratch):
    """Handles to the processes whose profile is in this test's own folder."""
    handles = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if f"--user-data-dir={scratch}".encode() in (process / "cmdline").read_bytes():
                handles.append(os.pidfd_open(int(process.name)))
    assert handles
    return handles


def await_exit(handles):
    for handle in handles:
        assert select.select([handle], [], [], 60)[0]
        os.close(handle)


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
    assert "Products" in server.act("navigate", url="/")


def test_a_profile_keeps_its_storage_and_serves_one_driver_at_a_time(serve):
    first, second = serve(), serve()
    first.call("start_driver", capabilities={"profile": "work"})
    first.call("do", goal="Go to /. Run the script `localStorage.kept = 'yes'`")
    assert "is in use" in second.call("start_driver", capabilities={"profile": "work"})
    first.call("stop_driver")
    second.call("start_driver", capabilities={"profile": "work"})
    assert 'to \\"yes' in second.call("do", goal="Go to /. Run the script `localStorage.kept`")
