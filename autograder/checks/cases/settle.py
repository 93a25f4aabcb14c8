"""Cases for task 5."""

from collections.abc import Callable
from math import cos, pi, sin
from random import Random

from autograder.checks import model
from autograder.checks.calls import Scenario
from autograder.checks.cases import scaled, until, values
from autograder.checks.probes.spaces import BLOCKS, NUMBERS, POINTS, SEALED, Space, slow_data


def settling(data: model.Values, labels: model.Values, space: Space = POINTS) -> Scenario:
    return Scenario(labels, data, space=space, settle=True)


EXAMPLE = settling(((0, 0), (2, 0), (9, 0)), ((0, 0), (8, 0)))


def _needing(rng: Random, k: int, count: int, rounds: Callable[[int], bool], space: Space = POINTS) -> Scenario:
    """Data without ties or empty clusters, that takes a fitting number of rounds. The last round moves nothing."""

    def make() -> Scenario:
        data = values(rng, count, 2 if space in (POINTS, BLOCKS) else 0)
        return settling(data, tuple(sorted(data)[:k]), space)

    def accept(case: Scenario) -> bool:
        history = model.history(space, case.values, case.labels)
        plain = (all(clusters) and model.is_clear(space, case.values, labels) for labels, clusters, _ in history)
        return rounds(len(history) - 1) and all(plain)

    return until(accept, make)


def one_round(rng: Random) -> list[Scenario]:
    # Left and right would be far better than top and bottom, but this start does not lead there.
    rectangle = settling(((0, 0), (0, 2), (20, 0), (20, 2)), ((9, 0), (9, 2)))
    return [rectangle, _needing(rng, 1, 3, lambda n: n == 1), _needing(rng, 2, 4, lambda n: n == 1)]


def plain(rng: Random) -> list[Scenario]:
    """Rounds in which many values move, or one, or two swap, or one label is already still."""
    line = settling(((0, 0), (2, 0), (3, 0), (11, 0)), ((0, 0), (2, 0)))
    swap = settling(((1, 6), (4, 8), (7, 0), (5, 9), (6, 4)), ((1, 6), (4, 8)))
    still = settling((*line.values, (90, 0)), (*line.labels, (90, 0)))
    cases = [line, swap, still, line._replace(values=line.values * 6)]
    cases += [_needing(rng, 2, count, lambda n: n > 2) for count in (6, 7, 8)]
    return [*cases, *(_needing(rng, k, 16, lambda n: n > 3) for k in (2, 3))]


def many_rounds(rng: Random) -> list[Scenario]:
    cases = []
    for rounds in (12, 98):
        scale = rng.randint(1000, 2000)
        data, labels = slow_data(rounds, scale)
        made_by = f"from {slow_data.__module__} import slow_data\nvalues, labels = slow_data({rounds}, {scale})"
        cases.append(settling(tuple(data), tuple(labels), NUMBERS)._replace(made_by=made_by))
    return cases


def any_data(rng: Random) -> list[Scenario]:
    """Tiny numbers, an empty cluster, and other kinds of value."""
    small = _needing(rng, 2, 6, lambda n: n > 2)
    # Code that stops early can get a small one right by luck, above all if it also starts from other labels.
    larger = [_needing(rng, k, count, lambda n: n > 3) for k, count in ((3, 12), (4, 40))]
    cases = [settling(scaled(case.values, 1e-6), scaled(case.labels, 1e-6)) for case in (small, *larger)]
    cases.append(small._replace(labels=(small.labels[0], (900, 900), small.labels[1])))
    return cases + [_needing(rng, 2, 6, lambda n: n > 1, space) for space in (NUMBERS, SEALED, BLOCKS)]


def random_starts(rng: Random) -> list[Scenario]:
    data = values(rng, 12)
    chosen = [(data[:3], 1), (data[:3], 3), ((data[0],) * 4, 2), (data[:8], 2), (data + data[:3], 3), (data, 4)]
    chosen += [(values(rng, 20), 3) for _ in range(3)]  # Smaller data often settles in a round or two.
    cases = [settling(some, some[:k])._replace(drawn=rng.randint(1, 99)) for some, k in chosen]
    # On an oval the border turns slowly, so code that stops early fails here, and not only by a hidden draw's luck.
    oval = tuple((round(12 * cos(pi * step / 12)), round(10 * sin(pi * step / 12))) for step in range(24))
    return cases + [settling(oval, oval[:2])._replace(drawn=seed) for seed in (1, 2, 10)]
