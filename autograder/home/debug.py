"""`python check.py TASK --debug`: writes the first failing case as a small program, and runs it."""

import hashlib
import itertools
import runpy
import sys
import traceback
from pathlib import Path

from autograder.harness import report
from autograder.harness.result import Result, Verdict

NAME = "failing_case"
SIGNATURE = "# check.py replaces this file only as long as you have not changed it: "


def debug(result: Result, folder: Path) -> int:
    failed = next((verdict for verdict in result.verdicts if not verdict.passed), None)
    if not failed or not failed.finding:
        report.say("All of these checks pass, so there is nothing to debug.")
        return 0
    if not failed.finding.case:
        report.say(f"{_heading(failed)}\n{report.message(failed)}\n\nThere is no case to step through for this one.")
        return 1
    path = _write(folder, _program(failed))
    explanation = report.explain(failed.finding).removeprefix(report.shown_case(failed.finding))
    report.say(f"{_heading(failed)}\n{explanation.strip()}\n")
    report.say(f"Wrote {path.name}, which repeats that. It runs now, with no time limit (Ctrl-C stops it).\n")
    sys.path.insert(0, str(folder))
    try:
        runpy.run_path(str(path), run_name="__main__")
    except (Exception, KeyboardInterrupt) as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != str(path):
            frames = frames.tb_next
        sys.stdout.flush()
        traceback.print_exception(type(error), error, frames)
    shown = path.name if Path.cwd() == folder else f'"{path}"'
    report.say(f"\nTo step through it, put breakpoint() in your code, and run `python {shown}`.")
    return 1


def _heading(failed: Verdict) -> str:
    return f'This check fails: "{failed.title}"'


def _program(failed: Verdict) -> str:
    assert failed.finding
    comments = [f"# {line}".rstrip() for line in [_heading(failed), *failed.finding.detail.splitlines()]]
    return "\n".join([*comments, "", failed.finding.case, "", ""])


def _write(folder: Path, program: str) -> Path:
    """Write under the first name that is free, or whose file is still just as check.py left it."""
    names = itertools.chain([NAME], (f"{NAME}_{number}" for number in itertools.count(2)))
    path = next(path for path in (folder / f"{name}.py" for name in names) if not path.exists() or _is_ours(path))
    path.write_bytes(_signed(program.encode()))
    return path


def _signed(program: bytes) -> bytes:
    return program + f"{SIGNATURE}{hashlib.sha256(program).hexdigest()[:8]}\n".encode()


def _is_ours(path: Path) -> bool:
    content = path.read_bytes() if path.is_file() else b""
    return content == _signed(content.rpartition(SIGNATURE.encode())[0])
