"""Proves `kmeans-lab grade-class` on large synthetic classes. It reads /proc, so it needs Linux.

1. Every submission in a class, some of which hang, gets what `kmeans-lab grade` gives it alone.
2. From the smallest class to the largest, time grows linearly and memory stays flat.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autograder.audit.catalogue import RIGHT, WRONG
from autograder.grading.pool import cores
from proofs.memory import watched

COMMAND = [sys.executable, "-m", "autograder"]
HANG_EVERY = 25
TOLERANCE = 1.25


def submissions(count):
    """Different submissions: each has one catalogue entry's cluster.py and another's extras."""
    rng = random.Random(0)
    right = [entry.submission().files for entry in RIGHT]
    wrong = [entry.submission().files for entry in WRONG if not entry.hangs]
    hanging = [entry.submission().files for entry in WRONG if entry.hangs]
    for number in range(count):
        if number % HANG_EVERY == 3:
            files = dict(rng.choice(hanging))
        else:
            core, extras = (rng.choice(rng.choice([right, wrong])) for _ in range(2))
            files = {name: data for name, data in extras.items() if name != "cluster.py"}
            files |= {name: data for name, data in core.items() if name == "cluster.py"}
        mark = f"\n# Synthetic submission {number}.\n".encode()
        yield f"sample{number:04}", {name: data + mark * name.endswith(".py") for name, data in files.items()}


def write_class(path, count):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as download:
        for student, files in submissions(count):
            for name, data in files.items():
                download.writestr(f"{student}/{name}", data)
    return path


def grade_class(download, out):
    return watched([*COMMAND, "grade-class", download, "--out", out], every=0.5)


def scores(folder):
    results = json.loads((folder / "results.json").read_bytes())
    return results["score"], [(test["name"], test["score"]) for test in results["tests"]]


def same_as_alone(scratch, count):
    download, out = write_class(scratch / "compared.zip", count), scratch / "together"
    grade_class(download, out)
    with (out / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with zipfile.ZipFile(download) as opened:
        opened.extractall(scratch / "unzipped")

    def differs(row):
        alone = scratch / "alone" / row["student"]
        command = [*COMMAND, "grade", scratch / "unzipped" / row["student"], "--out", alone]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return scores(alone) != scores(out / row["folder"]) or scores(alone)[0] != float(row["total"])

    with ThreadPoolExecutor(cores()) as pool:
        different = [row["student"] for row, bad in zip(rows, pool.map(differs, rows), strict=True) if bad]
    print(f"{len(rows)} of {count} students graded, with {len({row['total'] for row in rows})} totals.")
    print(f"Graded differently alone: {', '.join(different) or 'none'}")
    return len(rows) == count and not different


def scales(scratch, sizes):
    print("students  seconds  s each  rerun s  main MB  all MB")
    measured = []
    for size in sorted(sizes):
        download, out = write_class(scratch / f"{size}.zip", size), scratch / f"out-{size}"
        seconds, main, everything = grade_class(download, out)
        rerun = grade_class(download, out)[0]
        print(f"{size:8} {seconds:8.1f} {seconds / size:7.3f} {rerun:8.1f} {main:8.0f} {everything:7.0f}")
        measured.append((seconds / size, everything))
    each, memory = (large / small for small, large in zip(measured[0], measured[-1], strict=True))
    print(f"Largest over smallest: time each {each:.2f}, memory {memory:.2f}. At most {TOLERANCE} passes.")
    return max(each, memory) <= TOLERANCE


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--compare", type=int, default=300, help="the class to grade both ways; 0 for none")
    parser.add_argument("--sizes", type=int, nargs="*", default=[100, 1000], help="the classes to measure")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        same = not arguments.compare or same_as_alone(Path(scratch), arguments.compare)
        linear = not arguments.sizes or scales(Path(scratch), arguments.sizes)
    sys.exit(0 if same and linear else 1)


if __name__ == "__main__":
    main()
