"""What a suite of any size needs: a served application, shared hooks, choosing tests, and reports for CI."""

import json
import shlex
import socket
import sqlite3
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import PROGRAM, ROOT
from test_suites import QUICK, outcomes, write

SHOP = shlex.join([sys.executable, str(ROOT / "tests/shop/server.py")])
TAGGED = """## One @smoke
- Go to /
## Two @smoke @slow
- Check that the page shows "Never"
## Three @skip
- Click Nothing
## Four
- Go to /${path}

| path |
|---|
| login |
| basket |
"""


def test_one_login_serves_every_file_and_is_tidied_once(run):
    write(
        "site.steps.md",
        """## Before all
- Log in as "ann@example.com"
- Send POST to /api/cards with {"name": "${unique}", "number": "4111111111111111"}
## After all
- Send GET to /api/cards
- Check that the response "cards" has 99 items
## Log in as ${email}
- Send POST to /api/login with {"email": "${email}", "password": "tea-time-42"}""",
    )
    for name in "abc":
        write(f"{name}/x.test.md", f'## {name}\n- Send GET to /api/cards\n- Check that the response "cards" has 1 item')
    write("guest.test.md", "## Guest @fresh\n- Send GET to /api/cards\n- Check that the status is 401")
    report = run("test", "--jobs", "4", "--json", status=1)
    assert outcomes(report) == dict.fromkeys(["a", "b", "c", "Guest @fresh"], "passed") | {"After all": "error"}
    assert "site.steps.md:6: Check" in report and "tea-time" not in report


def test_a_secret_of_the_set_up_stays_masked_in_the_tests(run):
    write("data.json", '{"token": "t0ken-of-the-set-up"}')
    setting_up = '- Use data from "data.json"\n- Go to /\n- Run the script `localStorage.a = "${data.token}"`'
    write("a.test.md", f"## Before all\n{setting_up}\n## A\n- Go to /\n- Run the script `localStorage.a`")
    assert json.loads(run("test", "--json"))["tests"][0]["steps"][1]["detail"] == 'evaluated to "***"'


def test_the_application_has_time_to_tidy_up(run, monkeypatch):
    monkeypatch.delenv("TILLER_BASE_URL")
    write("a.test.md", "## A\n- Go to /")
    write("app.sh", f"trap '{shlex.quote(sys.executable)} -c \"print(6 * 7)\"' TERM\n{SHOP}")
    assert "The application is at http://localhost:" in run("test", "--serve", "sh app.sh; true")
    assert Path(".tiller/runs/1/application.log").read_text().endswith("42\n")


def test_tests_are_chosen_by_tag_line_and_last_failure(run):
    write("a.test.md", TAGGED)

    def listed(*arguments):
        return [test["line"] for test in json.loads(run("test", "--list", "--json", *arguments))["tests"]]

    assert listed("--tags", "@smoke and not @slow") == [1]
    assert listed("--tags", "@smoke", "--tags", "not @slow", "a.test.md") == [1]
    assert listed("a.test.md:4", "a.test.md:13") == [3, 13]
    assert listed("a.test.md:8") == [12, 13]
    assert "a.test.md:99: there is no test" in run("test", "a.test.md:99", status=2)
    assert "the nearest is @smoke" in run("test", "--tags", "@smok", status=2)
    assert "3 passed, 1 failed, 1 skipped" in run("test", status=1, **QUICK)
    assert listed("--last-failed") == [3]


def test_a_soft_check_fails_its_test_and_lets_it_go_on(run):
    steps = ['Softly check that the page shows "A1"', 'Check that the page shows "B2" (soft)', "Click Basket"]
    write("a.test.md", "## Soft\n- Go to /\n" + "".join(f"- {step}\n" for step in steps))
    [test] = json.loads(run("test", "--json", status=1, **QUICK))["tests"]
    assert [step["ok"] for step in test["steps"]] == [True, False, False, True]
    assert "a.test.md:3" in test["error"] and "a.test.md:4" in test["error"]


def test_a_dry_run_needs_no_browser(run):
    write(
        "a.test.md", "## A\n- Remember the URL as place\n- Go to ${place}\n- Buy something nice\n- Type ${lost} into B"
    )
    report = run("test", "--dry-run", "--browser-path", "/nowhere", status=1)
    assert "model   a.test.md:4: Buy" in report and "mistake a.test.md:5" in report and "2 literal" in report
    assert "0 for a model" in run("test", "--dry-run", ROOT / "examples/shop", ROOT / "examples/todomvc")


def test_init_writes_a_project_that_passes_and_keeps_its_cache(run, monkeypatch):
    monkeypatch.delenv("TILLER_BASE_URL")
    subprocess.run(["git", "init", "-q"], check=True)
    write(".gitignore", "dist\n.tiller/")
    run("init", "--serve", SHOP)
    assert "1 passed" in run("test")
    write(".tiller/cache/localhost/a.json", "{}")
    added = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard", ".tiller"], text=True)
    assert added.split() == [".tiller/cache/localhost/a.json"]
    assert run("init").count("kept") == 3


def test_an_application_that_does_not_start_says_why_and_leaves_no_old_results(run, monkeypatch):
    write("a.test.md", "## A\n- Go to /")
    run("test", "--junit", "junit.xml")
    assert "answers before the application was started" in run(
        "test", "--serve", "true", "--junit", "junit.xml", status=2
    )
    assert not Path("junit.xml").exists()
    run("test", "--serve", "false", "--serve-reuse")
    monkeypatch.delenv("TILLER_BASE_URL")
    assert "status 7 before it answered; it printed:\nno database" in run(
        "test", "--serve", "echo no database; exit 7", status=2
    )
    assert "not ready in 100 ms" in run("test", "--serve", "tail -f /dev/null", "--serve-timeout", "100", status=2)


@pytest.mark.parametrize("end", ["terminate", "kill"])
def test_the_application_ends_with_tiller(monkeypatch, end):
    monkeypatch.delenv("TILLER_BASE_URL")
    write("a.test.md", '## Quick\n- Go to /\n## Endless\n- Wait for "never"')
    with socket.create_server(("127.0.0.1", 0)) as listener:
        holding = f"import signal, socket; held = socket.create_connection({listener.getsockname()}); signal.pause()"
        serving = f"{shlex.join([sys.executable, '-c', holding])} & {SHOP}"
        with subprocess.Popen(
            [PROGRAM, "test", "--timeout", "3000000", "--serve", serving], stdout=subprocess.PIPE
        ) as tests:
            held, _ = listener.accept()
            assert any(b"Quick" in line for line in tests.stdout)
            getattr(tests, end)()
        with held:
            held.settimeout(60)
            assert held.recv(1) == b""


def test_junit_has_what_ci_servers_read(run, tmp_path):
    write("tests/a.test.md", TAGGED)
    run("test", "--junit", "junit.xml", status=1, CI_PROJECT_DIR=str(tmp_path.parent), **QUICK)
    [suite] = ElementTree.parse("junit.xml").getroot()
    failed = suite.find("testcase[failure]")
    assert float(suite.get("time")) > 0 and suite.get("skipped") == "1"
    assert (failed.get("file"), failed.get("line")) == (f"{tmp_path.name}/tests/a.test.md", "3")
    write("tests/a.test.md", '## A\n- Go to /\n- Check that the page shows "Never"')
    run("test", "--junit", "junit.xml", status=1, **QUICK)
    first = ElementTree.parse("junit.xml").find(".//system-out").text.removeprefix("[[ATTACHMENT|").split("]]")[0]
    assert first.startswith(".tiller/") and Path(first).read_bytes().startswith(b"\xff\xd8")


def test_a_report_of_a_thousand_tests_stays_small_and_links_to_the_rest(run):
    write("a.test.md", "## T\n- Go to /")
    run("test")
    with sqlite3.connect(".tiller/results.db") as database:
        record = json.loads(database.execute("SELECT record FROM tests").fetchone()[0])
        picture = Path(".tiller/runs/1", record["steps"][0]["screenshot"]).read_bytes()
        for n in range(1000):
            Path(f".tiller/runs/1/{n} #.jpg").write_bytes(picture + bytes(str(n), "ascii") * 9000)
            own = record | {"name": f"T{n}", "steps": [record["steps"][0] | {"screenshot": f"{n} #.jpg"}]}
            database.execute(
                "INSERT INTO tests VALUES (1, 'a.test.md', ?, 'passed', ?)", [own["name"], json.dumps(own)]
            )
    report = Path(run("report").strip())
    assert report.stat().st_size < 20e6
    loaded = "Check that the script `document.querySelector('dialog img').naturalWidth` is 1280"
    run("run", f'Go to {report.as_uri()}. Click "T999". Click "Screenshot after step 1". {loaded}')


def test_pytest_gets_typed_results_and_the_same_options(run, monkeypatch):
    monkeypatch.delenv("TILLER_BASE_URL")
    write(
        "test_typed.py",
        """
def test_typed(tiller):
    tiller.do("Go to /")
    assert tiller.evaluate("({list: ['a', null], zone: new Date(0).getHours()})") == {"list": ["a", None], "zone": 9}
    assert tiller.request("GET", "/api/products?q=pot").body["products"][0]["price"] == 24
    tiller.evaluate("document.body.innerHTML = `<a download=a.csv href='data:,1,2'>Export</a>`")
    file = tiller.find("the Export link").download()
    assert (file.name, file.size, file.path.read_text()) == ("a.csv", 3, "1,2")
def test_fails(tiller):
    tiller.do("Go to /")
    assert False
""",
    )
    options = [
        f"--tiller-serve={SHOP}",
        "--tiller-traces=on-failure",
        '--tiller-capabilities={"timezoneId":"Asia/Tokyo"}',
    ]
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", *options], capture_output=True, text=True, check=False)
    assert "1 failed, 1 passed" in done.stdout
    typed, failing = json.loads(run("results", "--json"))["tests"]
    assert typed["trace"] == "" and Path(".tiller/runs/1", failing["trace"]).is_file()


def test_a_pytest_run_that_a_plug_in_fails_has_not_passed(serve):
    Path(".venv").symlink_to(sys.prefix)
    write("test_fine.py", "def test_fine():\n    assert 1\n")
    write("conftest.py", "def pytest_sessionfinish(session):\n    session.exitstatus = 1\n")
    assert "pytest ended with status 1" in serve().call("run_tests")


def test_a_pytest_run_that_breaks_off_does_not_quote_a_failures_password(serve):
    Path(".venv").symlink_to(sys.prefix)
    write(
        "test_login.py",
        """import pytest
def test_login(tiller):
    tiller.page.set_content("<input type=password>")
    tiller.page.fill("input", "Zq~Jv-Kw^9x")
    assert tiller.page.input_value("input") == ""
def test_stop():
    pytest.exit("enough")
""",
    )
    said = serve().call("run_tests")
    assert "pytest ended with status 2" in said and "Zq~" not in said


def test_a_remembered_address_keeps_the_password_in_it(run):
    write(
        "a.test.md",
        """## Reset
- Go to /
- Run the script `document.title = 'zq7-token-zq7'; history.pushState(0, '', '/login?t=' + document.title)`
- Remember the page title as token
- Remember the URL as link
- Go to ${link}
- Check that the script `location.search.length === 16` is true
""",
    )
    assert "1 passed" in run("test")


def test_junit_reaches_a_standard_output_that_is_a_file():
    write("a.test.md", "## A\n- Go to /\n")
    with Path("out.xml").open("w") as output:
        subprocess.run([PROGRAM, "test", "--junit", "/dev/fd/1"], stdout=output, check=True)
    assert "<testsuite" in Path("out.xml").read_text()


def test_remember_reads_beside_a_label_and_keeps_no_secret_by_mistake(run):
    write(
        "a.test.md",
        """## Before each
- Go to /login
- Run the script `document.body.insertAdjacentHTML('afterbegin', '<dl><dt>Order<dd>A-17</dl><p id=d>$' + '{secret.K}')`
## Beside
- Remember the value beside "Order" as order
- Type "${order}" into Email
- Check that the value of Email is "A-17"
## Named
- Remember the text of the element with id "d" as copy
## Concealed
- Type "${secret.K}" into Email
- Remember the value of Email as copy
""",
    )
    report = run("test", "--json", status=1, TILLER_SECRET_K="zq7-token")
    assert outcomes(report) == {"Beside": "passed", "Named": "failed", "Concealed": "failed"}
    assert "names a secret" in report and "holds a secret" in report
