"""Settings and state belong to the project's root, and the user's files stay the user's."""

import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM
from test_suites import write

PASSING = "## A\n- Go to /"


def test_settings_and_state_are_found_from_a_subfolder(run, tmp_path, monkeypatch):
    write("tiller.properties", "allowed.hosts=example.test")
    write("deep/er/a.test.md", PASSING)
    monkeypatch.chdir("deep/er")
    assert "blocked" in run("test", status=1)
    assert (tmp_path / ".tiller/results.db").exists() and not Path(".tiller").exists()


@pytest.mark.usefixtures("sessions")
def test_a_session_is_refused_once_its_settings_are_edited(run):
    write("tiller.properties", "timeout=4000")
    run("open", "/login")
    write("tiller.properties", "allowed.hosts=example.test")
    assert "tiller.properties" in run("goto", "/basket", status=2)
    run("close")
    assert "blocked" in run("open", "/basket", status=1)


def test_a_session_outlives_the_folders_that_it_was_opened_with(run, sessions, tmp_path, monkeypatch):
    write("tiller.properties", "")
    for folder in ("gone", sessions / "temporary"):
        Path(folder).mkdir()
    monkeypatch.chdir("gone")
    run("open", "/login", TMPDIR=str(sessions / "temporary"))
    monkeypatch.chdir(tmp_path)
    for folder in ("gone", sessions / "temporary"):
        shutil.rmtree(folder)
    assert 'heading "Basket"' in run("goto", "/basket")
    run("screenshot", "-o", "a.png")
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.usefixtures("sessions")
def test_a_batch_is_read_from_a_socket(run):
    run("open", "/login")
    ours, theirs = socket.socketpair()
    with theirs:
        with ours:
            ours.sendall(b"fill Email ann\n")
        assert 'value="ann"' in subprocess.check_output([PROGRAM, "batch"], stdin=theirs, text=True)


@pytest.mark.usefixtures("sessions")
def test_a_batch_that_cannot_finish_runs_nothing(run):
    run("open", "/login")
    assert "500" in run("batch", stdin="fill Email ann\n" * 501, status=2)
    assert "nothing was run" in run("batch", stdin="fill Email ann\nfill Password '${secret.UNSET}'", status=2)
    assert "value=" not in run("snapshot")


@pytest.mark.parametrize(
    "arguments",
    [
        ["test", "--junit", "a.test.md"],
        ["report", "-o", "a.test.md"],
        ["screenshot", "/", "-o", "a.test.md"],
        ["pdf", "/", "-o", "a.test.md"],
    ],
)
def test_an_output_never_replaces_a_file_of_another_kind(run, arguments):
    write("a.test.md", PASSING)
    run("test")
    done = subprocess.run([PROGRAM, *arguments], capture_output=True, text=True)
    assert done.returncode != 0 and "a.test.md" in done.stdout + done.stderr
    assert Path("a.test.md").read_text().strip() == PASSING


def test_saved_state_never_replaces_other_json(run):
    write("db.json", '{"cookies": [{"name": "chocolate"}]}')
    assert "is no saved state" in run("run", "Go to /. Save the state to db.json", status=2)
    assert "chocolate" in Path("db.json").read_text()


def test_only_the_runs_that_tiller_made_are_pruned(run):
    write("out/runs/1/mine.txt", "mine")
    write("a.test.md", "## A @skip\n- Go to /")
    for _ in range(22):
        run("test", "--home", "out")
    assert [each.name for each in Path("out/runs/1").iterdir()] == ["mine.txt"]


@pytest.mark.parametrize("initialises", [True, False])
def test_git_stages_nothing_of_the_state_folder_but_its_ignore_file(run, initialises):
    subprocess.run(["git", "init", "-q"], check=True)
    if initialises:
        run("init")
    write("a.test.md", "## A\n- Go to /login\n- Save the state to .tiller/state.json")
    run("test", "a.test.md")
    subprocess.run(["git", "add", "."], check=True)
    assert subprocess.check_output(["git", "ls-files", ".tiller"], text=True) in ("", ".tiller/.gitignore\n")
    assert os.stat(".tiller").st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "arguments",
    [
        ["snapshot", "/", "--update-baselines"],
        ["run", "Go to /", "--port", "1"],
        ["results", "--headed"],
        ["test", "--list", "--junit", "a.xml"],
    ],
)
def test_a_flag_that_nothing_would_use_is_refused(run, arguments):
    assert next(each for each in reversed(arguments) if each.startswith("--")) in run(*arguments, status=2)
