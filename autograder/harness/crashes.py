"""Puts into words how student code raised, hung or died."""

import builtins
import math
import re
from collections.abc import Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from autograder.harness import diagnoses
from autograder.harness.failure import Diagnosis, Failure
from autograder.harness.protocol import MAX_FRAMES, MAX_MESSAGE, Error, Frame

# For each kind of error: its diagnosis, and how to say what happened if "raised" does not fit.
KINDS = {
    "NotImplementedError": (diagnoses.NOT_WRITTEN, ""),
    "SyntaxError": (diagnoses.SYNTAX_ERROR, ""),
    "NameError": (diagnoses.UNDEFINED_NAME, ""),
    "UnboundLocalError": (diagnoses.UNSET_VARIABLE, ""),
    "ImportNotAllowed": (diagnoses.IMPORT_NOT_ALLOWED, ""),
    "ModuleNotFoundError": (diagnoses.IMPORT_NOT_ALLOWED, ""),
    "RecursionError": (diagnoses.ENDLESS_RECURSION, ""),
    "PermissionError": (diagnoses.NOT_PERMITTED, ""),
    "MemoryError": (diagnoses.OUT_OF_MEMORY, "ran out of memory"),
    "FolderFull": (diagnoses.FILLS_FOLDER, "wrote more files, or larger ones, than its folder may hold"),
    "NoThread": (diagnoses.TOO_MANY_THREADS, "started more threads than it may"),
    "WaitsForInput": (diagnoses.ASKS_FOR_INPUT, "waited for something to be typed"),
    "SystemExit": (diagnoses.EXITS, "ended the program"),
    "Overtime": (diagnoses.ENDLESS_LOOP, "was still running when its time was up"),
    "Asleep": (diagnoses.WAITS, "was still asleep or waiting when its time was up"),
    "HardCrash": (diagnoses.HARD_CRASH, "crashed Python itself (a segmentation fault or the like)"),
    "BadReply": (diagnoses.BAD_REPLY, "gave an answer that is too large or cannot be read"),
}
# A crash with one of these is also an instance of it, so that pytest.raises can catch it.
CATCHABLE = ("ValueError", "TypeError", "IndexError", "KeyError", "ZeroDivisionError", "AttributeError", "RuntimeError")
LONGEST_LINE = 160


class Crash(Failure):
    """A step that did not return."""

    kind: str  # The name of the exception.
    message: str
    function: str  # The innermost of the student's functions, and the text of its line.
    line: str
    source: str  # The whole file that holds it.

    @property
    def stopped(self) -> bool:
        """Whether it used up its time or its memory."""
        return self.kind in ("Overtime", "Asleep", "MemoryError")

    @property
    def from_stand_in(self) -> bool:
        """Whether a stand-in could not work with the student's code, so that the run shows nothing."""
        return self.kind == "StandInError"


def crash(error: Error, sources: Mapping[str, str], helpers: Sequence[str]) -> Crash:
    frames = [frame for frame in error.frames[-MAX_FRAMES:] if frame.file in sources]
    kind, message = error.kinds[0][:60], error.message[:MAX_MESSAGE]
    line = source_line(sources, frames[-1].file, frames[-1].line) if frames else ""
    diagnosis, event = next((KINDS[name] for name in error.kinds if name in KINDS), (None, ""))
    diagnosis = _from_message(kind, message, line, helpers) or diagnosis or Diagnosis(f"crash-{_builtin(error)}", "")
    if diagnosis is diagnoses.ENDLESS_LOOP:
        frames = _while_loops(frames, sources) or frames
    places = dict.fromkeys(place(sources, frame.file, frame.line) for frame in frames)
    detail = "\n".join([f"Your code {event or f'raised {kind}: {message}'.removesuffix(': ')}", *places])
    finding = diagnosis.finding(detail, crashed=True)
    if frames:
        finding = replace(finding, file=frames[-1].file, line=frames[-1].line)
    if not finding.title:
        finding = replace(finding, title=f"Raises {_builtin(error)}")
    catchable = next((name for name in error.kinds if name in CATCHABLE), "")
    made = _crash_class(catchable)(finding, unwritten=diagnosis is diagnoses.NOT_WRITTEN)
    made.kind, made.message, made.line, made.function = kind, message, line, frames[-1].function if frames else ""
    made.source = sources[frames[-1].file] if frames else ""
    return made


def place(sources: Mapping[str, str], file: str, line: int) -> str:
    return f"at {file} line {line}:\n    {source_line(sources, file, line)}"


def source_line(sources: Mapping[str, str], file: str, line: int) -> str:
    lines = sources[file].split("\n")
    return lines[line - 1].strip()[:LONGEST_LINE] if 0 < line <= len(lines) else ""


@cache
def _crash_class(builtin: str) -> type[Crash]:
    return type("Crash", (Crash, getattr(builtins, builtin)), {}) if builtin else Crash


def _builtin(error: Error) -> str:
    """The nearest built-in exception, so that no diagnosis is made from a student's text."""
    return next((name for name in error.kinds if isinstance(getattr(builtins, name, None), type)), "Exception")


def _from_message(kind: str, message: str, line: str, helpers: Sequence[str]) -> Diagnosis | None:
    names_a_helper = any(re.search(rf"(module|from|named) '{name}[.']", message) for name in helpers)
    if kind in ("AttributeError", "ImportError", "ModuleNotFoundError") and names_a_helper:
        return diagnoses.CHANGED_HELPER
    if kind == "TypeError" and message.endswith("object is not callable"):
        return diagnoses.NOT_CALLABLE
    if kind != "AttributeError":
        return None
    if re.search(r"no setter|can't set|read-only", message):
        return diagnoses.READ_ONLY
    missing = re.search(r"object has no attribute '(\w+)'", message)
    if not missing or not re.search(rf"\bself\.{missing[1]}\b", line):
        return None
    sets_it = re.search(rf"\.{missing[1]}\b(?:\s*:[^=]*|\s*,[^=(]*|\s*)=(?!=)", line)
    return diagnoses.MISSING_SLOT if sets_it else diagnoses.NO_SUCH_ATTRIBUTE


def _while_loops(frames: Sequence[Frame], sources: Mapping[str, str]) -> list[Frame]:
    """The `while` lines around these frames. The line at which time ran out is often not the one to fix."""
    loops = []
    for frame in frames:
        depth = math.inf
        for number, line in reversed(list(enumerate(sources[frame.file].split("\n")[: frame.line], 1))):
            indent = len(line) - len(line.lstrip())
            if line.strip()[:1] not in "#" and indent < depth:
                depth = indent
                if line.lstrip().startswith("while"):
                    loops.append(replace(frame, line=number))
    return loops[:4]
