"""Seeds the generators that a check may use in place of `rng`, so that the same code always gets the same cases."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def shared_generators(seed: str) -> Iterator[Callable[[], bool]]:
    """Seed `random` and `numpy.random`, and yield a function that says whether either has been used since.

    Their states are put back afterwards, because a notebook's checks run in the student's own process.
    """
    numpy_random: Any = getattr(sys.modules.get("numpy"), "random", None)
    state, numpy_state = random.getstate(), numpy_random and numpy_random.get_state()

    def start() -> None:
        random.seed(seed)
        if numpy_random:
            numpy_random.seed(random.getrandbits(32))

    def next_numbers() -> tuple[float, float | None]:
        return random.random(), numpy_random and numpy_random.random()

    start()
    first = next_numbers()
    start()
    try:
        yield lambda: next_numbers() != first
    finally:
        random.setstate(state)
        if numpy_random:
            numpy_random.set_state(numpy_state)
