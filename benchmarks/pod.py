"""Time a whole package against a baseline script, turn and turn about, imports included.

Usage: python benchmarks/pod.py DESIGN BASELINE.py [--gpus 1024] [--runs 9]
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def python(*arguments: object) -> bytes:
    return subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("design", type=Path)
    parser.add_argument("baseline", type=Path, help="a script that takes OUT_DIR --gpus N, and prints its seconds")
    parser.add_argument("--gpus", type=int, default=1024)
    parser.add_argument("--runs", type=int, default=9)
    args = parser.parse_args()
    ours, theirs = [], []
    for _ in range(args.runs):
        with tempfile.TemporaryDirectory() as folder:
            started = time.perf_counter()
            python("-m", "trayline", "plan", args.design, "-o", Path(folder, "ours"))
            ours.append(time.perf_counter() - started)
            theirs.append(float(python(args.baseline, Path(folder, "theirs"), "--gpus", args.gpus)))
    for name, times in (("trayline", ours), ("baseline", theirs)):
        print(f"{name}: median {statistics.median(times):.2f} s, from {min(times):.2f} to {max(times):.2f}")
    print(f"ratio of medians: {statistics.median(ours) / statistics.median(theirs):.2f}")


if __name__ == "__main__":
    main()
