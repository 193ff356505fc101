import hashlib
import io
import subprocess
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from conftest import PROGRAM


def archive(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, text in files.items():
            zipped.writestr(name, text)
    return content.getvalue()


@pytest.fixture
def install(run, tmp_path, monkeypatch):
    class Mirror(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if "/chrome-headless-shell-linux" in self.path else 404)
            self.send_header("Content-Length", len(server.content))
            self.end_headers()
            self.wfile.write(server.content)

    server = ThreadingHTTPServer(("127.0.0.1", 0), Mirror)
    threading.Thread(target=server.serve_forever).start()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("TILLER_MIRROR", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.delenv("TILLER_BROWSER_PATH", raising=False)

    def install(content, status=0, pinned=False):
        server.content = content
        return run("install", *([] if pinned else ["--sha256", hashlib.sha256(content).hexdigest()]), status=status)

    yield install
    server.shutdown()


def test_an_installed_browser_is_used_and_a_failed_install_leaves_it(install, run):
    good = archive({"shell/chrome-headless-shell": '#!/bin/sh\nexec chromium-headless-shell "$@"', "shell/a/b": "c"})
    assert "downloaded 100%" in install(good)
    assert "nothing was installed" in install(good, status=1, pinned=True)
    assert "not a zip" in install(b"<html>", status=2)
    assert "holds no chrome-headless-shell" in install(archive({"shell/other": ""}), status=2)
    assert "outside its folder" in install(archive({"shell/../../escaped": ""}), status=2)
    assert Path("cache/tiller/browser/a/b").read_text() == "c"
    assert not list(Path().rglob("escaped")) and not list(Path().rglob("incomplete"))
    assert "cache/tiller/browser/chrome-headless-shell" in run("doctor")


@pytest.mark.parametrize(("words", "offered"), [("tiller scre", "screenshot"), ("tiller test --sh", "--shard")])
def test_bash_completes_commands_and_options(words, offered):
    script = """source <("$0" completions bash)
        COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _tiller; echo ${COMPREPLY[@]}"""
    assert subprocess.check_output(["bash", "-c", script, PROGRAM, words], text=True).strip() == offered
