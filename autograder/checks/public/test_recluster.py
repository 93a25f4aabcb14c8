from autograder.checks.rules.recluster import verify
from autograder.harness.failure import suspecting
from autograder.harness.spaces import BLOCKS, NUMBERS, SEALED


def test_moves(lab):
    """Each value moves to its nearest label, and the moves are counted."""
    before = [[(1,), (9,), (11,), (19,), (22,)], [(2,), (12,), (21,)], [(3,), (23,)]]
    after = [[(1,), (2,), (3,)], [(9,), (11,), (12,)], [(19,), (21,), (22,), (23,)]]
    verify(lab, [(0,), (10,), (20,)], before, after, moved=7)


def test_repeats(lab):
    """Repeated values all move, and a cluster may be left empty."""
    verify(lab, [0, 10, 20], [[1, 19, 19, 19], [2, 2], [21]], [[1, 2, 2], [], [19, 19, 19, 21]], 5, NUMBERS)
    with suspecting("finds-by-value"):
        verify(lab, [1, 9], [[2, 8], [2]], [[2, 2], [8]], 2, NUMBERS)


def test_follows_map(lab):
    """Values go where map says, also on a tie and for any kind of value."""
    verify(lab, [0, 10], [[1, 9], [5, 8]], [[1, 5], [8, 9]], 2, NUMBERS)
    verify(lab, [(3, 3), (5, 0)], [[(0, 0), (3, 4)], [(6, 0)]], [[(3, 4)], [(0, 0), (6, 0)]], 1, BLOCKS)
    many = [[] for _ in range(258)]
    verify(lab, list(range(260)), [*many, [258, 259], []], [*many, [258], [259]], 1, NUMBERS)
    verify(lab, [10, 20], [[11, 19], [12, 21]], [[11, 12], [19, 21]], 2, SEALED)
