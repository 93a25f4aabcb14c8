from autograder.checks.rules.settle import leads_to, slow_data, verify
from autograder.harness.failure import suspecting
from autograder.harness.spaces import NUMBERS, SEALED


def test_example(lab):
    """The clusters settle from the given labels, unless settle is False."""
    leads_to(lab, verify(lab, [(0,), (2,), (4,), (10,)], 2, labels=[(0,), (2,)]), [(2,), (10,)])
    # Left and right would be far better than top and bottom, but this start does not lead there.
    leads_to(lab, verify(lab, [(0, 0), (0, 2), (20, 0), (20, 2)], 2, labels=[(9, 0), (9, 2)]), [(10, 0), (10, 2)])


def test_many_rounds(lab):
    """Settling goes on until no value moves, even if that takes 70 rounds."""
    values, labels = slow_data(70)
    verify(lab, [*values, 9000], 3, [*labels, 9000], NUMBERS)
    with suspecting("settle-same-sizes"):
        verify(lab, [(1, 6), (4, 8), (7, 0), (5, 9), (6, 4)], 2, labels=[(1, 6), (4, 8)])
    with suspecting("settle-tolerance"):
        verify(lab, [0, 2e-5, 3e-5, 11e-5], 2, labels=[0, 2e-5], space=NUMBERS)


def test_random_start(lab):
    """The clusters settle from a random start, also when values repeat."""
    verify(lab, [1, 2, 4, 4, 8, 15, 16, 23, 42, 42, 50, 77], 3, space=SEALED)
    verify(lab, [(7, 7)] * 5, 2)
