"""Compiles tiller for macOS, with Zig's clang and its copy of the system's headers. Nothing is linked or run.

Usage: check_macos.py BUILD_FOLDER HEADERS, where HEADERS has today's Boost, CLI11, fmt and nlohmann, as Homebrew does.
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# The libraries' headers alone, since the folder that holds them also has Linux's.
LIBRARY_HEADERS = "cmark-gfm*.h curl minizip openssl png*.h pugi*.hpp sqlite3.h turbojpeg.h utf8proc.h zconf.h zlib.h"


def link_library_headers(folder: Path) -> list[str]:
    flags = []
    for index, system in enumerate([Path("/usr/include"), *Path("/usr/include").glob(f"{os.uname().machine}-*")]):
        own = folder / str(index)
        own.mkdir(parents=True, exist_ok=True)
        for header in (found for pattern in LIBRARY_HEADERS.split() for found in system.glob(pattern)):
            if not (own / header.name).exists():
                (own / header.name).symlink_to(header)
        flags += ["-isystem", str(own)]
    return flags


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    headers = ["-isystem", sys.argv[2], *link_library_headers(build / "macos")]

    def compile_one(entry: dict[str, str]) -> bool:
        own = [
            word
            for word in shlex.split(entry["command"])
            if word.startswith(("-D", "-I")) and not word.startswith("-I/usr")
        ]
        output = build / "macos" / (str(Path(entry["file"]).relative_to(build.parent)).replace("/", "-") + ".o")
        target = ["-target", "aarch64-macos.14.0", "-std=c++20", "-O0", "-g0", "-fno-sanitize=all", "-w"]
        # Zig keeps its results by content.
        command = [
            sys.executable,
            "-m",
            "ziglang",
            "c++",
            *target,
            *own,
            *headers,
            "-c",
            entry["file"],
            "-o",
            str(output),
        ]
        return subprocess.run(command, check=False).returncode == 0

    entries = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    sources = [
        entry
        for entry in entries
        if Path(entry["file"]).is_relative_to(build / "src") or entry["file"].endswith("main.cpp")
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(compile_one, sources))
    sys.exit(0 if results and all(results) else "the source does not compile for macOS")


if __name__ == "__main__":
    main()
