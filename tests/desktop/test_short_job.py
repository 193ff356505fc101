import json
import os
import socket
import subprocess
import xml.etree.ElementTree as xml

import pytest
from conftest import BUILT, ROOT, USES_WINE, WINE

SUITE = """## Tea can be found

- Go to /
- Search for tea
- Check that the page shows "Green tea"

## Crème costs two dollars

- Go to /
- Check that the page shows "$2.00"
"""


@pytest.mark.skipif("TILLER_PROGRAM" in os.environ, reason="they are built with the Windows zip")
def test_the_unit_tests_pass(program, monkeypatch):
    monkeypatch.delenv("TILLER_BASE_URL")
    monkeypatch.delenv("TILLER_MODEL")
    monkeypatch.delenv("TILLER_BROWSER_PATH", raising=False)
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
    assert subprocess.run([*WINE, BUILT / "unit_tests.exe", "--gtest_brief=1"], cwd=ROOT).returncode == 0


def test_it_serves_an_mcp_client(program):
    with subprocess.Popen([*WINE, program, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def request(method, **params):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode())
            server.stdin.write(b"\n")
            server.stdin.flush()
            line = server.stdout.readline()
            assert not line.endswith(b"\r\n")
            return json.loads(line)["result"]

        hello = request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "a test"})
        assert hello["serverInfo"]["name"] == "tiller"
        typing = {"type": "send_keys", "by": "label", "value": "Search", "text": "thé 茶"}
        steps = [{"type": "navigate", "url": "/"}, typing]
        said = request("tools/call", name="act", arguments={"ops": steps})["content"][0]["text"]
        assert 'searchbox "Search" value="thé 茶"' in said
    assert server.returncode == 0


def test_a_shell_session_lasts_between_commands(run):
    try:
        assert 'heading "Log in"' in run("open", "/login")
        assert 'value="zoë@example.com"' in run("fill", "Email", "zoë@example.com")
        run("fill", "Password", "wrong")
        assert 'value="zoë@example.com"' in run("snapshot")
        assert "not_found" in run("click", "Log out", "--timeout", "100", status=1)
    finally:
        assert run("close") == "closed the session\n"


def test_a_suite_leaves_its_report(run, folder):
    (folder / "thé.test.md").write_text(SUITE, encoding="utf-8-sig", newline="\r\n")
    said = run("test", "--junit", "résultats.xml", status=1)
    assert "ok    thé.test.md: Tea can be found" in said
    assert "FAIL  thé.test.md: Crème costs two dollars" in said
    assert [case.find("failure") is None for case in xml.parse("résultats.xml").iter("testcase")] == [True, False]
    run("report", "-o", "rapport d'été.html")
    assert "Crème costs two dollars" in (folder / "rapport d'été.html").read_text(encoding="utf-8")


def test_a_picture_comes_whole_through_standard_output(program):
    picture = subprocess.check_output([*WINE, program, "screenshot", "/", "-o", "-"])
    assert picture.startswith(b"\x89PNG\r\n\x1a\n")
    assert picture.endswith(b"IEND\xaeB`\x82")


@pytest.mark.skipif(not USES_WINE and os.name != "nt", reason="other systems allow a colon")
def test_a_name_that_windows_would_misread_is_refused(run):
    assert "a name cannot have" in run("screenshot", "/", "-o", "shot 11:30.png", status=1)


def test_serve_starts_a_command_of_the_shell_and_ends_what_that_started(run, program, folder, monkeypatch):
    monkeypatch.delenv("TILLER_BASE_URL")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
    # tiller's own server stands in for the application. For want of its token, it answers 401.
    monkeypatch.setenv("TILLER_SERVER_TOKEN", "0123456789abcdef")
    shown = program.name if USES_WINE else program
    serve = f'echo started> "was here.txt" && "{shown}" serve --port {port}'
    (folder / "a.test.md").write_text("## It runs\n\n- Go to about:blank\n", encoding="utf-8")
    run("test", "--serve", serve, "--base-url", f"http://127.0.0.1:{port}/mcp")
    assert (folder / "was here.txt").read_text().strip() == "started"
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))


@pytest.mark.skipif(not USES_WINE, reason="only the stand-in tells its arguments")
def test_the_browser_is_given_a_pipe_and_a_profile(run, tmp_path):
    assert 'page "Tea shop"' in run("snapshot", "/")
    arguments = (tmp_path / "arguments").read_text().splitlines()
    assert "--remote-debugging-pipe" in arguments
    assert any(each.startswith("--user-data-dir=C:\\") for each in arguments)
