"""On Windows the program and its DLLs lie in this package, and the `tiller` command starts it from there."""

import signal
import subprocess
import sys
from pathlib import Path

PROGRAM_FOLDER = Path(__file__).parent / "bin"


def main() -> int:
    # The program hears Ctrl+C itself.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([PROGRAM_FOLDER / "tiller.exe", *sys.argv[1:]])
