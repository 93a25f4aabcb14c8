"""Times a lab of four functions beside the same cases in Otter, as whole processes."""

import argparse
import compileall
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autograder import paths
from bench.grading import medians, timed
from uploads import as_folder

# Each function's right body, and a wrong one.
FUNCTIONS = {
    "add": ("return sum(items)", "return sum(items[1:])"),
    "largest": ("return max(items)", "return min(items)"),
    "evens": ("return [item for item in items if item % 2 == 0]", "return [item for item in items if item % 2]"),
    "distinct": ("return sorted(set(items))", "return items"),
}
INPUTS = [[1], [2, 1], [3, 4, 3], [5, -2, 8, 8], list(range(9, 0, -1))]


def source(wrong=(), block="    {}\n"):
    return "".join(f"def {name}(items):\n{block.format(body[name in wrong])}" for name, body in FUNCTIONS.items())


def make_labs(ours, otter):
    exec(source(), solved := {})
    files = {"lab.toml": 'lab = "."', "student/README.md": "# Lists", "right/lists.py": source()}
    files["solution/lists.py"] = source(block="    # BEGIN SOLUTION\n    {}\n    # END SOLUTION\n")
    for name in FUNCTIONS:
        calls = [(f"{name}({items})", solved[name](items)) for items in INPUTS]
        checks = (f"def test_{n}(lists): assert lists.{call} == {want}\n" for n, (call, want) in enumerate(calls))
        files[f"checks/public/test_{name}.py"] = "".join(checks)
        cases = [{"code": f">>> {call}\n{want}", "hidden": False} for call, want in calls]
        test = {"name": name, "points": 10, "suites": [{"type": "doctest", "cases": cases}]}
        as_folder(otter, {f"tests/{name}.py": f"OK_FORMAT = True\ntest = {test!r}\n".encode()})
    as_folder(ours, {name: text.encode() for name, text in files.items()})
    timed("otter", "generate", "-o", "autograder.zip", cwd=as_folder(otter, {"lists.py": source().encode()}))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--class-size", type=int, default=60)
    arguments = parser.parse_args()
    compileall.compile_dir(paths.PACKAGE, quiet=1)

    def ratio(name, first, second):
        print(f"{name:58} {first:7.2f} s {second:7.2f} s {second / first:6.1f}x", flush=True)

    with tempfile.TemporaryDirectory() as name:
        make_labs(ours := Path(name, "ours"), otter := Path(name, "otter"))
        grade = (ours, "Score: 40/40", "kmeans-lab", "grade", "right", "--config", "lab.toml")
        run = (otter, "40.000 / 40.000", "otter", "run", "-a", "autograder.zip", "lists.py")
        ratio("grade of four functions, and otter run", *medians(arguments.runs, grade, run))

        # A third of the class is right, a third has one wrong function, and a third has two.
        students = [as_folder(ours / f"class/sample{number}", {}) for number in range(arguments.class_size)]
        for number, folder in enumerate(students):
            wrong = [list(FUNCTIONS)[(number + step) % len(FUNCTIONS)] for step in range(number % 3)]
            as_folder(folder, {"lists.py": f"{source(wrong)}# Sample {number}\n".encode()})
        seconds = timed("kmeans-lab", "grade-class", "class", "--config", "lab.toml", cwd=ours)[0]
        start = time.perf_counter()
        with ThreadPoolExecutor(2) as pool:
            command = ("otter", "run", "-a", otter / "autograder.zip", "lists.py")
            list(pool.map(lambda folder: timed(*command, cwd=folder), students))
        ratio(f"grade-class of {len(students)}, and otter run two at a time", seconds, time.perf_counter() - start)


if __name__ == "__main__":
    main()
