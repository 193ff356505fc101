"""A short job for each desktop. TILLER_PROGRAM names the program; without it, the Windows zip is unpacked.

On Linux a Windows program runs under Wine, and its browser is a stand-in that relays the pipe to a real Chromium.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILT = ROOT / "build-windows"
USES_WINE = sys.platform == "linux" and "TILLER_PROGRAM" not in os.environ
WINE = ["wine"] if USES_WINE else []


def native(path):
    return "Z:" + str(path).replace("/", "\\") if USES_WINE else str(path)


@pytest.fixture(scope="session")
def shop():
    with subprocess.Popen([sys.executable, ROOT / "tests/shop/server.py"], stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().split()[-1]
        server.terminate()


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    if "TILLER_PROGRAM" in os.environ:
        return Path(os.environ["TILLER_PROGRAM"]).resolve()
    folder = tmp_path_factory.mktemp("program") / "Programme für alle"
    zipfile.ZipFile(next(BUILT.glob("tiller-*-windows-x64.zip"))).extractall(folder)
    return next(folder.glob("*/tiller.exe"))


@pytest.fixture(scope="session")
def wine(program):
    """The variables that it needs."""
    if not USES_WINE:
        yield {}
        return
    variables = {
        "WINEPREFIX": str(BUILT / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
        "WINEPATH": native(program.parent),
        "LC_ALL": "C.UTF-8",
    }
    # Wine's own services would otherwise hold the first command's output open.
    quiet = {"env": os.environ | variables, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "check": True}
    (BUILT / "wine").mkdir(exist_ok=True)
    subprocess.run(["wineserver", "--persistent"], **quiet)
    subprocess.run(["wine", "winecfg", "-v", "win10"], **quiet)
    yield variables
    subprocess.run(["wineserver", "--kill"], **quiet)


@pytest.fixture
def stand_in(tmp_path):
    """The variables that make it the browser."""
    if not USES_WINE:
        yield {}
        return
    command = [os.environ.get("TILLER_BROWSER_PATH") or shutil.which("chromium-headless-shell"), "--headless"]
    command += ["--no-sandbox", "--disable-background-networking", "--disable-component-update", "--disable-gpu"]
    command += ["--no-startup-window", "--remote-debugging-port=0", f"--user-data-dir={tmp_path / 'profile'}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as browser:
        socket = next(line for line in browser.stderr if line.startswith("DevTools listening on")).split()[-1]
        yield {
            "TILLER_BROWSER_PATH": native(BUILT / "stand_in.exe"),
            "STAND_IN_SOCKET": socket,
            "STAND_IN_ARGUMENTS": native(tmp_path / "arguments"),
        }
        os.killpg(browser.pid, 9)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, shop, wine, stand_in):
    own = tmp_path / "Café tests"
    own.mkdir()
    monkeypatch.chdir(own)
    for name, value in (wine | stand_in | {"TILLER_MODEL": "none", "TILLER_BASE_URL": shop}).items():
        monkeypatch.setenv(name, value)
    return own


@pytest.fixture
def run(program):
    def run(*arguments, status=0):
        # Wine hands its own standard error on to a session's background process, so a pipe there would not end.
        with tempfile.TemporaryFile() as errors:
            command = [*WINE, program, *arguments]
            done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors, timeout=90)
            errors.seek(0)
            said = (done.stdout + errors.read()).decode()
        assert done.returncode == status, said
        return said

    return run
