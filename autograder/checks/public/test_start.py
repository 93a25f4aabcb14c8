from autograder.checks.rules import start
from autograder.harness.spaces import SEALED

GRID = [(x, y) for x in range(4) for y in range(3)]


def test_random(lab):
    """The starting labels are k of the values, and differ from run to run."""
    start.runs_differ(lab, GRID, 3)


def test_every_value(lab):
    """Any value can be drawn, whatever kind of value it is."""
    start.reaches_all(lab, [10, 20, 30, 40, 50], SEALED)


def test_repeats(lab):
    """Two labels are equal only where the data itself repeats."""
    start.written(lab, GRID)
    start.draw(lab, GRID[:4], 4, 20)
    start.draw(lab, [(7, 7)] * 5, 3, 3)


def test_given_labels(lab):
    """Labels are drawn only when none are given."""
    start.written(lab, GRID)
    start.given_labels(lab, [(0, 0), (1, 1), (1, 1), (8, 9)], labels=[(2, 2), (7, 7)])
