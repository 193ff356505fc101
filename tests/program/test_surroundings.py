"""What tiller takes from, and keeps from, the place where it is started."""

import json
from pathlib import Path

from conftest import ROOT


def test_a_browser_inherits_no_secret(run, tmp_path):
    wrapper = tmp_path / "browser"
    wrapper.write_text(f'#!/bin/sh\nenv >{tmp_path}/seen\nexec chromium-headless-shell "$@"\n')
    wrapper.chmod(0o755)
    run("snapshot", "/", TILLER_BROWSER_PATH=str(wrapper), TILLER_SECRET_A="hush-a", OPENAI_API_KEY="hush-b")
    assert "PATH=" in Path("seen").read_text() and "hush" not in Path("seen").read_text()


def test_no_file_of_a_failed_run_holds_a_secret(run, site):
    secrets = {
        "TOKEN": "tok3n" + "Zq7" * 130,
        "ODD": 'ab"4|cd',
        "PW": "a P@ss'w0rd",
        "WORD": "pässwörd",
        "MAIL": "Kim.Zq7@Example.com",
    }
    site.pages["/"] = """<input aria-label=Field oninput="location.hash = value; out.textContent = value.toLowerCase();
        console.error(JSON.stringify(value).replace(/[^ -~]/g,
        each => '\\\\u' + each.charCodeAt().toString(16).padStart(4, 0)))"><p id=out></p>"""
    Path("a.test.md").write_text(
        "".join(
            f'## {name}\n- Go to {site.url}/?t=${{secret.{name}}}\n- Fill Field with "${{secret.{name}}}"\n'
            f'- Check that the url is "/${{secret.{name}}}/other"\n'
            for name in secrets
        )
    )
    variables = {f"TILLER_SECRET_{name}": value for name, value in secrets.items()}
    output = run("test", "--junit", "junit.xml", "--timeout", 300, "--no-screenshots", status=1, **variables) + run(
        "report", **variables
    )
    written = [
        path.read_bytes() for path in Path().rglob("*") if path.is_file() and path.suffix not in (".png", ".jpg")
    ]
    everything = b"\n".join([output.encode(), *written]).lower()
    assert b"${secret.token}" in everything
    for part in (
        b"zq7zq7",
        b"4|cd",
        b"4\\|cd",
        b"w0rd",
        b"ssw\\u00f6rd",
        b"ssw%c3%b6rd",
        "sswörd".encode(),
        b"kim.zq7",
    ):
        assert part not in everything


def test_started_at_the_top_it_uses_the_users_folder_and_the_clients_roots(serve, wiki, tmp_path, monkeypatch):
    (tmp_path / "my work").mkdir()
    (tmp_path / "my work/notes.txt").write_text("hello")
    monkeypatch.chdir("/")
    server = serve(XDG_STATE_HOME=str(tmp_path / "state"))
    server.request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {"roots": {}}})
    server.send("notifications/initialized")
    asked = server.read()
    assert asked["method"] == "roots/list"
    server.write(
        json.dumps(
            {"jsonrpc": "2.0", "id": asked["id"], "result": {"roots": [{"uri": (tmp_path / "my work").as_uri()}]}}
        ).encode()
    )
    server.act("navigate", url=f"{wiki}/upload.html")
    assert "hello" in server.act("upload_file", by="role", value='any "File"', filePath="notes.txt")
    assert server.act("upload_file", by="role", value='any "File"', filePath=str(ROOT / "LICENSE")).startswith(
        "blocked"
    )
    assert str(tmp_path / "state/tiller") in server.act("take_screenshot")
    server.write(b"{")
    assert "id" not in server.read()
    assert "error" in server.request("tools/list", {"cursor": "x"})


def test_a_missing_tmpdir_is_named(run):
    assert "TMPDIR" in run("snapshot", "/", TMPDIR="/nowhere", status=3)


def test_a_snaps_profile_is_where_it_can_see_it(run, tmp_path):
    starter = tmp_path / "firefox"
    starter.write_text('#!/bin/sh\n# As if: exec /snap/bin/firefox\necho "$@"\n')
    starter.chmod(0o755)
    assert f"--profile {tmp_path}/snap/firefox/common/" in run(
        "snapshot", "/", TILLER_BROWSER_PATH=str(starter), HOME=str(tmp_path), status=3
    )
