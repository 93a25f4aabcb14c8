import pytest

from autograder.checks.cases import recluster as cases
from autograder.checks.mistakes.recluster import COUNTS, PLACES, moved, regrouped
from autograder.checks.verify import Method


def places_values(call):
    call.expect_clusters(regrouped(call))


def counts_moves(call):
    if call.has_clusters(regrouped(call)):  # Where the values went wrong, other checks charge for it.
        call.expect_result(moved(call))


def keeps_labels(call):
    if call.after and len(call.clusters) == len(call.before.clusters):  # test_empty charges for a dropped cluster.
        call.expect_labels(call.before.labels)


RECLUSTER = Method("recluster", cases.EXAMPLE, cases.plain, places_values, PLACES)
ALL = [cases.plain, cases.repeats, cases.empty_clusters, cases.follows_map, cases.sequences, cases.many_clusters]


@pytest.mark.weight(2.5)
def test_moves(lab):
    """In ordinary cases, each value goes to its nearest label."""
    RECLUSTER.verify_plain(lab)


@pytest.mark.weight(5)
def test_count(lab):
    """recluster returns how many values changed cluster."""
    RECLUSTER.verify_also(lab, counts_moves, ALL, COUNTS)


@pytest.mark.weight(3.5)
def test_labels_stay(lab):
    """The labels stay as they are."""
    RECLUSTER.verify_also(lab, keeps_labels, ALL)


@pytest.mark.weight(2)
def test_repeats(lab):
    """Each copy of a repeated value is kept, and moves."""
    RECLUSTER.verify(lab, cases.repeats)


@pytest.mark.weight(2.5)
def test_empty(lab):
    """A cluster may be or become empty, and there are still k."""
    RECLUSTER.verify(lab, cases.empty_clusters)


@pytest.mark.weight(3)
def test_follows_map(lab):
    """Values go where map says, also on a tie and for any kind of value."""
    RECLUSTER.verify(lab, cases.follows_map)


@pytest.mark.weight(1.5)
def test_again(lab):
    """Values go to the right clusters again after assign or relabel."""
    RECLUSTER.verify(lab, cases.sequences)
