"""Task 1. These checks are statistical; each says why it fails a right solution less than once in 10^9."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from autograder.harness.crashes import Crash, crash_signs
from autograder.harness.failure import Failure, expect, fail, same, show
from autograder.harness.lab import Lab
from autograder.harness.proxy import State
from autograder.harness.spaces import POINTS, Space


def draw(lab: Lab, values: Sequence[Any], k: int, count: int, space: Space = POINTS) -> list[tuple[Any, ...]]:
    """The starting labels of many runs. Each must be k of the values, which no right solution fails by chance."""
    too_few = len(set(values)) < k

    def signs(crash: Crash) -> dict[str, bool]:
        return {
            "start-redraws-forever": too_few and crash.diagnosis != "crash",
            "start-too-few-different": too_few,
            "start-shuffle-result": "NoneType" in crash.message,
            "start-past-end": crash.kind == "IndexError",
            "start-made-up": "Sealed" in crash.message,
        }

    with crash_signs(signs):
        states = lab.draws(values, k, count, space)
    for state in dict.fromkeys(states):
        _holds(state, values, k)
        if any(label not in values for label in state.labels):
            fail(
                f"One run started from {show(state.labels)}, which are not all among the values.",
                {"start-made-up": True},
            )
        if len(set(values)) == len(values) and len(set(state.labels)) < k:
            fail(f"One run started from {show(state.labels)}.", {"start-replacement": True})
    return [state.labels for state in states]


def _holds(state: State, values: Sequence[Any], k: int) -> None:
    counts = [state.k, len(state.labels), len(state.clusters)]
    signs = {"start-too-few-different": len(set(values)) < k, "start-count": True}
    expect(counts, [k] * 3, signs, what="k, the number of labels and the number of clusters")
    if Counter(state.values) != Counter(values):
        signs = {
            "shared-list": len(state.values) == k * len(values),
            "repeats-lost": set(state.values) == set(values),
            "start-loses-values": True,
        }
        fail(f"The clusters must hold each value once, but they are {show(state.clusters)}.", signs)


def _not_first_k(starts: list[tuple[Any, ...]], values: Sequence[Any]) -> None:
    if all(same(labels, values[: len(labels)]) for labels in starts):
        raise Failure("Every run started from the first k values.", "start-first-k", unwritten=True)


def written(lab: Lab, values: Sequence[Any], space: Space = POINTS) -> None:
    """The condition for any points: the placeholder is gone.

    Each of 5 different values has a chance of 1/10 or more at k = 1, so the first has at most 6/10,
    and 0.6^45 is 1e-10.
    """
    _not_first_k(draw(lab, values[:5], 1, 45, space), values)


def runs_differ(lab: Lab, values: Sequence[Any], k: int, space: Space = POINTS) -> None:
    """Runs differ within one program, and from one program to the next.

    There are 12 values, and k is at most 4. If each has a chance of 1/24 or more to be drawn first, no one start has
    a chance above 1 - 8/24, so 60 runs agree with each other, or with 60 more, at most (2/3)^59 = 4e-11 of the time.
    """
    starts = draw(lab, values, k, 60, space)
    _not_first_k(starts, values)
    if len(set(starts)) == 1:
        fail(f"Every run started from {show(starts[0])}.", {"start-not-random": True})
    lab.restart(seed=2)
    if [state.labels for state in lab.draws(values, k, 60, space)] == starts:
        fail("Running the program again gave the very same draws.", {"start-not-random": True})


def reaches_all(lab: Lab, values: Sequence[Any], space: Space = POINTS) -> None:
    """Each of 5 values has a chance of 1/10 or more, so 240 runs miss one at most 5 * 0.9^240 = 5e-11 of the time."""
    starts = draw(lab, values[:5], 1, 240, space)
    _not_first_k(starts, values)
    if missed := [value for value in values[:5] if (value,) not in starts]:
        signs = {"start-not-random": len(set(starts)) == 1, "start-never-drawn": True}
        fail(f"Never drawn: {show(missed)}", signs)


def given_labels(lab: Lab, values: Sequence[Any], labels: Sequence[Any], space: Space = POINTS) -> None:
    """What the given lines of __init__ do, and must go on doing."""
    k = len(labels)
    for data in (values, []):
        with crash_signs(lambda crash: {"start-ignores-labels": "ample" in crash.message or "empty" in crash.message}):
            clustering = lab.construct(data, k, labels=labels, settle=False, space=space, alone=True)
        expect(clustering.labels, tuple(labels), {"start-ignores-labels": True}, what="labels")
        _holds(clustering.state, data, k)
    clustering.assign(values[0], k - 1)
    clustering.assign(values[1])
    want = ((values[1],), *[()] * (k - 2), (values[0],))
    expect(clustering.clusters, want, {"setup-wrong": True}, what="clusters, with a map that always gives 0")
    expect(clustering.classify(values[0]), labels[0], {"setup-wrong": True})

    for bad_k, bad_labels in ((0, None), (k + 1, labels), (len(values) + 1, None)):
        try:
            lab.construct(values, bad_k, labels=bad_labels, settle=False, space=space, alone=True)
        except Crash as crash:
            if crash.kind == "ValueError":
                continue
            raise
        fail("That must raise ValueError.", {"start-bad-arguments": True})
