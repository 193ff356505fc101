import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT


def test_the_main_job_needs_no_model(run, wiki):
    report = json.loads(run("run", f"Navigate to {wiki}. Search for India. Take a screenshot", "--json"))
    assert report["passed"]
    assert [step["type"] for step in report["steps"]] == ["navigate", "send_keys", "press_key", "take_screenshot"]
    assert Path(report["steps"][-1]["value"]).read_bytes().startswith(b"\x89PNG")
    assert "search=India" in run("run", "-f", "-", stdin=f"1. Go to {wiki}\r\n2. Search for India\r\n3. Get the URL")


def test_the_fourteen_operations_run_as_their_old_system_writes_them(run, wiki):
    button = {"by": "class", "value": "go", "timeout": "10000"}
    operations = [
        {"type": "start_browser", "browser": "chrome", "headless": "false"},
        {"type": "navigate", "url": f"{wiki}/controls.html"},
        {"type": "find_element", "by": "xpath", "value": "//input[@Name='note']", "timeout": "10000"},
        {"type": "send_keys", "by": "name", "value": "note", "text": "typed", "timeout": "10000"},
        {"type": "press_key", "key": "ENTER"},
        *({"type": kind, **button} for kind in ("hover", "click_element", "double_click", "right_click")),
        {
            "type": "drag_and_drop",
            "by": "tag",
            "value": "h2",
            "targetBy": "css",
            "targetValue": "h3",
            "timeout": "10000",
        },
        {"type": "upload_file", "by": "id", "value": "file", "filePath": "ops.json", "timeout": "10000"},
        {"type": "take_screenshot", "outputPath": "shots/a.png"},
        {"type": "get_element_text", "by": "ID", "value": "log", "timeout": "10000"},
        {"type": "close_session"},
    ]
    Path("ops.json").write_text(json.dumps(operations))
    steps = json.loads(run("run", "--ops", "ops.json", "--json"))["steps"]
    assert len({step["type"] for step in steps if step["ok"]}) == 14
    assert steps[-2]["value"] == "typed hover click click double right drop ops.json"
    assert Path("shots/a.png").exists()


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
@pytest.mark.parametrize("locale", ["C", "xx_XX.UTF-8"])
def test_a_file_of_any_name_is_uploaded_in_any_locale(run, wiki, browser, locale):
    Path("résumé.txt").write_text("my life")
    steps = f'Go to {wiki}/upload.html. Upload "résumé.txt" to File. Check that the page shows "my life"'
    assert "my life" in run("run", steps, "--browser", browser, LC_ALL=locale)


def test_one_shots_print_only_their_result(run, wiki):
    assert 'searchbox "Search the encyclopedia" [e1]' in run("snapshot", ROOT / "tests/program/wiki/index.html")
    assert run("get", wiki, "the page title") == "The small encyclopedia\n"
    assert Path(run("screenshot", wiki, "-o", "a.jpg").strip()).read_bytes().startswith(b"\xff\xd8")
    assert Path(run("pdf", wiki, "-o", "a.pdf").strip()).read_bytes().startswith(b"%PDF")


def test_exit_statuses(run):
    assert "not_found" in run("run", "Go to /. Click Nothing", "--timeout", "0", status=1)
    assert "did you mean navigate" in run("run", "--ops", "-", stdin='[{"type": "navigat"}]', status=2)
    assert "--nonsense" in run("run", "--nonsense", status=2)
    assert "cannot read missing.txt" in run("run", "-f", "missing.txt", status=2)
    assert "TILLER_MODEL" in run("run", "Buy something nice", status=3)
    assert "TILLER_BROWSER_PATH" in run("snapshot", "/", TILLER_BROWSER_PATH="/no/such", status=3)
    assert "did not start as a browser" in run("doctor", TILLER_BROWSER_PATH="/bin/true", status=3)
    assert "Examples:" in run("--help")
    assert "text is drawn" in run("doctor")


def test_chat_works_without_a_model(run):
    said = run("chat", stdin="project info\nlatest results\nGo to /login\nscreenshot\nMake tea\nexit\nrun tests\n")
    for part in ("Folder:", "No tests have been run yet", 'textbox "Email"', "The image is in", "TILLER_MODEL"):
        assert part in said
    assert "run_tests" not in said


def test_the_installed_library_serves_another_project(shop):
    build = Path(PROGRAM).parent
    flags = "-fsanitize=address,undefined" if "sanitize" in build.name else ""
    for command in (
        ["cmake", "--install", build, "--prefix", "installed"],
        [
            "cmake",
            "-S",
            ROOT / "examples/library",
            "-B",
            "out",
            "-GNinja",
            f"-DCMAKE_PREFIX_PATH={Path.cwd()}/installed",
            f"-DCMAKE_CXX_FLAGS={flags}",
        ],
        ["cmake", "--build", "out"],
    ):
        subprocess.run(command, check=True, capture_output=True)
    assert subprocess.check_output(["out/search", shop], text=True) == "Tea shop has it\n"
    assert subprocess.check_output(["out/people"], text=True) == "Ann is left, and the sum is 2\n"

    tests = subprocess.run(["out/greeting_test", "--gtest_also_run_disabled_tests"], capture_output=True, text=True)
    assert "[  PASSED  ] 1 test" in tests.stdout and "greeting_test.cpp:" in tests.stdout
    [evidence] = Path(".tiller/evidence").iterdir()
    assert evidence.name == "Greeting.DISABLED_IsInFrench"
    assert "Bonjour" in (evidence / "failure.txt").read_text()
    assert (evidence / "failure.jpg").stat().st_size > 0


def test_the_log_says_what_was_delivered_and_holds_no_text(run):
    log = run("run", "Go to /. Search for oolong", "--log-level", "info")
    [line] = [line for line in log.splitlines() if "send_keys: ok" in line]
    assert "delivered: yes" in line and "oolong" not in line
    assert "send_keys" not in run("run", "Go to /. Search for oolong")


def test_a_dash_is_the_standard_stream(run):
    assert "Tea shop" in run("run", "-", stdin="Go to /\nGet the page title")
    assert subprocess.check_output([PROGRAM, "screenshot", "/", "-o", "-"]).startswith(b"\x89PNG")
    assert subprocess.check_output([PROGRAM, "pdf", "/", "-o", "-"]).startswith(b"%PDF")
    assert not Path("-").exists()


def test_data_keeps_its_spelling_and_a_null_is_an_error(run, wiki):
    Path("data.json").write_text('{"price": 12.50, "note": null, "label": "a \\" 1.0"}')
    start = '## Before each\n- Use data from "data.json"\n- Go to /basket.html\n'
    typing = '## A\n- Type ${data.%s} into Note\n- Check that the value of Note is "12.50"\n'
    Path("a.test.md").write_text(start + typing % "price")
    assert "1 passed" in run("test", TILLER_BASE_URL=wiki)
    assert "<html" in run("report", "-o", "-").lower()
    Path("a.test.md").write_text(start + typing % "note")
    assert "${data.note} is null" in run("test", status=1, TILLER_BASE_URL=wiki)


class RetiredModel(BaseHTTPRequestHandler):
    def answer(self, status, body):
        self.rfile.read(int(self.headers.get("content-length", 0)))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.answer(410, b"{}")

    def do_GET(self):
        self.answer(200, b'{"data": [{"id": "new"}]}')


def test_a_model_that_cannot_be_had_ends_a_run_at_once(run):
    Path("a.test.md").write_text("".join(f"## Test {n}\n\n- Go to /login\n- Buy something nice\n\n" for n in (1, 2)))
    with ThreadingHTTPServer(("127.0.0.1", 0), RetiredModel) as server:
        threading.Thread(target=server.serve_forever).start()
        gone = {"TILLER_MODEL": "openai/old", "TILLER_LLM_ENDPOINT": f"http://127.0.0.1:{server.server_port}"}
        try:
            said = [run(*command, status=3, **gone) for command in (["test"], ["run", "Buy it"], ["doctor"])]
        finally:
            server.shutdown()
    assert all("one that it serves: new" in each and "FAIL  a.test" not in each for each in said)


def test_output_that_cannot_be_written_is_a_failure():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([PROGRAM, "snapshot", "/"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and "cannot write to standard output" in done.stderr


def test_a_page_sends_no_control_characters_to_the_terminal(run):
    steps = json.dumps([{"type": "navigate", "url": "/"}, {"type": "evaluate", "script": "'£' + '\\x9b2J'"}])
    assert "£\\u009b2J" in run("run", "--ops", "-", stdin=steps)
    assert json.loads(run("run", "--ops", "-", "--json", stdin=steps))["value"] == "£\x9b2J"
