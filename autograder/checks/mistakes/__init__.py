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


def only_when(trait: Callable[[Call], Any]) -> Condition:
    """Every wrong call has this trait, and at least two calls without it are right."""
    return lambda calls: all(trait(c) for c in calls if c.failure) and sum(not trait(c) for c in calls) > 1


def just_when(trait: Callable[[Call], Any]) -> Condition:
    """As only_when, and every call with the trait is wrong."""
    return lambda calls: only_when(trait)(calls) and all(call.failure for call in calls if trait(call))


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


def changes(id: str, title: str, hint: str) -> list[Mistake]:
    """The diagnosis for a rule that something must not change. Breaking such a rule is the mistake itself."""
    return [Mistake(id, title, hint, explains=lambda _: True)]


NOT_REPEATABLE = Diagnosis(
    "not-repeatable",
    "The answer depends on chance or on an earlier clustering",
    "The last clustering here went right when it was run alone. So its answer depends on chance, or on something "
    "that outlasts a clustering, such as a global or a class attribute.",
)
RETURNS_NOTHING = Mistake(
    "returns-nothing",
    "Returns nothing",
    "Every call gave None, as a function does that ends without returning a value.",
    explains=returns(lambda _: None),
)
ONLY_POINTS = Mistake(
    "only-points",
    "Goes wrong for values that are not points in a plane",
    "It is right for ordinary points in a plane, and wrong for these values. Values may be of any kind, and only "
    "the dist and the mean that the class was given know how to work with them.",
    explains=only_when(lambda call: call.space is not POINTS or call.scenario.dimensions != 2),
)
ONLY_AT_FIRST = Mistake(
    "only-at-first",
    "Only the first call on a clustering is right",
    "The first call on a clustering is right, and a later one is not. Each call must go by the state as it is now.",
    explains=only_when(lambda call: call.earlier),
)
WITH_REPEATS = Mistake(
    "with-repeats",
    "Goes wrong when values repeat",
    "It goes wrong only when values repeat. Each copy counts as a value of its own.",
    explains=only_when(lambda call: len(set(values := sum(call.before.clusters, ()))) < len(values)),
)
WITH_EQUALS = Mistake(
    "with-equals",
    "Goes wrong when two labels or two clusters are equal",
    "It goes wrong only when two labels, or two clusters, are equal. Only their indices tell such two apart.",
    explains=only_when(lambda call: any(len(set(things)) < len(things) for things in call.before)),
)
WITHOUT_ASSIGN = Mistake(
    "without-assign",
    "Goes wrong once assign adds values",
    "It is right for values that came through __init__, and wrong once assign adds some. self._clusters holds both.",
    keeps=0.6,
    explains=just_when(lambda call: any(step[0] == "assign" for step in call.scenario.steps)),
)
# This one comes last in a list. It gives a mistake that nobody has described some credit, and no hint.
MOSTLY_RIGHT = Mistake(
    "mostly-right",
    "Wrong in some ordinary cases",
    keeps=0.6,
    explains=lambda calls: sum(not call.failure for call in calls) > len(calls) / 2,
)
