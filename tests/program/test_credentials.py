"""Credentials are planted in every channel, and sought in every file that tiller writes."""

import base64
import json
import random
import string
import zipfile
from pathlib import Path
from urllib.parse import quote

import pytest
from test_suites import QUICK, write

NAMES = ["pwd", "password", "user_pass", "accessToken", "refresh_token", "client_secret", "api_key", "apiKey"]
HEADERS = ["X-Api-Key", "X-Auth-Token", "Api-Key", "X-CSRF-Token"]


class Planter:
    """Makes credentials, and remembers the channel of each."""

    def __init__(self, seed):
        self.random, self.planted = random.Random(seed), {}

    def letters(self, count):
        return "".join(self.random.choices(string.ascii_letters, k=count))

    def password(self, channel):
        value = f"{self.letters(self.random.randint(4, 8))}{self.random.randint(10, 99)}{self.letters(3)}"
        self.planted[value] = channel
        return value

    def key(self, channel):
        value = self.random.choice(["sk-", "ghp_", "sk_live_"]) + self.letters(20) + "4711"
        self.planted[value] = channel
        return value

    def jwt(self, channel):
        claims = base64.urlsafe_b64encode(json.dumps({"sub": self.letters(9)}).encode()).decode().rstrip("=")
        signature = self.letters(22)
        self.planted |= {claims: channel, signature: channel}
        return f"eyJhbGciOiJIUzI1NiJ9.{claims}.{signature}"

    def name(self):
        return self.random.choice(NAMES)

    def nested(self, channel):
        value = {self.name(): self.password(channel)}
        for _ in range(self.random.randint(1, 3)):
            value = self.random.choice([{"data": value}, [value], {"payload": json.dumps(value)}])
        return json.dumps(value)

    def pages(self):
        headers = {
            self.random.choice(HEADERS): self.password("header"),
            "Authorization": "Bearer " + self.jwt("bearer"),
        }
        inner = quote(f"/in?{self.name()}={self.password('inner address')}", safe="")
        script = f"""async function send() {{
          const typed = document.querySelector('input').value;
          await fetch('/api', {{method: 'POST', body: JSON.stringify({{{self.letters(5)}: typed}})}});
          await fetch('/api', {{method: 'POST', headers: {json.dumps(headers)},
            body: {json.dumps(self.nested("body"))}}});
          await fetch('/api', {{method: 'POST', body: '{self.name()}={self.password("form")}&a=1'}});
          await fetch('/api', {{method: 'POST', body: '<in><password>{self.password("XML")}</password></in>'}});
          await fetch('/api', {{method: 'POST', body: '[{{"name":"pwd","value":"{self.password("pair")}"}}]'}});
          await fetch('/api?{self.name()}={self.password("query")}');
          await fetch('/api/{self.jwt("path")}');
          await fetch('/api?next={inner}');
          console.error('refused', '{self.jwt("console")}', typed);
          history.pushState(null, '', '#access_token={self.password("fragment")}');
          alert('Your key is {self.key("alert")}');
        }}"""
        return {
            "/": f"""<title>Keys</title><label>Phrase <input type=password></label><label>Code <input></label>
              <input type=hidden name=csrf_token value="{self.password("hidden field")}"><p>{self.key("page text")}</p>
              <label>API key <input readonly value="{self.password("shown field")}"></label>
              <label>Client secret <input></label>
              <button onclick="send()">Send</button><script src=/app.js></script>""",
            "/app.js": script,
            "/api": json.dumps({"result": json.loads(self.nested("response")), "value": self.jwt("unnamed response")}),
        }

    def steps(self):
        return [
            "Go to /",
            'Fill Phrase with "${env.TYPED}"',
            'Fill Code with "${secret.CODE}"',
            f'Fill "Client secret" with "{self.password("named field")}"',
            "Click Send",
            'Send POST to /api with {"pwd": "' + self.password("step") + '"}',
        ]

    def leaks(self, folder):
        files = [each for each in Path(folder).rglob("*") if each.is_file()]
        contents = {each: each.read_bytes() for each in files}
        for archive in (zipfile.ZipFile(each) for each in files if each.suffix == ".zip"):
            contents |= {Path(archive.filename, name): archive.read(name) for name in archive.namelist()}
        return {
            f"{channel} in {path}"
            for path, content in contents.items()
            for value, channel in self.planted.items()
            if value.encode() in content
        }


@pytest.fixture(params=range(4))
def planter(request, site, monkeypatch):
    planter = Planter(request.param)
    site.pages = planter.pages()
    monkeypatch.setenv("TILLER_BASE_URL", site.url.replace("//", f"//ann:{planter.password('base URL')}@"))
    monkeypatch.setenv("TILLER_SECRET_CODE", planter.password("secret"))
    capabilities = {
        "headers": {"X-Tenant": planter.password("configured header")},
        "cookies": [{"name": "a", "value": planter.password("configured cookie"), "domain": "127.0.0.1"}],
    }
    monkeypatch.setenv("TILLER_CAPABILITIES", json.dumps(capabilities))
    monkeypatch.setenv("TILLER_HOME", "out/home")
    monkeypatch.setenv("TILLER_TRACES", "on")
    return planter


def test_no_file_of_a_run_holds_a_credential(run, planter):
    steps = [*planter.steps(), "Run the script `document.cookie`", "Get the page text", "Click Nothing"]
    write("a.test.md", "## A\n" + "\n".join(f"- {step}" for step in steps))
    told = run("test", "--junit", "out/junit.xml", status=1, **QUICK, TYPED=planter.password("password field"))
    assert "Click Nothing" in told
    run("report", "-o", "out/report.html")
    assert {"failure.txt", "trace.zip", "results.db"} <= {each.name for each in Path("out").rglob("*")}
    assert planter.leaks("out") == set()


def test_no_file_of_a_driver_holds_a_credential(serve, planter):
    server = serve()
    for step in planter.steps():
        reply = server.result("do", goal=step.replace("${env.TYPED}", planter.password("password field")))
        assert not reply.get("isError"), reply
    server.call("get", data="the page text")
    server.act("get_network", url="/api")
    server.act("get_console")
    server.call("stop_driver", save_cache=True)
    assert {"session.test.md", "trace.zip"} <= {each.name for each in Path("out").rglob("*")}
    assert planter.leaks("out") == set()


def test_masking_leaves_other_data_whole(run, site):
    site.pages = {"/": "<label>Password <input type=password></label><p id=order>Order 91234567</p>"}
    steps = 'Go to /. Fill Password with "123456". Get the text of the element with id "order"'
    assert "Order 91234567" in run("run", steps, TILLER_BASE_URL=site.url)


def test_a_picture_covers_a_secret_that_is_drawn_as_text(run, site):
    pictures = []
    for secret in ["tea-time-12", "tea-time-21"]:
        site.pages = {"/": f"<p style='font: 20px monospace'>Your code is {secret}</p>"}
        run("screenshot", site.url, "-o", "a.png", TILLER_SECRET_CODE=secret)
        pictures.append(Path("a.png").read_bytes())
    run("screenshot", site.url, "-o", "a.png")
    assert pictures[0] == pictures[1] != Path("a.png").read_bytes()


def test_headers_for_one_host_go_to_it_alone(run, site):
    other = site.url.replace("127.0.0.1", "localhost")
    site.pages = {"/": f"<img src='{other}/other'>"}
    run("snapshot", site.url, "--capabilities", json.dumps({"headers": {"127.0.0.1": {"X-Key": "k"}}}))
    assert site.await_request("/")["X-Key"] == "k"
    assert "X-Key" not in site.await_request("/other")


def test_one_driver_cannot_paste_what_another_copied(serve, site):
    site.pages = {"/": "<label>Note <input></label>"}
    server = serve()
    first, second = (json.loads(server.call("start_driver"))["driver_id"] for _ in range(2))
    copying = f'Go to {site.url}. Fill Note with "private". Press Control+a. Press Control+c'
    server.call("do", driver_id=first, goal=copying)
    server.call("do", driver_id=second, goal=f"Go to {site.url}. Press Control+v in the Note field")
    assert "private" not in server.call("snapshot", driver_id=second)
    server.call("do", driver_id=first, goal="Press End. Press Control+v")
    assert "privateprivate" in server.call("snapshot", driver_id=first)
