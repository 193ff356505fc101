"""Runs the manual's examples against the demo shop, and follows its links.

A block whose first line names a file is saved as that file. In a `console` block, each command must print what follows
it, where … stands for anything. A command must succeed unless the manual shows it failing. `sh` blocks need more than
the shop, so only their commands and flags are looked up.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.mark.usefixtures("sessions")
@pytest.mark.parametrize(
    "page", [each for each in PAGES if "```console" in each.read_text()], ids=lambda each: each.name
)
def test_the_examples_print_what_the_manual_shows(page, shop, monkeypatch):
    built = str(Path(PROGRAM).parent)
    monkeypatch.delenv("TILLER_BASE_URL")
    monkeypatch.setenv("PATH", os.pathsep.join([built, str(Path(sys.executable).parent)]), prepend=os.pathsep)
    monkeypatch.setenv("CPATH", str(ROOT / "include"))
    for name in ("LIBRARY_PATH", "LD_LIBRARY_PATH"):
        monkeypatch.setenv(name, f"{built}/src")
    for kind, file, text in BLOCK.findall(page.read_text().replace("localhost:3000", shop.removeprefix("http://"))):
        if file:
            Path(file).write_text(text)
        for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:] if kind == "console" else []:
            command, _, shown = example.partition("\n")
            done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            pattern = ".*".join(re.escape(part.strip("\n")) for part in shown.split("…"))
            assert re.fullmatch(pattern, done.stdout.strip("\n"), re.DOTALL), f"{command}\n{done.stdout}"
            assert (done.returncode != 0) == bool(re.search("FAIL|blocked:", shown)), f"{command}\n{done.stdout}"


def test_the_readmes_first_job_runs(run):
    assert "$2.75" in run("run", re.search(r"^tools/tiller run '(.*)'", PAGES[0].read_text(), re.MULTILINE)[1])


def test_the_other_examples_have_real_commands_and_flags(run):
    texts = [text for page in PAGES for kind, _, text in BLOCK.findall(page.read_text()) if kind == "sh"]
    examples = re.findall(r"^tiller (\w+)([^#\n]*)", "".join(texts), re.MULTILINE)
    assert len(examples) > 10
    for command, rest in examples:
        known = run(command, "--help") + run("--help")
        assert [flag for flag in re.findall(r"--[\w-]+", rest) if flag not in known] == [], command


@each_page
def test_its_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:|/)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
