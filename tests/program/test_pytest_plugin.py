"""The fixture that pytest gets."""

import re
import subprocess
import sys
from pathlib import Path

import pytest


def test_a_failure_under_xdist_points_at_its_line_and_its_evidence():
    Path("test_shop.py").write_text("""from tiller import expect
def test_right(tiller):
    tiller.page.goto("/")
    expect(tiller.page).to_have_title("Tea shop")
def test_wrong(tiller):
    tiller.page.goto("/")
    expect(tiller.page).to_have_title("Coffee shop", timeout=1)
""")
    serve = f"--tiller-serve={sys.executable} {Path(__file__).parents[1]}/shop/server.py"
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TILLER_BASE_URL")
        said = subprocess.run([sys.executable, "-m", "pytest", "-n2", serve], capture_output=True, text=True).stdout
    assert "1 failed, 1 passed" in said
    assert "test_shop.py:7: AssertionError" in said
    assert "Tea shop" in Path(re.search(r"\S+failure.txt", said)[0]).read_text()


def test_each_test_has_its_own_capabilities_and_cookies_though_its_driver_starts_early():
    Path("test_places.py").write_text("""import pytest
@pytest.mark.parametrize("tiller_capabilities", [{"locale": each} for each in ("de-DE", "de-DE", "fr-FR", "fr-FR")])
def test_place(tiller, tiller_capabilities):
    tiller.page.goto("/")
    assert tiller.evaluate("[navigator.language, document.cookie]") == [tiller_capabilities["locale"], ""]
    tiller.evaluate("document.cookie = 'a=1'")
@pytest.mark.parametrize("tiller_capabilities", [{"profile": "one"}] * 2)
def test_profile(tiller):
    tiller.page.goto("/")
""")
    assert "6 passed" in subprocess.run([sys.executable, "-m", "pytest"], capture_output=True, text=True).stdout
