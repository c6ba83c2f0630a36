"""Runs bench-slider of two builds in turns, and prints each figure of the second as a ratio to that of the first."""

import argparse
import re
import statistics
import subprocess
from collections import defaultdict
from pathlib import Path

Figures = dict[tuple[str, str], list[float]]

# An older build has one picture for each move, and compiles a comment as it does code.
STANDS_IN = {
    "slider to first picture": "slider to Schedule page",
    "typing code to picture": "typing to picture",
    "typing a comment to picture": "typing to picture",
}


def measure(build: Path, device: str, figures: Figures) -> None:
    printed = subprocess.run([build / "bench-slider", device], stdout=subprocess.PIPE, text=True, check=True).stdout
    print(f"{build}\n{printed}", flush=True)
    for line in printed.splitlines():
        for statistic, time in re.findall(r"(median|worst) ([\d.]+) ms", line):
            figures[re.split("[,:]", line)[0], statistic].append(float(time))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path, help="the folder of the older build")
    parser.add_argument("new", type=Path)
    parser.add_argument("device")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()

    old: Figures = defaultdict(list)
    new: Figures = defaultdict(list)
    turns = [(given.old, old), (given.new, new)]
    for _ in range(given.rounds):
        for build, figures in turns:
            measure(build.resolve(), given.device, figures)
        turns.reverse()
    for (what, statistic), times in new.items():
        now = statistics.median(times)
        before = statistics.median(old[what, statistic] or old[STANDS_IN[what], statistic])
        print(f"{what}, {statistic}: {now:.1f} ms against {before:.1f} ms, a ratio of {now / before:.2f}")


if __name__ == "__main__":
    main()
