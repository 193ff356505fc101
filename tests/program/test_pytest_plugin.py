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


def test_a_password_is_masked_whichever_driver_took_it(serve):
    Path(".venv").symlink_to(sys.prefix)
    Path("test_users.py").write_text("""import pytest
from tiller import launch
def typed(page, ending):
    page.set_content("<input type=password>")
    page.fill("input", "Zq~" + "Jv" + ending)
    return page.input_value("input")
def test_closed(tiller):
    value = typed(tiller.page, "closed")
    typed(tiller.page, "closed, and longer")
    tiller.page.context.close()
    assert value == ""
def test_other_closed(tiller):
    with launch() as browser:
        assert typed(browser.new_page(), "other") == ""
def test_other_open(tiller, request):
    browser = launch()
    request.addfinalizer(browser.close)
    assert typed(browser.new_page(), "open") == ""
@pytest.mark.parametrize("word", ["Zq~" + "Jvfirst", "Zq~" + "Jvsecond"])
def test_each(tiller, word):
    assert typed(tiller.page, word[5:]).endswith("first")
""")
    said = serve().call("run_tests")
    assert "1 passed, 4 failed" in said and "test_each[***] #1" in said
    files = list(Path(".tiller").rglob("*"))
    assert sum(b"assert '***' == ''" in each.read_bytes() for each in files if each.name == "failure.txt") == 3
    assert [each for each in files if "jv" in each.name or (each.is_file() and b"Zq~Jv" in each.read_bytes())] == []


def test_no_piece_of_a_password_is_stored_where_pytest_cuts_a_value():
    Path("test_cuts.py").write_text("""import pytest
WORD = "Zq~" + "Jv-Kw^9x"
@pytest.fixture
def sent(tiller):
    tiller.page.set_content("<input type=password>")
    tiller.page.fill("input", WORD)
    return "u=ann&p=" + WORD + "x" * 300 + WORD + "&go=1&ok"
def test_compared(sent):
    assert sent == "no"
def test_with_a_diff(sent):
    assert sent == sent[:-5], "Still loading..."
def test_called(sent):
    assert WORD.join(str(each) for each in range(99)).isdigit()
def test_caused(sent):
    try:
        assert [sent] == []
    except AssertionError as error:
        raise ValueError("later") from error
def test_short(sent):
    assert len(WORD) == 3
""")
    said = subprocess.run([sys.executable, "-m", "pytest", "-l"], capture_output=True, text=True).stdout
    files = [Path(each) for each in re.findall(r"\S+failure.txt", said)]
    compared, with_a_diff, called, caused, short = (each.read_text() for each in files)
    assert 'AssertionError: assert sent == "no"' in compared and 'test_cuts.py", line 9' in compared
    assert f"It compared 'u=ann&p=***{'x' * 300}***&go=1&ok' == 'no'" in compared
    assert "Still loading..." in with_a_diff
    assert "range(99)).isdigit()" in called
    assert "ValueError: later" in caused and "It compared ['u=ann&p=***x" in caused
    assert "assert 11 == 3" in short
    assert re.findall(r".{0,20}(?:Zq~|\^9x).{0,20}", compared + with_a_diff + called + caused + short) == []
