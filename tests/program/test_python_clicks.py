"""When a click counts as having landed."""

import pytest
from tiller.sync_api import Error

DISABLING = "save.disabled = true"
SPOILING = ["cover.hidden = false", "row.innerHTML += ' '"]


def click_after_a_change(page, change, kind, target="button", attributes=""):
    page.set_content(f"""<form onsubmit="return false"><input onchange="{change}"><p id=row>
        <button id=save type={kind} {attributes} onclick="document.title = 'Saved'"><b>Save</b></button></p></form>
        <div id=cover hidden style="position: fixed; inset: 0"></div>""")
    page.fill("input", "Ann")
    return page.click(target)


def assert_only_pressed(page, result):
    assert (result.verified, page.title()) == (False, "")
    assert "it got the press but no click" in result.summary


@pytest.mark.parametrize("change", SPOILING)
def test_a_click_that_its_own_press_spoils_is_not_verified(any_page, change):
    with pytest.raises(Error, match="covered: .*was not clicked"):
        click_after_a_change(any_page, change, "submit")
    assert_only_pressed(any_page, click_after_a_change(any_page, change, "button"))


@pytest.mark.parametrize("change", SPOILING)
def test_a_tap_that_its_own_press_spoils_is_not_verified(browser, change):
    with browser.new_page(has_touch=True, is_mobile=True) as page:
        assert_only_pressed(page, click_after_a_change(page, change, "button"))
        assert (click_after_a_change(page, "", "button").verified, page.title()) == (True, "Saved")


@pytest.mark.parametrize("target", ["button", "b"])
@pytest.mark.parametrize("change", [DISABLING, "save.ariaDisabled = true"])
def test_a_button_that_its_press_disables_was_not_clicked(any_page, change, target):
    with pytest.raises(Error, match="covered: .*disabled before the release"):
        click_after_a_change(any_page, change, "button", target)


def test_a_button_whose_content_is_drawn_anew_under_the_press_gets_no_click(page):
    assert_only_pressed(page, click_after_a_change(page, "save.innerHTML += ' '", "button"))


@pytest.mark.parametrize(
    "handler",
    [
        "onmousedown='row.innerHTML += ` `; return false'",
        "onmousedown='this.innerHTML += ` `; return false'",
        "onpointerup='row.innerHTML += ` `'",
    ],
)
def test_a_button_that_is_only_drawn_anew_has_not_acted(page, handler):
    assert_only_pressed(page, click_after_a_change(page, "", "button", attributes=handler))


def test_two_taps_make_no_double_tap(browser):
    with browser.new_page(has_touch=True, is_mobile=True) as page:
        page.set_content("""<meta name=viewport content="width=device-width">
            <button onclick="document.title += event.detail" ondblclick="document.title += ' double'">More</button>""")
        page.click("button")
        page.click("button")
        assert page.title() == "11"
        page.dblclick("button")
        assert page.title() == "1112 double"


def test_cancelling_the_press_does_not_submit_a_form(page):
    cancelling = f"onmousedown='{DISABLING}; return false'"
    assert_only_pressed(page, click_after_a_change(page, "", "submit", attributes=cancelling))


@pytest.mark.parametrize("handler", ["onmousedown='this.remove(); return false'", "onpointerup='this.remove()'"])
def test_a_control_that_acts_on_the_press_or_the_release_needs_no_click(page, handler):
    page.set_content(f"<button {handler}>Pick</button>")
    assert page.click("button").verified


def test_a_press_whose_release_the_page_never_gets_is_no_verified_click(page):
    # Writing a document anew removes every listener, tiller's too.
    page.set_content("<button onmousedown='document.open(); document.close()' onclick='title = 1'>Go</button>")
    result = page.click("button")
    assert not result.verified
    assert "the page got the press, but not the release" in result.summary
