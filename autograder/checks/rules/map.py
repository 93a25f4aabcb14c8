"""Task 2."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from autograder.checks.rules import own_formula
from autograder.harness.crashes import crash_signs
from autograder.harness.failure import Failure, expect, fail, same
from autograder.harness.lab import Lab
from autograder.harness.spaces import POINTS, Space


class Case(NamedTuple):
    labels: Sequence[Any]
    value: Any
    answer: int
    space: Space = POINTS

    @property
    def distances(self) -> list[float]:
        return [self.space.dist(self.value, label) for label in self.labels]


def verify(lab: Lab, *cases: Case) -> None:
    """Ask about every case. A mistake is named only if it explains all the answers, right and wrong."""
    answers, first_wrong = [], None
    for case in cases:
        answers.append(got := _ask(lab, case))
        if not first_wrong and not same(got, case.answer):
            first_wrong = got, case, lab.story, lab.called("dist")
    if first_wrong:
        got, case, lab.story, used_dist = first_wrong
        shapes = [_shapes(case, answer, used_dist) for case, answer in zip(cases, answers, strict=True)]
        signs = {name: all(shape[name] for shape in shapes) for name in shapes[0]}
        expect(got, case.answer, signs, hint="Work out the distance to each label by hand. Which is the smallest?")


def after_relabel(lab: Lab) -> None:
    """map follows the labels as they move. That can be seen only once relabel works."""
    clustering = lab.clustering(labels=[(0,), (10,)], clusters=[[(20,)], [(4,)]])
    clustering.map((1,))
    try:
        clustering.relabel()
    except Failure:
        return
    if same(clustering.labels, [(20,), (4,)]):
        expect(clustering.map((1,)), 1, {"map-stale": True})


def _ask(lab: Lab, case: Case) -> Any:
    clustering = lab.clustering(labels=case.labels, clusters=[[label] for label in case.labels], space=case.space)
    del lab.story[-1]  # The clusters matter only if they change.
    before = clustering.state
    far = min(case.distances) > 100
    with crash_signs(
        lambda crash: {
            "own-distance": own_formula(lab, crash, "dist"),
            "map-large-number": far and crash.kind == "UnboundLocalError",
        }
    ):
        got = clustering.map(case.value)
    if not same(clustering.state, before):
        fail("The labels or the clusters are no longer the same.", {"map-mutates": True})
    return got


def _shapes(case: Case, got: Any, used_dist: bool) -> dict[str, bool]:
    """Which mistakes could have given this answer."""
    distances, want = case.distances, case.answer
    least, last = distances[want], len(distances) - 1
    right = same(got, want)
    chosen = distances[got] if type(got) is int and 0 <= got <= last else None
    beat_first = [place for place, distance in enumerate(distances) if distance < distances[0]] or [0]
    return {
        "returns-nothing": got is None and least < 100,
        "map-returns-label": same(got, case.labels[want]),
        "map-returns-distance": same(got, least) or same(got, least**2),
        "map-tie-last": chosen == least and least not in distances[got + 1 :],
        "map-tie": chosen == least,
        "map-counts-from-one": same(got, want + 1),
        "map-skips-zero": right or least == 0,
        "map-large-number": right or least > 100,
        "own-distance": not used_dist and (right or case.space is not POINTS),
        "map-farthest": chosen == max(distances),
        "map-never-updates": got in (beat_first[-1], last) and chosen is not None,
        "map-returns-early": got in (0, beat_first[0], None),
        "map-rounds": chosen is not None and chosen - least < 1,
        "map-skips-ends": right or want in (0, last),
    }
