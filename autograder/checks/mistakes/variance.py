"""Known mistakes in extra 2. The formula has three steps, and each may be wrong whatever the others are."""

import itertools
import math
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from autograder.checks import mistakes, model
from autograder.checks.calls import Call
from autograder.checks.mistakes import Mistake, only_when
from autograder.harness.failure import Diagnosis

Groups = Sequence[Sequence[float]]  # A number for each value, in a list for each cluster.


class Way(NamedTuple):
    """One way to take a step of the formula."""

    function: Callable[..., Any]
    diagnosis: Diagnosis | None = None  # None for the right way.


def variance(call: Call) -> float:
    return model.variance(call.space, *call.before)


def _gaps(call: Call, labels: model.Values, nearest: bool = False) -> Groups:
    return [
        [min(row) if nearest else row[index] for row in model.distances(call.space, cluster, labels)]
        for index, cluster in enumerate(call.before.clusters)
    ]


def _squared(groups: Groups) -> Groups:
    return [[gap**2 for gap in group] for group in groups]


def _sum(groups: Groups) -> float:
    return sum(map(sum, groups))


def _averages(groups: Groups) -> list[float]:
    return [fmean(group) for group in groups if group]


NEAREST = Diagnosis(
    "variance-nearest-label",
    "variance measures to the nearest label",
    "It measures to the nearest label. A value's label is that of the cluster that it is in now.",
    keeps=0.8,
)
NEW_MEANS = Diagnosis(
    "variance-new-means",
    "variance measures to new means",
    "It measures to each cluster's mean. Use the labels as they are now.",
    keeps=0.6,
)
NOT_SQUARED = Diagnosis(
    "variance-not-squared",
    "variance does not square",
    "The distances are not squared. dist does not do that.",
    keeps=0.6,
)
SQUARES_LATE = Diagnosis(
    "variance-squares-late", "variance squares last", "It squares at the end. Square each distance first.", keeps=0.6
)
ROOT = Diagnosis("variance-root", "variance takes a square root", "It ends by taking a square root.", keeps=0.7)
SUM = Diagnosis("variance-sum", "variance is a sum", "It gives a sum, and the variance is a mean.", keeps=0.6)
BY_K = Diagnosis(
    "variance-by-k", "variance divides by k", "It divides by the number of clusters, not that of the values.", keeps=0.6
)
N_MINUS_ONE = Diagnosis(
    "variance-n-minus-one", "variance divides by n − 1", "It divides by one less than the number of values.", keeps=0.75
)
BY_CLUSTER = Diagnosis(
    "variance-by-cluster",
    "variance averages each cluster apart",
    "It averages each cluster apart. Take one mean over all the values, so that each counts equally.",
    keeps=0.6,
)
ONE_CLUSTER = Diagnosis(
    "variance-one-cluster", "variance counts only one cluster", "Its sum covers only one of the clusters.", keeps=0.6
)

DISTANCES = (
    Way(lambda call: _gaps(call, call.before.labels)),
    Way(lambda call: _gaps(call, call.before.labels, nearest=True), NEAREST),
    Way(lambda call: _gaps(call, model.means(call.space, *call.before)), NEW_MEANS),
)
SQUARES = (
    Way(lambda gaps, average: average(_squared(gaps))),
    Way(lambda gaps, average: average(gaps), NOT_SQUARED),
    Way(lambda gaps, average: average(gaps) ** 2, SQUARES_LATE),
    Way(lambda gaps, average: average(_squared(gaps)) ** 0.5, ROOT),
)
AVERAGES = (
    Way(lambda groups: _sum(groups) / sum(map(len, groups))),
    Way(_sum, SUM),
    Way(lambda groups: _sum(groups) / len(groups), BY_K),
    Way(lambda groups: _sum(groups) / max(1, sum(map(len, groups)) - 1), N_MINUS_ONE),
    Way(lambda groups: fmean(_averages(groups)), BY_CLUSTER),
    Way(lambda groups: sum(_averages(groups)), BY_CLUSTER),
    Way(lambda groups: sum(groups[-1]) / sum(map(len, groups)), ONE_CLUSTER),
    Way(lambda groups: _averages(groups)[-1], ONE_CLUSTER),
)


def _has_empty(call: Call) -> bool:
    return not all(call.before.clusters)


def _wrong_formula(distances: Way, squares: Way, average: Way) -> Mistake:
    """The mistake of taking the steps in these ways. It names each step that is wrong."""
    wrong = [way.diagnosis for way in (distances, squares, average) if way.diagnosis]
    return Mistake(
        "+".join(step.id for step in wrong),
        ", and ".join(step.title for step in wrong),
        " ".join(step.hint for step in wrong),
        keeps=math.prod(step.keeps for step in wrong),
        explains=mistakes.returns(lambda call: squares.function(distances.function(call), average.function)),
    )


_, *FORMULAS = itertools.product(DISTANCES, SQUARES, AVERAGES)  # The first is the right formula.
MISTAKES = (
    mistakes.only_for_numbers("c.variance", 3),
    mistakes.RETURNS_NOTHING,
    only_when("variance-empty", "a cluster is empty", _has_empty, "It adds nothing, and the others still count."),
    # The formulas with the fewest wrong steps are tried first.
    *sorted(itertools.starmap(_wrong_formula, FORMULAS), key=lambda mistake: mistake.id.count("+")),
    mistakes.WITH_ASSIGN,
    mistakes.ONLY_AT_FIRST,
    mistakes.ONLY_POINTS,
    Mistake(
        "variance-rounds",
        "variance is rounded",
        "That is the variance, rounded. Return it as it is.",
        keeps=0.8,
        explains=mistakes.returns(*(lambda call, digits=digits: round(variance(call), digits) for digits in range(10))),
    ),
    mistakes.WITH_EQUALS,
    mistakes.WITH_REPEATS,
)
