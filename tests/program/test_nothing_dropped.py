"""A run tells of all that happened in it, and takes text as it was written."""

import json
import shlex
import sys
from pathlib import Path

import pytest
from conftest import ROOT
from test_suites import QUICK, outcomes, write

SHOP = shlex.join([sys.executable, str(ROOT / "tests/shop/server.py")])
FORM = "<label>Name <input></label><label>Note <input></label>"


def test_a_shared_login_has_its_session_storage_and_its_database(run, site):
    opening = """const opened = new Promise(resolve => {
      const request = indexedDB.open('auth', 3);
      request.onupgradeneeded = () =>
        request.result.createObjectStore('users', {keyPath: 'id'}).createIndex('by', 'name');
      request.onsuccess = () => resolve(request.result);
    })"""
    site.pages = {
        "/login": f"""<script>{opening}; sessionStorage.role = 'admin';
          opened.then(db => {{
            const writing = db.transaction('users', 'readwrite');
            writing.objectStore('users').put({{id: 1, name: 'Ann', since: new Date(5), key: new Uint8Array([7])}});
            writing.oncomplete = () => document.body.append('In');
          }})</script><body>""",
        "/": f"""<script>{opening};
          opened.then(db => db.transaction('users').objectStore('users').index('by').get('Ann').onsuccess = event => {{
            const user = event.target.result;
            document.body.append(`${{sessionStorage.role}} ${{user.name}} ${{+user.since}} ${{user.key[0]}}`);
          }})</script><body>""",
    }
    setting_up = '## Before all\n- Go to /login\n- Check that the page shows "In"'
    write("a.test.md", f'{setting_up}\n## A\n- Go to /\n- Check that the page shows "admin Ann 5 7"')
    assert outcomes(run("test", "--json", TILLER_BASE_URL=site.url)) == {"A": "passed"}


def test_saved_state_keeps_a_partitioned_cookie(run, site):
    site.pages = {
        "/in": "<script>document.cookie = 'a=1; Secure; SameSite=None; Partitioned'</script>",
        "/": "<body><script>cookieStore.get('a')"
        ".then(c => document.body.append(`partitioned: ${c.partitioned}`))</script>",
    }
    run("run", 'Go to /in. Save the state to "s.json"', TILLER_BASE_URL=site.url)
    steps = 'Load the state from "s.json". Go to /. Check that the page shows "partitioned: true"'
    run("run", steps, TILLER_BASE_URL=site.url)


def test_an_alert_is_told_in_a_passing_test(run, site):
    site.pages = {"/": "<button onclick=\"alert('Could not save')\">Save</button>"}
    write("a.test.md", "## A\n- Go to /\n- Click Save")
    assert "Could not save" in run("test", "--junit", "a.xml", TILLER_BASE_URL=site.url)
    assert "Could not save" in Path("a.xml").read_text()
    assert "Could not save" in run("report", "-o", "-")


def test_an_upload_that_the_page_throws_away_is_unverified(run, site):
    site.pages = {"/": "<label>File <input type=file onchange=\"value = ''\"></label>"}
    write("a.txt", "a")
    assert "unverified" in run("run", 'Go to /. Upload "a.txt" to File', TILLER_BASE_URL=site.url)


@pytest.mark.parametrize("entering", ['Fill Amount with "50"', 'Click the Amount field. Type "50"'])
def test_a_value_that_is_corrected_on_leaving_fails_the_test(run, site, entering):
    field = "<input onblur='this.value = Math.min(this.value, 17)'>"
    site.pages = {"/": f"<label>Amount {field}</label><button>Order</button>"}
    write("a.test.md", f"## A\n- Go to /\n- {entering}\n- Click Order")
    told = run("test", status=1, TILLER_BASE_URL=site.url)
    assert "a.test.md:4" in told and "mismatch" in told and '"17"' in told


def test_replaced_baselines_are_named_and_an_error_page_replaces_none(run, site):
    site.pages = {"/": "<h1>New</h1>"}
    write("a.txt", "old")
    write("a.test.md", '## A\n- Go to /\n- Check that the page reads like "a.txt"')
    told = run("test", "--update-baselines", TILLER_BASE_URL=site.url)
    assert "replaced" in told and "a.txt" in told
    site.pages, site.statuses = {"/": "<h1>Bad gateway</h1>"}, {"/": 502}
    assert "502" in run("test", "--update-baselines", status=1, **QUICK, TILLER_BASE_URL=site.url)
    assert "New" in Path("a.txt").read_text()


def test_a_report_that_lacks_a_shard_fails(run):
    write("a.test.md", "\n".join(f"## T{number}\n- Go to /" for number in range(3)))
    for shard in "123":
        run("test", "--shard", f"{shard}/3", "--home", shard)
    assert "2 of 3" in run("report", "1", "3", status=1)
    run("report", "1", "2", "3")


def test_the_served_address_is_one_that_the_command_opened(run, site, monkeypatch):
    monkeypatch.delenv("TILLER_BASE_URL")
    serving = f"echo proxying to {site.url}; exec {SHOP}"
    assert "Tea shop" in run("run", "Go to /. Get the page title", "--serve", serving)
    assert site.seen.empty()


@pytest.mark.parametrize("cell", ["[1, 2]", "${price}", '{"a": 1}', "true", "<Name>", "a. Click b", "$$"])
def test_a_cell_of_examples_is_typed_as_written(run, site, cell):
    site.pages = {"/": FORM}
    steps = "- Go to /\n- Type ${note} into Note\n- Run the script `document.querySelectorAll('input')[1].value`"
    write("a.test.md", f"## A\n{steps}\n\n| note |\n|---|\n| {cell} |")
    [test] = json.loads(run("test", "--json", TILLER_BASE_URL=site.url))["tests"]
    assert json.loads(test["steps"][2]["detail"].removeprefix("evaluated to ")) == cell


def test_a_gherkin_row_whose_value_is_the_word_value_is_typed(run, site):
    site.pages = {"/": FORM}
    filling = "When I fill in the following:\n| Note | Value |\n| Name | Ann |"
    write(
        "a.feature", f'Feature: F\nScenario: A\nGiven I am on /\n{filling}\nThen the Note field has the value "Value"'
    )
    run("test", TILLER_BASE_URL=site.url)


def test_a_recorded_test_does_again_what_was_done(run, serve, site):
    fields = (
        "<label>Old <input type=password></label><label>New <input type=password></label><label>Note <input></label>"
    )
    sending = "fetch('/sent?' + [...document.querySelectorAll('input')].map(each => escape(each.value)))"
    site.pages = {"/": f'{fields}<button onclick="{sending}">Send</button>'}
    server = serve(TILLER_BASE_URL=site.url)
    server.act("navigate", url="/")
    for name, text in [("Old", "first-one-1"), ("New", "second-one-2"), ("Note", "${env.HOME}")]:
        server.act("send_keys", by="label", value=name, text=text)
    server.act("click_element", by="text", value="Send")
    sent = "/sent?first-one-1,second-one-2,%24%7Benv.HOME%7D"
    site.await_request(sent)
    recorded = json.loads(server.call("stop_driver"))["test_file"]
    secrets = {"TILLER_SECRET_PASSWORD": "first-one-1", "TILLER_SECRET_PASSWORD_2": "second-one-2"}
    run("test", recorded, TILLER_BASE_URL=site.url, **secrets)
    site.await_request(sent)
