"""Runs clang-tidy on every batch of source files, skipping those that passed before with the same content and includes.

Usage: tidy.py BUILD_FOLDER
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "tiller-tidy"
TIDY = "clang-tidy-19"
# The commands are g++'s, and its library's stable_sort uses what clang calls deprecated.
QUIETED = ["--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-Wno-deprecated-declarations"]


def content_key(entry: dict[str, str]) -> str:
    """Of the command, the settings, and the project's own files that it reads, wherever the checkout is."""
    command = shlex.split(entry["command"])
    del command[command.index("-o") : command.index("-o") + 2]
    rule = subprocess.check_output([*command, "-MM"], cwd=entry["directory"], text=True)
    inputs = [Path(entry["directory"], name) for name in shlex.split(rule.replace("\\\n", " "))[1:]]
    digest = hashlib.sha256(entry["command"].replace(str(ROOT), "").encode())
    for path in [ROOT / ".clang-tidy", ROOT / "tests/.clang-tidy", *inputs]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def check(entry: dict[str, str]) -> bool:
    stamp = PASSED / content_key(entry)
    if stamp.exists():
        return True
    # A batch lies in the build folder, where the tests' own settings would not be found.
    is_of_tests = Path(entry["file"]).is_relative_to(Path(sys.argv[1], "tests").resolve())
    settings = [f"--config-file={ROOT / 'tests/.clang-tidy'}"] if is_of_tests else []
    command = [TIDY, "--quiet", "-p", sys.argv[1], *settings, *QUIETED, entry["file"]]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode == 0:
        stamp.touch()
    print(result.stdout, end="", flush=True)
    return result.returncode == 0


def main() -> None:
    PASSED.mkdir(parents=True, exist_ok=True)
    entries = json.loads(Path(sys.argv[1], "compile_commands.json").read_text(encoding="utf-8"))
    written = [entry for entry in entries if "/generated/" not in entry["file"]]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(check, written))
    print(f"clang-tidy: {sum(results)} of {len(results)} batches are clean")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
