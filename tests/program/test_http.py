import base64
import http.client
import json
import os
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT

HINTS = "\nsearch box //input[@Type='search']\nsearch button xpath=//button[contains(@class, 'search')]"


class Server:
    def __init__(self, arguments, variables):
        command = [PROGRAM, "serve", "--json", *arguments]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | variables)
        self.url = json.loads(self.process.stdout.readline())["url"]
        self.port = int(self.url.rsplit(":", 1)[1])

    def ask(self, path, body=None, method="POST", **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=240)
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, body if isinstance(body, bytes) else json.dumps(body), named)
        response = connection.getresponse()
        response.text = response.read().decode()
        return response

    def execute(self, steps, xpaths=""):
        response = self.ask("/execute", {"steps": steps, "xpaths": xpaths})
        assert response.status == 200, response.text
        return json.loads(response.text)


@pytest.fixture
def start():
    servers = []

    def start(*arguments, port=("--port", "0"), **variables):
        servers.append(Server([*port, *arguments], variables))
        return servers[-1]

    yield start
    for server in servers:
        server.process.terminate()
        server.process.communicate(timeout=60)
        assert server.process.returncode == 143


def test_the_sample_request_passes_in_the_original_form(start, wiki):
    reply = start().execute(f"Navigate to {wiki}. Search for India. Take a screenshot", HINTS)
    *lines, picture, end = reply["details"].split("\n")
    assert (reply["passed"], end) == (True, "")
    assert lines == [
        f"Command navigate: Navigated to {wiki}",
        "Command send_keys: Text 'India' entered into element",
        "Command press_key: Key 'ENTER' pressed",
    ]
    assert (
        base64.b64decode(picture.removeprefix("Command take_screenshot: Screenshot captured as base64: "))[1:4]
        == b"PNG"
    )


@pytest.mark.skipif(not (ROOT / "build/servers/grid").exists(), reason="tools/install-servers installs TestNG")
def test_a_testng_client_passes(start, wiki):
    classes = f".:{ROOT}/build/servers/grid/*"
    subprocess.run(
        ["javac", "-proc:none", "-cp", classes, "-d", ".", ROOT / "tests/program/java/SearchTest.java"], check=True
    )
    java = ["java", "-cp", classes, f"-Dtiller={start().url}", f"-Dwiki={wiki}", "org.testng.TestNG"]
    assert "Passes: 1" in subprocess.check_output([*java, "-testclass", "SearchTest"], text=True)


def test_hints_name_elements_that_the_page_does_not(start, wiki):
    hints = "magic box://input[@Type='search']\r\nmagic button css=button.search\nprose\nbroken //["
    steps = f'Go to {wiki}. Type Peru into the magic box. Click the magic button. Check that the page shows "Peru"'
    assert start().execute(steps + '. Type "a" into the magic box. Type magic into the magic box', hints)["passed"]
    assert not start().execute(f"Go to {wiki}. Click the second Magic button", "magic css=button.search")["passed"]


@pytest.mark.parametrize("stops", [False, True])
def test_the_first_failure_ends_a_request_unless_set_otherwise(start, wiki, stops):
    server = start("--timeout", "0", **({} if stops else {"TILLER_SERVER_STOP_ON_FAILURE": "false"}))
    reply = server.execute(f'Go to {wiki}. Click "Absent". Get the page title')
    lines = reply["details"].splitlines()
    assert not reply["passed"]
    assert lines[1].startswith("Command click_element failed: cannot click")
    assert lines[2:] == ["Note: not run: Get the page title" if stops else "Command get: The small encyclopedia"]
    assert [step["status"] for step in reply["steps"]] == ["passed", "failed", "not run" if stops else "passed"]


def test_requests_run_together_each_in_its_own_context(start, wiki):
    server = start()
    script = (
        "Run the script `localStorage.seen = (localStorage.seen ?? 'only ') + document.querySelector('h1').innerText`"
    )
    count = int(os.environ.get("TILLER_TEST_REQUESTS", "16"))
    with ThreadPoolExecutor(8) as pool:
        replies = pool.map(lambda n: server.execute(f"Go to {wiki}. Search for word{n}. {script}"), range(count))
        for number, reply in enumerate(replies):
            assert reply["passed"] and reply["details"].endswith(f'"only word{number}"\n')


def test_the_java_projects_files_are_read(start, wiki):
    folder = Path("src/main/resources")
    folder.mkdir(parents=True)
    (folder / "config.properties").write_bytes(
        b"#caf\xe9\r\nserver.port = 0\r\nbrowser:chrome\r\nllm.apiKey=\r\nother=1"
    )
    (folder / "selenium_operations.properties").write_text("navigate=url\nclose_session=\n")
    server = start(port=())
    assert server.port != 8080
    assert "does not allow take_screenshot" in server.execute(f"Go to {wiki}. Take a screenshot")["details"]


def test_bad_requests_are_refused_and_the_server_goes_on(start, wiki):
    server = start()
    steps = {"steps": f"Go to {wiki}"}
    assert json.loads(server.ask("/execute", method="GET").text) == {"error": "Method not allowed"}
    for status, response in [
        (404, server.ask("/", steps)),
        (500, server.ask("/execute", b'{"steps')),
        (500, server.ask("/execute", {"xpaths": ""})),
        (500, server.ask("/execute", {"steps": "Buy something nice"})),
        (403, server.ask("/execute", steps, Origin="http://example.com")),
        (403, server.ask("/mcp", steps, Origin="null")),
        (403, server.ask("/execute", steps, Host="rebound.example.com")),
        (413, server.ask("/execute", b" " * (17 << 20))),
    ]:
        assert response.status == status and json.loads(response.text)["error"]
    with socket.create_connection(("127.0.0.1", server.port)) as silent:
        silent.sendall(b"POST /execute HTTP/1.1\r\nHost")
        assert server.execute(**steps)["passed"]
        assert silent.recv(1) == b""


def test_a_token_is_required_beyond_loopback_and_checked(start, run, wiki):
    assert "TILLER_SERVER_TOKEN" in run("serve", "--host", "0.0.0.0", "--port", "0", status=2)
    server = start(TILLER_SERVER_TOKEN="open sesame")
    for token, status in [("", 401), ("open", 401), ("open sesame2", 401), ("open sesame", 200)]:
        assert server.ask("/execute", {"steps": f"Go to {wiki}"}, Authorization=f"Bearer {token}").status == status
    assert "Address already in use" in run("serve", "--port", server.port, status=2)


def test_the_queue_is_bounded(start, wiki):
    server = start("--server-jobs", "1", "--timeout", "600000")
    body = json.dumps({"steps": f'Go to {wiki}. Click "Never"'})
    waiting = [http.client.HTTPConnection("127.0.0.1", server.port) for _ in range(65)]
    for connection in waiting:
        connection.request("POST", "/execute", body)
    server.ask("/")
    assert server.ask("/execute", body.encode()).status == 503
    for connection in reversed(waiting):
        connection.close()
    while (status := server.ask("/execute", {"steps": f"Go to {wiki}"}).status) == 503:
        pass
    assert status == 200


@pytest.mark.parametrize("kind", ["sdk", "legacy", "modern"])
def test_the_typescript_clients_log_in_over_http(start, kind):
    client = ["node", ROOT / "tests/program/official-client.mjs", kind, start().url + "/mcp"]
    assert "Welcome, ann@example.com" in subprocess.check_output(client, text=True)


def test_sessions_stream_progress_and_end(start):
    server = start()
    message = {"jsonrpc": "2.0", "id": 1}
    assert {server.ask("/mcp", {"method": "initialize", "id": 1}).status for _ in range(65)} == {400}
    session = server.ask("/mcp", message | {"method": "initialize"}).headers["Mcp-Session-Id"]
    call = message | {
        "method": "tools/call",
        "params": {"name": "do", "arguments": {"goal": "Go to /"}, "_meta": {"progressToken": 7}},
    }
    assert server.ask("/mcp", call).status == 400
    streamed = server.ask("/mcp", call, Mcp_Session_Id=session, Accept="application/json, text/event-stream")
    events = [json.loads(line[6:]) for line in streamed.text.splitlines() if line.startswith("data: ")]
    assert events[0]["params"]["progressToken"] == 7 and "Products" in events[-1]["result"]["content"][0]["text"]
    assert (
        server.ask("/mcp", {"jsonrpc": "2.0", "method": "notifications/initialized"}, Mcp_Session_Id=session).status
        == 202
    )
    assert server.ask("/mcp", method="DELETE", Mcp_Session_Id=session).status == 200
    assert server.ask("/mcp", call, Mcp_Session_Id=session).status == 404
    mismatched = server.ask("/mcp", call, MCP_Protocol_Version="2026-07-28")
    assert (mismatched.status, json.loads(mismatched.text)["error"]["code"]) == (400, -32020)


def test_clients_without_sessions_never_share_a_page(start):
    server = start()

    def call(tool, **arguments):
        prefix = "io.modelcontextprotocol/"
        meta = {f"{prefix}protocolVersion": "2026-07-28", f"{prefix}clientCapabilities": {}}
        message = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": tool, "arguments": arguments, "_meta": meta},
        }
        name = f"=?base64?{base64.b64encode(tool.encode()).decode()}?="
        response = server.ask(
            "/mcp", message, MCP_Protocol_Version="2026-07-28", Mcp_Method="tools/call", Mcp_Name=name
        )
        return json.loads(response.text)["result"]["content"][0]["text"]

    assert "call start_driver first" in call("act", ops=[{"type": "navigate", "url": "/"}])
    own = json.loads(call("start_driver"))["driver_id"]
    call("act", ops=[{"type": "navigate", "url": "/login"}], driver_id=own)
    assert "Password" in call("snapshot", driver_id=own) and "give its driver_id" in call("snapshot")
    assert own not in call("snapshot", driver_id="guess")
    assert "give its driver_id" in call("stop_driver")
