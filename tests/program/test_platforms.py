"""Firefox, and the real Appium and Selenium Grid servers that tools/install-servers sets up."""

import json
import os
import signal
import subprocess
import threading
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, free_port

SERVERS = ROOT / "build/servers"
APP = """<app width="400" height="800">
  <MockLabel id="title" text="Sign in" left="0" top="0" width="400" height="40"/>
  <MockInputField id="user" label="Email" left="0" top="50" width="400" height="40"/>
  <MockInputField id="pass" label="Password" password="true" left="0" top="100" width="400" height="40"/>
  <MockButton id="go" text="Log in" left="0" top="150" width="400" height="40"/>
</app>"""


def needs(name):
    return pytest.mark.skipif(not (SERVERS / name).exists(), reason="tools/install-servers installs it")


def fetch(url, body=None):
    request = urllib.request.Request(url, body and json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return json.load(response)["value"]


@pytest.fixture
def launch():
    processes = []

    def launch(command, ready, **variables):
        process = subprocess.Popen(
            [*map(str, command)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            env=os.environ | variables,
        )
        processes.append(process)
        said = []
        assert any(said.append(line) or ready in line for line in process.stdout), "".join(said)
        threading.Thread(target=process.stdout.read, daemon=True).start()
        return process

    yield launch
    for process in processes:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_the_example_suites_pass_on_firefox(run):
    variables = {"TILLER_BROWSER_PATH": "", "TILLER_SECRET_SHOP_PASSWORD": "tea-time-42"}
    assert " passed" in run("test", ROOT / "examples/shop", "--browser", "firefox", **variables)


def test_firefox_keeps_to_the_allowed_hosts_and_files(serve, wiki):
    server = serve("--browser", "firefox", "--allowed-hosts", wiki, TILLER_BROWSER_PATH="")
    assert server.act("navigate", url=f"FILE://{Path.cwd()}/a.html").startswith("unsupported:")
    server.act("navigate", url=wiki)
    fetching = f"fetch('http://sub.{wiki}/', {{ mode: 'no-cors' }}).then(() => 'reached', () => 'refused')"
    source = json.dumps(f"onconnect = async event => event.ports[0].postMessage(await {fetching})")
    worker = f"new SharedWorker(URL.createObjectURL(new Blob([{source}])))"
    for script in (fetching, f"new Promise(end => {worker}.port.onmessage = event => end(event.data))"):
        assert server.act("evaluate", script=script).startswith('evaluated to "refused"')
    assert server.act("evaluate", script=f"void (location = 'http://sub.{wiki}/')").startswith("blocked:")


def test_the_password_of_a_remote_browser_is_not_shown(serve, wiki):
    server = serve(TILLER_BROWSER_URL=f"ws://bob:hunter2@{wiki}/x?token=hunter2")
    said = server.call("get_project_info") + server.call("snapshot")
    assert wiki in said and "hunter2" not in said


@needs("appium")
@pytest.mark.full
def test_a_mobile_login_runs_against_appium(launch, serve):
    port = free_port()
    appium = SERVERS / "appium"
    command = [SERVERS / "node", appium / "node_modules/appium/index.js", "-a", "127.0.0.1", "-p", port]
    launch([*command, "--allow-insecure", "*:session_discovery"], "listener started", APPIUM_HOME=str(appium))
    url = f"http://127.0.0.1:{port}"
    Path("app.xml").write_text(APP)
    capabilities = {
        "platformName": "Fake",
        "appium:automationName": "Fake",
        "appium:app": str(Path("app.xml").resolve()),
        "appium:settings": {"waitForIdleTimeout": 5},
    }
    server = serve()
    assert "driver_id" in server.call("start_driver", capabilities=capabilities, server_url=url)
    done = server.call("do", goal='Type "ann@example.com" into Email. Fill Password with "tea-42". Click "Log in"')
    assert "sent a click to button" in done and "tea-42" not in done
    for statement, holds in [
        ('the Email field has the value "ann@example.com"', True),
        ('the page shows "Oops"', False),
    ]:
        assert json.loads(server.call("check", statement=statement))["result"] == ("success" if holds else "failure"), (
            statement
        )
    assert server.result("get_screenshot")["content"][1]["type"] == "image"

    session = f"{url}/session/{fetch(url + '/appium/sessions')[0]['id']}"
    button = next(iter(fetch(session + "/element", {"using": "id", "value": "go"}).values()))
    assert int(fetch(f"{session}/element/{button}/attribute/clicks")) == 1
    assert fetch(session + "/appium/settings")["waitForIdleTimeout"] == 5
    server.process.communicate()
    assert fetch(url + "/appium/sessions") == []


@needs("grid")
@pytest.mark.full
def test_a_grid_shares_the_tests_and_may_lose_a_node(launch, run, wiki):
    port, publish, subscribe = free_port(), free_port(), free_port()
    java = ["java", "-XX:TieredStopAtLevel=1", "-cp", SERVERS / "grid/*", "org.openqa.selenium.grid.Main"]
    bus = ["--publish-events", f"tcp://127.0.0.1:{publish}", "--subscribe-events", f"tcp://127.0.0.1:{subscribe}"]
    common = ["--host", "127.0.0.1", "--tracing", "false", *bus]
    launch([*java, "hub", "--port", port, "--healthcheck-interval", "10", *common], "Started Selenium Hub")
    Path("node.toml").write_text("""[node]
        detect-drivers = false
        selenium-manager = false
        [[node.driver-configuration]]
        display-name = "Chromium"
        max-sessions = 1
        webdriver-executable = "/usr/bin/chromedriver"
        stereotype = '{"browserName": "chrome", "goog:chromeOptions": {"binary": "/usr/bin/chromium"}}'
    """)
    node = [*java, "node", "--config", "node.toml", *common]
    nodes = [launch([*node, "--port", free_port()], "Node has been added") for _ in range(2)]
    url = f"http://127.0.0.1:{port}"

    Path("notes.txt").write_text("by grid")
    steps = f'- Go to {wiki}/upload.html\n- Upload "notes.txt" to File\n- Check that the page shows "by grid"\n'
    Path("grid.test.md").write_text("".join(f"## Upload {number}\n{steps}" for number in range(5)))
    variables = {"TILLER_BROWSER_URL": url, "TILLER_SANDBOX": str(os.geteuid() != 0)}

    assert "2 passed" in run("test", "--jobs", "2", "--shard", "2/2", **variables)
    # A grid frees a slot some time after it answers, and by itself only after five minutes.
    give_up = time.monotonic() + 60
    while True:
        slots = [each["slots"][0] for each in fetch(url + "/status")["nodes"]]
        if [(slot["session"], slot["lastStarted"] > "2000") for slot in slots] == [(None, True)] * 2:
            break
        assert time.monotonic() < give_up, slots

    command = [PROGRAM, "test", "--jobs", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | variables) as tests:
        tests.stdout.readline()
        os.killpg(nodes[0].pid, signal.SIGKILL)
        said = tests.stdout.read()
        assert "5 passed" in said, said
    assert tests.returncode == 0
