"""Puts into words how student code raised, hung or died."""

import contextlib
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from autograder.harness.failure import Failure, Signs, recognised
from autograder.harness.line import Stopped

ERROR = {"kind": str, "message": str, "frames": [{"file": str, "line": int, "function": str}]}

BY_KIND = {
    "SyntaxError": "syntax-error",
    "IndentationError": "syntax-error",
    "TabError": "syntax-error",
    "NameError": "undefined-name",
    "UnboundLocalError": "undefined-name",
    "ImportNotAllowed": "import-not-allowed",
    "ModuleNotFoundError": "import-not-allowed",
    "RecursionError": "endless-recursion",
    "MemoryError": "out-of-memory",
    "_ArrayMemoryError": "out-of-memory",
    "WaitsForInput": "asks-for-input",
    "SystemExit": "exits",
    "PermissionError": "not-permitted",
    "NotImplementedError": "not-written",
    "Overtime": "endless-loop",
}
EVENTS = {
    "asks-for-input": "waited for something to be typed",
    "exits": "ended the program",
    "out-of-memory": "ran out of memory",
    "endless-loop": "was still running when its time was up",
    "waits": "was still asleep or waiting when its time was up",
    "hard-crash": "crashed Python itself (a segmentation fault or the like)",
    "garbled": "gave an answer that is too large or cannot be read",
}
OVERTIME = ("endless-loop", "waits")


class Crash(Failure):
    """A call that did not return."""

    def __init__(self, what: str, error: Mapping[str, Any], sources: Mapping[str, str], diagnosis: str = ""):
        self.kind: str = error["kind"]
        self.message: str = error["message"][:300]
        frames = [frame for frame in error["frames"][-4:] if frame["file"] in sources]
        self.function: str = frames[-1]["function"] if frames else ""
        self.line = _line(frames[-1], sources) if frames else ""
        diagnosis = diagnosis or self._diagnosis()
        if diagnosis == "not-written":
            task = self.message or what
            super().__init__(f"{task[:1].upper()}{task[1:]} is not written yet.", diagnosis, unwritten=True)
            return
        kind = "ValueError" if self.kind == "EmptyMean" else self.kind[:60]
        event = EVENTS.get(diagnosis) or f"raised {kind}: {self.message}".removesuffix(": ")
        if diagnosis == "endless-loop":
            frames = _while_loops(frames, sources) or frames
        places = {f"at {f['file']} line {f['line']}:\n    {_line(f, sources)}": None for f in frames}
        super().__init__("\n".join([f"{what} {event}", *places]), diagnosis)

    def _diagnosis(self) -> str:
        found = re.search(r"'Clustering' object has no attribute '(\w+)'", self.message)
        if found and self.kind == "AttributeError":
            sets_it = re.search(rf"\.{found[1]}\b[^=(]*(?<![-+=!<>])=(?!=)", self.line)
            return "missing-slot" if sets_it else "no-such-attribute"
        if self.kind == "AttributeError" and re.search(r"no setter|can't set|read-only", self.message):
            return "read-only"
        if self.kind == "TypeError" and re.search(r"\bmap\(\) must have|'map' object", self.message):
            return "builtin-map"
        if re.search(r"^'tuple' object (does not support item|has no attribute)", self.message):
            return "read-only" if re.search(r"self\.(labels|clusters)\b", self.line) else "crash"
        return BY_KIND.get(self.kind, "crash")

    @classmethod
    def stopped(cls, what: str, stop: Stopped, error: Mapping[str, Any] | None, sources: Mapping[str, str]) -> "Crash":
        killed = not 0 <= stop.status < 256  # By a signal or, on Windows, an access violation.
        ended = "hard-crash" if killed else "exits"
        diagnosis = {"busy": "endless-loop", "asleep": "waits", "babbled": "garbled", "ended": ended}[stop.how]
        return cls(what, error or {"kind": "", "message": "", "frames": ()}, sources, diagnosis)


def _line(frame: Mapping[str, Any], sources: Mapping[str, str]) -> str:
    lines = sources[frame["file"]].split("\n")
    return lines[frame["line"] - 1].strip()[:160] if 0 < frame["line"] <= len(lines) else ""


def _while_loops(frames: Sequence[Mapping[str, Any]], sources: Mapping[str, str]) -> list[Mapping[str, Any]]:
    """The `while` lines around these frames. The line at which time ran out is often an innocent one."""
    loops: list[Mapping[str, Any]] = []
    for frame in frames:
        depth = math.inf
        for number, line in reversed(list(enumerate(sources[frame["file"]].split("\n")[: frame["line"]], 1))):
            indent = len(line) - len(line.lstrip())
            if line.strip()[:1] not in "#" and indent < depth:
                depth = indent
                if line.lstrip().startswith("while"):
                    loops.append({**frame, "line": number})
    return loops[:4]


@contextlib.contextmanager
def crash_signs(signs: Callable[[Crash], Signs]) -> Iterator[None]:
    """Give a crash or an endless loop in this block a more telling diagnosis, if it shows a sign of one."""
    try:
        yield
    except Crash as crash:
        if crash.diagnosis in ("crash", "endless-loop", "endless-recursion") or crash.kind == "UnboundLocalError":
            crash.diagnosis = recognised(signs(crash)) or crash.diagnosis
        raise
