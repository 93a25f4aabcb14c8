"""One submission's code, tried out once so that every check can load it quickly and safely."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from autograder.harness import text
from autograder.harness.contract import HEADERS, LIBRARIES
from autograder.harness.crashes import Crash
from autograder.harness.failure import Failure
from autograder.harness.hints import HINTS
from autograder.harness.hosts import Hosts
from autograder.harness.remote import Remote
from autograder.harness.result import Finding
from autograder.harness.submission import Submission

WALL_SECONDS = 300  # For a whole submission. Gradescope allows twice this.
MAX_RESTARTS = 4
MAX_NOTES = 3
# The time for one top-level statement, as a multiple of a check's.
STATEMENT_TIME = {"import": 8, "work": 0.2, "other": 1}
DRAWS = re.compile(rf"^[^#\n]*\b(?:{'|'.join(LIBRARIES)})\b", re.MULTILINE)
STATEMENTS = [{"line": int, "kind": str, "code": str}]


@dataclass
class Module:
    """What came of trying a file out."""

    codes: list[str] = field(default_factory=list)  # The top-level statements that can be run.
    left_out: list[Crash] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)
    problem: Finding | None = None  # Why it cannot be used at all.


class Program:
    def __init__(self, submission: Submission, hosts: Hosts, seconds: float) -> None:
        self.submission, self.hosts, self.seconds = submission, hosts, seconds
        self.sources = {name: text.decode(data) for name, data in submission.files.items() if name.endswith(".py")}
        self.deadline = time.monotonic() + WALL_SECONDS
        self.notes = list(submission.notes)
        self._modules: dict[str, Module] = {}
        self._remote: Remote | None = None
        self._class_draws = bool(DRAWS.search(self.sources.get("cluster.py", "")))

    def file(self, name: str) -> bytes:
        """A handed-in file, or a Failure that says why there is none."""
        if problem := self.submission.problems.get(name):
            raise _final(problem)
        if name not in self.submission.files:
            raise _final(Finding("missing-file", f"{name} is missing."))
        return self.submission.files[name]

    def module(self, name: str) -> Module:
        self.file(name)
        if name not in self._modules:
            self._modules[name] = self._survey(name)
        if problem := self._modules[name].problem:
            raise _final(problem)
        return self._modules[name]

    def worker(self, file: str, seed: int = 1, reuse: bool = False) -> Remote:
        """A worker that suits this file, with no student code loaded. There is only ever one at a time."""
        if not (reuse and self._remote):
            self.close()
            host = self.hosts.get(drawing=file != "cluster.py" or self._class_draws)
            self._remote = Remote(host.open(self.deadline), self.sources)
        self._remote.line.reset_clock()
        self._remote.ask("Starting", self.seconds, object, "reset", seed=seed)
        return self._remote

    def close(self) -> None:
        remote, self._remote = self._remote, None
        if remote:
            remote.line.close()

    def remark(self, events: tuple[str, ...]) -> None:
        """Note the harmless accidents that a worker saw. Only for runs that students may know about."""
        for name in ("breakpoint", "opens-window", "output-flood"):
            if name in events and all(note.diagnosis != name for note in self.notes):
                self.notes.append(Finding(name, HINTS[name]))

    def _survey(self, name: str) -> Module:
        """Compile a file and run its statements, leaving out those that fail, so that the rest keeps its credit."""
        module = Module()
        try:
            remote = self.worker("cluster.py")
            arguments = {"file": name, "source": self.sources[name]}
            limit = STATEMENT_TIME["import"] * self.seconds
            statements = remote.ask(f"Reading {name}", limit, STATEMENTS, "statements", **arguments)
            if name == "recolor.py":  # It is only ever run whole, as a program.
                return Module([statement["code"] for statement in statements])
            remaining = iter(statements)
            if not any(self._run_statements(name, module, remaining) for _ in range(MAX_RESTARTS + 1)):
                raise module.left_out[0]
        except Crash as fatal:
            return Module(problem=Finding(fatal.diagnosis, text.printable(fatal.detail), fatal.hint))
        for crash in module.left_out[:MAX_NOTES]:
            detail = f"{crash.detail}\nThat statement was left out, and the rest of {name} was checked."
            if crash.diagnosis in ("import-not-allowed", "undefined-name"):
                self.notes.append(Finding(crash.diagnosis, text.printable(detail), crash.hint))
            else:
                self.notes.append(Finding("work-at-import", text.printable(detail), HINTS["work-at-import"]))
        return module

    def _run_statements(self, name: str, module: Module, remaining: Iterator[dict[str, Any]]) -> bool:
        """Go on in a new worker until the end (True), or until a statement takes the worker with it."""
        remote = self.worker(name)
        self.load(remote, name, module.codes)
        for statement in remaining:
            remote.line.reset_clock()
            what = f"Line {statement['line']} of {name}"
            limit = STATEMENT_TIME[statement["kind"]] * self.seconds
            try:
                remote.ask(what, limit, object, "run", module=name[:-3], codes=[statement["code"]])
                module.codes.append(statement["code"])
            except Crash as crash:
                module.left_out.append(crash)
                if not remote.alive:
                    return False
        self.remark(remote.events)
        remote.line.reset_clock()
        names = [key for headers in HEADERS.values() for key in headers if key.startswith(name[:-2])]
        shape = dict.fromkeys(names, str)
        module.headers = remote.ask(f"Reading {name}", self.seconds, shape, "headers", names=names)
        return True

    def load(self, remote: Remote, name: str, codes: list[str]) -> None:
        limit = STATEMENT_TIME["import"] * self.seconds
        if name == "elbow.py":
            remote.ask("Starting", limit, object, "stand_in")
        remote.ask(f"Importing {name}", limit, object, "run", module=name[:-3], codes=codes)


def _final(finding: Finding) -> Failure:
    failure = Failure(finding.detail, finding.diagnosis, finding.hint)
    failure.final = True
    return failure
