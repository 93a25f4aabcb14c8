"""Grades real students' programs: the Refactory data set (Hu, Ahmed, Mechtaev, Leong and Roychoudhury, ASE 2019).

    python tests/proofs/real_students.py data.zip FOLDER [--exercises 1 2 3] [--sample N] [--labs-only]

data.zip is in github.com/githubhuyang/refactory. Each exercise becomes a lab in FOLDER, with a check for each of its
tests, and its programs become a class. FOLDER also gets disagreements.txt and repairs.txt, for a person to read.
"""

import argparse
import ast
import random
import shutil
import textwrap
import zipfile
from collections import defaultdict
from pathlib import Path


def text(path):
    return path.read_text("utf-8").strip() + "\n" if path.exists() else ""


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, "utf-8")


def tests_of(data):
    """Each test's call and its expected value, as source, by the function that it calls."""
    tests = defaultdict(list)
    for path in sorted((data / "ans").glob("input_*")):
        call, expected = text(path).strip(), text(path.with_name(path.name.replace("input", "output"))).strip()
        tests[ast.parse(call, mode="eval").body.func.id].append((call, expected))
    return tests


def make_lab(data, lab):
    """The reference's functions that no test calls are its own helpers, so they go inside the solution blocks."""
    given, tests = text(data / "code/global.py"), tests_of(data)
    reference = ast.parse(text(data / "code/reference/reference.py")).body
    helpers = [node for node in reference if getattr(node, "name", "") not in tests]
    solution = [given] * bool(given)
    for function in (node for node in reference if node not in helpers):
        block = "\n".join(["# BEGIN SOLUTION", *map(ast.unparse, helpers + function.body), "# END SOLUTION"])
        solution.append(f"def {function.name}({ast.unparse(function.args)}):\n{textwrap.indent(block, '    ')}\n")
        checks = [
            f"def test_{number}(exercise):\n    {f'{call} gives {expected}'!r}\n"
            f"    assert exercise.{call} == {expected}\n"
            for number, (call, expected) in enumerate(tests[function.name], 1)
        ]
        write(lab / f"checks/public/test_{function.name}.py", "\n\n".join([given, *checks]))
    write(lab / "solution/exercise.py", "\n\n".join(solution))
    write(lab / "student/README.md", text(data / "description.txt"))
    write(lab / "lab.toml", 'lab = "."\n')


def make_class(data, folder, sample):
    """As in the data set's own runner, each program follows the exercise's given code."""
    shutil.rmtree(folder, ignore_errors=True)
    programs = sorted(path for label in ("correct", "wrong") for path in (data / "code" / label).glob("*.py"))
    for path in random.Random(0).sample(programs, sample) if sample else programs:
        write(folder / path.stem / "exercise.py", text(data / "code/global.py") + text(path))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--exercises", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--sample", type=int, help="grade only this many programs of each exercise")
    parser.add_argument("--labs-only", action="store_true", help="write the labs and the classes, and grade nothing")
    arguments = parser.parse_args()
    folder = arguments.folder
    if not (folder / "data").exists():
        with zipfile.ZipFile(arguments.data) as archive:
            archive.extractall(folder)
    for number in arguments.exercises:
        make_lab(folder / f"data/question_{number}", folder / f"lab{number}")
        make_class(folder / f"data/question_{number}", folder / f"class{number}", arguments.sample)


if __name__ == "__main__":
    main()
