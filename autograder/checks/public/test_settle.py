import pytest

from autograder.checks.calls import STATE
from autograder.checks.cases import settle as cases
from autograder.checks.mistakes.settle import MISTAKES, history, is_settled
from autograder.checks.verify import Method
from autograder.harness.failure import show


def settles(call):
    if not call.scenario.drawn:
        labels, clusters, _ = history(call)[-1]
        call.expect_labels(labels)
        call.expect_clusters(clusters)
    elif not is_settled(call):
        call.fail(f"One run ended as {show((call.labels, call.clusters))}, which is not settled.", STATE)


SETTLE = Method("settle", cases.EXAMPLE, cases.plain, settles, MISTAKES)


def choose_stand_ins(lab):
    """A student's relabel or recluster may do the other's work too. If settling relies on that, it keeps that method.

    Its own task has charged for that already, and the other stand-ins stay, so that a slip in map changes nothing here.
    """
    given = lab.stand_ins
    for own in ("relabel", "recluster"):
        calls = SETTLE.plain_calls(lab) if own in given else []
        if any(call.failure for call in calls) and not any(call.crash for call in calls):
            lab.restart(tuple(task for task in given if task != own), [])
            if any(call.failure for call in SETTLE.plain_calls(lab)):
                lab.restart(given, [])


@pytest.mark.weight(4)
def test_until_still(lab):
    """From the given labels, data that needs a few rounds ends up settled."""
    choose_stand_ins(lab)
    SETTLE.verify_plain(lab)


@pytest.mark.weight(3)
def test_one_round(lab):
    """If no value has to move, each label still becomes the mean of its cluster."""
    choose_stand_ins(lab)
    SETTLE.verify(lab, cases.one_round)


@pytest.mark.weight(3.5)
@pytest.mark.isolated  # Debugging prints in the other methods must not use up its time.
def test_many_rounds(lab):
    """Data that needs nearly 100 rounds settles too."""
    choose_stand_ins(lab)
    SETTLE.verify(lab, cases.many_rounds)


@pytest.mark.weight(2.5)
def test_any_data(lab):
    """Tiny numbers, empty clusters and any kind of value settle too."""
    choose_stand_ins(lab)
    SETTLE.verify(lab, cases.any_data)


@pytest.mark.weight(2)
def test_random_start(lab):
    """From a random start, each value ends with its nearest label, and each label is a mean."""
    choose_stand_ins(lab)
    SETTLE.verify(lab, cases.random_starts)
