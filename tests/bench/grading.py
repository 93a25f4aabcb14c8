"""Times grading beside Otter and beside version 0.2, as whole processes, taking turns."""

import argparse
import compileall
import io
import itertools
import os
import random
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autograder import paths
from autograder.audit.catalogue import RIGHT, WRONG, changed, combined, mixtures
from autograder.harness.submission import Submission
from bench import small_lab
from slips import STYLES
from uploads import as_folder

BIN = Path(sysconfig.get_path("scripts"))
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
ENVIRONMENT |= {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "MPLBACKEND": "agg"}
VERSION_0_2 = "fa9141b"
HANG_SECONDS = 20

BUILD = "c = Clustering([(0,), (2,), (4,), (10,)], 2, dist, mean, labels=[(0,), ({},)], settle=False)"
OTTER_CASES = {
    "init": "c.labels",
    "map": "c.map((3,))",
    "relabel": "c.relabel() or c.labels",
    "recluster": "c.recluster()",
    "variance": "c.variance",
}
TOOLS = "from math import dist; mean = lambda ps: tuple(sum(xs) / len(ps) for xs in zip(*ps))"
# One slip for each task of the beginner's solution, as the old and the new text.
SLIPS = [
    *("labels.append(pool.pop(", "labels.add(pool.pop("),
    *("                best = i\n        return best", "                best = i\n            return best"),
    *("self._labels[i] = self._mean", "self._labels[i] == self._mean"),
    *("new_index = self.map(value)", "new_index = map(value)"),
    *("if self.recluster() == 0:", "if self.recluster() == 0"),
    *("count += 1", "count =+ 1"),
    *("table.append(min(found))", "table.append(max(found))"),
    *('print(f"({red', 'print("({red'),
]


def timed(*command, cwd, statuses=(0,)):
    start = time.perf_counter()
    run = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    if run.returncode not in statuses:
        sys.exit(f"{command} failed:\n{run.stdout}{run.stderr}")
    return time.perf_counter() - start, run.stdout


def medians(runs, *commands):
    """Each command is its folder, a phrase that its output must hold, and its words. The first turn is not counted."""
    times = [[] for _ in commands]
    for _ in range(runs + 1):
        for kept, (folder, phrase, *words) in zip(times, commands, strict=True):
            seconds, output = timed(*words, cwd=folder, statuses=(0, 1) if phrase else (0,))
            if phrase not in output:
                sys.exit(f"{words} did not print {phrase!r}:\n{output}")
            kept.append(seconds)
    return [statistics.median(kept[1:]) for kept in times]


def row(name, ours, theirs, target):
    print(f"{name:66} {ours:7.2f} s {theirs:7.2f} s {theirs / ours:6.2f}x  (target {target})", flush=True)


def otter_class(otter, file, sources, sample):
    """The seconds that `otter run` takes for these, two at a time. Each is its own process, so a sample will do.

    Otter has no time limit. A submission that hangs there is left out, which favours Otter.
    """
    chosen = sources[:: max(1, len(sources) // sample)][:sample]
    folders = [as_folder(otter / f"sample{number}", {file: source}) for number, source in enumerate(chosen)]
    command = ("timeout", str(HANG_SECONDS), "otter", "run", "-a", "../autograder.zip", file)
    with ThreadPoolExecutor(2) as pool:
        times = list(pool.map(lambda each: timed(*command, cwd=each, statuses=(0, 124))[0], folders))
    return statistics.mean(seconds for seconds in times if seconds < HANG_SECONDS) * len(sources) / 2


def small(scratch, options):
    small_lab.write(ours := scratch / "small", otter := scratch / "small-otter")
    timed("otter", "generate", "-o", "autograder.zip", cwd=otter)
    grade = (ours, "Score: 40/40", "kmeans-lab", "grade", "right", "--config", "lab.toml")
    run = (otter, "40.000 / 40.000", "otter", "run", "-a", "autograder.zip", "lists.py")
    row("grade of four functions, against otter run", *medians(options.runs, grade, run), "8x")
    students = list(small_lab.submissions(200))
    for number, files in enumerate(students):
        as_folder(ours / f"class/sample{number}", files)
    seconds = timed("kmeans-lab", "grade-class", "class", "--config", "lab.toml", cwd=ours)[0]
    theirs = otter_class(otter, "lists.py", [files["lists.py"] for files in students], options.otter_sample)
    row("grade-class of 200 of those, against otter run two at a time", seconds, theirs, "30x")


def for_otter(submission):
    """Otter takes one file, and runs it as a program."""
    source = submission.files["cluster.py"].decode().replace("from labtools import points", "")
    return source.replace('__name__ == "__main__"', "False").encode()


def plain_assignment(folder):
    """Twenty small cases of k-means in Otter's own format, with the solution's answers."""
    solution = for_otter(changed())
    for part, expression in OTTER_CASES.items():
        cases = []
        for label in (2, 4, 6, 10):
            lines = [TOOLS, BUILD.format(label)]
            exec("\n".join([solution.decode(), *lines]), names := {})
            code = "".join(f">>> {line}\n" for line in [*lines, expression]) + repr(eval(expression, names))
            cases.append({"code": code, "hidden": False})
        test = {"name": part, "points": 20, "suites": [{"type": "doctest", "cases": cases}]}
        as_folder(folder, {f"tests/{part}.py": f"OK_FORMAT = True\ntest = {test!r}\n".encode()})
    timed("otter", "generate", "-o", "autograder.zip", cwd=as_folder(folder, {"cluster.py": solution}))
    return folder


def mixed_class(size, seed):
    """A third are right, a third have one mistake, and a third several. None hangs in our checks."""
    rng, wrong = random.Random(seed), [entry for entry in WRONG if not entry.hangs]
    several = itertools.islice(mixtures(wrong, seed), size // 3)
    singles = rng.sample(wrong, size // 3) + rng.choices(RIGHT, k=size - 2 * (size // 3))
    return [combined([entry.edits for entry in mix]) for mix in several] + [entry.submission() for entry in singles]


def kmeans(scratch, options):
    otter, old = plain_assignment(scratch / "otter"), scratch / "old"
    archive = subprocess.run(["git", "archive", VERSION_0_2], cwd=paths.KIT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(old)
    compileall.compile_dir(old, quiet=1)
    module = ("python", "-m", "autograder")  # It takes the package in the folder where it runs.
    grade = (*module, "grade", paths.SOLUTION, "--out", scratch / "results")
    run = (otter, "100.000 / 100.000", "otter", "run", "-a", "autograder.zip", "cluster.py")
    ours, before, theirs = medians(options.runs, *((each, "Score: 100/100", *grade) for each in (scratch, old)), run)
    row("grade of a right k-means solution, against version 0.2", ours, before, "1x")
    row("The same, against otter run", ours, theirs, "5x")

    students = mixed_class(options.class_size, options.seed)
    for number, submission in enumerate(students):
        as_folder(scratch / f"class/sample{number}", submission.files)
    ours, before = (timed(*module, "grade-class", scratch / "class", cwd=each)[0] for each in (scratch, old))
    theirs = otter_class(otter, "cluster.py", list(map(for_otter, students)), options.otter_sample)
    row(f"A mixed k-means class of {len(students)} (seed {options.seed}), against version 0.2", ours, before, "1x")
    row("The same, against otter run two at a time", ours, theirs, "10x")


def at_home(scratch, options):
    timed("kmeans-lab", "build", cwd=scratch)
    right = changed(**STYLES["beginner"])
    files = right.files
    for old, new in zip(SLIPS[::2], SLIPS[1::2], strict=True):
        files = {name: data.replace(old.encode(), new.encode()) for name, data in files.items()}
    looping = changed(**STYLES["beginner"] | {"map": "best = 0\nwhile best < self.k:\n    pass\nreturn best"})
    commands = []
    for number, (submission, phrase) in enumerate(
        [(right, "Next: run"), (Submission(files), "Nearly"), (looping, "✗")]
    ):
        folder = as_folder(shutil.copytree(scratch / "build/kmeans-lab", scratch / f"home{number}"), submission.files)
        commands.append((folder, phrase, "python", "check.py"))
    plain, slipping, endless = medians(options.runs, *commands)
    row("check.py of right code, against one with a slip in each task", plain, slipping, "at most 2x")
    row("The same, against one whose map loops for ever", plain, endless, "at most 4x")


def main():
    parts = {part.__name__: part for part in (small, kmeans, at_home)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--class-size", type=int, default=60, help="of the k-means class")
    parser.add_argument("--otter-sample", type=int, default=20, help="how many of a class Otter really grades")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="picks the class (default: any)")
    options = parser.parse_args()
    compileall.compile_dir(paths.PACKAGE, quiet=1)  # The libraries were compiled when they were installed.
    for name, part in parts.items():
        if options.only in (None, name):
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch), options)


if __name__ == "__main__":
    main()
