"""Callers and disks that misbehave."""

import json
import os
import resource
import select
import signal
import subprocess
from pathlib import Path

from conftest import PROGRAM


def test_a_client_that_does_not_read_is_not_read_either(serve):
    server = serve()
    server.request("ping")
    line = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).encode() + b"\n"
    pipe = server.process.stdin.fileno()
    os.set_blocking(pipe, False)
    sent = 0
    # Unbounded, this many requests would leave 800 MB of replies waiting.
    while sent < 100_000 and select.select([], [pipe], [], 2)[1]:
        sent += os.write(pipe, line) // len(line)
    assert sent < 100_000
    os.set_blocking(pipe, True)
    assert all(server.process.stdout.readline().startswith(b'{"jsonrpc":"2.0","id":1,"result"') for _ in range(sent))


def test_a_full_disk_is_named_and_destroys_nothing(run):
    def shrink_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    Path("a.test.md").write_text("## Opens\n- Go to /")
    run("test")
    run("report", "-o", "report.html")
    before = Path("report.html").read_text()
    for command in (["report", "-o", "report.html"], ["test"]):
        done = subprocess.run([PROGRAM, *command], capture_output=True, text=True, preexec_fn=shrink_disk)
        assert done.returncode == 1 and done.stderr.startswith("tiller: storage:"), done.stderr
    assert Path("report.html").read_text() == before
    assert "1 passed" in run("results")


def test_a_folder_that_cannot_be_written_is_named(run):
    Path("file").write_text("mine")
    assert "storage: " in run("screenshot", "/", "-o", "file/page.png", status=1)
    assert "Products" in run("snapshot", "/", "--home", "file/home")
    assert Path("file").read_text() == "mine"


def test_two_tillers_share_a_folder(run):
    Path("a.test.md").write_text("".join(f"## Opens {number}\n- Go to /\n" for number in range(4)))
    both = [subprocess.Popen([PROGRAM, "test"], stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [each.wait() for each in both] == [0, 0]
    assert run("results").count("4 passed") == 2


def test_calls_past_a_limit_are_refused_at_once(serve):
    server = serve()
    assert server.call("act", ops=[{"type": "reload"}] * 501).startswith("limit:")
    replies = [server.call("start_driver") for _ in range(33)]
    assert [reply.startswith("limit:") for reply in replies] == [False] * 32 + [True]
