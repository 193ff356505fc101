import asyncio
import json
import os
import subprocess

import pytest
from conftest import PROGRAM, ROOT

from mcp import ClientSession, StdioServerParameters, stdio_client

PREFIX = "io.modelcontextprotocol/"
MODERN = {"_meta": {f"{PREFIX}protocolVersion": "2026-07-28", f"{PREFIX}clientCapabilities": {}}}
FOREVER = {"name": "act", "arguments": {"ops": [{"type": "wait_for", "text": "never", "timeout": 3_000_000}]}}


@pytest.mark.parametrize("kind", ["sdk", "legacy", "modern"])
def test_the_typescript_clients_log_in(kind):
    said = subprocess.check_output(["node", ROOT / "tests/program/official-client.mjs", kind, PROGRAM], text=True)
    assert "13 tools" in said
    assert ("2026-07-28" in said) == (kind == "modern")
    assert "Welcome, ann@example.com" in said


def test_the_python_client_logs_in():
    async def log_in():
        server = StdioServerParameters(
            command=PROGRAM, args=["mcp"], env=os.environ | {"TILLER_SECRET_PW": "tea-time-42"}
        )
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            goal = 'Go to /login. Type "ann@example.com" into Email. Fill Password with "${secret.PW}". Press Enter'
            return await session.call_tool("do", {"goal": goal}), await session.call_tool("get_screenshot", {})

    reply, picture = asyncio.run(log_in())
    assert "Welcome, ann@example.com" in json.loads(reply.content[0].text)["changes"]
    assert picture.content[1].type == "image"


def test_every_revision_is_spoken(serve):
    server = serve()
    for asked in ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2099-01-01"):
        assert server.request("initialize", {"protocolVersion": asked})["result"]["protocolVersion"] == min(
            asked, "2025-11-25"
        )
    assert server.request("server/discover", MODERN)["result"]["supportedVersions"] == ["2026-07-28"]
    listed = server.request("tools/list", MODERN)["result"]
    assert (listed["resultType"], listed["cacheScope"]) == ("complete", "public")
    assert (
        server.request("tools/list", {"_meta": {f"{PREFIX}protocolVersion": "2027-01-01"}})["error"]["code"] == -32022
    )
    server.write(b'[{"jsonrpc":"2.0","id":1,"method":"ping"},{"jsonrpc":"2.0","method":"x"},7]')
    assert [reply["id"] for reply in server.read()] == [1, None]


def test_schemas_are_of_the_plain_kind_that_all_clients_take(serve):
    for tool in serve().request("tools/list")["result"]["tools"]:
        schema = json.dumps(tool["inputSchema"])
        assert len(tool["description"]) <= 2048 and len(schema) < 5000
        assert not any(word in schema for word in ("anyOf", "oneOf", "$ref"))


def test_bad_messages_are_answered_and_reading_goes_on(serve):
    server = serve()
    start = b'{"jsonrpc":"2.0","id":5,"method":"ping","params":'
    for line, expected in (
        (b"{oops", (None, -32700)),
        (b'"\xff"', (None, -32700)),
        (b'{"id":1}', (1, -32600)),
        (start + b"[" * 9999, (5, -32600)),
        (start + b" " * (17 << 20) + b"{}}", (5, -32600)),
        (start.replace(b"ping", b"pong") + b"{}}", (5, -32601)),
    ):
        server.write(line)
        reply = server.read()
        assert (reply["id"], reply["error"]["code"]) == expected
    assert "did you mean snapshot" in server.request("tools/call", {"name": "snapshoot"})["error"]["message"]
    assert server.result("snapshot", qery="x")["isError"]
    assert server.act("navigate", url="/").startswith("navigated")


def test_a_missing_browser_does_not_stop_the_server(serve):
    server = serve(TILLER_BROWSER_PATH="/no/such")
    assert server.act("navigate", url="/").startswith("browser: /no/such is not an executable")
    assert server.request("ping")["result"] == {}


def test_calls_queue_while_pings_are_answered_and_cancelling_frees_the_driver(serve):
    server = serve()
    server.act("navigate", url="/")
    server.send("tools/call", FOREVER, id=1)
    server.send("tools/call", {"name": "snapshot"}, id=2)
    assert server.request("ping")["id"] == "r"
    server.send("notifications/cancelled", {"requestId": 1})
    assert server.read()["id"] == 2


def test_one_drivers_wait_does_not_hold_up_another(serve):
    server = serve()
    slow, quick = (json.loads(server.call("start_driver"))["driver_id"] for _ in range(2))
    server.send("tools/call", {"name": "act", "arguments": {**FOREVER["arguments"], "driver_id": slow}}, id=1)
    assert "Products" in server.call("do", goal="Go to /", driver_id=quick)


def test_progress_comes_before_the_reply(serve):
    server = serve()
    operations = [{"type": "navigate", "url": "/"}, {"type": "reload"}]
    server.send("tools/call", {"name": "act", "arguments": {"ops": operations}, "_meta": {"progressToken": 0}}, id=1)
    assert [server.read()["params"]["progress"] for _ in operations] == [1, 2]
    assert server.read()["id"] == 1


def test_a_limit_on_access_that_cannot_be_kept_is_refused(serve):
    server = serve()
    for option in ({"headers": {"localhost": {"Authorization": ["a"]}}}, {"navigationPolicy": {"deny": ["a"]}}):
        result = server.result("start_driver", capabilities={"alumnium:options": option})
        assert result["isError"] and next(iter(option)) in result["content"][0]["text"]


def test_the_names_that_webdriver_and_alumnium_clients_use_are_kept(serve):
    started = json.loads(serve().call("start_driver", capabilities={"browserName": "chrome"}))
    assert (started["driver"], started["platform_name"]) == ("tiller", "chromium") and "warnings" not in started


def test_an_error_and_a_long_value_stay_within_what_clients_show(serve, site):
    site.pages["/"] = "<pre>" + '"\n' * 30000 + "</pre>" + "".join(f"<p>Line {n} of a long page" for n in range(3000))
    server = serve()
    opening = {"type": "navigate", "url": site.url}
    failed = server.call("act", ops=[opening, {"type": "click_element", "by": "id", "value": "none", "timeout": 1}])
    assert "not_found" in failed
    assert len(failed) < 10_000
    value = server.call("get", data="the page text", max_tokens=1000)
    assert "cut" in json.loads(value)
    assert len(value) < 5000
