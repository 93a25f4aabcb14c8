"""Extra 2."""

from statistics import fmean
from typing import Any

from autograder.checks.rules import own_formula, same_members
from autograder.harness.crashes import crash_signs
from autograder.harness.failure import expect, fail, same
from autograder.harness.lab import Lab
from autograder.harness.proxy import Clustering
from autograder.harness.spaces import POINTS, Space


def verify(lab: Lab, clustering: Clustering, want: float, space: Space = POINTS, earlier: float = 0) -> None:
    """Read the variance. earlier is what it was when it was last read."""
    before = clustering.state
    with crash_signs(
        lambda crash: {
            "variance-empty": not all(before.clusters) and crash.kind in ("ZeroDivisionError", "EmptyMean"),
            "misses-assigned": crash.kind == "ZeroDivisionError",
            "own-distance": own_formula(lab, crash, "dist"),
        }
    ):
        got = clustering.variance
    if not same(clustering.labels, before.labels) or not same_members(clustering.clusters, before.clusters):
        fail("The labels or the clusters are no longer the same.", {"variance-mutates": True})
    if not same(got, want):
        signs = {"returns-nothing": got is None, "variance-stale": same(got, earlier)}
        signs |= _shapes(clustering, got, want, space) | {"own-distance": not lab.called("dist")}
        expect(
            got,
            want,
            signs,
            hint="Work it out by hand: one squared distance for each value, then their mean.",
        )


def _shapes(clustering: Clustering, got: Any, want: float, space: Space) -> dict[str, bool]:
    labels, values = clustering.labels, clustering.state.values
    filled = [(label, cluster) for label, cluster in zip(labels, clustering.clusters, strict=False) if cluster]
    try:
        gaps = [[space.dist(value, label) for value in cluster] for label, cluster in filled]
        averages = sum(fmean(gap**2 for gap in cluster) for cluster in gaps)
        plain = fmean(gap for cluster in gaps for gap in cluster)
        to_nearest = fmean(min(space.dist(value, label) for label in labels) ** 2 for value in values)
        to_mean = fmean(space.dist(value, space.mean(cluster)) ** 2 for _, cluster in filled for value in cluster)
    except (TypeError, ValueError, OverflowError):  # Another method has left labels that are no values.
        return {}
    total = want * len(values)
    wrong_answers = {
        "variance-not-squared": (plain, plain**2),
        "variance-sum": (total,),
        "variance-by-k": (total / len(labels), total / len(filled)),
        "variance-n-minus-one": (total / max(1, len(values) - 1),),
        "variance-averages-averages": (averages, averages / len(labels), averages / len(filled)),
        "variance-root": (want**0.5,),
        "variance-other-label": (to_nearest, to_mean),
    }
    return {name: any(same(got, answer) for answer in answers) for name, answers in wrong_answers.items()}
