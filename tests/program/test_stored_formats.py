"""version-1/ holds what the first release wrote for its steps.txt. Never write it again with a later one."""

import shutil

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
