"""Task 4."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from autograder.checks.rules import own_formula, same_members
from autograder.harness.crashes import crash_signs
from autograder.harness.failure import expect, fail, same, show
from autograder.harness.lab import Lab
from autograder.harness.spaces import POINTS, Space

Clusters = Sequence[Sequence[Any]]


def verify(
    lab: Lab, labels: Sequence[Any], before: Clusters, after: Clusters, moved: int, space: Space = POINTS
) -> None:
    clustering = lab.clustering(labels=labels, clusters=before, space=space)
    with crash_signs(
        lambda crash: {
            "own-distance": own_formula(lab, crash, "dist"),
            "recluster-relabels": crash.kind == "EmptyMean",
            "recluster-skips": crash.kind == "IndexError" and "[" in crash.line and crash.function == "recluster",
        }
    ):
        count = clustering.recluster()
    expect(clustering.labels, tuple(labels), {"recluster-relabels": True}, what="labels")
    if not same_members(clustering.clusters, after):
        got = [list(cluster) for cluster in clustering.clusters]
        signs = _cluster_signs(lab, labels, before, after, got, space)
        detail = f"clusters: expected {show(after)} in any order within each, got {show(got)}"
        fail(detail, signs, hint="Does each value go to the cluster that map names?")
    hint = "Count each value whose new cluster is not its old one, once."
    expect(count, moved, _count_signs(before, after, count), what="the count", hint=hint)
    again = clustering.recluster()
    signs = {"recluster-bool": again is False, "returns-nothing": again is None}
    expect(again, 0, signs, what="the count of a second call", hint=hint)
    if not same_members(clustering.clusters, after):
        fail(f"A second call changed the clusters to {show(clustering.clusters)}.", {"recluster-alias": True})
    with crash_signs(lambda _: {"broken-state": True}):
        clustering.assign(labels[0], 0)


def _cluster_signs(
    lab: Lab, labels: Sequence[Any], before: Clusters, after: Clusters, got: Clusters, space: Space
) -> dict[str, bool]:
    had, has = (Counter(value for cluster in clusters for value in cluster) for clusters in (before, got))
    strays = [
        (place, value)
        for place, (cluster, wanted) in enumerate(zip(got, after, strict=False))
        for value in cluster
        if value in had and value not in wanted
    ]
    tied = [
        any(
            v in wanted and space.dist(v, label) == space.dist(v, labels[place])
            for label, wanted in zip(labels, after, strict=True)
        )
        for place, v in strays
    ]
    return {
        "misses-assigned": not has and _keeps_values_from_init(lab, labels, space),
        "recluster-alias": not has,
        "recluster-drops-empty": len(got) < len(after),
        "shared-list": all(cluster == got[0] for cluster in got),
        "recluster-never-clears": has.total() > had.total(),
        "repeats-lost": has.total() < had.total() and set(has) == set(had),
        "recluster-loses-values": has != had,
        "recluster-tie": all(tied),
        "recluster-not-stored": same_members(got, before),
        "own-distance": not lab.called("dist"),
        "recluster-skips": all(value in before[place] for place, value in strays),
    }


def _keeps_values_from_init(lab: Lab, labels: Sequence[Any], space: Space) -> bool:
    story = lab.story
    clustering = lab.construct(labels, len(labels), labels=labels, settle=False, space=space)
    clustering.recluster()
    lab.story = story
    return bool(clustering.state.values)


def _count_signs(before: Clusters, after: Clusters, count: Any) -> dict[str, bool]:
    pairs = [(Counter(old), Counter(new)) for old, new in zip(before, after, strict=True)]
    leavers = [old - new for old, new in pairs]
    growth = [abs(old.total() - new.total()) for old, new in pairs]
    total = sum(map(len, before))
    sizes = (sum(growth), sum(growth) // 2, sum(map(bool, growth)), sum(old != new for old, new in pairs))
    return {
        "returns-nothing": count is None,
        "recluster-bool": type(count) is bool,
        "recluster-identity": len(before) > 256 and same(count, total),
        "recluster-counts-all": same(count, total),
        "recluster-alias": same(count, 0),
        "recluster-counts-last": same(count, leavers[-1].total()),
        "repeats-lost": same(count, sum(map(len, leavers))),
        "recluster-counts-sizes": count in sizes,
    }
