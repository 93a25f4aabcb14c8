"""The program behind a student's check.py."""

import argparse
import io
import pkgutil
import re
import sys
import zipfile
from collections.abc import Iterator

from autograder.harness import garbage, report
from autograder.harness.assignment import Assignment
from autograder.harness.failure import GraderFault
from autograder.harness.result import Result
from autograder.home import folder, setup_check
from autograder.home.debug import debug
from autograder.home.folder import FOLDER
from autograder.home.summary import summary, syntax_errors

HAND_IN = "hand-in.zip"


def main() -> int:
    garbage.collect_rarely()
    sys.path.append(str(FOLDER))  # The lab's checks may import its given modules.
    assignment = folder.assignment()
    parser = argparse.ArgumentParser(prog="python check.py", description="Run the lab's public checks on your files.")
    parser.add_argument("task", nargs="*", metavar="TASK", help="a task's name, or its number in the handout")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--debug", action="store_true", help="write the first failing case as a program, and run it")
    mode.add_argument("--zip", action="store_true", help=f"check everything, and write {HAND_IN}")
    arguments = parser.parse_args()
    tasks = _tasks_named("".join(arguments.task), assignment)
    written = ""
    try:
        # The zip comes first, so that a student can hand in even if the checks cannot run.
        written = _write_hand_in(assignment) if arguments.zip else ""
        result = folder.check(assignment, [] if arguments.zip else tasks)
        return debug(result, FOLDER) if arguments.debug else _report(result, assignment, written)
    except KeyboardInterrupt:
        lines = ["You stopped it."]
    except GraderFault as fault:
        lines = [f"The checks could not run: {fault}", *setup_check.problems(FOLDER)]
    except OSError as error:
        advice = "Close any program that has it open. If the folder is read-only, copy the lab to a folder of your own."
        lines = [f"{error.filename}: {error.strerror}. {advice}" if error.filename else f"check.py stopped: {error}"]
    sys.exit("\n".join([*lines, written]).strip())


def _tasks_named(typed: str, assignment: Assignment) -> list[str]:
    """A task goes by its name, its part, its heading or, for a heading such as "task 2", its number."""
    names = {task: {task.name, task.part, task.heading.replace(" ", "")} for task in assignment.tasks}
    found = [task.name for task in names if names[task] & {typed.lower(), f"task{typed}"}]
    if typed and not found:
        choices = ", ".join(f"{task.name} ({task.heading})" for task in assignment.tasks)
        sys.exit(f"No task with checks is called {typed}. Choose one of these: {choices}.")
    return found


def _report(result: Result, assignment: Assignment, written: str) -> int:
    print(report.render(result, assignment.tasks, sys.stdout.encoding), end="\n\n")
    for problem in setup_check.problems(FOLDER):
        report.say(f"Set-up: {problem}\n")
    report.say("\n".join(summary(result, assignment, bool(written))))
    if written:
        report.say(f"\n{written}")
        for warning in _before_handing_in(result, assignment):
            report.say(f"Before you hand it in: {warning}")
    return 0 if written or all(verdict.passed for verdict in result.verdicts) else 1


def _write_hand_in(assignment: Assignment) -> str:
    """Write the zip, and return the sentence that says so."""
    present = [name for name in assignment.files if (FOLDER / name).is_file()]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in present:
            archive.write(FOLDER / name, name)
    (FOLDER / HAND_IN).write_bytes(content.getvalue())
    return f"Wrote {HAND_IN} with {', '.join(present) or 'nothing in it'}."


def _before_handing_in(result: Result, assignment: Assignment) -> Iterator[str]:
    to_sign = [task.name for task in assignment.tasks if task.file == assignment.honor_code]
    if any(verdict.task in to_sign and not verdict.passed for verdict in result.verdicts):
        yield f"{assignment.honor_code} is not signed. Type your name after `Signed:` in it."
    for problem in syntax_errors(result):
        yield f"fix {problem}"
    for name, source in result.sources.items():
        if re.search(r"(?m)^[^#\n]*\b(breakpoint|set_trace)\(\)", source):
            yield f"take the breakpoint out of {name}. The checks go past it, but your programs stop there."
    for name in assignment.files:
        if not (FOLDER / name).is_file():
            yield f"{name} is missing."
    if assignment.reminders:
        yield from pkgutil.resolve_name(assignment.reminders)(FOLDER)
