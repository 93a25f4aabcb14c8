"""Generators of cases, in a module for each task. This one has what they share.

A family has one special trait and avoids the others, so that a slip fails only the rule that it breaks.
"""

from collections.abc import Callable, Sequence
from itertools import dropwhile
from random import Random
from typing import Any

from autograder.checks import model
from autograder.checks.calls import Scenario, Step
from autograder.checks.probes.spaces import BLOCKS, NUMBERS, POINTS, SEALED, Space

# Each space with a number of coordinates. Plain cases use only points with two.
OTHER_KINDS = ((NUMBERS, 0), (POINTS, 1), (POINTS, 3), (BLOCKS, 2), (SEALED, 0), (POINTS, 5), (BLOCKS, 2), (SEALED, 0))


def values(rng: Random, count: int, dimensions: int = 2) -> model.Values:
    """Different values with small whole coordinates, none of them 0. With no dimensions they are numbers."""
    reach = max(9, count)
    numbers = [number for number in range(-reach, reach + 1) if number]
    columns = [rng.sample(numbers, count) for _ in range(dimensions or 1)]
    return tuple(zip(*columns, strict=True) if dimensions else columns[0])


def scaled(value: Any, factor: float) -> Any:
    """A value, or tuples of values, multiplied by a factor. The result is short to print."""
    return (
        tuple(scaled(item, factor) for item in value) if isinstance(value, tuple) else float(f"{value * factor:.12g}")
    )


def until(accept: Callable[[Scenario], object], make: Callable[[], Scenario]) -> Scenario:
    """Make cases until one has the trait that is wanted."""
    while not accept(case := make()):
        pass
    return case


def assigned(labels: Sequence[Any], clusters: Sequence[Sequence[Any]], *steps: Step, space: Space = POINTS) -> Scenario:
    """A case that fills these clusters with assign, and then takes these steps."""
    filling = [("assign", value, index) for index, cluster in enumerate(clusters) for value in cluster]
    return Scenario(tuple(labels), (), (*filling, *steps), space)


def dealt(rng: Random, sizes: Sequence[int], *steps: Step, space: Space = POINTS, dimensions: int = 2) -> Scenario:
    """A case whose clusters have these sizes, and whose values are dealt out with no regard to the labels."""
    pool = iter(values(rng, len(sizes) + sum(sizes), dimensions))
    labels = [next(pool) for _ in sizes]
    return assigned(labels, [[next(pool) for _ in range(size)] for size in sizes], *steps, space=space)


def with_repeats(rng: Random, case: Scenario) -> Scenario:
    """The same case with some values assigned again."""
    steps = [copy for step in case.steps for copy in [step] * (rng.choice([1, 1, 2, 3]) if step[0] == "assign" else 1)]
    return case._replace(steps=(case.steps[0], *steps))


def in_sequence(rng: Random, k: int, names: Sequence[str]) -> Scenario:
    """A case that takes these steps on a small clustering. Each assign adds a new value to some cluster."""
    pool = iter(values(rng, 3 * k + len(names)))
    labels = [next(pool) for _ in range(k)]
    clusters = [[next(pool), next(pool)] for _ in range(k)]
    steps = [("assign", next(pool), rng.randrange(k)) if name == "assign" else (name,) for name in names]
    return assigned(labels, clusters, *steps)


def states(case: Scenario) -> list[tuple[str, model.Values, model.Clusters]]:
    """Each step's name, with the labels and the clusters that right code has before it."""
    space, labels = case.space, case.labels
    clusters = model.grouped(case.values, model.owners(space, case.values, labels), len(labels))
    found = []
    for name, *args in (*case.steps, ("end",)):
        found.append((name, labels, clusters))
        if name == "assign":
            value, index = args
            clusters = (*clusters[:index], (*clusters[index], value), *clusters[index + 1 :])
        elif name == "relabel":
            labels = model.means(space, labels, clusters)
        elif name == "recluster":
            clusters = model.regrouped(space, labels, clusters)[0]
    return found


def has_no_ties(case: Scenario) -> bool:
    reclusters = [(labels, model.flat(clusters)) for name, labels, clusters in states(case) if name == "recluster"]
    return all(model.is_clear(case.space, some, labels) for labels, some in [(case.labels, case.values), *reclusters])


def has_no_empties(case: Scenario) -> bool:
    after_filling = dropwhile(lambda state: state[0] == "assign", states(case))
    return all(all(clusters) for _, _, clusters in after_filling)


def is_plain(case: Scenario) -> bool:
    return has_no_empties(case) and has_no_ties(case)
