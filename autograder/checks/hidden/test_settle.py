from autograder.checks.hidden import data
from autograder.checks.rules.settle import slow_data, verify
from autograder.harness.spaces import NUMBERS, POINTS, SEALED


def test_from_labels(lab, rng):
    """Other data settles from given labels, one of which attracts no value."""
    for dimensions in (1, 3):
        values = data.values(rng, 30, POINTS, dimensions)
        verify(lab, values, 4, [*sorted(values)[:3], (900,) * dimensions])


def test_slow_data(lab, rng):
    """Data that needs nearly 100 rounds settles."""
    values, labels = slow_data(98, scale=rng.uniform(1000, 2000))
    rng.shuffle(values)
    verify(lab, values, 2, labels, NUMBERS)


def test_from_random_labels(lab, rng):
    """Other data settles from a random start, for any k."""
    for space, k in ((SEALED, 4), (POINTS, 1), (POINTS, 3)):
        values = data.values(rng, 20, space)
        verify(lab, values + values[:4], k, space=space)
    verify(lab, values[:4], 4)
