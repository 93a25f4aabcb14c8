from autograder.checks.hidden import data
from autograder.checks.rules import start
from autograder.harness.spaces import NUMBERS, SEALED


def test_random_other_data(lab, rng):
    """Starting labels are drawn at random from other data."""
    start.runs_differ(lab, data.values(rng, 12, NUMBERS), rng.randint(2, 4), NUMBERS)


def test_reaches_other_data(lab, rng):
    """Each of other values can be drawn, and never twice."""
    values = data.values(rng, 6, SEALED)
    start.reaches_all(lab, values, SEALED)
    start.draw(lab, values, 5, 20, SEALED)


def test_special_starts(lab, rng):
    """Few different values, and given labels, are handled as the handout says."""
    values = data.values(rng, 9, NUMBERS)
    start.written(lab, values, NUMBERS)
    start.draw(lab, values[:2] * 3, 4, 10, NUMBERS)
    start.given_labels(lab, values[:6], values[6:], NUMBERS)
