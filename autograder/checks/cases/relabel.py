"""Cases for task 3."""

from functools import partial
from random import Random

from autograder.checks import model
from autograder.checks.calls import Scenario
from autograder.checks.cases import (
    OTHER_KINDS,
    assigned,
    dealt,
    in_sequence,
    is_plain,
    scaled,
    states,
    until,
    with_repeats,
)
from autograder.checks.probes.spaces import MIDRANGE, NUMBERS, POINTS, Space

RELABEL = ("relabel",)
EXAMPLE = assigned([(5, 5), (9, 9)], [[(1, 1), (4, 1)], [(8, 6)]], RELABEL)
SEQUENCES = (
    ("relabel", "relabel"),
    ("relabel", "assign", "relabel"),
    ("relabel", "recluster", "relabel"),
    ("relabel", "assign", "recluster", "relabel", "assign", "relabel"),
    ("recluster", "relabel", "assign", "assign", "relabel", "recluster", "relabel"),
)


def _has_new_means(case: Scenario) -> bool:
    """Whether no mean happens to equal a label or another mean."""
    means = [model.middle(case.space, cluster) for cluster in states(case)[-1][2] if cluster]
    return len({*case.labels, *means}) == len(case.labels) + len(means)


def _dealt(rng: Random, sizes: list[int], space: Space = POINTS, dimensions: int = 2) -> Scenario:
    return until(_has_new_means, partial(dealt, rng, sizes, RELABEL, space=space, dimensions=dimensions))


def plain(rng: Random) -> list[Scenario]:
    thirds = assigned([(5, 5)], [[(1, 1), (2, 3), (4, 7)]], RELABEL)
    sizes = ([2], [1, 3], [3, 2], [2, 1, 3], [3, 4, 2, 1], [7, 2, 3, 1, 2, 4])
    return [thirds, *(_dealt(rng, each) for each in sizes)]


def empty_clusters(rng: Random) -> list[Scenario]:
    sizes = ([2, 0], [0, 2], [2, 0, 2], [0, 0, 1], [1, 0, 2, 0, 2])
    return [_dealt(rng, each) for each in sizes]


def awkward_data(rng: Random) -> list[Scenario]:
    """Repeated values, equal labels, equal clusters, zeros, and labels that move only a tiny way."""
    a, b, c = rng.sample(range(2, 10), 3)
    cases = [assigned([(5, 5)], [[(a, 1), (a, 1), (b, 4)]], RELABEL)]
    cases += [with_repeats(rng, dealt(rng, sizes, RELABEL)) for sizes in ([3, 2], [2, 3, 3])]
    cases.append(assigned([(1, 1), (a, a), (1, 1)], [[(a - 1, a), (a + 1, a)], [(b, 0)], [(c, 0)]], RELABEL))
    cases.append(assigned([(a, a), (a, a)], [[(a, a)], [(b, c)]], RELABEL))
    cases.append(assigned([(1, 1), (a, b)], [[(c, c)], [(c, c)]], RELABEL))
    cases.append(assigned([(a, b), (b, c)], [[(0, 0)], [(-c, a), (c, -a)]], RELABEL))
    for factor in (1e-5, 1e-10, 1e9):
        cases.append(assigned(scaled(((a, b),), factor), scaled((((c, 1), (11, 12), (a, 1)),), factor), RELABEL))
    return cases


def other_values(rng: Random) -> list[Scenario]:
    cases = [_dealt(rng, [3, 2], space, dimensions) for space, dimensions in OTHER_KINDS]
    cases.append(assigned([1, 50], [[1, 2, rng.randint(9, 19)], [40, 41, 60]], RELABEL, space=MIDRANGE))
    return [*cases, assigned([7, 9], [[0], [-3, 3]], RELABEL, space=NUMBERS)]


def sequences(rng: Random) -> list[Scenario]:
    return [until(is_plain, partial(in_sequence, rng, 2, names)) for names in SEQUENCES * 2]
