import pytest

from autograder.checks.calls import Call
from autograder.checks.cases import variance as cases
from autograder.checks.mistakes.variance import MISTAKES, variance
from autograder.checks.verify import Method


def gives_variance(call):
    call.expect_result(variance(call))


VARIANCE = Method("variance", cases.EXAMPLE, cases.plain, gives_variance, MISTAKES)


@pytest.mark.weight(2)
def test_squares(lab):
    """In ordinary cases, variance is the mean of all the squared distances."""
    VARIANCE.verify_plain(lab)


@pytest.mark.weight(1.5)
def test_own_label(lab):
    """Each value is measured to the label of the cluster that it is in now."""
    VARIANCE.verify(lab, cases.misplaced)


@pytest.mark.weight(1.5)
def test_any_data(lab):
    """It is exact with empty clusters, repeats, equal labels and tiny distances."""
    VARIANCE.verify(lab, cases.any_data)


@pytest.mark.weight(3)
def test_any_value(lab):
    """variance measures with the given dist, for any kind of value."""
    VARIANCE.verify(lab, cases.other_values)


@pytest.mark.weight(1.5)
def test_up_to_date(lab):
    """It is right again after assign, relabel or recluster."""
    VARIANCE.verify(lab, cases.sequences)


@pytest.mark.weight(0.5)
def test_changes_nothing(lab):
    """variance changes nothing."""
    VARIANCE.verify_also(lab, Call.expect_no_change, [cases.plain, cases.misplaced, cases.sequences])
