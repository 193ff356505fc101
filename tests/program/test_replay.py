"""Steps are recorded against a scripted model, and replayed after the application has changed."""

import json
import re
import shutil
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from xml.etree import ElementTree
from zoneinfo import ZoneInfo

import pytest
from conftest import ROOT

# These two zones are 26 hours apart, so they never share a date.
ZONE, LATER_ZONE = "Etc/GMT+12", "Etc/GMT-14"
CASES = json.loads((ROOT / "tests/program/replay-cases.json").read_text())
APPLICATION = (ROOT / "tests/program/invoices.html").read_text()


@pytest.fixture
def model():
    """Gives its `answers` in turn. <<words>> in one is the first ref after that pattern in a line of the page."""

    class Scripted(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            prompt = "\n".join(message["content"] for message in request["messages"][1:])
            fields = request["response_format"]["json_schema"]["schema"]["properties"]
            blanks = {"array": [], "boolean": False, "string": ""}
            given = server.answers.pop(0)
            text = json.dumps({k: given.get(k, v.get("enum", [blanks[v["type"]]])[0]) for k, v in fields.items()})
            text = re.sub("<<(.*?)>>", lambda words: re.findall(rf"{words[1]}.*?\[(e\d+)\]", prompt)[-1], text)
            text = text.replace("$UNIQUE", "".join(re.findall(r"\bu[0-9a-f]{9}\b", prompt)[:1]))
            text = text.replace("$TODAY", datetime.now(ZoneInfo(ZONE)).date().isoformat())
            self.send_response(200)
            self.end_headers()
            self.wfile.write(
                json.dumps({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]}).encode()
            )

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Scripted)
    server.answers = []
    server.url = f"http://127.0.0.1:{server.server_port}/v1"
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    server.shutdown()


@pytest.fixture
def suite(run, site, model):
    """Runs the suites here: with a model that has these `answers`, or else frozen."""

    def suite(*flags, answers=None, status=0, zone=ZONE):
        model.answers = list(answers or [])
        flags += ("--no-screenshots", "--timeout", 500, "--jobs", 1, *([] if answers else ["--frozen"]))
        variables = {"TILLER_MODEL": "openai/scripted", "OPENAI_API_KEY": "none", "TILLER_LLM_ENDPOINT": model.url}
        return run("test", *flags, status=status, TILLER_BASE_URL=site.url, TZ=zone, **variables)

    return suite


@pytest.mark.parametrize("name", CASES)
def test_a_replay_fails_just_when_the_change_is_a_bug(name, suite, site):
    case = CASES[name]
    Path("a.test.md").write_text("## Case\n- Go to /\n" + "".join(f"- {step}\n" for step in case["steps"]))
    site.pages = case["pages"]
    suite(answers=case["answers"])
    site.pages = case["pages"] | case.get("changed", {})
    fails = case["replay"] == "fails"
    said = suite(status=int(fails), zone=LATER_ZONE if case.get("isLaterDay") else ZONE)
    assert ("0 passed, 1 failed" if fails else "1 passed, 0 failed") in said


def step(kind, target, text=""):
    return {"type": kind, "target": target, "text": text}


def goal(steps, evidence, **more):
    return [{"steps": steps, "status": "done", **more}, {"status": "done", "evidence": evidence}]


def billing(button):
    steps = [step("send_keys", 'textbox "Client"', "Firm $UNIQUE"), step("send_keys", 'textbox "Amount"', "25")]
    return goal([*steps, step("click_element", f'button "{button}"')], ["Added"])


def derived(formula):
    return [{"basis": "derived", "formula": formula, "holds": True}]


SUITE = """## Add
- Go to /
- Bill Firm ${unique} for 25 dollars
## Delete
- Go to /
- Get rid of Alder's invoice
## Cheapest
- Go to /
- Throw out the smallest invoice
## Pay
- Go to /
- Have Cedar's invoice paid
## Order
- Go to /
- Bring the smallest invoices to the top
## Sums
- Go to /
- Check that the amounts make up the total
- Check that nothing was issued in the future
"""
ANSWERS = [
    *billing("Add"),
    *goal([step("click_element", "<<Alder.*?Delete>>")], ["Deleted"]),
    *goal(
        [step("click_element", "<<Birch.*?Delete>>")],
        ["Deleted"],
        worked_out=True,
        formula='column("Client")[column("Amount") == min(column("Amount"))]',
    ),
    *goal([step("click_element", "<<Cedar.*?Pay>>")], ["Done"]),
    {"steps": [step("click_element", 'button "Amount"')], "status": "done"},
    {"status": "done", "formula": 'sorted(column("Amount"))'},
    *derived('sum(column("Amount")) == value("Total: ${value}")'),
    *derived('all(date(column("Issued")) <= today())'),
]


@pytest.fixture
def recorded(suite, site, tmp_path_factory):
    """Gives a function that changes the application. The suite is recorded once for all the tests of a process."""

    def change(name):
        site.pages = {"/": APPLICATION.replace("CHANGE", name)}

    kept = tmp_path_factory.getbasetemp() / "recorded-cache"
    Path("invoices.test.md").write_text(SUITE)
    change("none")
    if not kept.exists():
        suite(answers=ANSWERS)
        shutil.move(".tiller/cache", kept)
    shutil.copytree(kept, ".tiller/cache")
    return change


@pytest.mark.parametrize("change", ["other rows", "reordered", "new column", "banner"])
def test_a_harmless_change_passes_on_a_later_day(change, recorded, suite):
    recorded(change)
    assert "6 passed, 0 failed" in suite(zone=LATER_ZONE)


@pytest.mark.parametrize(
    ("bug", "test", "words"),
    [
        ("not added", "Add", "Firm "),
        ("wrong amount", "Add", "$2"),
        ("not deleted", "Delete", "Alder"),
        ("wrong row", "Delete", "Alder"),
        ("two deleted", "Delete", "the others as they were"),
        ("not deleted", "Cheapest", "Birch"),
        ("all paid", "Pay", "several have"),
        ("sort loses a row", "Order", "Cedar"),
        ("wrong total", "Sums", "$85"),
        ("future date", "Sums", "2999-01-01"),
        ("no rows", "Sums", "an empty list"),
    ],
)
def test_a_planted_bug_is_a_failure_that_says_what_was_found(bug, test, words, recorded, suite):
    recorded(bug)
    (result,) = json.loads(suite("-k", test, "--json", status=1))["tests"]
    assert result["status"] == "failed"
    assert "expected" in result["error"]
    assert words in result["error"]


def test_a_renamed_button_needs_recording_again_and_then_heals_in_the_open(recorded, suite):
    recorded("renamed button")
    said = suite("-k", "Add", "--junit", "out.xml", status=1)
    assert "0 failed, 1 to record again" in said
    assert "STALE" in said
    assert ElementTree.parse("out.xml").find(".//error").get("type") == "needs recording again"

    healed = suite("-k", "Add", answers=billing("Create"))
    assert re.search(r'healed .*\n *before: .*"Add".*\n *after: .*"Create"', healed)
    assert "1 passed" in suite("-k", "Add")


def test_healing_keeps_the_effect_that_was_recorded(recorded, suite, site):
    site.pages = {"/": APPLICATION.replace("CHANGE", "not added").replace(": 'Add'}", ": 'Create'}")}
    assert "1 failed" in suite("-k", "Add", answers=billing("Create"), status=1)


def test_the_cache_is_listed_as_plain_steps_and_pruned_of_what_no_suite_uses(recorded, run):
    listed = run("cache", "list")
    assert 'Then there is a new row {"Client":"Firm ${unique}","Amount":"$25"}' in listed
    assert "used by invoices.test.md: Delete" in listed
    assert 'Check that sum(column("Amount"))' in listed
    assert "fingerprint" not in "".join(file.read_text() for file in Path(".tiller/cache").rglob("*.json"))

    Path("invoices.test.md").write_text(SUITE.split("## Sums")[0])
    assert "2 entries removed" in run("cache", "prune")
    assert run("cache", "list").endswith("5 entries\n")
