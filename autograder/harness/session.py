"""One run of one check: its worker, its time, and the story of what was asked."""

from dataclasses import dataclass
from typing import Any

from autograder.harness.contract import HEADERS, PROPERTY, Topic
from autograder.harness.failure import Failure
from autograder.harness.program import Program
from autograder.harness.remote import Remote

LONG = 5  # A check that settles, plots or recolours gets this many times the usual time.
IMPATIENCE = 8  # Once a topic's code has hung, its other checks get this many times less...
LEAST_SHARE = 0.2  # ...but never less than this share of the usual time.


@dataclass(frozen=True)
class Spare:
    """Right code that takes the place of broken parts in a retry."""

    codes: tuple[str, ...]
    keep_slots: bool = False


class Session:
    """The worker starts with the first call that needs one."""

    def __init__(self, program: Program, topic: Topic, hidden: bool, spare: Spare | None, hung: set[bool]) -> None:
        self.program, self.topic, self.spare = program, topic, spare
        self.secrets = frozenset(filter(None, [hidden, spare]))
        self.hung = hung  # The values of `long` with which this topic's checks have run out of time.
        self.long = False
        self.second_hand = False  # Whether it got a worker that has been used before.
        self.story: list[str] = []  # What led up to the present moment, for the message.
        self.pictures: dict[str, bytes] | None = None  # Where to keep pictures for a report, if anywhere.
        self.remote: Remote | None = None

    def restart(self, seed: int) -> None:
        """Go on in a new process with other luck, as when a program is run again."""
        self.program.workers.close()
        self._start(seed)

    def called(self, function: str) -> bool:
        """Whether student code called "dist" or "mean" during the last call."""
        return self.remote is not None and self.remote.calls[function]

    def ask(self, what: str, shape: Any, op: str, **arguments: Any) -> Any:
        remote = self.remote or self._start(1)
        share: float = LONG if self.long else 1
        if remote.used or self.long in self.hung:
            share = max(share / IMPATIENCE, LEAST_SHARE)
        return remote.ask(what, share * self.program.seconds, shape, op, **arguments)

    def start_empty(self, file: str) -> Remote:
        """Get a worker that suits this file, and load nothing into it."""
        self.remote = self.program.workers.get(self.program.draws(file), self.secrets)
        self.second_hand |= self.remote.used
        return self.remote

    def _start(self, seed: int) -> Remote:
        file = self.topic.file
        if file == "recolor.py":
            codes = self.spare.codes if self.spare else self._class_for_recolor()
        else:
            codes = self.program.module(file).codes
            self._check_headers()
        remote = self.start_empty(file)
        self.program.load(remote, "cluster.py" if file == "recolor.py" else file, codes, seed)
        if self.spare and file == "cluster.py":
            arguments = {"codes": self.spare.codes, "keep_slots": self.spare.keep_slots}
            remote.line.reset_clock()
            remote.ask("Retrying", self.program.seconds, object, "transplant", **arguments)
        remote.line.reset_clock()
        return remote

    def _class_for_recolor(self) -> list[str]:
        try:
            return self.program.module("cluster.py").codes
        except Failure as failure:
            failure.final = False  # recolor.py may yet be right.
            raise

    def _check_headers(self) -> None:
        """Keeping its headers is a condition of each of a part's checks."""
        module = self.program.module(self.topic.file)
        for name, wanted in HEADERS[self.topic.part].items():
            found, short = module.headers[name], name.split(".", 1)[1]
            if found == wanted:
                continue
            diagnosis = "changed-header"
            if not found:
                detail = f"{self.topic.file} has no {short}."
                if module.left_out:
                    cause = module.left_out[-1]
                    detail, diagnosis = f"{detail}\n{cause.detail}", cause.diagnosis
            elif wanted == PROPERTY:
                detail, diagnosis = f"{short} is a method, but it must be a property.", "not-a-property"
            else:
                detail = f"The header of {short} must be {wanted}, but it is {found[:200]}."
            self.story = []
            raise Failure(detail, diagnosis, final=True)
