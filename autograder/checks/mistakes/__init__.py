"""Known mistakes, in a module for each task. This one has the ways of recognising one.

A mistake is named only if it explains all the answers that the student gave, the right ones too, and its hint says
only what those answers show. In a list of mistakes, the first that fits is named. A slip that one small edit mends
needs no entry, since a repair finds its line.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from autograder.checks.calls import Call
from autograder.checks.probes.spaces import NUMBERS, POINTS
from autograder.harness.failure import Diagnosis, is_number, same

Condition = Callable[[Sequence[Call]], bool]


@dataclass(frozen=True)
class Mistake(Diagnosis):
    """A diagnosis with the condition under which it is true."""

    explains: Condition = field(kw_only=True, compare=False)


def always(*tests: Callable[[Call], Any]) -> Condition:
    """Every call returned and did what one of these tests predicts, the same test for all."""
    return lambda calls: any(all(not call.crash and test(call) for call in calls) for test in tests)


def returns(*predictions: Callable[[Call], Any]) -> Condition:
    return always(*(lambda call, predict=predict: same(call.result, predict(call)) for predict in predictions))


def only_when(id: str, words: str, trait: Callable[[Call], Any], advice: str, keeps: float = 0) -> Mistake:
    """The mistake of being wrong only in calls with this trait, while at least two without it are right."""

    def explains(calls: Sequence[Call]) -> bool:
        return all(trait(call) for call in calls if call.failure) and sum(not trait(call) for call in calls) > 1

    hint = f"In these checks it goes wrong only when {words}. {advice}".strip()
    return Mistake(id, f"Goes wrong when {words}", hint, keeps=keeps, explains=explains)


def times_called(call: Call, function: str) -> Any:
    """How often a plain call uses the given "dist" or "mean". It runs the call again to count them."""
    counter = f"def counted(*arguments):\n    uses.append(1)\n    return points.{function}(*arguments)"
    *leading, line = (each.replace(f"points.{function}", "counted") for each in call.lines)
    (trace,) = call.lab.run([("uses = []", counter, *leading, "uses = []", line, "len(uses)")])
    return trace.values[-1] if not trace.crash and is_number(trace.values[-1]) else 0


def only_for_numbers(expression: str, want: Any) -> Mistake:
    """The example raises TypeError, yet this expression is right for a clustering c of plain numbers."""
    build = (*NUMBERS.imports, f"c = {NUMBERS.constructor('[1, 2, 9]', 2, '[0, 7]', settle=False)}")

    def explains(calls: Sequence[Call]) -> bool:
        if not all(isinstance(call.crash, TypeError) for call in calls):
            return False
        (trace,) = calls[0].lab.run([(*build, expression)])
        return not trace.crash and same(trace.values[-1], want)

    hint = "It works for plain numbers, but values may be of any kind. Only the given dist and mean can work with one."
    return Mistake("only-numbers", "Works only for plain numbers", hint, keeps=0.5, explains=explains)


NOT_REPEATABLE = Diagnosis(
    "not-repeatable",
    "The answer depends on chance or on an earlier clustering",
    "The last clustering here went right when it was run alone. So its answer depends on chance, or on something "
    "that outlasts a clustering, such as a global or a class attribute.",
)
# A mistake that nobody has described gets some credit too, if most of the plain cases are right. It gets no hint.
MOSTLY_RIGHT = Diagnosis("mostly-right", "Wrong in some ordinary cases", keeps=0.6)
RETURNS_NOTHING = Mistake(
    "returns-nothing",
    "Returns nothing",
    "Every call gave None, as a function does that ends without returning a value.",
    explains=returns(lambda _: None),
)
ONLY_POINTS = only_when(
    "only-points",
    "the values are not ordinary points in a plane",
    lambda call: call.space is not POINTS or call.scenario.dimensions != 2,
    "Values may be of any kind, and only the dist and the mean that the class was given know how to work with them.",
)
ONLY_AT_FIRST = only_when(
    "only-at-first",
    "it is called again on the same clustering",
    lambda call: call.earlier,
    "Each call must go by the state as it is now.",
)
WITH_REPEATS = only_when(
    "with-repeats",
    "values repeat",
    lambda call: len(set(values := sum(call.before.clusters, ()))) < len(values),
    "Each copy counts as a value of its own.",
)
WITH_EQUALS = only_when(
    "with-equals",
    "two labels or two clusters are equal",
    lambda call: any(len(set(things)) < len(things) for things in call.before),
    "Only their indices tell such two apart.",
)
WITH_ASSIGN = Mistake(
    "with-assign",
    "Goes wrong once assign adds values",
    "It is right for values that came through __init__, and wrong once assign adds some. The clusters hold both.",
    keeps=0.6,
    explains=lambda calls: len(calls) > 1 and all(bool(call.failure) == call.scenario.assigns for call in calls),
)
