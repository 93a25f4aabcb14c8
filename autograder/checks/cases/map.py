"""Cases for task 2."""

from functools import partial
from random import Random
from typing import Any

from autograder.checks import model
from autograder.checks.calls import Scenario
from autograder.checks.cases import OTHER_KINDS, assigned, in_sequence, scaled, states, until, values
from autograder.checks.probes.spaces import BLOCKS, POINTS, Space


def asking(labels: Any, value: Any, space: Space = POINTS) -> Scenario:
    return Scenario(tuple(labels), steps=(("map", value),), space=space)


EXAMPLE = asking([(0, 0), (4, 0)], (3, 1))


def _answer(case: Scenario, space: Space | None = None) -> int:
    return model.owners(space or case.space, (case.steps[-1][1],), case.labels)[0]


def _clear(rng: Random, k: int, answer: int, space: Space = POINTS, dimensions: int = 2) -> Scenario:
    """A case in which the label at this index is the nearest by a whole unit."""
    while True:
        value, *labels = values(rng, k + 1, dimensions)
        row = model.distances(space, (value,), tuple(labels))[0]
        if k == 1 or sorted(row)[1] - min(row) >= 1:
            labels.insert(answer, labels.pop(row.index(min(row))))
            return asking(labels, value, space)


def _depends_on_dist(case: Scenario) -> bool:
    """Whether city blocks give another answer than straight lines, or a tie."""
    is_clear = model.is_clear(BLOCKS, (case.steps[-1][1],), case.labels)
    return not is_clear or _answer(case, POINTS) != _answer(case, BLOCKS)


def _tells_distances_apart(rng: Random, space: Space) -> Scenario:
    return until(lambda case: _answer(case, POINTS) != _answer(case, BLOCKS), lambda: _clear(rng, 3, 1, space))


def _with_misleading_values(rng: Random, k: int) -> Scenario:
    """Each cluster holds the label of the next, so the nearest value is not in the cluster of the nearest label."""
    case = _clear(rng, k, rng.randrange(k))
    return assigned(case.labels, [[case.labels[(index + 1) % k]] for index in range(k)], *case.steps)


def plain(rng: Random) -> list[Scenario]:
    """Each index is the answer for each k, the labels come in every order of distance, and clusters may be filled."""
    cases = [asking([(0, 0), (4, 0)], (1, 2)), asking([(3, 0), (9, 0), (1, 1)], (0, 0))]
    cases += [asking([(9, 0), (1, 1), (5, 0)], (0, 0)), asking([(1, 1), (9, 0), (5, 0)], (0, 0))]
    cases += [_clear(rng, k, answer) for k in (1, 2, 3, 4, 5) for answer in range(k)]
    cases += [_tells_distances_apart(rng, POINTS), _clear(rng, 9, 5), _clear(rng, 12, 11)]
    return cases + [_with_misleading_values(rng, k) for k in (2, 3)]


def ties(rng: Random) -> list[Scenario]:
    """Two labels are equally near. The first is sometimes the smaller, sometimes the larger, and sometimes equal."""
    cases = [asking([(0, 0), (4, 0)], (2, 0)), asking([(4, 0), (0, 0)], (2, 0))]
    for k, first, second, side in ((2, 0, 1, 1), (3, 1, 2, -1), (3, 0, 2, -1), (4, 1, 3, -1), (5, 2, 3, 1)):
        (x, y), gap = values(rng, 1)[0], rng.choice([-3, -2, 2, 3])
        labels = [(x + far, y + 1) for far in sorted(rng.sample(range(5, 15), k), reverse=True)]
        labels[first], labels[second] = (x + gap, y), (x + side * gap, y)
        cases.append(asking(labels, (x, y)))
    return [*cases, asking([(9, 9), (0, 5), (3, 4), (-5, 0)], (0, 0))]


def extreme_distances(rng: Random) -> list[Scenario]:
    cases = []
    x, y = values(rng, 1)[0]
    for offsets in ((0, 3), (3, 0), (4, 0, 9), (0, 9, 4), (4, 9, 0)):
        cases.append(asking([(x + offset, y) for offset in offsets], (x, y)))
    for factor in (1e3, 1e-3, 1e7, 1e-7, 1e20, 1e-14, 1e110):
        for answer in (0, 1):
            case = until(lambda case: not _depends_on_dist(case), partial(_clear, rng, 2, answer))
            cases.append(asking(scaled(case.labels, factor), scaled(case.steps[0][1], factor)))
    near = rng.randint(1, 9)
    return [*cases, asking([(near + 1e-12, 0), (-near, 0)], (0, 0)), asking([(-near, 0), (near + 1e-12, 0)], (0, 0))]


def other_values(rng: Random) -> list[Scenario]:
    cases = [_clear(rng, 3, rng.randint(1, 2), space, dimensions) for space, dimensions in OTHER_KINDS]
    return [*cases, _tells_distances_apart(rng, BLOCKS), asking([(0, 0, 9), (2, 2, 0)], (0, 0, rng.randint(1, 3)))]


def moving_labels(rng: Random) -> list[Scenario]:
    """The same value is asked about before and after relabel, and the answer changes."""

    def make(k: int) -> Scenario:
        case, asked = in_sequence(rng, k, []), ("map", values(rng, 1)[0])
        return case._replace(steps=(*case.steps, asked, ("relabel",), asked))

    def answer_changes(case: Scenario) -> bool:
        value, both = case.steps[-1][1], (case.labels, states(case)[-1][1])
        rows = [sorted(model.distances(POINTS, (value,), labels)[0]) for labels in both]
        clear = all(row[0] > 0 and row[1] - row[0] >= 1 for row in rows)
        clear &= not any(_depends_on_dist(asking(labels, value)) for labels in both)
        return clear and len({model.owners(POINTS, (value,), labels) for labels in both}) == 2

    first = assigned([(0, 0), (10, 0)], [[(20, 0)], [(4, 0)]], ("map", (1, 0)), ("relabel",), ("map", (1, 0)))
    return [first, *(until(answer_changes, partial(make, k)) for k in (2, 2, 2))]
