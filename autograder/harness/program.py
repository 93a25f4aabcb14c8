"""One submission's code, tried out once so that every check can load it quickly and safely."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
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
from autograder.harness.workers import Workers

MAX_RESTARTS = 4
MAX_NOTES = 3
# The time for one top-level statement, as a multiple of a check's.
STATEMENT_TIME = {"import": 8, "work": 0.2, "other": 1}
# A library is named, or a helper that may use one. A wrong guess costs only time.
DRAWS = re.compile(rf"^[^#\n]*\b(?:{'|'.join(LIBRARIES)}|labtools(?! import (?:points|scatter)\b(?!,)))", re.MULTILINE)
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
        self.submission, self.seconds = submission, seconds
        self.sources = {name: text.decode(data) for name, data in submission.files.items() if name.endswith(".py")}
        self.workers = Workers(hosts, self.sources)
        self.notes = list(submission.notes)
        self._modules: dict[str, Module] = {}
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

    def draws(self, name: str) -> bool:
        """Whether this file needs a worker that has NumPy and matplotlib."""
        return name != "cluster.py" or self._class_draws

    def remark(self, events: tuple[str, ...]) -> None:
        """Note the harmless accidents that a worker saw. Only for runs that students may know about."""
        for name in ("breakpoint", "opens-window", "output-flood"):
            if name in events and all(note.diagnosis != name for note in self.notes):
                self.notes.append(Finding(name, HINTS[name]))

    @cached_property
    def _compiled(self) -> dict[str, Any]:
        """Each file's statements, or the Crash that reading it gave."""
        self.workers.close()
        compiled = {}
        for name, source in self.sources.items():
            remote, limit = self.workers.get(drawing=False), STATEMENT_TIME["import"] * self.seconds
            try:
                compiled[name] = remote.ask(
                    f"Reading {name}", limit, STATEMENTS, "statements", file=name, source=source
                )
            except Crash as crash:
                compiled[name] = crash
        return compiled

    def _survey(self, name: str) -> Module:
        """Run a file's statements, leaving out those that fail, so that the rest keeps its credit."""
        module = Module()
        try:
            if isinstance(statements := self._compiled[name], Crash):
                raise statements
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
        self.workers.close()
        remote = self.workers.get(self.draws(name))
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

    def load(self, remote: Remote, name: str, codes: Sequence[str], seed: int = 1) -> None:
        limit = STATEMENT_TIME["import"] * self.seconds
        remote.ask(f"Importing {name}", limit, object, "load", module=name[:-3], codes=codes, seed=seed)


def _final(finding: Finding) -> Failure:
    return Failure(finding.detail, finding.diagnosis, finding.hint, final=True)
