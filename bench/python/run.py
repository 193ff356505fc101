"""Times test_shop.py on tiller and on Playwright, in turn. Usage: run.py TILLER BROWSER [ROUNDS]"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent


def seconds_for(package: str, variables: dict[str, str]) -> float:
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", str(HERE / "test_shop.py")]
    with tempfile.TemporaryDirectory() as folder:
        began = time.monotonic()
        subprocess.run(command, cwd=folder, env=variables | {"PACKAGE": package}, stdout=sys.stderr, check=True)
        return time.monotonic() - began


def main(program: str, browser: str, rounds: str = "9") -> None:
    shop = [sys.executable, str(HERE.parents[1] / "tests/shop/server.py")]
    with subprocess.Popen(shop, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            variables = os.environ | {
                "TILLER_BASE_URL": server.stdout.readline().split()[-1],
                "TILLER_PROGRAM": str(Path(program).resolve()),
                "TILLER_BROWSER_PATH": browser,
                "TILLER_MODEL": "none",
            }
            times = [[seconds_for(each, variables) for each in ("tiller", "playwright")] for _ in range(int(rounds))]
        finally:
            server.terminate()
    ours, theirs = map(statistics.median, zip(*times, strict=True))
    # A machine's speed drifts, so each run is compared with its neighbour.
    ratios = sorted(slow / fast for fast, slow in times)
    print(f"tiller {ours:.1f} s, Playwright {theirs:.1f} s")
    print(f"{statistics.median(ratios):.2f} times as fast, from {ratios[0]:.2f} to {ratios[-1]:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
