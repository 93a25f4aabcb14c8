"""Cases for task 4."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from random import Random

from autograder.checks import model
from autograder.checks.calls import Scenario
from autograder.checks.cases import (
    OTHER_KINDS,
    assigned,
    dealt,
    has_no_empties,
    has_no_ties,
    in_sequence,
    is_plain,
    states,
    until,
    values,
    with_repeats,
)
from autograder.checks.probes.spaces import BLOCKS, NUMBERS

RECLUSTER = ("recluster",)
# The value that moves comes last, so that a loop over a shrinking list gets past the example and can be diagnosed.
EXAMPLE = Scenario(((0, 0), (2, 0)), ((0, 0), (10, 0), (2, 0)), (("relabel",), RECLUSTER))
ENDS = ((0, 0), (10, 0))
SEQUENCES = (
    ("recluster", "recluster"),
    ("recluster", "assign", "recluster"),
    ("recluster", "relabel", "recluster"),
    ("recluster", "assign", "relabel", "assign", "recluster", "recluster"),
)


def _counts(case: Scenario) -> list[int]:
    return [model.regrouped(case.space, *state)[1] for name, *state in states(case) if name == "recluster"]


def _neighbours_move(case: Scenario) -> bool:
    """Whether the case's last step, a recluster, moves two values that stand next to each other in a cluster."""
    _, labels, clusters = states(case)[-2]
    moves = zip(model.places(clusters), model.owners(case.space, model.flat(clusters), labels), strict=True)
    return any(old == next_old and old not in (new, next_new) for (old, new), (next_old, next_new) in pairwise(moves))


def _with_moves(make: Callable[[], Scenario], least: int = 1) -> Scenario:
    """A case without ties or empty clusters, in which some values move and some stay.

    If several must move, two of them are neighbours in a cluster. Code that skips one then fails alike for any seed.
    """

    def accept(case: Scenario) -> bool:
        if least > 1 and not _neighbours_move(case):
            return False
        return least <= _counts(case)[0] < len(model.flat(states(case)[-1][2])) and is_plain(case)

    return until(accept, make)


def _from_init(rng: Random, k: int, count: int) -> Scenario:
    """The values come through __init__, and relabel is what makes them move."""
    chosen = values(rng, count)
    return Scenario(tuple(sorted(chosen)[:k]), chosen, (("relabel",), RECLUSTER))


def plain(rng: Random) -> list[Scenario]:
    cases = [
        assigned(ENDS, [[(1, 0), (9, 0)], [(8, 0)]], RECLUSTER),
        assigned(ENDS, [[(8, 0), (9, 0), (1, 0)], [(7, 0)]], RECLUSTER),
        assigned(ENDS, [[(1, 0), (9, 0)], [(8, 0), (2, 0)]], RECLUSTER),  # A swap leaves the sizes as they were.
        assigned(ENDS, [[(1, 0)], [(9, 0)]], RECLUSTER),
    ]
    cases += [_with_moves(partial(_from_init, rng, k, count), k - 1) for k, count in ((2, 6), (3, 9), (4, 14))]
    sizes = ([3, 2], [2, 4, 3], [4, 3, 2], [3, 5, 2, 4])
    return cases + [_with_moves(partial(dealt, rng, each, RECLUSTER), len(each)) for each in sizes]


def repeats(rng: Random) -> list[Scenario]:
    cases = [
        assigned(ENDS, [[(1, 0), (9, 0), (2, 0), (9, 0)], [(8, 0)]], RECLUSTER),
        assigned(ENDS, [[(2, 0), (8, 0)], [(2, 0), (9, 0)]], RECLUSTER),  # The same value is in two clusters.
        assigned(ENDS, [[(2, 0), (8, 0)], [(2, 0), (8, 0)]], RECLUSTER),  # So are all of them.
        EXAMPLE._replace(values=EXAMPLE.values * 2),
    ]
    sizes: Sequence[list[int]] = ([2, 2], [3, 2, 2])
    return cases + [with_repeats(rng, _with_moves(partial(dealt, rng, each, RECLUSTER))) for each in sizes]


def empty_clusters(rng: Random) -> list[Scenario]:
    """Clusters that are empty before the call, after it, or both."""
    cases = [assigned(ENDS, [[(9, 0)], [(8, 0)]], RECLUSTER), assigned(ENDS, [[(1, 0), (9, 0)], []], RECLUSTER)]
    for sizes in ([1, 1, 0], [0, 2, 1], [1, 0, 1, 1, 0]):
        make = partial(dealt, rng, sizes, RECLUSTER)
        cases.append(until(lambda case: has_no_ties(case) and not has_no_empties(case) and _counts(case)[0], make))
    return [*cases, assigned(ENDS, [[], []], RECLUSTER)]


def follows_map(rng: Random) -> list[Scenario]:
    """Ties, and other kinds of value."""
    y = rng.randint(1, 9)
    cases = [assigned(ENDS, [[(1, 0), (5, y)], [(5, -y), (9, 0)]], RECLUSTER)]
    cases.append(assigned([(3, 3), (5, 0)], [[(0, 0), (3, 4)], [(6, 0)]], RECLUSTER, space=BLOCKS))
    for space, dimensions in OTHER_KINDS[:5]:
        cases.append(_with_moves(partial(dealt, rng, [2, 3], RECLUSTER, space=space, dimensions=dimensions)))
    return cases


def many_clusters(_: Random) -> list[Scenario]:
    """So many that two equal indices are no longer one object, which matters to code that compares them with `is`."""
    many = assigned(range(260), [*[[]] * 258, [257.75, 258.75], []], RECLUSTER, space=NUMBERS)
    return [many._replace(made_by="values, labels = [], list(range(260))")]


def sequences(rng: Random) -> list[Scenario]:
    """Several calls on one object. Values move again whenever something has changed in between."""

    def accept(case: Scenario) -> bool:
        return is_plain(case) and all(_counts(case)[: 1 if case.steps[-2:] == (RECLUSTER,) * 2 else 2])

    return [until(accept, partial(in_sequence, rng, k, names)) for k in (2, 3) for names in SEQUENCES]
