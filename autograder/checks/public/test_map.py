from autograder.checks.rules.map import Case, after_relabel, verify
from autograder.harness.spaces import BLOCKS, NUMBERS, SEALED


def test_nearest(lab):
    """map gives the index of the nearest label."""
    labels = [(0, 0), (10, 0), (20, 0), (30, 0), (60, 0)]
    cases = [((23, 4), 2), ((-3, 4), 0), ((57, 4), 4), ((12, 9), 1), ((36, 8), 3)]
    verify(lab, *(Case(labels, value, index) for value, index in cases), Case([(4, 4)], (9, 1), 0))


def test_tie(lab):
    """A value midway between two labels goes to the first."""
    verify(
        lab,
        Case([(0, 0), (2, 0)], (1, 0), 0),
        Case([(9, 9), (0, 4), (0, 0), (7, 7)], (0, 2), 1),
        Case([(8, 0), (5, 0), (3, 3), (3, 3)], (2, 4), 2),
    )


def test_any_distance(lab):
    """The nearest label wins, however near or far it is."""
    verify(
        lab,
        Case([(0, 0), (5, 5), (9, 9)], (5, 5), 1),
        Case([(1, 1), (5, 5), (9, 9)], (1, 1), 0),
        Case([(0, 0), (0.0003, 0), (0.0009, 0)], (0.0004, 0), 1),
        Case([(3e-14, 0), (1e-14, 0)], (0, 0), 1),
        Case([(-1 - 1e-12, 0), (1, 0)], (0, 0), 1),
        Case([(3e120, 0), (1e120, 0), (2e120, 0)], (0, 0), 1),
        Case([(0, 0), (4, 0), (9, 0)], (8, 0), 2),
    )


def test_given_dist(lab):
    """map measures with the dist that it was given, for any kind of value."""
    verify(
        lab,
        Case([(3, 3), (5, 0)], (0, 0), 1, BLOCKS),
        Case([(0, 7), (4, 4), (9, 9)], (0, 0), 0, BLOCKS),
        Case([(0, 0, 9), (1, 1, 0), (5, 5, 5)], (0, 0, 1), 1),
        Case([0, 10, 20], 17, 2, NUMBERS),
        Case([30, 10, 20], 13, 1, SEALED),
    )
    after_relabel(lab)
