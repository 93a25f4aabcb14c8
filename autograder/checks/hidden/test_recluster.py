from autograder.checks.hidden import data
from autograder.checks.rules.recluster import verify
from autograder.harness.spaces import BLOCKS, NUMBERS, POINTS, SEALED


def try_state(lab, labels, before, space):
    moves = [(v, old, data.nearest(labels, v, space)) for old, members in enumerate(before) for v in members]
    after = [[value for value, _, new in moves if new == place] for place in range(len(labels))]
    verify(lab, labels, before, after, sum(old != new for _, old, new in moves), space)


def test_points_move(lab, rng):
    """Points move to their nearest labels, and the count is right."""
    for _ in range(4):
        try_state(lab, *data.state(rng, POINTS), POINTS)


def test_repeats_and_empty(lab, rng):
    """Repeated values and empty clusters are handled."""
    for space in (POINTS, NUMBERS, POINTS):
        try_state(lab, *data.state(rng, space, empty=1, repeats=True), space)


def test_other_values(lab, rng):
    """recluster follows map with other distances, other kinds of value and ties."""
    for space in (BLOCKS, SEALED):
        try_state(lab, *data.state(rng, space), space)
    labels, clusters = data.state(rng, NUMBERS)
    try_state(lab, [*labels, labels[0]], [*clusters, [labels[0]]], NUMBERS)
