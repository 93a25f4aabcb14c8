"""Runs many cases on the student's class in one request, and records each call of the method that is checked."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from random import Random
from typing import Any, NamedTuple, NoReturn

import msgspec

from autograder.checks import model
from autograder.checks.probes.spaces import POINTS, Space
from autograder.harness.crashes import Crash
from autograder.harness.failure import Failure, NotJudged, fail, mismatch, same, show
from autograder.harness.lab import Lab, Trace
from autograder.harness.result import Finding

STATE = "(c.labels, c.clusters)"
PROPERTIES = ("variance",)

Step = tuple[Any, ...]  # A method's name and its arguments, such as ("assign", (1, 2), 0).


class Scenario(NamedTuple):
    """A Clustering called c, and what is then done with it."""

    labels: model.Values
    values: model.Values = ()
    steps: tuple[Step, ...] = ()
    space: Space = POINTS
    settle: bool = False
    drawn: int = 0  # If not 0, the labels only say what k is, and the class draws its own with this seed.
    made_by: str = ""  # A line that sets `values` and `labels`, for data that is too long to print.

    @property
    def dimensions(self) -> int:
        """How many coordinates a value has, or 0 for a number."""
        return len(self.labels[0]) if isinstance(self.labels[0], tuple) else 0

    @property
    def assigns(self) -> bool:
        return any(step[0] == "assign" for step in self.steps)


# A family is a function that generates scenarios of one kind, the smallest first.
Family = Callable[[Random], Sequence[Scenario]]


class State(NamedTuple):
    labels: model.Values
    clusters: model.Clusters


@dataclass(eq=False)
class Call:
    """One call of the method, with the state around it."""

    lab: Lab
    scenario: Scenario
    lines: tuple[str, ...]  # The scenario's code, up to and with this call.
    value: Any  # The call's argument.
    before: State
    earlier: Sequence["Call"]  # The earlier calls on the same object.
    printed: str
    crash: Crash | None
    result: Any = None
    labels: Any = None  # What c.labels and c.clusters gave afterwards, whatever it was.
    clusters: Any = None
    after: State | None = None  # The same two, if they hold values of the right kind.
    failure: Failure | None = None  # What the rule found wrong with the call.

    @property
    def space(self) -> Space:
        return self.scenario.space

    @property
    def case(self) -> str:
        """The code that repeats the call and prints its result or, if it has none, the labels."""
        *leading, line = self.lines
        has_result = not (self.scenario.settle or line == "c.relabel()")
        return "\n".join([*leading, f"print({line})"] if has_result else [*self.lines, "print(c.labels)"])

    def expect_result(self, want: Any) -> None:
        if not same(self.result, want):
            fail(mismatch(self.result, want), case=self.case)

    def expect_labels(self, want: model.Values) -> None:
        if not same(self.labels, want):
            self.fail(mismatch(self.labels, want), "c.labels")

    def expect_clusters(self, want: model.Clusters) -> None:
        if not self.has_clusters(want):
            self.fail(f"{mismatch(self.clusters, want)}\nThe order within a cluster does not matter.", "c.clusters")

    def expect_no_change(self) -> None:
        self.expect_labels(self.before.labels)
        self.expect_clusters(self.before.clusters)

    def has_clusters(self, want: model.Clusters) -> bool:
        if self.clusters == want:
            return True
        readable = _has_shape(self.clusters, self.scenario.dimensions, depth=2)
        return readable and list(map(Counter, self.clusters)) == list(map(Counter, want))

    def fail(self, detail: str, shown: str) -> NoReturn:
        """Fail with a case that prints this expression after the call."""
        fail(detail, case="\n".join([*self.lines, f"print({shown})"]))


class _Plan(NamedTuple):
    """The code of one call."""

    leading: tuple[str, ...]  # The lines since the last call, or since the start.
    line: str
    value: Any
    held: int  # How many values the clusters should hold before it.


def scenarios_of(lab: Lab, family: Family) -> Sequence[Scenario]:
    return _generated(family, lab.random(family.__name__).random())


def observe(
    lab: Lab, method: str, scenarios: Sequence[Scenario], first_line: str = "", fresh: bool = False
) -> list[Call]:
    """The calls of this method in the scenarios. With the method "settle", the call is Clustering(...) itself."""
    plans = [_plans(scenario, method, first_line) for scenario in scenarios]
    before = "None" if method == "settle" else STATE
    cases = [("\n".join(plan.leading), before, plan.line, STATE) for own in plans for plan in own]
    traces = iter(lab.run(cases, long=any(scenario.made_by for scenario in scenarios), fresh=fresh))
    calls: list[Call] = []
    for scenario, own in zip(scenarios, plans, strict=True):
        calls += _calls(lab, scenario, list(zip(own, traces, strict=False)))
    return calls


@lru_cache(maxsize=256)
def _generated(family: Family, state: float) -> Sequence[Scenario]:
    return family(Random(state))


@lru_cache(maxsize=4096)
def _plans(scenario: Scenario, method: str, first_line: str) -> list[_Plan]:
    space, k, held = scenario.space, len(scenario.labels), len(scenario.values)
    values, labels = space.literals(scenario.values), space.literals(scenario.labels)
    if scenario.made_by:
        values, labels = "values", "labels"
    build = f"c = {space.constructor(values, k, None if scenario.drawn else labels, scenario.settle)}"
    leading = [line for line in (first_line, *space.imports, scenario.made_by) if line]
    if scenario.drawn:
        leading.append(f"import random\nrandom.seed({scenario.drawn})")
    if method == "settle":
        return [_Plan(tuple(leading), build, None, held)]
    leading.append(build)
    plans = []
    for name, *args in scenario.steps:
        arguments = ", ".join([*map(space.literal, args[:1]), *map(repr, args[1:])])
        line = f"c.{name}" if name in PROPERTIES else f"c.{name}({arguments})"
        if name == method:
            plans.append(_Plan(tuple(leading), line, args[0] if args else None, held))
            leading = []
        else:
            leading.append(line)
            held += name == "assign"
    return plans


def _calls(lab: Lab, scenario: Scenario, runs: Iterable[tuple[_Plan, Trace]]) -> Iterator[Call]:
    """The calls in one scenario, up to the first that crashes or that leaves the object unusable."""
    k = len(scenario.labels)
    before = State(scenario.labels, ((),) * k)
    lines: tuple[str, ...] = ()
    earlier: list[Call] = []
    for plan, trace in runs:
        lines += (*plan.leading, plan.line)
        values = dict(zip(("leading", "before", "result", "after"), trace.values, strict=False))
        if "before" in values and not scenario.settle:
            state = _state(values["before"], scenario)
            held = sum(map(len, state.clusters)) if state and k == len(state.labels) == len(state.clusters) else None
            if earlier and not held:  # The call before this one broke the state, and is judged for that.
                return
            if not state or (not earlier and held != plan.held):
                detail = f"Before the call, the labels and the clusters are already {show(values['before'])}."
                raise NotJudged(Finding("", detail, case=lab.script(*lines[:-1], f"print({STATE})")))
            before = state
        call = Call(lab, scenario, lines, plan.value, before, earlier[:], trace.printed, trace.crash)
        if trace.crash:
            call.lines += (STATE,) * ("result" in values)  # Then it was reading the state that crashed.
            yield call
            return
        call.result, call.after = values["result"], _state(values["after"], scenario)
        call.labels, call.clusters = _pair(values["after"])
        earlier.append(call)
        yield call


def _pair(reported: Any) -> tuple[Any, Any]:
    """The labels and the clusters. If either is not plain data, the worker reports one description for both."""
    return reported if isinstance(reported, tuple) and len(reported) == 2 else (reported, reported)


def _state(reported: Any, scenario: Scenario) -> State | None:
    labels, clusters = _pair(reported)
    readable = _has_shape(labels, scenario.dimensions, depth=1) and _has_shape(clusters, scenario.dimensions, depth=2)
    return State(labels, clusters) if readable else None


def _has_shape(reported: Any, dimensions: int, depth: int) -> bool:
    """Whether it is values with so many coordinates, in tuples that are nested so deep."""
    try:
        msgspec.convert(reported, _shape(dimensions, depth))
    except msgspec.ValidationError:
        return False
    return True


@cache
def _shape(dimensions: int, depth: int) -> Any:
    if depth:
        return tuple[_shape(dimensions, depth - 1), ...]  # type: ignore[misc]
    return tuple[(float,) * dimensions] if dimensions else float  # type: ignore[misc]
