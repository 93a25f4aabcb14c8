"""Proves `kmeans-lab grade-class` on large synthetic classes. It reads /proc, so it needs Linux.

1. Every submission in a class, some of which hang, gets what `kmeans-lab grade` gives it alone.
2. From the smallest class to the largest, time grows linearly and memory stays flat and under 500 MB.
3. A rerun with other points, a waiver and marks, which rewrites every page, is at least 8 times faster.
4. Adding one student, in a download of their own, takes no longer than such a rerun and the grading of one submission.

Each class is a Canvas download with a Canvas gradebook. With --without-grading, only the work around the grading
is measured: the submissions are given, in turn, the results of the first few, so 1,000 students take minutes.
"""

import argparse
import csv
import json
import pickle
import random
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autograder import config
from autograder.audit.catalogue import RIGHT, WRONG
from autograder.grading import solution
from autograder.grading.pool import cores, grade_all
from autograder.harness.submission import Submission
from proofs.memory import watched
from uploads import as_folder, zipped

COMMAND = [sys.executable, "-m", "autograder"]
HANG_EVERY = 25
TOLERANCE = 1.25
MAX_MEGABYTES = 500
RERUN_SPEED_UP = 8
OTHER_SETTINGS = 'waive = ["map.ties"]\nout_of = 100\npoints.map = 20\n'
WITHOUT_GRADING = """
import itertools, pickle, sys
from autograder import cli
from autograder.grading import pool
with open(sys.argv.pop(1), "rb") as file:
    solved, *others = pickle.load(file)
results = itertools.cycle(others)
pool.grade_all = lambda jobs, *_, **__: ((key, next(results) if key else solved) for key, _ in jobs)
cli.main()
"""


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
    """Write the download, and beside it the gradebook, which has one more student who handed in nothing."""
    rows = [["Student", "ID", "Section", f"{config.load().title} (1)"], ["Points Possible", "", "", 100]]
    with zipfile.ZipFile(path, "w") as download:
        for number, (student, files) in enumerate(submissions(count), 1000):
            download.writestr(f"{student}_{number}_{number + 90_000}_hand-in.zip", zipped(files))
            rows.append([student, number, "A", ""])
    with path.with_suffix(".csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([*rows, ["absent", 1, "A", ""]])
    return path


def grade_class(arguments, out, students, command=COMMAND):
    measured = watched([*command, "grade-class", *arguments, "--out", out], every=0.1)
    with (out / "upload/grades.csv").open(encoding="utf-8", newline="") as file:
        filled = [row for row in list(csv.reader(file))[2:] if row[-1]]
    with zipfile.ZipFile(out / "upload/feedback.zip") as returned:
        if not len(filled) == len(returned.namelist()) == students:
            sys.exit(f"The files in {out / 'upload'} do not cover every student.")
    return measured


def with_class_list(download):
    return [download, "--roster", download.with_suffix(".csv")]


def write_straggler(scratch):
    """Return a download with the absent student's work, and how long grading that alone takes."""
    files = RIGHT[0].submission().files
    download = as_folder(scratch / "late", {"absent_1_99999_hand-in.zip": zipped(files)})
    return download, watched([*COMMAND, "grade", *download.iterdir(), "--out", scratch / "straggler"], every=0.1)[0]


def without_grading(scratch):
    """Return a command that deals out the results of the solution and the first few submissions, with pictures."""
    jobs = {"solution": solution.read(config.load())}
    jobs |= {student: Submission(files) for student, files in submissions(HANG_EVERY)}
    graded = dict(grade_all(jobs.items(), config.load(), trust=True, pictures=True))
    results = [graded[name] for name in jobs]
    (saved := scratch / "results.pickle").write_bytes(pickle.dumps(results))
    return [sys.executable, "-c", WITHOUT_GRADING, saved]


def scores(folder):
    results = json.loads((folder / "results.json").read_bytes())
    return results["score"], [(test["name"], test["score"]) for test in results["tests"]]


def same_as_alone(scratch, count):
    download, out = write_class(scratch / "compared.zip", count), scratch / "together"
    grade_class(with_class_list(download), out, count)
    with (out / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["folder"]]
    with zipfile.ZipFile(download) as opened:
        opened.extractall(scratch / "unzipped")

    def differs(row):
        alone = scratch / "alone" / row["student"]
        [upload] = (scratch / "unzipped").glob(f"{row['student']}_*")
        command = [*COMMAND, "grade", upload, "--out", alone]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return scores(alone) != scores(out / row["folder"]) or scores(alone)[0] != float(row["total"])

    with ThreadPoolExecutor(cores()) as pool:
        different = [row["student"] for row, bad in zip(rows, pool.map(differs, rows), strict=True) if bad]
    print(f"{len(rows)} of {count} students graded, with {len({row['total'] for row in rows})} totals.")
    print(f"Graded differently alone: {', '.join(different) or 'none'}")
    return len(rows) == count and not different


def scales(scratch, sizes, command):
    straggler, alone = write_straggler(scratch)
    print("students  seconds  s each  rerun s  one more s  main MB  all MB")
    measured, speed_ups, slow_downs = [], [], []
    for size in sorted(sizes):
        download, out = write_class(scratch / f"{size}.zip", size), scratch / f"out-{size}"
        seconds, *memory = grade_class(with_class_list(download), out, size, command)
        download.unlink()
        (settings := scratch / "other.toml").write_text(OTHER_SETTINGS)
        (marks := scratch / "marks.csv").write_text("".join(f"sample{number:04},1,Tidy.\n" for number in range(size)))
        rerun, *rerun_memory = grade_class(["--config", settings, "--adjust", marks], out, size)
        one_more, *last_memory = grade_class([straggler], out, size + 1)
        main, everything = map(max, memory, rerun_memory, last_memory)
        print(
            f"{size:8} {seconds:8.1f} {seconds / size:7.3f} {rerun:8.1f} {one_more:11.1f} {main:8.0f} {everything:7.0f}"
        )
        measured.append((seconds / size, everything))
        speed_ups.append(seconds / rerun)
        slow_downs.append(one_more / (rerun + alone))
    each, memory = (large / small for small, large in zip(measured[0], measured[-1], strict=True))
    print(f"Largest over smallest: time each {each:.2f}, memory {memory:.2f}. At most {TOLERANCE} passes.")
    print(f"One more student over a rerun and one grading: {max(slow_downs):.2f}. At most {TOLERANCE} passes.")
    quick = True
    if command is COMMAND:
        print(f"The slowest rerun is {min(speed_ups):.1f} times faster. At least {RERUN_SPEED_UP} passes.")
        quick = min(speed_ups) >= RERUN_SPEED_UP
    return quick and max(each, memory, *slow_downs) <= TOLERANCE and measured[-1][1] < MAX_MEGABYTES


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--compare", type=int, default=100, help="the class to grade both ways; 0 for none")
    parser.add_argument("--sizes", type=int, nargs="*", default=[100, 1000], help="the classes to measure")
    parser.add_argument("--without-grading", action="store_true", help="measure all but the grading itself")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        same = not arguments.compare or same_as_alone(Path(scratch), arguments.compare)
        command = without_grading(Path(scratch)) if arguments.without_grading else COMMAND
        linear = not arguments.sizes or scales(Path(scratch), arguments.sizes, command)
    sys.exit(0 if same and linear else 1)


if __name__ == "__main__":
    main()
