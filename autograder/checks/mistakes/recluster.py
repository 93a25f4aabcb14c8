"""Known mistakes in task 4: in where the values go, and in the count."""

from collections import Counter
from collections.abc import Callable, Sequence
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
    for value, old, gaps in zip(
        values, model.places(clusters), model.distances(call.space, values, labels), strict=True
    ):
        new = gaps.index(least := min(gaps))
        if gaps.count(least) > 1:
            (asked,) = observe(call.lab, "map", [Scenario(labels, steps=(("map", value),), space=call.space)])
            new = next((index for index, gap in enumerate(gaps) if gap == least and same(asked.result, index)), new)
        moves.append(Move(value, old, new))
    return moves


def _placed(call: Call, placing: Callable[[Move], Sequence[int]]) -> model.Clusters:
    """The clusters if each value is put in those that this function gives."""
    clusters: list[list[Any]] = [[] for _ in call.before.labels]
    for move in _moves(call):
        for index in placing(move):
            clusters[index].append(move.value)
    return tuple(map(tuple, clusters))


def regrouped(call: Call) -> model.Clusters:
    return _placed(call, lambda move: [move.new])


def moved(call: Call) -> int:
    return sum(move.old != move.new for move in _moves(call))


def _leaves(*placings: Callable[[Move], Sequence[int]]) -> mistakes.Condition:
    return always(*(lambda call, placing=placing: call.has_clusters(_placed(call, placing)) for placing in placings))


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


def _keeps_last_value(call: Call) -> bool:
    """All the values are there, and any that is out of place was the last in a cluster that all should leave."""
    if not call.after or Counter(model.flat(call.clusters)) != Counter(model.flat(call.before.clusters)):
        return False
    stayed_in = {move.old for move in _moves(call) if move.old == move.new}
    return all(
        not (strays := Counter(got) - Counter(want)) or (index not in stayed_in and strays == Counter(old[-1:]))
        for index, (got, want, old) in enumerate(
            zip(call.clusters, regrouped(call), call.before.clusters, strict=False)
        )
    )


def _relabels_first(call: Call) -> bool:
    labels = model.means(call.space, *call.before)
    return same(call.labels, labels) and call.has_clusters(model.regrouped(call.space, labels, call.before.clusters)[0])


PLACES = (
    Mistake(
        "recluster-never-moves",
        "recluster counts, but moves nothing",
        "The count is right, but the object's clusters never change.",
        keeps=0.45,
        explains=always(lambda call: call.has_clusters(call.before.clusters) and same(call.result, moved(call))),
    ),
    Mistake(
        "recluster-empties",
        "recluster leaves every cluster empty",
        "Afterwards every cluster is empty. Each value must end up in one.",
        keeps=0.25,
        explains=_leaves(lambda _: []),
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
        "recluster-loses-values",
        "recluster loses values",
        "Either all the values that move are gone, or all those that stay. Each value must end up in a cluster.",
        keeps=0.5,
        explains=_leaves(lambda m: [m.new] * (m.old != m.new), lambda m: [m.new] * (m.old == m.new)),
    ),
    Mistake(
        "recluster-skips",
        "recluster passes over the value after one that moved",
        "The value after one that moved is passed over. Removing from a list while looping over it does that.",
        keeps=0.65,
        explains=always(_removes_while_looping),
    ),
    Mistake(
        "recluster-relabels-first",
        "recluster relabels first",
        "The labels become the means before the values move. Changing labels is the job of relabel.",
        keeps=0.75,
        explains=always(_relabels_first),
    ),
    Mistake(
        "recluster-index-error",
        "recluster runs past the end of a list when values move",
        "The index is out of range only in calls in which a value has to move.",
        keeps=0.5,
        explains=only_when(lambda call: isinstance(call.crash, IndexError) and moved(call)),
    ),
    Mistake(
        "recluster-keeps-last",
        "recluster never empties a cluster",
        "The last value of a cluster never leaves it. A cluster may become empty.",
        keeps=0.75,
        explains=always(_keeps_last_value),
    ),
    mistakes.WITHOUT_ASSIGN,
    Mistake(
        "recluster-empty",
        "recluster goes wrong when a cluster is empty",
        "It goes wrong only when a cluster is empty, or should become so. That may happen, and there are still k.",
        explains=only_when(lambda call: not all(call.before.clusters + regrouped(call))),
    ),
    mistakes.WITH_REPEATS,
    Mistake(
        "recluster-tie",
        "recluster breaks ties differently from map",
        "It goes wrong only on a tie. A value goes where map says, even if another label is just as near.",
        explains=only_when(lambda c: not model.is_clear(c.space, model.flat(c.before.clusters), c.before.labels)),
    ),
    mistakes.ONLY_POINTS,
    mistakes.ONLY_AT_FIRST,
    Mistake(
        "recluster-only-counts",
        "recluster counts rightly, but misplaces values",
        "The count is right in every call, but the values do not end up where they belong.",
        keeps=0.45,
        explains=returns(moved),
    ),
    mistakes.MOSTLY_RIGHT,
)


def _size_changes(call: Call) -> int:
    return sum(abs(len(old) - len(new)) for old, new in zip(call.before.clusters, regrouped(call), strict=True))


def _changed_clusters(call: Call) -> int:
    return sum(Counter(old) != Counter(new) for old, new in zip(call.before.clusters, regrouped(call), strict=True))


COUNTS = (
    mistakes.RETURNS_NOTHING,
    Mistake(
        "recluster-bool",
        "recluster returns whether values moved, not how many",
        "The answer says only whether any value changed cluster. Return how many did.",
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
    Mistake(
        "recluster-large-indices",
        "recluster miscounts when there are many clusters",
        "The count is wrong only for indices above 256. Such numbers can be equal (==) and not the same object (is).",
        explains=only_when(lambda call: len(call.before.labels) > 256),
    ),
)
CHANGES = mistakes.changes(
    "recluster-relabels",
    "recluster changes the labels",
    "recluster moves only the values. Changing labels is the job of relabel.",
)
