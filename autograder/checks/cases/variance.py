"""Cases for extra 2."""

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
    states,
    until,
    values,
    with_repeats,
)
from autograder.checks.probes.spaces import POINTS, Space

READ = ("variance",)
EXAMPLE = Scenario(((0, 0),), ((1, 0), (0, 3)), (READ,))
SEQUENCES = (
    ("variance", "variance"),
    ("variance", "assign", "variance"),
    ("variance", "relabel", "variance"),
    ("variance", "recluster", "variance"),
    ("relabel", "variance", "recluster", "variance", "assign", "variance", "relabel", "variance"),
)


def _placed(rng: Random, sizes: list[int], space: Space = POINTS, dimensions: int = 2) -> Scenario:
    """Clusters of these sizes, in which each value is with its nearest label."""

    def is_in_place(case: Scenario) -> bool:
        return not model.regrouped(space, *states(case)[-1][1:])[1]

    return until(is_in_place, partial(dealt, rng, sizes, READ, space=space, dimensions=dimensions))


def _from_init(rng: Random, k: int, count: int) -> Scenario:
    chosen = values(rng, k + count)
    return Scenario(chosen[:k], chosen[k:], (READ,))


def plain(rng: Random) -> list[Scenario]:
    """Clusters of uneven sizes, in which each value is with its nearest label."""
    cases = [assigned([(0, 0), (10, 0)], [[(3, 4), (1, 0)], [(10, 3)]], READ)]
    cases += [until(is_plain, partial(_from_init, rng, k, count)) for k, count in ((2, 5), (3, 7), (4, 11))]
    return [*cases, _placed(rng, [1, 3])]


def misplaced(rng: Random) -> list[Scenario]:
    """Some values are nearer to another label than to their own."""
    first = assigned([(0, 0), (10, 0)], [[(3, 4), (9, 0)], [(10, 3)]], READ)
    return [first, *(dealt(rng, sizes, READ) for sizes in ([1, 2, 4], [2, 5, 1, 3]))]


def any_data(rng: Random) -> list[Scenario]:
    """Empty clusters, repeats, equal labels, equal clusters, a lone value, and tiny distances or none."""
    a, b = rng.sample(range(2, 9), 2)
    cases = [_placed(rng, sizes) for sizes in ([2, 0], [0, 2], [1, 0, 2])]
    cases += [with_repeats(rng, _placed(rng, [1, 2])), assigned([(a, b)], [[(a, b), (a, b), (1, 1)]], READ)]
    cases.append(assigned([(0, 0), (0, 0), (2 * b, 0)], [[(1, a)], [(b, 0)], [(b, 0)]], READ))
    return [*cases, dealt(rng, [1], READ), assigned([(0, 0)], [[(a / 1e6, 0), (0, b / 1e6)]], READ)]


def other_values(rng: Random) -> list[Scenario]:
    return [_placed(rng, [1, 2], space, dimensions) for space, dimensions in OTHER_KINDS[:6]]


def sequences(rng: Random) -> list[Scenario]:
    def accept(case: Scenario) -> bool:
        _, labels, clusters = states(case)[4]  # The first step after the clusters are filled.
        return is_plain(case) and model.regrouped(case.space, labels, clusters)[1] > 0

    return [until(accept, partial(in_sequence, rng, 2, names)) for names in SEQUENCES]
