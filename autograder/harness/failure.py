"""How a check says that something is wrong."""

import math
from dataclasses import dataclass
from typing import Any, NoReturn

from msgspec.structs import replace

from autograder.harness.result import Finding, Flag, Outcome

LONGEST_VALUE = 1500  # Characters of one value in a message.


class GraderFault(Exception):
    """The grader or its checks are at fault, not the student."""


class MachineFault(BaseException):
    """The machine ran short of something, or killed a process. Grading again may well succeed.

    It is not an Exception, so that a check's `except Exception` cannot swallow it.
    """


@dataclass(frozen=True)
class Diagnosis:
    """A known cause of failure. Its hint points at the idea and gives no code."""

    id: str
    title: str
    hint: str = ""
    flag: Flag | None = None
    keeps: float = 0.0  # The share of its task that code with only this mistake earns at least, from 0 to 1.
    repairable: bool = True  # False spares the search for a repair, where it is slow and no small edit can help.

    def finding(self, detail: str, **more: Any) -> Finding:
        return Finding(self.id, detail, self.hint, self.title, self.flag, **self._credit, **more)

    def as_cause_of(self, finding: Finding) -> Finding:
        """The same finding, with this diagnosis and its hint."""
        return replace(finding, diagnosis=self.id, title=self.title, hint=self.hint, **self._credit)

    @property
    def _credit(self) -> dict[str, Any]:
        return {"keeps": self.keeps, "repairable": self.repairable}


class Failure(AssertionError):
    """The student's code did not do what the check asks."""

    def __init__(self, finding: Finding, *, unwritten: bool = False) -> None:
        self.finding, self.unwritten = finding, unwritten

    def __str__(self) -> str:
        return self.finding.detail


class NotJudged(Failure):
    """Another mistake keeps the check from seeing whether its rule holds. It earns nothing, and shows no cross."""


def outcome_of(failure: Failure) -> Outcome:
    if failure.unwritten:
        return Outcome.NOT_WRITTEN
    return Outcome.NOT_JUDGED if isinstance(failure, NotJudged) else Outcome.FAILED


def fail(detail: str, diagnosis: Diagnosis | None = None, *, hint: str = "", case: str = "") -> NoReturn:
    """Fail the check. Give a diagnosis or a hint only if it is sure to be true."""
    raise Failure(diagnosis.finding(detail, case=case) if diagnosis else Finding("", detail, hint, case=case))


def expect(got: Any, want: Any, diagnosis: Diagnosis | None = None, *, hint: str = "", what: str = "") -> None:
    """Fail unless got is want, give or take rounding."""
    if not same(got, want):
        fail(f"{what}: {mismatch(got, want)}" if what else mismatch(got, want), diagnosis, hint=hint)


def mismatch(got: Any, want: Any) -> str:
    return f"expected {show(want)}, got {show(got)}"


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def same(got: Any, want: Any) -> bool:
    """Equal but for rounding, and for lists against tuples. A lone True is not 1."""
    if type(want) is tuple and got == want:
        return True
    if is_number(want):
        return is_number(got) and math.isclose(got, want, rel_tol=1e-9, abs_tol=1e-12)
    if isinstance(want, (list, tuple)):
        return isinstance(got, (list, tuple)) and len(got) == len(want) and all(map(same, got, want))
    return type(got) is type(want) and bool(got == want)


def show(value: Any) -> str:
    """A value exactly as Python prints it, unless it is very long."""
    text = repr(value)
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}..."
