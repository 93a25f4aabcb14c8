"""Task 5."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from autograder.harness.failure import Signs, expect, fail, is_number, same, show
from autograder.harness.lab import Lab
from autograder.harness.proxy import Clustering
from autograder.harness.spaces import NUMBERS, POINTS, Space


def slow_data(rounds: int, scale: float = 1000) -> tuple[list[float], list[float]]:
    """Numbers, and two starting labels, for which each of this many rounds moves just one value.

    The numbers are symmetric about 0. While the upper cluster holds the j largest, the border between the
    clusters follows from their sum, and the next number is put just above it (after Har-Peled and Sadri).
    """
    upper = [scale]
    for j in range(1, rounds):
        upper.append(1.0001 * sum(upper) * (rounds - j) / (j * (2 * rounds - j)))
    return [-number for number in upper] + upper[::-1], [upper[1] - scale / 10, upper[0] + scale / 10]


def stays_unsettled(lab: Lab, values: Sequence[Any], labels: Sequence[Any], space: Space = POINTS) -> None:
    clustering = lab.construct(values, len(labels), labels=labels, settle=False, space=space)
    if not same(clustering.labels, labels):
        signs = {"settles-anyway": bool(clustering.log) or lab.called("mean"), "start-ignores-labels": True}
        fail(f"The labels became {show(clustering.labels)}.", signs)


def verify(
    lab: Lab, values: Sequence[Any], k: int, labels: Sequence[Any] | None = None, space: Space = POINTS
) -> Clustering:
    """Settle these values, and see that one more round would change nothing."""
    if labels:
        stays_unsettled(lab, values[:k], labels[:k], space)
    clustering = lab.construct(values, k, labels=labels, space=space)
    relabelled = lab.called("mean")
    got, clusters = clustering.labels, clustering.clusters
    if len(got) != k or len(clusters) != k or not all(_like(label, values[0]) for label in got):
        fail(f"That gave the labels {show(got)} and {len(clusters)} clusters.", {"broken-state": True})
    if Counter(clustering.state.values) != Counter(values):
        fail(
            f"The clusters must hold each value once, but they are {show(clusters)}.",
            {"start-loses-values": True},
        )
    for label, cluster in zip(got, clusters, strict=True):
        if cluster and not same(label, space.mean(cluster)):
            detail = f"The label {show(label)} is not the mean of its cluster, {show(space.mean(cluster))}."
            fail(detail, _why_early(lab) if relabelled else {"settle-never-relabels": True})
        for value in cluster:
            own = space.dist(value, label)
            if any(space.dist(value, other) < own * (1 - 1e-9) for other in got):
                fail(
                    f"{show(value)} is with the label {show(label)}, but another of {show(got)} is nearer.",
                    _why_early(lab),
                )
    return clustering


def leads_to(lab: Lab, clustering: Clustering, want: list[Any]) -> None:
    """Given labels leave nothing to chance, so there is one right end."""
    if not same(got := sorted(clustering.labels), want):
        story = lab.story[:]
        unsettled = clustering.recluster()
        lab.story = story
        expect(got, want, _why_early(lab) if unsettled else {"settle-other-start": True}, what="labels")


def _like(label: Any, value: Any) -> bool:
    if isinstance(value, tuple):
        return isinstance(label, tuple) and len(label) == len(value) and all(map(is_number, label))
    return is_number(label)


def _why_early(lab: Lab) -> Signs:
    """Tell the ways of stopping early apart, by what changes the number of rounds."""
    story = lab.story
    values, labels = slow_data(12)

    def log(values: list[float], labels: list[float]) -> str:
        return " ".join(lab.construct(values, len(labels), labels=labels, space=NUMBERS).log)

    logs = log(values, labels), log([*values, 1e6], [*labels, 1e6]), log(values * 20, labels)
    plain, with_still_label, with_many_moves = (steps.count("recluster") for steps in logs)
    lab.story = story
    return {
        "settle-reclusters-twice": "relabel recluster recluster" in logs[0],
        "settle-any-label-still": with_still_label < plain,
        "settle-few-moves": with_many_moves > plain,
        "settle-one-round": plain == 1,
        "settle-fixed-rounds": plain > 1,
        "settle-stale-labels": True,
    }
