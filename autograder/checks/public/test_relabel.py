from autograder.checks.rules.relabel import verify
from autograder.harness.failure import suspecting
from autograder.harness.spaces import MIDRANGE, NUMBERS, SEALED


def test_means(lab):
    """Each label becomes the mean of its cluster, and no value moves."""
    clusters = [[(0, 0), (0, 0), (10, 1)], [(2, 2), (21, 7)], [(30, 40)]]
    verify(lab, [(5, 5), (9, 9), (25, 25)], clusters, want=[(10 / 3, 1 / 3), (11.5, 4.5), (30, 40)])
    with suspecting("finds-by-value"):
        verify(lab, [(1,), (5,), (7,)], [[(4,), (6,)], [(9,)], [(9,)]], want=[(5,), (9,), (9,)])


def test_empty(lab):
    """An empty cluster keeps its label and its place."""
    clusters = [[(0, 0), (2, 0)], [], [(20, 20), (20, 26)]]
    verify(lab, [(5, 5), (9, 9), (15, 15)], clusters, want=[(1, 0), (9, 9), (20, 23)])
    verify(lab, [7, 8, 9, 6], [[], [], [1], []], want=[7, 8, 1, 6], space=NUMBERS)
    with suspecting("zero-is-false"):
        verify(lab, [7, 8, 9], [[0], [], [-3, 3]], want=[0, 8, 0], space=NUMBERS)


def test_given_mean(lab):
    """relabel uses the mean that it was given, for any kind of value."""
    verify(lab, [1, 50], [[0, 1, 2, 13], [40, 41, 60]], want=[6.5, 50], space=MIDRANGE)
    verify(lab, [1, 50], [[2, 3, 10], [40, 45]], want=[5, 42.5], space=SEALED)
