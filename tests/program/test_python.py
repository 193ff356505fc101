"""The Python package's pages and locators."""

import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import tiller
from conftest import PROGRAM
from tiller import Connection, expect
from tiller.launcher import Browser
from tiller.sync_api import Error, TimeoutError, sync_playwright


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    flags = ["--timeout=1000", f"--home={tmp_path_factory.mktemp('home')}", f"--roots={tmp_path_factory.getbasetemp()}"]
    with Browser(Connection(PROGRAM, flags), {}) as browser:
        yield browser


@pytest.fixture
def page(browser, site):
    with browser.new_page(base_url=site.url) as page:
        yield page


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


def test_routes_fall_back_alter_responses_and_stop(page, site):
    site.pages |= {"/": "<p>Shop", "/price": "10"}
    page.goto("/")
    page.context.route(
        "**/price", lambda route: route.fulfill(body=route.fetch().text() + route.request.headers["unit"])
    )
    page.route("**/*", lambda route: route.fallback(headers={"unit": "kg"}))
    fetched = "path => fetch(path).then(r => r.text(), () => 'refused')"
    assert page.evaluate(fetched, "/price") == "10kg"
    with page.route(re.compile("price"), lambda route: route.abort()):
        assert page.evaluate(fetched, "/price") == "refused"
    page.context.unroute("**/price")
    assert page.evaluate(fetched, "/price") == "10"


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


def test_a_route_does_not_send_an_upload_without_its_file(page, site):
    site.pages["/"] = "<form method=post action=/up enctype=multipart/form-data><input type=file name=f><button>Go"
    page.goto("/")
    page.route("**/up", lambda route: route.fulfill(response=route.fetch()))
    page.set_input_files("input", {"name": "a.txt", "mimeType": "text/plain", "buffer": b"abc"})
    with pytest.raises(Error, match="limit: the request's body is a file"):
        page.click("button")


@pytest.fixture(params=["chromium", pytest.param("firefox", marks=pytest.mark.full)])
def any_page(request, browser, site):
    """For what the two browsers do differently with requests."""
    session = tiller.Browser(browser._connection, browserName=request.param, baseUrl=site.url)
    session.page.goto("/", timeout=60_000)
    yield session.page
    session.quit()


def redirect(site, path, to, **headers):
    site.statuses[path] = 302
    site.headers[path] = {"Location": to, **headers}


@pytest.mark.parametrize("changes", [{}, {"headers": {"x-test": "1"}}])
def test_cookies_are_told_and_passed_on_as_the_page_sent_them(any_page, site, changes):
    page = any_page
    page.evaluate("document.cookie = 'a=1'")
    with page.expect_request("**/plain") as sent:
        page.evaluate("void fetch('/plain')")
    assert (sent.value.header_value("cookie"), sent.value.header_values("Cookie")) == ("a=1", ["a=1"])
    redirect(site, "/without", "/still-without", **{"Set-Cookie": "refused=1"})
    redirect(site, "/with", "/with-more", **{"Set-Cookie": "b=2"})
    page.route("**/*", lambda route: route.fulfill(response=route.fetch(**changes)))
    page.evaluate("fetch('/without', { credentials: 'omit' }).then(() => fetch('/with')).then(() => 0)")
    cookies = [site.await_request(path)["cookie"] for path in ("/without", "/still-without", "/with", "/with-more")]
    assert cookies[:3] == [None, None, "a=1"]
    assert sorted(cookies[3].split("; ")) == ["a=1", "b=2"]


def test_a_fetch_does_not_guess_whether_a_redirect_gets_cookies(any_page, site):
    def pass_on(route):
        try:
            route.fulfill(response=route.fetch())
        except Error as error:
            route.fulfill(body=error.message)

    any_page.evaluate("document.cookie = 'a=1; path=/private'")
    redirect(site, "/open", "/private/data")
    redirect(site, "/login", "/home", **{"Set-Cookie": "session=2"})
    any_page.route("**/*", pass_on)
    told = any_page.evaluate("fetch('/open', { credentials: 'omit' }).then(answer => answer.text())")
    assert told.startswith(f"unsupported: the request was redirected to {site.url}, and the browser does not say")
    any_page.evaluate("fetch('/login', { method: 'POST' }).then(() => 0)")
    assert site.await_request("/home")["cookie"] == "session=2"
    any_page.goto("/open")
    assert sorted(site.await_request("/private/data")["cookie"].split("; ")) == ["a=1", "session=2"]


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


def test_changed_headers_follow_redirects_within_their_origin(any_page, site):
    redirect(site, "/first", "/second")
    redirect(site, "/second", f"http://localhost:{site.server_port}/elsewhere")
    changes = {"x-key": "k", "user-agent": "Test"}
    any_page.route("**/first", lambda route: route.continue_(headers=route.request.headers | changes))
    any_page.goto("/first")
    first, second, elsewhere = (site.await_request(path) for path in ("/first", "/second", "/elsewhere"))
    assert [first["x-key"], second["x-key"], elsewhere["x-key"]] == ["k", "k", None]
    assert first["user-agent"] == second["user-agent"] == "Test" != elsewhere["user-agent"]


@pytest.mark.parametrize("headers", [{}, {"x-other": "1"}])
def test_a_header_that_a_route_removes_is_neither_sent_nor_told(any_page, site, headers):
    any_page.route("**/api", lambda route: route.continue_(headers=headers))
    with any_page.expect_request("**/api") as sent:
        any_page.evaluate("fetch('/api', { headers: { authorization: 'Bearer z' } }).then(() => 0)")
    assert site.await_request("/api")["authorization"] is None
    assert sent.value.header_value("authorization") is None


def test_a_route_that_is_answered_as_its_context_closes_fails_nothing(browser, page, site):
    def close_first(route):
        if is_due:
            closing.close()
        route.continue_()

    closing, is_due = browser.new_page(), False
    closing.goto(site.url)
    closing.evaluate("void setInterval(() => fetch('/poll'), 20)")
    closing.route("**/poll", close_first)
    is_due = True
    while closing.context in browser.contexts:
        assert page.evaluate("1 + 1") == 2
    assert closing.is_closed()


def test_a_handlers_own_failure_is_raised_though_its_context_is_closing(browser, page, site):
    def close_and_fail(route):
        if is_due:
            closing.close()
            page.locator("h1").click(timeout=1)
        route.continue_()

    closing, is_due = browser.new_page(), False
    closing.goto(site.url)
    closing.evaluate("void setInterval(() => fetch('/poll'), 20)")
    closing.route("**/poll", close_and_fail)
    is_due = True
    with pytest.raises(TimeoutError, match="not_found: .*h1"):
        while closing.context in browser.contexts:
            page.evaluate("1")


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


def test_a_misspelt_css_property_is_an_error(page):
    page.set_content("<p style='--tone: red'>Tea")
    expect(page.locator("p")).to_have_css("--tone", "red")
    with pytest.raises(AssertionError, match='"colr" is not a CSS property'):
        expect(page.locator("p")).not_to_have_css("colr", "red")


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


def test_a_trace_adds_no_request_for_a_handler_to_repeat(site):
    site.pages |= {"/": "<form method=post action=/save><button>Go", "/save": "<link rel=stylesheet href=/a.css>Saved"}
    site.headers["/a.css"] = {"Content-Type": "text/css"}
    Path("test_form.py").write_text(f"""def test_form(tiller):
    tiller.page.route("**/save", lambda route: route.fulfill(response=route.fetch()))
    tiller.page.goto("{site.url}")
    tiller.page.click("button")
    tiller.page.get_by_text("Saved").click()
""")
    subprocess.run([sys.executable, "-m", "pytest", "--tiller-traces=on"], check=True)
    assert [path for path, _ in site.seen.queue].count("/save") == 1


def test_a_fetch_does_not_call_bytes_a_form(page, site):
    page.goto("/")
    page.route("**/bytes", lambda route: route.fulfill(response=route.fetch()))
    page.evaluate("fetch('/bytes', { method: 'POST', body: new Uint8Array([1]) }).then(() => 0)")
    assert site.await_request("/bytes")["content-type"] == "application/octet-stream"


def test_goto_gives_the_response_to_what_was_asked_for(page, site):
    site.pages["/broken"] = "<script>onload = () => setTimeout(() => location = '/home', 100)</script>"
    site.statuses["/broken"] = 500
    assert (page.goto("/broken").status, page.url) == (500, f"{site.url}/home")
    with pytest.raises(Error, match="unsupported: .*commit"):
        page.goto("/", wait_until="commit")


def test_requests_have_the_contexts_base_url_user_agent_and_cookies(browser, site):
    with browser.new_page(base_url=f"{site.url}/app/", user_agent="Test/1") as page:
        page.context.add_cookies([{"name": "admin", "value": "1", "url": f"{site.url}/admin/login"}])
        assert page.goto("orders").url == f"{site.url}/app/orders"
        expect(page).to_have_url("orders")
        page.request.get("api", params={"all": True})
        page.request.get("/admin/users")
    sent = site.await_request("/app/api?all=true")
    assert (sent["user-agent"], sent["cookie"]) == ("Test/1", None)
    assert site.await_request("/admin/users")["cookie"] == "admin=1"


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


def test_a_response_has_the_servers_own_words_and_its_last_address(any_page, site):
    site.status_texts["/tea"] = "Freshly brewed"
    redirect(site, "/old", "/tea")
    for response in (any_page.goto("/old"), any_page.request.get(f"{site.url}/old")):
        assert (response.status_text, response.url) == ("Freshly brewed", f"{site.url}/tea")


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


def test_a_request_keeps_to_the_default_timeout(page, site):
    page.context.set_default_timeout(1)
    with pytest.raises(TimeoutError, match="Timeout 1ms exceeded"):
        page.request.get(f"{site.url}/never")


def test_a_response_tells_how_it_came(page, site):
    response = page.goto("/")
    assert response.server_addr() == {"ipAddress": "127.0.0.1", "port": site.server_port}
    assert response.request in page.requests()
    assert (response.status_text, response.from_service_worker) == ("OK", False)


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


@pytest.mark.parametrize(
    "typing",
    [
        "keyboard.type(WORD)",
        "keyboard.type(WORD, delay=1)",
        "keyboard.insert_text(WORD)",
        "tiller.page.locator('#user').press_sequentially('ann' + WORD)",
        "tiller.page.fill('#user', 'ann' + WORD)",
        "[keyboard.type(key) for key in WORD]",
        "[keyboard.press(key) for key in WORD]",
        "[(keyboard.down(key), keyboard.up(key)) for key in WORD]",
    ],
)
def test_nothing_stored_holds_a_password_however_it_was_typed(site, typing):
    site.pages[
        "/"
    ] = """<input id=pass type=password oninput="console.error('rated', value); fetch('/rate?it=' + value)">
        <input id=user maxlength=3 oninput="value.length == 3 && pass.focus()">"""
    Path("test_login.py").write_text(f"""WORD = "Zq~Jv^Kw7"
def test_login(tiller):
    tiller.page.goto("{site.url}")
    tiller.page.locator("#pass").focus()
    keyboard = tiller.page.keyboard
    {typing}
    assert tiller.page.evaluate("document.querySelector('input').value.length") == 0
""")
    said = subprocess.run([sys.executable, "-m", "pytest", "--tiller-traces=on"], capture_output=True, text=True).stdout
    assert "assert 9 == 0" in said
    folder = Path(re.search(r"\S+failure.txt", said)[0]).parent
    with zipfile.ZipFile(next(folder.glob("*.zip"))) as trace:
        stored = [trace.read(name) for name in trace.namelist() if not name.endswith(".jpeg")]
    stored += [file.read_bytes() for file in folder.glob("*.txt")]
    assert any(b"/rate?it=***" in text for text in stored)
    assert [found for text in stored for found in re.findall(rb'.{0,40}(?:Zq~|"[ZJK~^]").{0,40}', text)] == []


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
