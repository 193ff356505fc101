"""Copies the libraries that a program loads from a conda-forge folder, and their licences. The system's are left out.

Usage: gather.py PROGRAM CONDA_FOLDER LIBRARIES_TO LICENCES_TO
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

#: Windows has its own copy of the first, and the second must be the one that goes with the system's loader.
OF_THE_SYSTEM = ("ucrt", "sysroot_")


def needs_of(program: Path) -> list[str]:
    headers = subprocess.check_output(["objdump", "-p", program], text=True)
    return re.findall(r"^\s*(?:NEEDED|DLL Name:)\s+(\S+)$", headers, re.MULTILINE)


def main(program: Path, conda: Path, libraries: Path, licences: Path) -> None:
    packages = [json.loads(each.read_bytes()) for each in conda.glob("conda-meta/*.json")]
    offered = {
        Path(file).name.lower(): (conda / file, package)
        for package in packages
        if not package["name"].startswith(OF_THE_SYSTEM)
        for file in package["files"]
        if str(Path(file).parent) in ("lib", "Library/bin")
    }
    wanted = needs_of(program)
    while wanted:
        if found := offered.pop(wanted.pop().lower(), None):
            library, package = found
            shutil.copyfile(library, libraries / library.name)
            wanted += needs_of(library)
            own = licences / package["name"]
            own.mkdir(parents=True, exist_ok=True)
            (own / "SOURCE").write_text(f"{package['name']} {package['version']}, conda-forge, {package['license']}\n")
            if (texts := Path(package["extracted_package_dir"], "info/licenses")).is_dir():
                shutil.copytree(texts, own, dirs_exist_ok=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
