import pytest

from autograder.checks.cases import relabel as cases
from autograder.checks.mistakes.relabel import MISTAKES, means
from autograder.checks.verify import Method


def moves_no_value(call):
    call.expect_clusters(call.before.clusters)


def takes_means(call):
    call.expect_labels(means(call))
    if call.after and len(call.clusters) != len(call.labels):  # A cluster has lost its place.
        moves_no_value(call)


RELABEL = Method("relabel", cases.EXAMPLE, cases.plain, takes_means, MISTAKES)


@pytest.mark.weight(2)
def test_means(lab):
    """In ordinary cases, each label becomes the mean of its cluster."""
    RELABEL.verify_plain(lab)


@pytest.mark.weight(3.5)
def test_empty(lab):
    """An empty cluster keeps its label and its place."""
    RELABEL.verify(lab, cases.empty_clusters)


@pytest.mark.weight(1.5)
def test_exact(lab):
    """The mean is exact, also when values or labels repeat, or a label hardly moves."""
    RELABEL.verify(lab, cases.awkward_data)


@pytest.mark.weight(5)
def test_any_value(lab):
    """relabel uses the given mean, for any kind of value."""
    RELABEL.verify(lab, cases.other_values)


@pytest.mark.weight(1.5)
def test_again(lab):
    """relabel is right again after assign or recluster."""
    RELABEL.verify(lab, cases.sequences)


@pytest.mark.weight(1.5)
def test_no_value_moves(lab):
    """No value moves."""
    RELABEL.verify_also(lab, moves_no_value, [cases.plain, cases.awkward_data])
