"""The wheel, the npm package and the archive, installed outside the checkout."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

pytestmark = pytest.mark.full


def newest_glibc_needed(folder):
    files = [each for each in folder.rglob("*") if each.is_file() and each.read_bytes()[:4] == b"\x7fELF"]
    needs = subprocess.check_output(["objdump", "-p", *files], text=True)
    return max(map(int, re.findall(r"\bGLIBC_2\.(\d+)", needs)))


def test_the_archive_brings_its_browser(tmp_path, monkeypatch):
    archive = subprocess.check_output([ROOT / "tools/bundle"], text=True).strip()
    subprocess.run(["tar", "-xzf", archive, "--strip-components=1"], check=True)
    monkeypatch.delenv("TILLER_BROWSER_PATH", raising=False)
    assert max(newest_glibc_needed(tmp_path / each) for each in ("bin", "lib")) <= 28
    assert f"{tmp_path}/browser/" in subprocess.check_output(["bin/tiller", "doctor"], text=True)
    assert "Green tea" in subprocess.check_output(["bin/tiller", "snapshot", "/"], text=True)


@pytest.mark.parametrize("kind", ["wheel", "npm"])
def test_a_package_brings_its_libraries_and_serves_an_official_client(kind, tmp_path):
    package = subprocess.check_output([ROOT / "tools/package", kind], text=True).strip()
    if kind == "wheel":
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "-q", "--no-index", "--prefix", tmp_path, package], check=True
        )
    else:
        subprocess.run(
            ["npm", "install", "--silent", "--offline", "--global", "--prefix", tmp_path, package], check=True
        )
    program = tmp_path / "bin/tiller"
    loaded = re.findall(r"=> (/\S+)", subprocess.check_output(["ldd", program.resolve()], text=True))
    of_the_system = {Path(each).name.split(".")[0] for each in loaded if str(tmp_path) not in each}
    assert of_the_system <= {"libc", "libdl", "libm", "libpthread", "libresolv", "librt"}
    assert newest_glibc_needed(tmp_path) <= 28
    if kind == "wheel":
        script = (
            "import tiller\nwith tiller.launch() as b: p = b.new_page(); p.goto('/'); print(tiller.__file__, p.title())"
        )
        installed = {"PYTHONPATH": str(next(tmp_path.rglob("*-packages"))), "TILLER_PROGRAM": str(program)}
        said = subprocess.check_output([sys.executable, "-S", "-c", script], text=True, env=os.environ | installed)
        assert said.startswith(str(tmp_path))
        assert said.endswith("Tea shop\n")
    client = ["node", ROOT / "tests/program/official-client.mjs", "sdk", program]
    assert "Products" in subprocess.check_output(client, text=True, env=os.environ)
