"""version-1/ and version-2/ hold what the first two releases wrote. Never write them again with a later one.

cache/ is for steps.txt. results.json is what that release printed of results.db and runs/.
"""

import base64
import json
import shutil
from pathlib import Path

from conftest import ROOT

STORED = ROOT / "tests/program/version-1"


def test_the_first_releases_cache_replays_with_the_same_effects(run, wiki):
    shutil.copytree(STORED / "cache", ".tiller/cache")
    steps = (
        (STORED / "steps.txt").read_text()
        + """Check that the page shows "Late"
        Check that the page does not show "Early"
        Check that the page does not show "Jam"
        Check that the page does not show "Honey"
        Check that the value of "Note" is "no bag"
    """
    )
    assert "00417" in run("run", "-f", "-", "--frozen", "--json", stdin=steps, TILLER_BASE_URL=wiki)


def test_the_second_releases_cache_replays_with_the_same_effects(run, wiki):
    stored = STORED.with_name("version-2")
    shutil.copytree(stored / "cache", ".tiller/cache")
    steps = (
        stored / "steps.txt"
    ).read_text() + 'Check that the page shows "Choose: Courier" \nCheck that the page does not show "Bo"'
    assert "$49.90" in run("run", "-f", "-", "--frozen", stdin=steps, TILLER_BASE_URL=wiki)


def assert_holds(later, earlier):
    """A later release may add members."""
    if isinstance(earlier, dict):
        for key, value in earlier.items():
            assert_holds(later[key], value)
    elif isinstance(earlier, list):
        for pair in zip(later, earlier, strict=True):
            assert_holds(*pair)
    else:
        assert later == earlier


def test_the_first_releases_results_open_whole_and_take_more_runs(run):
    shutil.copytree(STORED / "runs", ".tiller/runs")
    shutil.copy(STORED / "results.db", ".tiller")
    Path("later.test.md").write_text("## Later\n- Go to /\n")
    assert "Run 2 passed" in run("test", "later.test.md")

    printed = json.loads((STORED / "results.json").read_text())
    assert_holds(json.loads(run("results", 1, "--json")), printed)
    report = run("report", "--run", 1, "-o", "-")
    picture = STORED / "runs/1" / printed["tests"][1]["screenshot"]
    assert base64.b64encode(picture.read_bytes()).decode() in report
    assert "Order number: 00417" in report


def test_the_first_releases_saved_state_loads_whole(serve):
    shutil.copy(STORED / "state.json", "state.json")
    stored = json.loads(Path("state.json").read_text())
    origin = stored["origins"][0]["origin"]
    server = serve()
    server.act("mock_route", url=f"{origin}/*", body="<p>Basket", headers={"content-type": "text/html"})
    server.act("load_state", path="state.json")
    server.act("navigate", url=f"{origin}/basket.html")
    held = "document.cookie == 'visitor=a%20b' && localStorage.basket == 'crème \"2\"'"
    assert "evaluated to true" in server.act("evaluate", script=held)
    server.act("save_state", path="again.json")
    assert_holds(json.loads(Path("again.json").read_text()), stored)
