"""The record of one grading, from which every report is made."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from autograder.harness.contract import PARTS


class Outcome(Enum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_WRITTEN = "not written yet"
    FAULT = "grader fault"


@dataclass(frozen=True)
class Finding:
    """Something that went wrong."""

    diagnosis: str  # A fixed name such as "map-tie-last". Never made from a student's text.
    detail: str = ""  # What was called, expected and got.
    hint: str = ""  # What to try.


@dataclass(frozen=True)
class Verdict:
    """How one check went."""

    topic: str  # The name that check.py takes: a part, or "start" or "settle" for the halves of init.
    part: str
    title: str
    hidden: bool
    points: float  # What the check is worth.
    bonus: bool  # Whether those points come on top of the lab's total.
    outcome: Outcome
    finding: Finding | None = None  # None when it passed.
    leans_on: tuple[str, ...] = ()  # Broken parts that it passed in spite of, or is waiting on.

    @property
    def passed(self) -> bool:
        return self.outcome is Outcome.PASSED

    @property
    def score(self) -> float:
        return self.points if self.passed else 0.0

    @property
    def max_score(self) -> float:
        return 0.0 if self.bonus else self.points


# The diagnoses that need a person's attention, and the flag that each raises.
FLAGS = {
    "ambiguous-files": "ambiguous files",
    "chosen-file": "several versions of a file",
    "grader-fault": "grader fault",
    "honor-unsigned": "honor code unsigned",
    "pdf-picture": "elbow.pdf is only a picture",
    "pdf-unreadable": "elbow.pdf unreadable",
    "refused-upload": "upload refused",
}


@dataclass(frozen=True)
class Result:
    verdicts: tuple[Verdict, ...]  # Every check, in report order.
    notes: tuple[Finding, ...] = ()  # About the submission as a whole. Students may see these.
    sources: Mapping[str, str] = field(default_factory=dict)  # The .py files that were graded, by name.
    pictures: Mapping[str, bytes] = field(default_factory=dict)  # PNG files: "elbow" and "recolor".
    seconds: float = 0.0

    @property
    def faulty(self) -> bool:
        """Whether the grader itself failed, so that the score must not be used."""
        return any(verdict.outcome is Outcome.FAULT for verdict in self.verdicts)

    @property
    def score(self) -> float:
        return round(sum(verdict.score for verdict in self.verdicts), 2)

    @property
    def max_score(self) -> float:
        return round(sum(verdict.max_score for verdict in self.verdicts), 2)

    @property
    def part_scores(self) -> dict[str, float]:
        scores = dict.fromkeys(PARTS, 0.0)
        for verdict in self.verdicts:
            scores[verdict.part] = round(scores[verdict.part] + verdict.score, 2)
        return scores

    @property
    def findings(self) -> list[Finding]:
        """All that went wrong, in the order in which staff see it."""
        return [*self.notes, *(verdict.finding for verdict in self.verdicts if verdict.finding)]

    @property
    def flags(self) -> list[str]:
        return sorted({FLAGS[found.diagnosis] for found in self.findings if found.diagnosis in FLAGS})
