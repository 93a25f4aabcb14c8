"""The kinds of values that the checks cluster. Only a space's name crosses to the worker."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Space(NamedTuple):
    name: str
    about: str  # For messages.
    dist: Callable[[Any, Any], float]
    mean: Callable[[Sequence[Any]], Any]


def _centre(points: Sequence[tuple[float, ...]]) -> tuple[float, ...]:
    return tuple(sum(column) / len(points) for column in zip(*points, strict=True))


def _blocks(a: tuple[float, ...], b: tuple[float, ...]) -> float:
    return sum(abs(x - y) for x, y in zip(a, b, strict=True))


def _gap(a: float, b: float) -> float:
    return abs(a - b)


def _average(numbers: Sequence[float]) -> float:
    return sum(numbers) / len(numbers)


def _midrange(numbers: Sequence[float]) -> float:
    return (min(numbers) + max(numbers)) / 2


POINTS = Space("points", "", math.dist, _centre)
NUMBERS = Space("numbers", "The values are plain numbers.", _gap, _average)
BLOCKS = Space("blocks", "Here dist counts city blocks: (0, 0) is 7 from (3, 4).", _blocks, _centre)
MIDRANGE = Space("midrange", "Here mean is halfway between the lowest and the highest.", _gap, _midrange)
# Checks write these as numbers. The worker hands each to the student's code inside a Sealed.
SEALED = Space("sealed", "Each number is sealed in an object that only dist and mean can open.", _gap, _average)

SPACES = {space.name: space for space in (POINTS, NUMBERS, BLOCKS, MIDRANGE, SEALED)}


class Sealed:
    """A value that can be hashed and compared with ==, and nothing else."""

    __slots__ = ("_inside",)

    def __init__(self, inside: float) -> None:
        self._inside = inside

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sealed) and self._inside == other._inside

    def __hash__(self) -> int:
        return hash(self._inside)

    def __repr__(self) -> str:
        return f"Sealed({self._inside})"
