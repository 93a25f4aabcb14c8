"""Random cases for the hidden checks. Each has an answer that rounding cannot change."""

from random import Random
from typing import Any

from autograder.harness.spaces import BLOCKS, POINTS, Space


def values(rng: Random, count: int, space: Space = POINTS, dimensions: int = 2) -> list[Any]:
    """Different values, with whole-number coordinates."""
    columns = [rng.sample(range(-60, 61), count) for _ in range(dimensions)]
    return list(zip(*columns, strict=True)) if space in (POINTS, BLOCKS) else columns[0]


def nearest(labels: list[Any], value: Any, space: Space) -> int:
    return sorted((space.dist(value, label), place) for place, label in enumerate(labels))[0][1]


def untied(labels: list[Any], value: Any, space: Space) -> bool:
    distances = sorted(space.dist(value, label) for label in labels)
    return len(labels) == 1 or distances[1] > distances[0] * (1 + 1e-6)


def state(rng: Random, space: Space, empty: int = 0, repeats: bool = False) -> tuple[list[Any], list[list[Any]]]:
    """Labels, and clusters of uneven sizes whose values are dealt out with no regard to them."""
    sizes = rng.sample(range(1, 7), rng.randint(3, 5)) + [0] * empty
    rng.shuffle(sizes)
    pool = values(rng, sum(sizes) + 20, space, rng.randint(1, 5) if space is POINTS else 2)
    labels = [pool.pop() for _ in sizes]
    pool = [value for value in pool if untied(labels, value, space)]
    clusters = [[pool.pop() for _ in range(size)] for size in sizes]
    return labels, [cluster + cluster[:1] * (repeats * rng.randint(1, 2)) for cluster in clusters]
