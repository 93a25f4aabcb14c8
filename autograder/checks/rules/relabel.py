"""Task 3."""

from collections.abc import Sequence
from typing import Any

from autograder.checks.rules import own_formula, same_members
from autograder.harness.crashes import crash_signs
from autograder.harness.failure import expect, fail, is_number, same, show
from autograder.harness.lab import Lab
from autograder.harness.spaces import POINTS, Space


def verify(
    lab: Lab,
    labels: Sequence[Any],
    clusters: Sequence[Sequence[Any]],
    want: Sequence[Any],
    space: Space = POINTS,
) -> None:
    clustering = lab.clustering(labels=labels, clusters=clusters, space=space)
    with crash_signs(
        lambda crash: {
            "relabel-empty-crash": not all(clusters) and crash.kind in ("EmptyMean", "ZeroDivisionError"),
            "own-mean": own_formula(lab, crash, "mean"),
            "relabel-drops-empty": not all(clusters) and crash.kind == "IndexError" and lab.called("mean"),
        }
    ):
        clustering.relabel()
    got = clustering.labels
    wrong = [place for place, (a, b) in enumerate(zip(got, want, strict=False)) if not same(a, b)]
    first_empty = next((place for place, cluster in enumerate(clusters) if not cluster), len(clusters))
    signs = {
        "relabel-drops-empty": len(got) < len(want),
        "relabel-piles-up": len(got) > len(want),
        "relabel-stops-at-empty": all(i > first_empty and same(got[i], labels[i]) for i in wrong),
        "relabel-not-stored": same(got, labels),
        "relabel-resets-empty": not any(clusters[i] for i in wrong),
        "relabel-snaps": all(got[i] in clusters[i] for i in wrong),
        "repeats-lost": all(clusters[i] and same(got[i], space.mean(list(set(clusters[i])))) for i in wrong),
        "own-mean": not lab.called("mean"),
        "relabel-rounds": all(_near(got[i], want[i]) for i in wrong),
    }
    expect(
        got,
        tuple(want),
        signs,
        what="labels",
        hint="Does each cluster's own mean go to that cluster's own label?",
    )
    if not same_members(clustering.clusters, clusters):
        signs = {
            "relabel-drops-empty": len(clustering.clusters) < len(clusters),
            "relabel-moves-values": True,
        }
        fail(f"The clusters changed to {show(clustering.clusters)}.", signs)


def _near(got: Any, want: Any) -> bool:
    if isinstance(want, tuple):
        return isinstance(got, tuple) and len(got) == len(want) and all(map(_near, got, want))
    return is_number(got) and bool(abs(got - want) < 1)
