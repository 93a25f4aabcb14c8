"""The right answers, worked out in NumPy from the values' coordinates.

A student's class may not look inside a value, so this is no answer to any task. Student code may not call it either.
"""

import operator
import sys
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, compress, repeat
from types import FrameType
from typing import Any

import numpy as np

from autograder.checks.probes.spaces import BLOCKS, MIDRANGE, Space

Values = tuple[Any, ...]  # Numbers, or tuples of numbers.
Clusters = tuple[Values, ...]
Table = np.ndarray[Any, Any]

STUDENT_FILES = ("cluster.py", "elbow.py", "recolor.py")  # As a worker names them.
# The search up the stack ends at these modules. In the grader, the last two spare it all of pytest's frames.
CALLERS = {f"{__package__}.{name}" for name in ("stand_ins", "verify", "calls")}


def refuse_student_code(caller: FrameType | None) -> None:
    """Raise if the call comes from student code, unless it comes through a method that a stand-in has replaced."""
    while caller and caller.f_globals.get("__name__") not in CALLERS:
        if caller.f_code.co_filename in STUDENT_FILES:
            raise RuntimeError("your code may not use the checker's own answers")
        caller = caller.f_back


def _coordinates(values: Sequence[Any]) -> Table:
    """Every answer is worked out from these, so this is where student code is refused."""
    refuse_student_code(sys._getframe(1))
    return np.array(values, float).reshape(len(values), -1)


def table(space: Space, values: Sequence[Any], labels: Sequence[Any]) -> Table:
    """A row for each value, with its distance to each label."""
    if not values:
        return np.empty((0, len(labels)))
    offsets = np.abs(_coordinates(values)[:, np.newaxis] - _coordinates(labels))
    return np.asarray(offsets.sum(axis=2) if space is BLOCKS else np.sqrt(np.square(offsets).sum(axis=2)))


@lru_cache(maxsize=8192)
def distances(space: Space, values: Values, labels: Values) -> tuple[tuple[float, ...], ...]:
    return tuple(map(tuple, table(space, values, labels).tolist()))


@lru_cache(maxsize=8192)
def owners(space: Space, values: Values, labels: Values) -> tuple[int, ...]:
    """For each value, the index of its nearest label."""
    return tuple(table(space, values, labels).argmin(axis=1).tolist())


def middle(space: Space, values: Sequence[Any]) -> Any:
    rows = _coordinates(values)
    centre = (rows.min(axis=0) + rows.max(axis=0)) / 2 if space is MIDRANGE else rows.sum(axis=0) / len(rows)
    return tuple(centre.tolist()) if isinstance(values[0], tuple) else float(centre[0])


def flat(clusters: Sequence[Sequence[Any]]) -> Values:
    return tuple(chain.from_iterable(clusters))


def places(clusters: Sequence[Sequence[Any]]) -> tuple[int, ...]:
    """For each value of flat(clusters), the index of the cluster that it is in."""
    return tuple(chain.from_iterable(repeat(index, len(cluster)) for index, cluster in enumerate(clusters)))


def grouped(values: Sequence[Any], indices: Sequence[int], k: int) -> Clusters:
    """The k clusters, where `indices` gives the index of each value's cluster."""
    return tuple(tuple(compress(values, map(operator.eq, indices, repeat(wanted)))) for wanted in range(k))


@lru_cache(maxsize=8192)
def means(space: Space, labels: Values, clusters: Clusters) -> Values:
    """The labels after relabel."""
    filled = {index: middle(space, cluster) for index, cluster in enumerate(clusters) if cluster}
    return tuple(map(filled.get, range(len(labels)), labels))


@lru_cache(maxsize=8192)
def regrouped(space: Space, labels: Values, clusters: Clusters) -> tuple[Clusters, int]:
    """The clusters after recluster, and how many values move."""
    indices = owners(space, values := flat(clusters), labels)
    return grouped(values, indices, len(labels)), sum(map(operator.ne, indices, places(clusters)))


@lru_cache(maxsize=8192)
def variance(space: Space, labels: Values, clusters: Clusters) -> float:
    own = np.choose(places(clusters), table(space, flat(clusters), labels).T)
    return float(np.square(own).mean())


@lru_cache(maxsize=512)
def history(space: Space, values: Values, labels: Values) -> tuple[tuple[Values, Clusters, int], ...]:
    """The labels, the clusters and the number of moves: at the start, and after each round of settling."""
    steps = [(labels, grouped(values, owners(space, values, labels), len(labels)), len(values))]
    while steps[-1][2]:
        labels = means(space, labels, steps[-1][1])
        steps.append((labels, *regrouped(space, labels, steps[-1][1])))
    return tuple(steps)


def is_clear(space: Space, values: Values, labels: Values) -> bool:
    """Whether each value has one nearest label, by more than rounding could change."""
    rows = map(sorted, distances(space, values, labels))
    return len(labels) == 1 or all(row[1] > row[0] * (1 + 1e-6) for row in rows)
