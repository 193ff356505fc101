"""Traces, in Playwright's own viewer, and video."""

import json
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from conftest import ROOT
from test_suites import QUICK, write

VIEWER = ROOT / "node_modules/playwright-core/lib/vite/traceViewer"
SECRET = 's3cr3t <k&y> "1'
PAGE = """<!doctype html><link rel=stylesheet href=a.css><h1>Keys</h1>
<label>Key <input id=key></label> <label>Password <input type=password oninput="setAttribute('value', value)"></label>
<button onclick="out.textContent = 'Refused ' + key.value; console.error(key.value);
  fetch('no?k=' + encodeURIComponent(key.value))">Save</button>
<p id=out></p><div id=host></div><iframe srcdoc="<p>In a frame"></iframe>
<script>host.attachShadow({mode: 'closed'}).innerHTML = '<b>In a shadow</b>'</script>"""
SUITE = """## Passes
- Go to /a.html
## Fails
- Go to /a.html
- Fill Password with "pin"
- Fill Key with "${secret.KEY}"
- Click Save
- Check that the page shows "Saved"
"""


class Files(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        name = path.partition("?")[0]
        return (
            str(VIEWER / name.removeprefix("/viewer/")) if name.startswith("/viewer/") else super().translate_path(path)
        )

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path, monkeypatch):
    write("a.html", PAGE)
    write("a.css", "h1 { color: rgb(1, 2, 3) } #key { font-size: 30px; width: 400px; border: 0 } #out { height: 20px }")
    write("a.test.md", SUITE)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    monkeypatch.setenv("TILLER_BASE_URL", f"http://localhost:{server.server_port}")
    yield f"http://localhost:{server.server_port}"
    server.shutdown()


def failing_test(run, *options):
    report = json.loads(run("test", "--json", *options, status=1, TILLER_SECRET_KEY=SECRET, **QUICK))
    tests = {test["name"]: test for test in report["tests"]}
    assert tests["Passes"]["trace"] == "" and tests["Passes"]["videos"] == []
    return tests["Fails"]


def test_the_viewer_shows_the_page_at_the_failing_step(run, serve, site):
    trace = ".tiller/runs/1/" + failing_test(run, "--traces", "on-failure")["trace"]
    with zipfile.ZipFile(trace) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert b"s3cr3t" not in content and b'"pin' not in content and b"screencast-frame" in content

    viewer = serve("--timeout", "30000")
    viewer.act("navigate", url=f"{site}/viewer/index.html?trace={site}/{trace}")
    for text in ('Check that the page shows "Saved"', "Refused", "In a frame", "In a shadow"):
        assert (said := viewer.act("expect", text=text)).startswith("found"), said
    colour = "e => getComputedStyle(e).color"
    assert "rgb(1, 2, 3)" in viewer.act("evaluate", by="role", value='heading "Keys"', script=colour)
    for tab, text in (("Console", "secret.KEY"), ("Network", "a.css"), ("Errors", "mismatch")):
        viewer.act("click_element", by="css", value=f"[role=tab][title={tab}]")
        assert viewer.act("expect", by="css", value=f".tab-{tab.lower()}", text=text).startswith("found")
    link = f'the "href" attribute of the Trace link is "{trace.removeprefix(".tiller/")}"'
    run("run", f"Go to {Path(run('report').strip()).as_uri()}. Check that {link}")


def test_a_video_plays_and_its_secrets_are_blurred(run, serve, site):
    [video] = failing_test(run, "--video", "on-failure")["videos"]
    darkest = """async () => {
        const video = document.createElement('video');
        video.src = URL.createObjectURL(await (await fetch('.tiller/runs/1/VIDEO')).blob());
        await video.play();
        await new Promise(resolve => video.onended = resolve);
        const pen = new OffscreenCanvas(1280, 720).getContext('2d');
        pen.drawImage(video, 0, 0, 1280, 720);
        return [document.querySelector('h1'), key, out].map(element => {
          const {x, y, width, height} = element.getBoundingClientRect();
          return pen.getImageData(x, y, width, height).data.reduce((least, each) => Math.min(least, each));
        });
    }""".replace("VIDEO", video)
    player = serve()
    player.act("navigate", url=f"{site}/a.html")
    heading, field, message = json.loads(
        player.act("evaluate", script=darkest).splitlines()[0].removeprefix("evaluated to ")
    )
    assert heading < 60 and field > 150 and message > 150


def test_a_driver_records_by_alumniums_names(serve, site):
    server = serve(ALUMNIUM_MCP_RECORD_VIDEOS="true")
    server.call("start_driver", capabilities={"alumnium:options": {"traces": True}})
    server.call("do", goal=f"Go to {site}/a.html. Close the browser. Go to {site}/a.html. Click Save")
    stopped = json.loads(server.call("stop_driver"))
    assert stopped["trace"] == stopped["artifacts_dir"] + "/trace.zip" and zipfile.is_zipfile(stopped["trace"])
    assert [Path(video).parent.name for video in stopped["videos"]] == ["videos"] * 2
    server.call("start_driver", capabilities={"alumnium:options": {"recordVideos": False}})
    assert "videos" not in json.loads(server.call("stop_driver"))
