"""The Python package's keys, and the passwords that they type."""

import html
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from tiller.sync_api import Error


@pytest.mark.parametrize("target", ["input", "button"])
def test_a_delay_is_the_time_between_keys(page, target):
    page.set_content(
        "<input><button>Play</button><script>times = []; onkeydown = () => times.push(Date.now())</script>"
    )
    assert page.locator(target).press_sequentially("abc", delay=30).verified
    assert page.evaluate("[times[1] - times[0], times[2] - times[1]].every(gap => gap >= 29)")


def test_a_delay_comes_between_the_characters_of_any_script(page):
    page.set_content("<input oninput='seen.push(value)'><script>seen = []</script>")
    page.locator("input").press_sequentially("東京ü", delay=1)
    assert page.evaluate("seen") == ["東", "東京", "東京ü"]


@pytest.mark.parametrize("delay", [None, 1])
def test_keys_follow_the_focus_to_a_field_and_never_take_it_back(page, delay):
    def type_where(script):
        page.set_content(f"<input id=a oninput='if (value.length == 2) {script}'><input id=b><button id=c>Go</button>")
        return page.locator("#a").press_sequentially("3112", delay=delay)

    assert type_where("b.focus()").verified
    assert page.evaluate("[a.value, b.value]") == ["31", "12"]
    for script in ("c.focus()", "blur()"):
        with pytest.raises(Error, match="mismatch: .*took the focus from it part way"):
            type_where(script)
        assert page.evaluate("[a.value, b.value]") == ["31", ""]


def test_a_final_enter_goes_where_the_last_key_led(page):
    page.set_content("<input id=a oninput='b.focus()'><input id=b onkeydown='document.title = event.key'>")
    page.locator("#a").press_sequentially("3\n")
    assert page.title() == "Enter"


@pytest.mark.parametrize("field", ["<input type=date>", "<input type=range>", "<select><option>Ant</select>"])
def test_keys_do_not_verify_a_value_that_a_field_makes_of_them(page, field):
    page.set_content(field)
    assert not page.locator("input, select").press_sequentially("2020-01-02").verified


def test_a_program_reads_the_passwords_that_it_typed_as_they_are(page, site):
    site.pages["/"] = "<form action=/in><input type=password name=a><input type=password name=b><button>Go"
    page.goto("/")
    page.fill("[name=a]", "Quebec77x")
    page.fill("[name=b]", "Victor88y")
    assert [page.input_value("[name=a]"), page.evaluate("document.forms[0].b.value")] == ["Quebec77x", "Victor88y"]
    with page.expect_request("**/in?*") as sent:
        result = page.click("button")
    assert page.url == sent.value.url == f"{site.url}/in?a=Quebec77x&b=Victor88y"
    assert "a=***&b=***" in result.changes


def test_every_key_and_button_is_told_to_the_page(page):
    page.set_content("""<input type=password><script>seen = [];
        onkeydown = event => seen.push(event.repeat);
        onmousedown = onmouseup = event => seen.push(event.buttons)</script>""")
    assert page.locator("input").press_sequentially("tea" * 50).verified
    assert page.evaluate("seen.splice(0).length") == 150
    page.keyboard.down("a")
    page.keyboard.down("a")
    page.mouse.down()
    page.mouse.down(button="middle")
    page.mouse.up(button="middle")
    page.mouse.up()
    assert page.evaluate("seen") == [False, True, 1, 5, 1, 0]


RATE = "console.error('rated', this.value); fetch('/rate?it=' + this.value)"
LOGIN = f"""<form action=/rate><input id=user maxlength=3 oninput="value.length == 3 && pass.focus()">
    <input id=pass name=it type=password oninput="{RATE}; value.length == 9 && form.submit()"></form>"""


def stored_after(site, markup, typing):
    """What a test stores that types WORD into the page, and then fails."""
    site.pages["/"] = markup
    Path("test_login.py").write_text(f"""WORD = "Zq~Jv^Kw7"
def test_login(tiller):
    page, keyboard = tiller.page, tiller.page.keyboard
    page.goto("{site.url}")
    {typing}
    assert page.title() == "Welcome"
""")
    said = subprocess.run([sys.executable, "-m", "pytest", "--tiller-traces=on"], capture_output=True, text=True).stdout
    assert "1 failed" in said
    folder = Path(re.search(r"\S+failure.txt", said)[0]).parent
    with zipfile.ZipFile(next(folder.glob("*.zip"))) as trace:
        stored = [trace.read(name) for name in trace.namelist() if not name.endswith(".jpeg")]
    return b"\n".join(stored + [file.read_bytes() for file in folder.glob("*.txt")])


def assert_masked(stored):
    assert b"/rate?it=***" in stored
    assert re.findall(rb'.{0,40}(?:Zq(?:~|%7E)|"[ZJK~^]").{0,40}', stored) == []


@pytest.mark.parametrize(
    "typing",
    [
        "page.focus('#pass'); keyboard.type(WORD)",
        "page.focus('#pass'); keyboard.type(WORD, delay=1)",
        "page.focus('#pass'); keyboard.insert_text(WORD)",
        "page.focus('#pass'); [keyboard.type(key) for key in WORD]",
        "page.focus('#pass'); [keyboard.press(key) for key in WORD]",
        "page.focus('#pass'); [(keyboard.down(key), keyboard.up(key)) for key in WORD]",
        "page.locator('#user').press_sequentially('ann' + WORD)",
        "page.locator('#user').press_sequentially('an\\t' + WORD)",
        "page.locator('#user').press_sequentially('ann' + WORD + 'more', delay=50)",
        "page.fill('#user', 'ann' + WORD)",
        "page.focus('#user'); tiller.act({'type': 'type_text', 'text': 'ann' + WORD})",
    ],
)
def test_nothing_stored_holds_a_password_however_it_was_typed(site, typing):
    assert_masked(stored_after(site, LOGIN, typing))


@pytest.mark.parametrize(
    "markup",
    [
        f"<iframe srcdoc='{html.escape(LOGIN)}'></iframe>",
        f"""<input type=password
            onkeydown="if (event.key.length > 1) return; value += event.key; {RATE}; return false">""",
        f"""<form oninput="event.target.nextElementSibling?.focus();
            pin = [...elements].map(each => each.value).join(''); pin.length == 9 && fetch('/rate?it=' + pin)"
            >{"<input type=password maxlength=1>" * 9}</form>""",
    ],
    ids=["in a frame", "that the page writes", "in boxes"],
)
def test_nothing_stored_holds_a_password_whatever_took_it(site, markup):
    start = """<button onkeyup="(frames[0] ?? window).document.querySelector('[type=password]').focus()">Go</button>"""
    stored = stored_after(site, start + markup, "page.focus('button'); keyboard.type('a' + WORD)")
    assert b"/rate?it=***" in stored
    assert re.findall(rb".{0,40}Zq(?:~|%7E).{0,40}", stored) == []


def test_a_name_is_not_masked_for_leading_to_a_password_field(page):
    page.set_content("<input oninput='out.textContent = value'><input type=password value=Kept-123><p id=out>")
    assert "Annabel7" in page.locator("input").first.press_sequentially("Annabel7\t").changes
