"""The Python package's requests, responses and routes."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from tiller import expect
from tiller.sync_api import Error, TimeoutError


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


def test_a_route_does_not_send_an_upload_without_its_file(page, site):
    site.pages["/"] = "<form method=post action=/up enctype=multipart/form-data><input type=file name=f><button>Go"
    page.goto("/")
    page.route("**/up", lambda route: route.fulfill(response=route.fetch()))
    page.set_input_files("input", {"name": "a.txt", "mimeType": "text/plain", "buffer": b"abc"})
    with pytest.raises(Error, match="limit: the request's body is a file"):
        page.click("button")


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


def pass_on(route):
    try:
        route.fulfill(response=route.fetch())
    except Error as error:
        route.fulfill(body=error.message)


FETCH = "fetch(URL, { method: 'POST', OPTIONS }).then(answer => answer.text(), () => '')"
XHR = """new Promise(done => {
    const call = Object.assign(new XMLHttpRequest(), { onloadend: () => done(''), OPTIONS });
    call.open('POST', URL);
    call.send();
})"""


@pytest.mark.parametrize("is_redirected", [False, True])
@pytest.mark.parametrize(
    ("call", "options", "is_own_origin", "logs_in"),
    [
        (FETCH, "", True, True),
        (FETCH, "credentials: 'omit'", True, False),
        (FETCH, "", False, False),
        (FETCH, "credentials: 'include'", False, True),
        (XHR, "", False, False),
        (XHR, "withCredentials: true", False, True),
    ],
    ids=["fetch", "omit", "other", "include", "xhr", "xhr-include"],
)
def test_a_fetched_login_works_just_when_the_pages_own_would(
    any_page, site, shop, call, options, is_own_origin, logs_in, is_redirected
):
    def set_another_cookie_first(route):
        any_page.request.get(f"{site.url}/count")
        pass_on(route)

    site.headers |= {"/count": {"Set-Cookie": "visits=1"}, "/login": {"Set-Cookie": "session=2"}}
    if is_redirected:
        redirect(site, "/login", "/home", **site.headers["/login"])
    if not is_own_origin:
        any_page.goto(f"{shop.replace('localhost', '127.0.0.1')}/login")
    any_page.route(f"{site.url}/login", set_another_cookie_first)
    assert any_page.evaluate(call.replace("URL", repr(f"{site.url}/login")).replace("OPTIONS", options)) == ""
    if is_redirected:
        sent = site.await_request("/home")["cookie"]
        assert set(sent.split("; ")) >= {"visits=1", "session=2"} if logs_in else sent is None
    assert ("session" in [each["name"] for each in any_page.context.cookies()]) == logs_in


@pytest.mark.parametrize(
    ("header", "sent"),
    [
        ("sid=2; expires=Thursday, 01-Jan-70 00:00:01 GMT", None),
        ("sid=2; expires=Mon, 01 Jan 1900 00:00:00 GMT", None),
        ("sid=2; expires=Thu, 01 Jan 1970", "sid=2"),
        ("sid=2; Path=/home", "sid=2; sid=1"),
        ("nameless; Path=/home", "nameless; sid=1"),
    ],
)
def test_a_fetched_redirect_reads_a_cookie_as_the_browser_does(page, site, header, sent):
    redirect(site, "/logout", "/home", **{"Set-Cookie": header})
    for handler in (lambda route: route.continue_(), pass_on):
        page.context.clear_cookies()
        page.context.add_cookies([{"name": "sid", "value": "1", "url": site.url}])
        with page.route("**/logout", handler):
            page.goto("/logout")
        assert site.await_request("/home")["cookie"] == sent


@pytest.mark.parametrize(("mode", "outcome"), [("manual", "opaqueredirect"), ("error", "TypeError")])
def test_a_fetch_follows_no_redirect_that_the_page_would_not(any_page, site, mode, outcome):
    redirect(site, "/login", "/home")
    any_page.route("**/login", pass_on)
    call = f"fetch('/login', {{ redirect: '{mode}' }}).then(answer => answer.type, error => error.name)"
    assert any_page.evaluate(call) == outcome


def test_a_fetch_does_not_guess_at_the_cookies_of_a_workers_request(page, site):
    def call_in_worker(path, credentials):
        code = f"fetch('{site.url}{path}', {{ credentials: '{credentials}' }}).then(r => r.text()).then(postMessage)"
        start = """code => new Promise(done =>
            new Worker(URL.createObjectURL(new Blob([code]))).onmessage = event => done(event.data))"""
        return page.evaluate(start, code)

    site.headers |= {"/a": {"Set-Cookie": "a=1"}, "/b": {"Set-Cookie": "b=1"}}
    redirect(site, "/login", "/home", **{"Set-Cookie": "session=2"})
    page.goto("/")
    page.context.route(f"{site.url}/*", pass_on)
    assert re.match("unsupported: .* the cookie session with", call_in_worker("/login", "include"))
    assert call_in_worker("/a", "omit") == call_in_worker("/b", "include") == ""
    assert [each["name"] for each in page.context.cookies()] == ["b"]


def test_a_fetched_navigation_leaves_each_cookie_with_the_host_that_set_it(any_page, site):
    redirect(site, "/out", f"http://localhost:{site.server_port}/in", **{"Set-Cookie": "own=1; SameSite=Strict"})
    redirect(site, "/in", "/landed", **{"Set-Cookie": "other=2"})
    site.headers["/landed"] = {"Set-Cookie": "last=3"}
    any_page.route("**/out", pass_on)
    any_page.goto("/out")
    assert site.await_request("/landed")["cookie"] == "other=2"
    kept = {each["name"]: each["domain"] for each in any_page.context.cookies()}
    assert kept == {"own": "127.0.0.1", "other": "localhost", "last": "localhost"}


def test_a_fetch_of_a_changed_address_takes_no_cookies_along(page, site):
    page.goto("/")
    page.evaluate("document.cookie = 'own=1'")
    page.route("**/*", pass_on)
    page.route("**/here", lambda route: route.fallback(url=f"http://localhost:{site.server_port}/there"))
    page.evaluate("fetch('/here').then(() => 0)")
    assert site.await_request("/there")["cookie"] is None


def test_a_secure_cookie_is_not_listed_for_a_plain_address(page):
    page.context.add_cookies([{"name": "a", "value": "1", "domain": "shop.test", "path": "/", "secure": True}])
    assert [len(page.context.cookies(f"{scheme}://shop.test")) for scheme in ("https", "http")] == [1, 0]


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


def page_that_a_route_closes(browser, site, after_closing):
    def close_first(route):
        if is_due:
            closing.close()
            after_closing()
        route.continue_()

    closing, is_due = browser.new_page(), False
    closing.goto(site.url)
    closing.evaluate("void setInterval(() => fetch('/poll'), 20)")
    closing.route("**/poll", close_first)
    is_due = True
    return closing


def test_a_route_that_is_answered_as_its_context_closes_fails_nothing(browser, page, site):
    closing = page_that_a_route_closes(browser, site, lambda: None)
    while closing.context in browser.contexts:
        assert page.evaluate("1 + 1") == 2
    assert closing.is_closed()


def test_a_handlers_own_failure_is_raised_though_its_context_is_closing(browser, page, site):
    closing = page_that_a_route_closes(browser, site, lambda: page.locator("h1").click(timeout=1))
    with pytest.raises(TimeoutError, match="not_found: .*h1"):
        while closing.context in browser.contexts:
            page.evaluate("1")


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
        page.request.get("api#top", params={"all": True})
        page.request.get("/admin/users")
    sent = site.await_request("/app/api?all=true")
    assert (sent["user-agent"], sent["cookie"]) == ("Test/1", None)
    assert site.await_request("/admin/users")["cookie"] == "admin=1"


def test_a_response_has_the_servers_own_words_and_its_last_address(any_page, site):
    site.status_texts["/tea"] = "Freshly brewed"
    redirect(site, "/old", "/tea")
    for response in (any_page.goto("/old"), any_page.request.get(f"{site.url}/old")):
        assert (response.status_text, response.url) == ("Freshly brewed", f"{site.url}/tea")


def test_a_request_keeps_to_the_default_timeout(page, site):
    page.context.set_default_timeout(1)
    with pytest.raises(TimeoutError, match="Timeout 1ms exceeded"):
        page.request.get(f"{site.url}/never")


def test_a_response_tells_how_it_came(page, site):
    response = page.goto("/")
    assert response.server_addr() == {"ipAddress": "127.0.0.1", "port": site.server_port}
    assert response.request in page.requests()
    assert (response.status_text, response.from_service_worker) == ("OK", False)
