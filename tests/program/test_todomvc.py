"""The example suite passes on TodoMVC, and fails once any one small bug is put into it."""

import shlex
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import ROOT

APP = ROOT / "node_modules/todomvc/examples/backbone"
SUITE = ROOT / "examples/todomvc"
PAGE, LIST, ITEM = "index.html", "js/views/app-view.js", "js/views/todo-view.js"
MODEL, TODOS = "js/models/todo.js", "js/collections/todos.js"

# Each bug: the test that must catch it, the file, what is replaced, and by what.
BUGS = {
    "a negative counter": ("added in order", PAGE, "<%= remaining %>", "<%= -remaining %>"),
    "a counter ten too high": ("added in order", PAGE, "<%= remaining %>", "<%= remaining + 10 %>"),
    "always the plural": ("added in order", PAGE, "? 'item' :", "? 'items' :"),
    "a counter of all todos": ("completed and reopened", LIST, "remaining: remaining", "remaining: app.todos.length"),
    "a field that is not cleared": ("added in order", LIST, "this.$input.val('');", ""),
    "a dead Enter": ("added in order", LIST, "app.todos.create(this.newAttributes());", ""),
    "new todos first": ("added in order", LIST, "$list.append", "$list.prepend"),
    "new todos completed": ("added in order", LIST, "completed: false", "completed: true"),
    "no focus at the start": ("is bare", PAGE, " autofocus", ""),
    "an error at the start": ("is bare", PAGE, "</body>", "<script>missing()</script></body>"),
    "a blank todo": ("Blank text", LIST, " && this.$input.val().trim()", ""),
    "a new todo left untrimmed": ("new todo is trimmed", LIST, "val().trim(),", "val(),"),
    "markup not escaped": ("Markup", PAGE, "<label><%- title", "<label><%= title"),
    "no completed style": ("completed and reopened", ITEM, "toggleClass('completed',", "toggleClass('complete',"),
    "no reopening": ("completed and reopened", MODEL, "!this.get('completed')", "true"),
    "all can only be completed": ("at once", LIST, "= this.allCheckbox.checked;", "= true;"),
    "the top box does not follow": ("at once", LIST, "this.allCheckbox.checked = !remaining;", ""),
    "an edit that appends": ("is edited", ITEM, "title: trimmedValue", "title: this.model.get('title') + trimmedValue"),
    "an edit left untrimmed": ("edit is trimmed", ITEM, "title: trimmedValue", "title: value"),
    "an edit that is not saved": ("is edited", ITEM, "this.model.save({ title: trimmedValue });", ""),
    "no saving on leaving": ("Leaving an edit", ITEM, "'blur .edit'", "'never .edit'"),
    "Escape saves": ("Escape", ITEM, "e.which === ESC_KEY) {", "e.which === ESC_KEY) { this.close();"),
    "an emptied todo stays": ("emptied", ITEM, "this.clear();", ""),
    "the wrong todo deleted": ("is deleted", ITEM, "this.model.destroy();", "app.todos.first().destroy();"),
    "the open todos cleared": ("are cleared", LIST, "_.invoke(app.todos.completed()", "_.invoke(app.todos.remaining()"),
    "a lasting clear button": ("are cleared", PAGE, "if (completed)", "if (true)"),
    "a filter that shows all": ("filters", ITEM, "app.TodoFilter === 'active'", "false"),
    "two filters selected": ("filters", LIST, ".removeClass('selected')", ""),
    "completion is not stored": ("outlast", MODEL, "this.save(", "this.set("),
    "the order is not stored": ("outlast", TODOS, "comparator: 'order'", "comparator: 'title'"),
}


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        file, old, new = self.server.bug
        if (self.path.lstrip("/") or PAGE) != file:
            return super().do_GET()
        self.send_response(200)
        self.send_header("content-type", self.guess_type(file) + "; charset=utf-8")
        self.end_headers()
        self.wfile.write((APP / file).read_text().replace(old, new, 1).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def app():
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=APP))
    server.bug = (None, None, None)
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    server.shutdown()


def test_the_suites_pass_with_no_model(run, monkeypatch):
    monkeypatch.delenv("TILLER_BASE_URL")
    serving = shlex.join([sys.executable, "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", str(APP)])
    assert "20 passed" in run("test", SUITE, "--no-screenshots", "--serve", serving)


@pytest.mark.parametrize("name", BUGS)
@pytest.mark.full
def test_the_suite_catches(run, app, name):
    test, *app.bug = BUGS[name]
    assert app.bug[1] in (APP / app.bug[0]).read_text()
    address = f"localhost:{app.server_port}"
    report = run(
        "test",
        SUITE / "todos.test.md",
        "-k",
        test,
        "--timeout",
        "300",
        "--no-screenshots",
        "--base-url",
        address,
        status=1,
    )
    assert "1 failed" in report and ("mismatch:" in report or "not_found:" in report)
