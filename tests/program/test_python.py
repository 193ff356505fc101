"""The Python package's pages and locators."""

import re
from pathlib import Path

import pytest
import tiller
from conftest import PROGRAM
from tiller import Connection, expect
from tiller.launcher import Browser
from tiller.sync_api import Error, TimeoutError, sync_playwright


def test_a_click_tells_what_it_changed_and_its_response_can_be_read(page, site):
    site.pages["/"] = """<h1>Order 17</h1><p id=out></p><button
        onclick="fetch('/save?shift=' + event.shiftKey).then(r => r.text()).then(text => out.append(text))">Save"""
    site.pages["/save"] = "saved"
    assert page.goto("/").status == 200
    expect(page.get_by_role("heading")).to_have_text(re.compile(r"Order (?P<id>\d+)\Z"))
    with page.expect_response("**/save*") as saved:
        result = page.get_by_role("button", name="Save").click(modifiers=["Shift"])
    assert (saved.value.text(), saved.value.url) == ("saved", f"{site.url}/save?shift=true")
    assert result.verified
    assert "+ saved" in result.changes
    assert not page.get_by_role("button").click(force=True).verified


def test_use_inner_text_reads_the_text_as_it_is_styled(page):
    page.set_content("<p>Saved <b style='text-transform: uppercase'>ok</b>")
    expect(page.locator("p")).to_have_text("Saved OK", use_inner_text=True)
    expect(page.locator("p")).to_have_text("Saved ok", use_inner_text=False)
    with pytest.raises(AssertionError, match="expected not to contain text"):
        expect(page.locator("p")).not_to_contain_text("OK", timeout=1)


def test_a_hidden_element_that_was_asked_for_is_not_visible(page):
    page.set_content("<button hidden>Pay</button>")
    for hidden in (page.get_by_role("button", include_hidden=True), page.locator("button").filter(visible=False)):
        expect(hidden).to_be_hidden()
        expect(hidden).to_have_count(1)
        with pytest.raises(AssertionError, match="none is visible"):
            expect(hidden).to_be_visible(timeout=1)


def test_a_selector_by_text_finds_a_part_of_a_control(page):
    page.set_content("<button><span>Save (all)</span></button><p><span>Unsaved</span>")
    selectors = ['span:text-is("Save (all)")', 'span:text("save")', 'button:text("Save")', ':text-is("Save (all)")']
    assert [page.locator(each).count() for each in selectors] == [1, 1, 1, 1]


def test_what_is_in_a_hidden_frame_is_not_called_detached(page):
    page.set_content("<iframe hidden srcdoc='<i>Here</i>'></iframe>")
    inside = page.frame_locator("iframe").locator("i")
    expect(inside).to_be_hidden()
    assert not inside.is_visible()
    with pytest.raises(Error, match="unsupported: .*its frame is hidden"):
        expect(inside).not_to_be_attached(timeout=1)


def test_a_part_of_a_word_is_neither_there_nor_gone(page):
    page.set_content("<p>Unpaid</p><p hidden>Late</p>")
    for check in (expect(page.get_by_text("paid")).to_be_visible, expect(page.get_by_text("paid")).to_be_hidden):
        with pytest.raises(AssertionError, match="whole words.*regular expression"):
            check(timeout=1)
    with pytest.raises(AssertionError, match="part of a longer word"):
        expect(page.locator("p")).not_to_contain_text("paid", timeout=1)
    expect(page.get_by_text("paid", exact=True)).to_be_hidden()
    expect(page.get_by_text("Late")).to_be_attached()
    with pytest.raises(TimeoutError, match="it is hidden"):
        page.locator("[hidden]").click(timeout=1)
    with pytest.raises(TypeError, match="trial"):
        page.locator("p").click(trial=True)


def test_nothing_passes_that_only_looks_right(page, site):
    site.pages["/"] = """<p>3 errors<p>fine</p><div></div><div></div><input type=password value=hunter2xyz>"""
    page.goto("/")
    with pytest.raises(Error, match="ambiguous: .*3 errors"):
        page.locator("p", has_not_text="error").first.click()
    expect(page.locator("div")).to_have_count(2)
    with pytest.raises(AssertionError, match="not a checkbox"):
        expect(page.locator("p").first).not_to_be_checked(timeout=1)
    with pytest.raises(AssertionError, match="to have the value given\n"):
        expect(page.locator("input")).to_have_js_property("value", "no", timeout=1)
    assert page.evaluate("given => given === null")
    with page.expect_request("**/bytes") as sent:
        page.evaluate("void fetch('/bytes', { method: 'POST', body: new Uint8Array([255, 0, 128]) })")
    assert sent.value.post_data_buffer == b"\xff\x00\x80"


def test_dialogs_popups_downloads_and_exposed_functions(page, site):
    site.pages["/"] = """<button onclick="document.title = confirm('Sure?')">Ask</button>
        <a href=/help target=_blank>Help</a><a href=/help download=help.txt>File</a>"""
    site.pages["/help"] = "<h1>Help</h1>"
    page.expose_function("twice", lambda number: 2 * number)
    page.goto("/")
    assert page.evaluate("twice(21)") == 42
    page.click("text=Ask")
    expect(page).to_have_title("false")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("text=Ask")
    expect(page).to_have_title("true")
    with pytest.raises(Error, match="its value is lost"):
        page.evaluate("confirm('Lost?')")
    with page.expect_download() as download:
        page.get_by_text("File").click()
    assert download.value.path().read_text() == "<h1>Help</h1>"
    with page.expect_popup() as popup:
        page.get_by_text("Help").click()
    expect(popup.value.get_by_role("heading")).to_have_text("Help")
    assert page.context.pages == [page, popup.value]


def test_fields_frames_and_plain_language(page, scratch):
    page.set_content("""<label>Name <input></label><label><input type=checkbox> Agree</label><input type=file>
        <select multiple><option value=r>Red<option value=g>Green</select>
        <iframe srcdoc="<input value=inner>"></iframe>""")
    page.do('Type "Ann" into the Name field')
    page.check("[type=checkbox]")
    page.check('the "Agree" checkbox is checked')
    assert page.get("the value of Name") == page.get_by_label("Name").input_value() == "Ann"
    assert page.locator("select").select_option("g", label="Red") == ["r", "g"]
    assert page.frame_locator("iframe").locator("input").input_value() == "inner"
    assert (
        page.locator("input").evaluate_all("(all, other) => all.length + other.tagName", page.query_selector("select"))
        == "3SELECT"
    )
    (scratch / "a.txt").write_text("far away")
    page.set_input_files("[type=file]", scratch / "a.txt")
    assert page.locator("[type=file]").evaluate("input => input.files[0].text()") == "far away"


def test_files_go_to_a_chooser_or_a_drop(page):
    page.set_content("""<input type=file hidden onchange="out.append(files[0].name)"><p id=out></p>
        <button onclick="document.querySelector('input').click()">Pick</button>
        <div ondragover="return false" ondrop="out.append(event.dataTransfer.files[0].name); return false">Zone""")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button").click()
    chooser.value.set_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"a"})
    page.get_by_text("Zone").drop({"files": {"name": "b.txt", "mimeType": "text/plain", "buffer": b"b"}})
    expect(page.locator("#out")).to_have_text("a.txtb.txt")
    with pytest.raises(Error, match="no file chooser is open"):
        chooser.value.set_files({"name": "c.txt", "mimeType": "text/plain", "buffer": b"c"})


def test_contexts_on_firefox_keep_their_own_focus_and_mouse(monkeypatch):
    monkeypatch.delenv("TILLER_BROWSER_PATH", raising=False)
    form = "<input onblur='seen.push(`blur`)' onclick='seen.push(`click`)'><script>seen = []</script>"
    with Browser(Connection(PROGRAM, ["--browser=firefox"]), {}) as browser:
        first = browser.new_page()
        first.set_content(form)
        first.locator("input").hover()
        first.mouse.down()
        second = browser.new_page()
        second.set_content(form)
        second.locator("input").click()
        first.mouse.up()
        assert first.evaluate("seen") == second.evaluate("seen") == ["click"]


def test_a_misspelt_css_property_is_an_error(page):
    page.set_content("<p style='--tone: red'>Tea")
    expect(page.locator("p")).to_have_css("--tone", "red")
    with pytest.raises(AssertionError, match='"colr" is not a CSS property'):
        expect(page.locator("p")).not_to_have_css("colr", "red")


def test_each_page_has_its_own_media(browser):
    with browser.new_context() as context:
        dark, light = context.new_page(), context.new_page()
        dark.emulate_media(color_scheme="dark")
        light.emulate_media(color_scheme="light")
        pages = (dark, light, context.new_page())
        seen = [each.evaluate("matchMedia('(prefers-color-scheme: dark)').matches") for each in pages]
    assert seen == [True, False, False]


def test_what_was_not_looked_at_is_not_absent(page):
    page.set_content("<div id=pay>Card declined<span hidden> twice</span></div>")
    with pytest.raises(AssertionError, match="is not a frame"):
        expect(page.frame_locator("#pay").get_by_text("Card declined")).to_be_hidden(timeout=1)
    expect(page.frame_locator("#gone").get_by_text("Card declined")).to_be_hidden()
    with pytest.raises(AssertionError, match="Actual value: Card declined twice"):
        expect(page.locator("#pay")).not_to_contain_text("twice", use_inner_text=False, timeout=1)
    with pytest.raises(AssertionError, match="undefined"):
        expect(page.locator("#pay")).to_have_js_property("misspelt", None, timeout=1)
    expect(page.locator("#pay")).to_have_js_property("onclick", None)


@pytest.mark.parametrize("force", [False, True])
def test_a_click_has_just_its_own_position_and_modifiers(page, force):
    page.set_content("""<canvas style="border: 10px solid" onclick="seen = [event.offsetX, event.shiftKey]">""")
    page.keyboard.down("Shift")
    page.click("canvas", position={"x": 30, "y": 30}, modifiers=[], force=force)
    assert page.evaluate("seen") == [30, False]
    page.click("canvas", position={"x": 5, "y": 5}, force=force)
    assert page.evaluate("seen") == [5, True]


def test_only_an_exception_is_a_page_error(any_page):
    errors = []
    any_page.on("pageerror", errors.append)
    with any_page.expect_event("pageerror"):
        any_page.evaluate("console.log('Uncaught fish'); setTimeout(() => { throw new Error('torn net') })")
    assert ["torn net" in str(each) for each in errors] == [True]


def test_no_way_of_finding_nothing_passes_over_a_part_of_a_word(page):
    page.set_content("<p>Errors: 2")
    part = page.get_by_text("Error")
    for look in (expect(part).not_to_be_attached, part.count, part.is_hidden):
        with pytest.raises((AssertionError, Error), match="whole words"):
            look()


def test_a_context_has_the_screen_that_was_asked_for(browser):
    with browser.new_page(has_touch=True, device_scale_factor=2) as page:
        assert page.evaluate("[navigator.maxTouchPoints > 0, devicePixelRatio, innerWidth]") == [True, 2, 1280]


def test_a_phones_viewport_is_not_the_width_that_it_lays_a_page_out_in(browser, site):
    with browser.new_page(is_mobile=True, viewport={"width": 390, "height": 664}) as page:
        page.goto(site.url)
        assert (page.evaluate("innerWidth"), page.viewport_size) == (980, {"width": 390, "height": 664})


def test_a_script_gets_its_argument_as_it_was_given(page):
    page.set_content("<p>One</p><p>Two</p>")
    one, two = page.query_selector_all("p")
    schema = {"items": {"$ref": "#/definitions/order"}, "others": [{"$ref": "#1"}]}
    assert page.evaluate("given => given", schema) == schema
    assert page.evaluate("function four() { return 4 }") == 4
    assert page.evaluate("given => given[1].innerText + given[2].innerText", {"2": two, "1": one}) == "OneTwo"


def test_a_frame_stays_itself_when_others_come_and_go(page):
    page.set_content("".join(f"<iframe name={name} srcdoc={name}></iframe>" for name in "abc"))
    first, second = page.frame("a"), page.frame("b")
    page.evaluate("document.querySelector('iframe').remove()")
    page.evaluate("document.querySelector('iframe').title = 'Renamed'")
    assert (second.inner_text("body"), second) == ("b", page.frames[1])
    with pytest.raises(Error, match="stale"):
        first.inner_text("body", timeout=1)


def test_a_hidden_element_that_was_asked_for_has_its_text(page):
    page.set_content("<p hidden>Card declined</p><p>Total <b hidden>due</b></p>")
    expect(page.locator("p")).to_have_text("Total")
    with pytest.raises(AssertionError, match="Actual value: Card declined"):
        expect(page.locator("p").filter(visible=False)).not_to_contain_text("declined", timeout=1)


def test_a_wait_gives_the_value_that_it_ended_on(page):
    page.evaluate("queue = ['', 'ready', '']")
    assert page.wait_for_function("queue.shift()").json_value() == "ready"
    page.wait_for_function("() => () => queue.pop()")
    assert page.evaluate("queue") == [""]


def test_an_argument_that_does_not_fit_is_not_passed_over(page):
    page.set_content(
        "<input value=kept><select><option>A<option>B</select><select id=other><option>C<option>D</select>"
    )
    with pytest.raises(Error, match="invalid: a load state is one of"):
        page.goto("about:blank", wait_until="networkidle0")
    with pytest.raises(Error, match="not a file input"):
        page.set_input_files("input", [])
    with pytest.raises(Error, match="not in this list"):
        page.select_option("#other", element=page.query_selector("option + option"))
    assert [page.input_value("input"), page.input_value("#other")] == ["kept", "C"]


def test_a_capability_that_nothing_reads_is_an_error(browser):
    with pytest.raises(Error, match="timezone_id is not a capability"):
        tiller.Browser(browser._connection, timezone_id="Asia/Tokyo")


def test_a_failure_has_the_lines_that_a_suite_from_playwright_looks_for(page):
    page.set_content("<p>Tea</p><p>Coffee</p>")
    with pytest.raises(AssertionError, match="Actual value: Tea"):
        expect(page.locator("p").first).to_have_text("Milk", timeout=1)
    with pytest.raises(Error, match="strict mode violation"):
        page.locator("p").click()
    with pytest.raises(TimeoutError, match="Timeout 1ms exceeded"):
        page.get_by_role("button").click(timeout=1)


def test_pages_do_not_get_round_the_operations_setting():
    with Browser(Connection(PROGRAM, ["--operations=navigate"]), {}) as browser, pytest.raises(Error, match="^blocked"):
        browser.new_page()


def test_it_starts_and_ends_as_playwright_does(shop):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch()
        context = browser.new_context(base_url=shop, viewport={"width": 500, "height": 400})
        page = context.new_page()
        page.goto("/login")
        context.add_cookies([{"name": "lang", "value": "de", "url": shop}])
        copy = browser.new_context(storage_state=context.storage_state())
        assert {"lang": "de"}.items() <= {each["name"]: each["value"] for each in copy.cookies()}.items()
        assert page.viewport_size == {"width": 500, "height": 400}
        with pytest.raises(Error, match="no option java_script_enabled"):
            browser.new_context(java_script_enabled=False)
    assert page.is_closed()
    assert not list(Path().glob("tiller-files-*"))
