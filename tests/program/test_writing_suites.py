"""What helps to write and debug a suite: users, tables, --debug, --watch, several browsers and recording."""

import json
import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT
from test_attaching import chromium


def suite(name, *steps):
    Path(name).write_text("## It\n" + "".join(f"- {step}\n" for step in steps))


def test_each_user_has_cookies_and_a_page_of_their_own(run, wiki):
    suite(
        "users.test.md",
        'Switch to the user "Ann"',
        "Go to /orders.html",
        'Set the cookie "who" to "ann"',
        'Click Archive in the row containing "Bo"',
        'Switch to the user "Bo"',
        "Go to /orders.html",
        'Check that the cookie "who" does not exist',
        'Check that the 2nd row shows "Bo"',
        'Switch to the user "Ann"',
        'Check that the cookie "who" is "ann"',
        'Check that the page shows "Archive: Bo"',
    )
    assert "1 passed" in run("test", TILLER_BASE_URL=wiki)


def test_before_all_cannot_hand_on_two_users(run):
    Path("a.test.md").write_text('## Before all\n- Go to /\n- Switch to the user "Bo"\n- Go to /\n## It\n- Go to /\n')
    assert "only one user's login" in run("test", status=1)


@pytest.mark.parametrize(
    ("name", "head"),
    [
        (
            "a.feature",
            "Feature: A\nScenario: It\nGiven I am on /orders.html\nThen the first table should {} the rows:\n",
        ),
        ("a.test.md", "## It\n- Go to /orders.html\n- The first table should {} the rows:\n\n"),
    ],
)
def test_a_table_is_compared_by_the_columns_that_it_names(run, wiki, name, head):
    def check(verb, rows, status):
        rule = "|---|---|\n" if name.endswith(".md") else ""
        Path(name).write_text(head.format(verb) + "| Total | Customer |\n" + rule + rows)
        return run("test", "--timeout", "0", status=status, TILLER_BASE_URL=wiki)

    check("have", "| $16.00 | Ann |\n| $49.90 | Bo |\n| $3.10 | Cy |\n", 0)
    check("contain", "| $3.10 | Cy |\n", 0)
    assert 'they are ["$16.00 | Ann"' in check("have", "| $3.10 | Cy |\n", 1).replace("\\|", "|")
    assert "to contain the rows" in check("contain", "| $3.10 | Bo |\n", 1)


def test_a_dry_run_tells_what_depends_on_the_page(run):
    suite("a.test.md", 'Click "Save"', "Click the big red thing", "Buy some tea")
    steps = json.loads(run("test", "--dry-run", "--json", status=1))["steps"]
    assert [step["kind"] for step in steps] == ["literal", "page", "model"]


def test_debug_keeps_the_first_failures_page_as_the_session(run, wiki):
    Path("a.test.md").write_text(
        '## First\n- Go to /orders.html\n- Click Archive in the row containing "Bo"\n- Click "Nowhere"\n'
        "## Second\n- Go to /\n## After each\n- Go to /\n"
    )
    try:
        told = run("test", "--debug", "--timeout", "0", status=1, TILLER_BASE_URL=wiki)
        assert "tiller snapshot" in told
        assert "Second" not in told
        assert "Archive: Bo" in run("snapshot")
        assert "tiller close --all" in run("test", "--debug", status=2)
    finally:
        run("close")
    assert "no session is open" in run("sessions")
    suite("a.test.md", "Go to /")
    assert "1 passed" in run("test", "--debug")


def test_each_test_runs_on_each_browser_in_one_report(run):
    suite("a.test.md", "Go to /", "Check that the script `navigator.userAgent.includes('Firefox')` is true")
    results = json.loads(run("test", "--browser", "chrome,firefox", "--timeout", "0", "--json", status=1))
    assert {test["name"]: test["status"] for test in results["tests"]} == {
        "It [chrome]": "failed",
        "It [firefox]": "passed",
    }
    assert "safari" in run("test", "--browser", "chrome,safari", status=2)


@contextmanager
def started(*arguments, **variables):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "env": os.environ | variables}
    with subprocess.Popen([PROGRAM, *arguments], **options) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)


def read_until(process, words):
    lines = []
    for line in process.stdout:
        lines.append(line)
        if words in line:
            return "".join(lines)
    pytest.fail(f"it ended without {words!r}: {''.join(lines)}")


def test_watch_runs_again_only_what_was_edited():
    suite("a.test.md", "Go to /")
    suite("b.test.md", "Go to /")
    with started("test", "--watch", "--timeout", "0") as process:
        assert "2 passed" in read_until(process, "Watching")
        Path("b.test.md").write_text("## It\n")
        assert "has no steps" in read_until(process, "Watching")
        suite("b.test.md", "Go to /", 'Click "Nowhere"')
        again = read_until(process, "Watching")
        assert "b.test.md:3" in again
        assert "a.test.md" not in again


def test_what_a_person_does_is_recorded_and_replays(run, wiki, tmp_path):
    with chromium("chromium-headless-shell", tmp_path / "profile") as (port, _):
        arguments = ["/order-form.html", "-o", "made.test.md", "--browser-url", f"localhost:{port}"]
        with started("record", *arguments, TILLER_BASE_URL=wiki) as process:
            read_until(process, "Recording")
            person = ["node", "--experimental-websocket", ROOT / "tests/program/person.mjs", str(port)]
            subprocess.run(person, check=True, timeout=120)
            assert process.wait(timeout=60) == 0
    assert [line for line in Path("made.test.md").read_text().splitlines() if line.startswith("- ")] == [
        '- Go to "/order-form.html"',
        '- Type "Ann" into the "Name" field',
        '- Type "${secret.PASSWORD}" into the "Password" field',
        '- Check the "Gift wrap" checkbox',
        '- Select "Large" from the "Size" dropdown',
        '- Click the "Remove" button in the row containing "Jam"',
        "- Accept the dialog",
        '- Click the "Order" button',
        '- Check that the page shows "Ann, 6, true, Large, 1"',
        '- Click the "Orders" link',
    ]
    assert "1 passed" in run("test", "made.test.md", TILLER_BASE_URL=wiki, TILLER_SECRET_PASSWORD="tea-42")
    assert "does not replace it" in run("record", "/", "-o", "made.test.md", status=2)


def test_a_cell_with_only_a_picture_is_not_blank_and_one_column_has_its_header(run, site):
    site.pages["/"] = """<table><tr><th>Name<th>Staff<tr><td>Ann<td>
        <svg role=img aria-label=True width=9 height=9><rect width=9 height=9 /></svg></table>"""
    rows = "\n\n  | Staff |\n  |---|\n  | True |\n"
    Path("a.test.md").write_text(
        f"## Right\n- Go to /\n- The table should have the rows:{rows}"
        f"## Wrong\n- Go to /\n- The table should not contain the rows:{rows}"
        '## Wrong too\n- Go to /\n- Check that the Staff column does not contain "True"\n'
        '## Wrong again\n- Go to /\n- Check that the Staff of "Ann" does not contain "True"\n'
    )
    said = run("test", "--timeout=100", status=1, TILLER_BASE_URL=site.url)
    assert "ok    a.test.md: Right" in said
    assert said.count("mismatch: ") == 3
