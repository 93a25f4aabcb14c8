"""Distance and mean for points, which are tuples of numbers such as (3, 4) or (255, 128, 0)."""

import math
from collections.abc import Sequence

Point = tuple[float, ...]

# The straight-line distance between two points: dist((0, 0), (3, 4)) is 5.0.
dist = math.dist


def mean(points: Sequence[Point]) -> Point:
    """Return the point in the middle: the average of each coordinate.

    >>> mean([(0, 0), (3, 8)])
    (1.5, 4.0)
    """
    if len(points) == 0:
        raise ValueError("there is no mean of no values")
    return tuple(sum(coordinates) / len(points) for coordinates in zip(*points, strict=True))
