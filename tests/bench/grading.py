"""Times the kit's commands beside Otter's, as whole processes, taking turns."""

import argparse
import compileall
import os
import random
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autograder import paths
from autograder.audit.catalogue import BLOCKS, RIGHT, WRONG, changed
from uploads import as_folder

BIN = Path(sysconfig.get_path("scripts"))
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
ENVIRONMENT |= {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "MPLBACKEND": "agg"}

BUILD = "c = Clustering([(0,), (2,), (4,), (10,)], 2, dist, mean, labels=[(0,), ({},)], settle=False)"
OTTER_CASES = {
    "init": "c.labels",
    "map": "c.map((3,))",
    "relabel": "c.relabel() or c.labels",
    "recluster": "c.recluster()",
    "variance": "c.variance",
}
TOOLS = "from math import dist; mean = lambda ps: tuple(sum(xs) / len(ps) for xs in zip(*ps))"


def timed(*command, cwd):
    start = time.perf_counter()
    run = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"{command} failed:\n{run.stdout}{run.stderr}")
    return time.perf_counter() - start, run.stdout


def medians(runs, *commands):
    """Each command is its folder, a phrase that its output must hold, and its words. The first turn is not counted."""
    times = [[] for _ in commands]
    for _ in range(runs + 1):
        for kept, (folder, phrase, *words) in zip(times, commands, strict=True):
            seconds, output = timed(*words, cwd=folder)
            if phrase not in output:
                sys.exit(f"{words} did not print {phrase!r}:\n{output}")
            kept.append(seconds)
    return [statistics.median(kept[1:]) for kept in times]


def for_otter(submission):
    """Otter takes one file, and runs it as a program."""
    source = submission.files["cluster.py"].decode().replace("from labtools import points", "")
    return source.replace('__name__ == "__main__"', "False").encode()


def plain_assignment(folder):
    """Twenty small cases in Otter's own format, with the solution's answers."""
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


def compare_classes(scratch, otter, size):
    """Otter has no time limit, so none of these hangs, and none of its cases settles."""
    entries = random.Random(0).sample([entry for entry in WRONG + RIGHT if not entry.hangs], size)
    for number, entry in enumerate(entries):
        as_folder(scratch / f"class/sample{number}", entry.submission().files)
        as_folder(otter / f"sample{number}", {"cluster.py": for_otter(entry.submission())})

    def otter_run(number):
        timed("otter", "run", "-a", "../autograder.zip", "cluster.py", cwd=otter / f"sample{number}")

    ours = timed("kmeans-lab", "grade-class", "class", "--out", "graded", cwd=scratch)[0]
    start = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(otter_run, range(size)))
    return ours, time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--class-size", type=int, default=100)
    parser.add_argument("--only-ratios", action="store_true")
    arguments = parser.parse_args()
    compileall.compile_dir(paths.PACKAGE, quiet=1)  # The libraries were compiled when they were installed.

    def ratio(name, target, ours, theirs):
        print(f"{name:34} {ours:7.2f} s {theirs:7.2f} s {theirs / ours:6.1f}x {target:6}x", flush=True)

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        otter = plain_assignment(scratch / "otter")
        timed("kmeans-lab", "build", cwd=scratch)
        lab = as_folder(scratch / "build/kmeans-lab", changed().files)
        print(f"{'':34} {'ours':>9} {'Otter':>9} {'ratio':>7} {'target':>7}")
        grade = (scratch, "Score: 100/100", "kmeans-lab", "grade", paths.SOLUTION)
        run = (otter, "100.000 / 100.000", "otter", "run", "-a", "autograder.zip", "cluster.py")
        ratio("grade / otter run", 4, *medians(arguments.runs, grade, run))
        check = (lab, "4 of 4", "python", "check.py", "map")
        theirs = (otter, "passed", "otter", "check", "cluster.py", "-q", "map")
        ratio("check.py map / otter check", 8, *medians(arguments.runs, check, theirs))
        if size := arguments.class_size:
            ratio(f"grade-class of {size} / two at a time", 8, *compare_classes(scratch, otter, size))
        if arguments.only_ratios:
            return

        print()
        as_folder(scratch / "hangs", changed(**dict.fromkeys(BLOCKS, "while True: pass")).files)
        quick = ["check.py", "cluster.py", "cluster.py 20", "elbow.py", "weather.py", "segment.py", "recolor.py"]
        others = [(lab, f"python {words}", 3) for words in quick]
        others += [(scratch, f"kmeans-lab {words}", 3) for words in ("--help", "build --out again")]
        for folder, words, runs in others:
            print(f"{words:34} {medians(runs, (folder, '', *words.split()))[0]:7.2f} s", flush=True)
        for words in ("kmeans-lab grade hangs", "kmeans-lab audit"):
            print(f"{words:34} {timed(*words.split(), cwd=scratch)[0]:7.2f} s", flush=True)


if __name__ == "__main__":
    main()
