"""Ways of testing the grader's promises to students. The tests use them on a sample, and a proof on everything."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import msgspec

from autograder.audit.catalogue import BLOCKS, changed
from autograder.checks.tasks import TASKS
from autograder.harness import repair
from autograder.harness.result import Result
from uploads import as_folder

SYNTAX_BREAKS = {
    "a missing colon": "if True\n    pass",
    "an open bracket": "total = max(1, (2\nother = 3",
    "an extra bracket": "total = max(1, 2))",
    "an open string": 'print("hello)',
    "an open docstring": '"""A note\nother = 3',
    "a tab": "if True:\n    one = 1\n\ttwo = 2",
    "a no-break space": "one =\xa01",
    "curly quotes": "print(“hello”)",
    "a merge marker": "one = 1\nMARKER",
    "too much indentation": "one = 1\n  two = 2",
    "an empty block": "for item in []:\nother = 3",
    "a print statement": 'print "hello"',
}


def without_repair():
    """In this block, grading leaves out the search for repairs. That is its slowest part, and changes no verdict."""
    return mock.patch.object(repair, "find_all", lambda *_: [])


def with_broken_syntax(block, how):
    """The solution, with this break in one block. Returns the submission and the task that it belongs to."""
    submission = changed(**{block: SYNTAX_BREAKS[how]})
    file = BLOCKS[block]
    marker = rb"<<<<<<< HEAD\n\1one = 2\n=======\n\1one = 3\n>>>>>>> main"
    submission.files[file] = re.sub(rb"( *)MARKER", marker, submission.files[file])
    return submission, next(task.name for task in TASKS if block in (task.name, *task.functions))


def put_in(folder, submission):
    for name in changed().files:
        (folder / name).unlink(missing_ok=True)
    as_folder(folder, submission.files)


def at_home(folder, submission):
    """The result that check.py reports for these files, in an unzipped student folder."""
    put_in(folder, submission)
    program = (
        "import sys, msgspec; sys.path[0] = sys.argv[1]; from autograder.home import folder;"
        "sys.stdout.buffer.write(msgspec.json.encode(folder.check(folder.assignment())))"
    )
    run = subprocess.run(
        [sys.executable, "-c", program, Path(folder, ".checker").resolve()], cwd=folder, capture_output=True, check=True
    )
    return msgspec.json.decode(run.stdout, type=Result)


def public_part(result):
    """All that a student is told of the public checks and their credit. Where a hang was stopped may differ."""
    return [credit for credit in result.credits if not credit.hidden] + [
        (
            v.id,
            v.outcome,
            v.points,
            v.finding and (v.finding.diagnosis, v.finding.case, v.finding.detail.split("\n")[0]),
        )
        for v in result.verdicts
        if not v.hidden
    ]


def failing_only_hidden(result):
    """The ids of the checks that pass in public and fail with the hidden seed."""
    failed = {verdict.id for verdict in result.verdicts if not verdict.passed}
    return sorted(id for id in failed if id.endswith(".hidden") and id.removesuffix(".hidden") not in failed)


def run_case(folder, submission, case, seconds=60):
    """What the case prints, and the last line of its error."""
    put_in(folder, submission)
    (folder / "pasted.py").write_text(case, "utf-8")
    with tempfile.TemporaryFile() as output:
        try:
            command = [sys.executable, "-B", "pasted.py"]
            run = subprocess.run(command, cwd=folder, stdout=output, stderr=subprocess.PIPE, timeout=seconds)
        except subprocess.TimeoutExpired:
            return "", "timeout"
        output.seek(0)
        error = ["failed", *re.findall(r"(?m)^\w+Error\b.*", run.stderr.decode())][-1] if run.returncode else ""
        return output.read().decode(), error


def _numbers(text):
    return [float(number) for number in re.findall(r"-?\d+\.?\d*(?:e[-+]\d+)?", text.replace("float64", ""))]


def repeats_its_failure(folder, submission, finding):
    """Whether the printed case, pasted into a file beside the submission, goes wrong in the way that was reported."""
    if finding.detail.startswith("Your code was still running"):
        return run_case(folder, submission, finding.case, seconds=4)[1] == "timeout"
    output, error = run_case(folder, submission, finding.case)
    if raised := re.match(r"Your code raised (\w+)", finding.detail):
        return error.startswith(raised[1])
    if error:
        return "must raise ValueError" in finding.detail and not error.startswith("ValueError")
    if got := re.match(r"expected .*, got (.*)", finding.detail):
        last = output.splitlines()[-1]
        return last == got[1] or (_numbers(got[1]) and _is_close(_numbers(last), _numbers(got[1])))
    if run := re.match(r"(?:One|Every) run (?:started from|gave) (\(.*\))", finding.detail):
        return run[1] in re.sub(r"Sealed\((.*?)\)", r"\1", output)
    return (output, error) != run_case(folder, changed(), finding.case)


def _is_close(some, others):
    return len(some) == len(others) and all(abs(a - b) <= 1e-9 * abs(b) for a, b in zip(some, others, strict=True))
