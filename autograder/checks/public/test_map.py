import pytest

from autograder.checks.calls import Call
from autograder.checks.cases import map as cases
from autograder.checks.mistakes.map import MISTAKES, nearest
from autograder.checks.verify import Method


def gives_nearest(call):
    if call.earlier and call.before.labels == call.earlier[-1].before.labels:
        call.fail("relabel left the labels as they were, so this case shows nothing.", "c.labels")
    call.expect_result(nearest(call))


MAP = Method("map", cases.EXAMPLE, cases.plain, gives_nearest, MISTAKES)


@pytest.mark.weight(2)
def test_nearest(lab):
    """In ordinary cases, map gives the index of the nearest label."""
    MAP.verify_plain(lab)


@pytest.mark.weight(2.5)
def test_ties(lab):
    """Of equally near labels, the one with the lowest index wins."""
    MAP.verify(lab, cases.ties)


@pytest.mark.weight(1.5)
def test_any_distance(lab):
    """Distances may be zero, tiny or enormous."""
    MAP.verify(lab, cases.extreme_distances)


@pytest.mark.weight(5.5)
def test_any_value(lab):
    """map measures with the given dist, for any kind of value."""
    MAP.verify(lab, cases.other_values)


@pytest.mark.weight(2.5)
def test_up_to_date(lab):
    """map goes by the labels as they are now."""
    MAP.verify(lab, cases.moving_labels)


@pytest.mark.weight(1)
def test_changes_nothing(lab):
    """map changes nothing."""
    MAP.verify_also(lab, Call.expect_no_change, [cases.plain, cases.moving_labels])
