import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import PROGRAM, ROOT

FAILING = """
## Passes <script>
- Go to /

## Wrong password
- Go to /login
- Type "ann@example.com" into Email
- Fill Password with "${secret.PW}"
- Press Enter
- Check that the page shows "Welcome"

## API
- Send POST to /api/login with {"email": "x", "password": "in-the-clear"}
- Check that the status is 200
"""
QUICK = {"TILLER_TIMEOUT": "300", "TILLER_SECRET_PW": "wr0ng-one"}


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def outcomes(report):
    return {test["name"]: test["status"] for test in json.loads(report)["tests"]}


def test_the_example_suites_pass_in_markdown_and_in_pytest(run, monkeypatch):
    monkeypatch.delenv("TILLER_BASE_URL")
    monkeypatch.setenv("TILLER_SERVE", shlex.join([sys.executable, str(ROOT / "tests/shop/server.py")]))
    assert "6 passed, 0 failed" in run("test", ROOT / "examples/shop", "--traces", "on-failure")
    subprocess.run([sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", ROOT / "examples/shop"], check=True)
    assert "Run 2 passed: 3 passed, 0 failed" in run("results")


def test_evidence_comes_back_through_a_fresh_server(run, serve):
    write("shop.test.md", FAILING)
    assert "shop.test.md:10: Check that" in run("test", "--junit", "junit.xml", status=1, **QUICK)
    assert ElementTree.parse("junit.xml").getroot().attrib["failures"] == "2"
    server = serve()
    text, picture = server.result("get_failure_evidence", test="wrong")["content"]
    for part in ("mismatch:", "401 POST", "Wrong email or password", 'textbox "Email"', "Console:"):
        assert part in text["text"]
    assert picture["mimeType"] == "image/jpeg"
    assert 'got {"error": "Wrong email' in server.call("get_failure_evidence", test="api")
    assert "last screenshot of run 1" in server.call("get_screenshot")
    assert "Run 1 failed: 1 passed, 2 failed" in server.call("get_project_info")
    stored = b"".join(file.read_bytes() for file in Path(".tiller").rglob("*") if file.is_file())
    assert b"wr0ng-one" not in stored and b"in-the-clear" not in stored


def test_the_report_works_in_a_browser(run):
    write("shop.test.md", FAILING)
    run("test", status=1, **QUICK)
    steps = f"""Go to file://{run("report").strip()}
        Check that the page shows "Passes <script>"
        Click "failed 2"
        Check that the page does not show "Passes"
        Click "Screenshot after step 4"
        Check that the "The screenshot in full" image is visible"""
    run("run", steps)


def test_hooks_retries_and_time_outs(run):
    write(
        "setup.test.md",
        "## Before each\n- Click Nothing\n## After each\n- Take a screenshot as tidied.png\n## Set-up\n- Go to /",
    )
    write("teardown.test.md", "## After each\n- Click Nothing\n## Teardown\n- Go to /")
    write("flaky.test.md", "## After each\n- Save the state to s.json\n## Flaky\n- Load the state from s.json")
    write("new.test.md", '## New\n- Go to /login\n- Check that the page looks like "made-by-the-first-try.png"')
    report = run("test", "--retries", "1", "--json", status=1, **QUICK)
    assert outcomes(report) == {"Set-up": "failed", "Teardown": "failed", "Flaky": "flaky", "New": "failed"}
    assert "in Before each" in report and "in After each" in report and Path("tidied.png").exists()
    write("slow.md", '## Slow\n- Wait for "never"')
    assert "took longer than 50 ms" in run("test", "slow.md", "--test-timeout", "50", status=1)


def test_shards_cover_each_test_once_and_merge_into_one_report(run):
    write(
        "a.test.md",
        "".join(
            f'## T{n}\n- Go to /\n- Search for "${{env.WORD}}"\n- Check that the URL contains "a%22+b"\n'
            for n in range(3)
        ),
    )
    shards = [outcomes(run("test", "--shard", f"{n}/2", "--home", n, "--json", WORD='a" b')) for n in (1, 2)]
    assert [sorted(shard) for shard in shards] == [["T0", "T2"], ["T1"]]
    assert Path(run("report", "1", "2").strip()).read_text().count('"status":"passed"') == 3
    assert "no test matches" in run("test", "-k", "nothing", status=1)


def test_no_tests_is_a_failure_and_a_mistake_names_its_line(run):
    assert "no tests were found" in run("test", status=1)
    write("a.test.md", '## One\n\n- Click "Pay\n')
    assert "a.test.md:3: a quotation is not closed" in run("test", status=2)


def test_a_killed_run_keeps_its_results_and_says_so(run):
    write("a.test.md", '## Quick\n- Go to /\n## Endless\n- Wait for "never"')
    with subprocess.Popen([PROGRAM, "test", "--timeout", "3000000"], stdout=subprocess.PIPE) as process:
        assert b"Quick" in process.stdout.readline()
        assert "is still running" in run("results")
        process.kill()
    assert "was interrupted: 1 passed, 0 failed, of 2" in run("results")


def test_a_run_outlasts_its_call_and_can_be_polled(serve):
    write("a.test.md", "## One\n- Go to /")
    server = serve()
    assert "is still running" in server.call("run_tests", wait=0)
    assert "Run 1 passed" in server.call("get_test_results")


def test_exploring_leaves_a_test_that_passes(run, serve):
    server = serve()

    def on(kind, label, **fields):
        page = server.call("snapshot")
        return server.act(kind, ref=page[page.index(label) :].split("[")[1].split("]")[0], **fields)

    server.act("navigate", url="/login")
    on("send_keys", '"Email"', text="ann@example.com")
    on("send_keys", '"Password"', text="tea-time-42")
    on("click_element", 'button "Log in"')
    on("click_element", '"Teapot"')
    server.act("click_element", by="text", value="Nothing", timeout=0)
    on("click_element", '"Basket"')
    server.act("expect", text="Total: $24.00")
    test = Path(json.loads(server.call("stop_driver"))["test_file"])
    assert '- Click the "Add to basket" button in the row containing "Teapot"' in test.read_text()
    assert "tea-time" not in test.read_text() and "Nothing" not in test.read_text()
    run("test", test, TILLER_SECRET_PASSWORD="tea-time-42")


@pytest.fixture
def project():
    os.symlink(sys.prefix, ".venv")


@pytest.mark.usefixtures("project")
def test_a_pytest_project_is_run_and_counted_truly(serve):
    write("test_broken.py", "import missing_module")
    write(
        "test_own.py",
        """
import pathlib, pytest
class TestGroup:
    def test_fixture(self, tiller):
        tiller.do("Go to /")
        tiller.check('the page shows "Coffee"')
def test_kit():
    pathlib.Path("screenshots/failures").mkdir(parents=True)
    pathlib.Path("screenshots/failures/test_kit_call.txt").write_text("left by the kit")
    assert False
def test_passes(): pass
def test_skipped(): pytest.skip()
""",
    )
    server = serve(**QUICK)
    assert "1 passed, 3 failed, 1 skipped" in server.call("run_tests", wait=200)
    assert "left by the kit" in server.call("get_failure_evidence", test="kit")
    assert 'heading "Products"' in server.call("get_failure_evidence", test="TestGroup::test_fixture")
    assert "missing_module" in server.call("get_failure_evidence", test="broken")


@pytest.mark.usefixtures("project")
def test_a_pytest_run_that_hangs_is_stopped(serve):
    write("test_hang.py", "import signal\ndef test_hangs(): signal.pause()")
    assert "was interrupted" in serve().call("run_tests", timeout=1)
