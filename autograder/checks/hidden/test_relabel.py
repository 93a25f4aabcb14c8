from autograder.checks.hidden import data
from autograder.checks.rules.relabel import verify
from autograder.harness.spaces import MIDRANGE, NUMBERS, POINTS, SEALED


def try_states(lab, rng, spaces, empty=0):
    for space in spaces:
        labels, clusters = data.state(rng, space, empty, repeats=True)
        want = [space.mean(members) if members else labels[place] for place, members in enumerate(clusters)]
        verify(lab, labels, clusters, want, space)


def test_point_means(lab, rng):
    """Labels become means, in one to five dimensions."""
    try_states(lab, rng, [POINTS] * 4)


def test_several_empty(lab, rng):
    """Empty clusters keep their labels, wherever they stand."""
    try_states(lab, rng, [POINTS, NUMBERS, POINTS, SEALED], empty=2)


def test_other_means(lab, rng):
    """relabel works with other means and other kinds of value."""
    try_states(lab, rng, [MIDRANGE, SEALED] * 2)
