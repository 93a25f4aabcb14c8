"""Known mistakes in task 4: in where the values go, and in the count."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from autograder.checks import mistakes, model
from autograder.checks.calls import Call, Scenario, observe
from autograder.checks.mistakes import Mistake, always, only_when, returns
from autograder.harness.failure import same


class Move(NamedTuple):
    value: Any
    old: int  # The index of the cluster that it is in.
    new: int  # The index of the cluster that it belongs in.


@lru_cache(maxsize=64)
def _moves(call: Call) -> list[Move]:
    """Which of several equally near labels wins is task 2's rule, so here the student's own map decides."""
    labels, clusters = call.before
    values, moves = model.flat(clusters), []
    rows = model.distances(call.space, values, labels)
    for value, old, gaps in zip(values, model.places(clusters), rows, strict=True):
        new = gaps.index(least := min(gaps))
        if gaps.count(least) > 1:
            (asked,) = observe(call.lab, "map", [Scenario(labels, steps=(("map", value),), space=call.space)])
            new = next((index for index, gap in enumerate(gaps) if gap == least and same(asked.result, index)), new)
        moves.append(Move(value, old, new))
    return moves


def regrouped(call: Call) -> model.Clusters:
    clusters: list[list[Any]] = [[] for _ in call.before.labels]
    for move in _moves(call):
        clusters[move.new].append(move.value)
    return tuple(map(tuple, clusters))


def moved(call: Call) -> int:
    return sum(move.old != move.new for move in _moves(call))


def _removes_while_looping(call: Call) -> bool:
    clusters = [list(cluster) for cluster in call.before.clusters]
    targets = {move.value: move.new for move in _moves(call)}
    for index, cluster in enumerate(clusters):
        for value in cluster:
            if targets[value] != index:
                cluster.remove(value)
                clusters[targets[value]].append(value)
    return call.has_clusters(tuple(map(tuple, clusters)))


def _keeps_old_copies(call: Call) -> bool:
    """Each cluster holds all its old values and all its right ones, and nothing else."""
    wanted = [set(old) | set(new) for old, new in zip(call.before.clusters, regrouped(call), strict=True)]
    return call.after is not None and list(map(set, call.clusters)) == wanted


def _moves_only_some(calls: Sequence[Call]) -> bool:
    """No value is lost, and each is where it belongs or where it was. Some do move, unlike with an empty method."""

    def is_partly_done(call: Call) -> bool:
        if not call.after or Counter(model.flat(call.clusters)) != Counter(model.flat(call.before.clusters)):
            return False
        places = zip(call.clusters, regrouped(call), call.before.clusters, strict=False)
        return all(Counter(got) - Counter(want) <= Counter(old) for got, want, old in places)

    return always(is_partly_done)(calls) and sum(not call.has_clusters(call.before.clusters) for call in calls) > 2


PLACES = (
    Mistake(
        "recluster-empties",
        "recluster leaves every cluster empty",
        "Afterwards every cluster is empty. Each value must end up in one.",
        keeps=0.25,
        explains=always(lambda call: call.has_clusters(((),) * len(call.before.labels))),
    ),
    Mistake(
        "shared-list",
        "Every cluster holds all the values",
        "Every cluster holds all the values. That happens when they are one and the same list, as [[]] * k makes them.",
        keeps=0.6,
        explains=always(lambda call: call.has_clusters((model.flat(call.before.clusters),) * len(call.before.labels))),
    ),
    Mistake(
        "recluster-never-clears",
        "Values stay in their old clusters too",
        "Values are now there twice. A value that moves must leave its old cluster.",
        keeps=0.55,
        explains=always(_keeps_old_copies),
    ),
    Mistake(
        "recluster-skips",
        "recluster passes over the value after one that moved",
        "The value after one that moved is passed over. Removing from a list while looping over it does that.",
        keeps=0.65,
        explains=always(_removes_while_looping),
    ),
    only_when(
        "recluster-index-error",
        "a value has to move",
        lambda call: isinstance(call.crash, IndexError) and moved(call),
        "Then an index is past the end of its list.",
        keeps=0.5,
    ),
    mistakes.WITH_ASSIGN,
    only_when(
        "recluster-empty",
        "a cluster is empty, or should become so",
        lambda call: not all(call.before.clusters + regrouped(call)),
        "That may happen, and there are still k clusters.",
    ),
    mistakes.WITH_REPEATS,
    only_when(
        "recluster-tie",
        "labels are equally near",
        lambda call: not model.is_clear(call.space, model.flat(call.before.clusters), call.before.labels),
        "A value goes where map says, even if another label is just as near.",
    ),
    mistakes.ONLY_POINTS,
    mistakes.ONLY_AT_FIRST,
    Mistake(
        "recluster-moves-some",
        "recluster moves only some of the values",
        "Some values move to the right cluster, and others stay though they should move. One call must move them all.",
        keeps=0.6,
        explains=_moves_only_some,
    ),
    Mistake(
        "recluster-only-counts",
        "recluster counts rightly, but misplaces values",
        "The count is right in every call, but the values do not end up where they belong.",
        keeps=0.45,
        explains=returns(moved),
    ),
)


def _size_changes(call: Call) -> int:
    return sum(abs(len(old) - len(new)) for old, new in zip(call.before.clusters, regrouped(call), strict=True))


def _changed_clusters(call: Call) -> int:
    return sum(Counter(old) != Counter(new) for old, new in zip(call.before.clusters, regrouped(call), strict=True))


COUNTS = (
    mistakes.RETURNS_NOTHING,
    Mistake(
        "recluster-bool",
        "recluster's count never goes above 1",
        "The answer is never more than 1, or True, however many values move.",
        explains=returns(lambda call: moved(call) > 0, lambda call: min(1, moved(call))),
    ),
    Mistake(
        "recluster-counts-all",
        "recluster counts every value",
        "That is the number of all the values. Count one only if its new cluster is not the one that it was in.",
        explains=returns(lambda call: len(_moves(call))),
    ),
    Mistake(
        "recluster-counts-clusters",
        "recluster counts changes to clusters, not values",
        "That is how many clusters changed, or how much their sizes did. Count the values that moved.",
        explains=returns(_changed_clusters, _size_changes, lambda call: _size_changes(call) // 2),
    ),
    mistakes.ONLY_AT_FIRST,
    mistakes.WITH_REPEATS,
    only_when(
        "recluster-large-indices",
        "an index is above 256",
        lambda call: len(call.before.labels) > 256,
        "Such numbers can be equal (==) without being the same object (is).",
    ),
)
