"""Grades real students' programs: the Refactory data set (Hu, Ahmed, Mechtaev, Leong and Roychoudhury, ASE 2019).

    PYTHONPATH=tests python tests/proofs/real_students.py data.zip FOLDER [--exercises 1 2 3] [--sample N] [--labs-only]

data.zip is in github.com/githubhuyang/refactory. Each exercise becomes a lab in FOLDER, with a check for each of its
tests, and its programs become a class. FOLDER also gets disagreements.txt, and fifty repairs at random in repairs.txt.
"""

import argparse
import ast
import json
import random
import re
import shutil
import subprocess
import sys
import textwrap
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

from support import kmeans_lab

POINTS = 10  # For each function.
FORBIDDEN = re.compile(r"\bsort(ed)?\s*\(")  # The exercises on sorting do not allow Python's own.
# The data set's own way to test: run the whole program, and compare each answer as text.
PLAIN_RUN = """
import contextlib, io, json, sys
program, tests = json.load(sys.stdin)
found = set()
for call, expected in tests:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            exec(program, names := {})
        except BaseException:
            found.add("crashes at the top level")
            continue
        try:
            got, want = eval(call, names), eval(expected)
            found |= {"fails"} if got != want else {"differs as text"} if str(got) != str(want) else set()
        except BaseException:
            found.add("fails")
    found |= {"prints"} if printed.getvalue() else set()
print(json.dumps(sorted(found)))
"""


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
    # Repairs cost nothing here, so a program gets full marks just if it passes every test, as it is or repaired.
    write(lab / "lab.toml", 'lab = "."\nslip_percent = 0\n[hidden]\nrelease = true\n')


def make_class(data, folder, sample):
    """As in the data set's own runner, each program follows the exercise's given code."""
    shutil.rmtree(folder, ignore_errors=True)
    programs = sorted(path for label in ("correct", "wrong") for path in (data / "code" / label).glob("*.py"))
    for path in random.Random(0).sample(programs, sample) if sample else programs:
        write(folder / path.stem / "exercise.py", text(data / "code/global.py") + text(path))


def plain_run(program, data):
    """What goes wrong when plain Python runs the tests, without the kit. It is asked only about disagreements."""
    tests = [test for group in tests_of(data).values() for test in group]
    try:
        command, job = [sys.executable, "-I", "-c", PLAIN_RUN], json.dumps([program, tests])
        return json.loads(subprocess.run(command, input=job, capture_output=True, text=True, timeout=20).stdout)
    except subprocess.TimeoutExpired:
        return ["fails"]


def explanation(program, data, passes):
    found = plain_run(program, data)
    if not passes:
        return "labelled right, but fails a test in plain Python too" if "fails" in found else "UNEXPLAINED"
    reasons = {
        "fails": "UNEXPLAINED",
        "crashes at the top level": "labelled wrong: a top-level statement crashes, and the kit leaves it out",
        "differs as text": "labelled wrong: an answer is equal, but prints differently, as 1 and True do",
        "prints": "labelled wrong: it also prints something",
    }
    for symptom, reason in reasons.items():
        if symptom in found:
            return reason
    given = text(data / "code/global.py")
    if given.startswith(("import", "from")) and plain_run(program.removeprefix(given), data):
        return "labelled wrong: it lacks an import, which the data set's given code supplies"
    if FORBIDDEN.search(program):
        return "labelled wrong, but passes every test in plain Python too; it uses sort or sorted"
    return "labelled wrong, but passes every test in plain Python too"


def grade_class(folder, number):
    """Returns the counts, and the texts of the disagreements and of the repairs."""
    data, out = folder / f"data/question_{number}", folder / f"graded{number}"
    shutil.rmtree(out, ignore_errors=True)
    run = kmeans_lab("grade-class", f"class{number}", "--out", out, "--config", f"lab{number}/lab.toml", cwd=folder)
    if not (out / "gradebook.csv").exists():
        sys.exit(run.stdout + run.stderr)
    results = {re.search(r"(correct|wrong).\d.\d+", str(path))[0]: path for path in out.glob("*/*/results.json")}
    results = {re.sub(r"\W", "_", name): json.loads(path.read_bytes()) for name, path in results.items()}
    counts, disagreements, repairs = Counter(), [], []
    for path in sorted((folder / f"class{number}").glob("*/exercise.py")):
        name, program = path.parent.name, path.read_text("utf-8")
        counts["programs"] += 1
        if "score" not in results.get(name, {}):
            counts["faults"] += 1
            continue
        tests = results[name]["tests"]
        failed = [test for test in tests if test["status"] == "failed"]
        listing = "".join(f"{line:3}  {code}\n" for line, code in enumerate(program.split("\n"), 1))
        counts["fail a test"] += bool(failed)
        if failed and results[name]["score"] == POINTS * len(tests_of(data)):
            counts["repaired"] += 1
            edits = [test["output"] for test in tests if re.search(":(repair|credit)$", test["extra_data"]["id"])]
            repairs.append("\n".join([f"==== {name}", listing, failed[0]["output"], *edits, ""]))
        if bool(failed) != name.startswith("wrong"):
            counts["disagree"] += 1
            counts[reason := explanation(program, data, not failed)] += 1
            disagreements.append("\n".join([f"==== {name}: {reason}", listing, *(t["output"] for t in failed[:1])]))
    return counts, disagreements, repairs


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--exercises", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--sample", type=int, help="grade only this many programs of each exercise")
    parser.add_argument("--labs-only", action="store_true", help="write the labs and the classes, and grade nothing")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    if not (folder / "data").exists():
        with zipfile.ZipFile(arguments.data) as archive:
            archive.extractall(folder)
    for number in arguments.exercises:
        make_lab(folder / f"data/question_{number}", folder / f"lab{number}")
        make_class(folder / f"data/question_{number}", folder / f"class{number}", arguments.sample)
    if arguments.labs_only:
        return

    columns = ("programs", "faults", "disagree", "fail a test", "repaired")
    total, disagreements, repairs = Counter(), [], []

    def row(name, counts):
        share = counts["repaired"] / max(1, counts["fail a test"])
        print(f"{name:8}", *(f"{counts[column]:12}" for column in columns), f"{share:6.1%}", flush=True)

    print("exercise", *(f"{column:>12}" for column in columns))
    for number in arguments.exercises:
        counts, disagreeing, repaired = grade_class(folder, number)
        row(str(number), counts)
        total, disagreements, repairs = total + counts, disagreements + disagreeing, repairs + repaired
    row("all", total)
    for reason in sorted(total.keys() - columns):
        print(f"{total[reason]:5}  {reason}")
    write(folder / "disagreements.txt", "\n".join(disagreements))
    write(folder / "repairs.txt", "\n".join(random.Random(0).sample(repairs, min(50, len(repairs)))))
    sys.exit(int(bool(total["faults"] or total["UNEXPLAINED"])))


if __name__ == "__main__":
    main()
