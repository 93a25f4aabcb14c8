"""Known mistakes in task 2."""

from collections.abc import Sequence

from autograder.checks import mistakes, model
from autograder.checks.calls import Call
from autograder.checks.mistakes import Mistake, always, only_when, returns


def nearest(call: Call) -> int:
    return model.owners(call.space, (call.value,), call.before.labels)[0]


def _gaps(call: Call) -> tuple[float, ...]:
    return model.distances(call.space, (call.value,), call.before.labels)[0]


def _beating_first(call: Call) -> list[int]:
    return [index for index, gap in enumerate(_gaps(call)) if gap < _gaps(call)[0]]


def _beating_previous(call: Call) -> list[int]:
    return [index for index, gap in enumerate(_gaps(call)) if index and gap < _gaps(call)[index - 1]]


def _before_first_farther(call: Call) -> int:
    gaps = _gaps(call)
    end = next((index for index in range(1, len(gaps)) if gaps[index] > gaps[index - 1]), len(gaps))
    return gaps.index(min(gaps[:end]))


def _is_farthest(call: Call) -> bool:
    return call.result in [index for index, gap in enumerate(_gaps(call)) if gap == max(_gaps(call))]


def _measures_but_gives_one_end(calls: Sequence[Call]) -> bool:
    one_end = returns(lambda _: 0, lambda call: len(call.before.labels) - 1)(calls)
    return one_end and mistakes.times_called(calls[-1], "dist") > 0


def _is_a_tie(call: Call) -> bool:
    return _gaps(call).count(min(_gaps(call))) > 1


def _is_nearly_a_tie(call: Call) -> bool:
    gaps = sorted(_gaps(call))
    return len(gaps) > 1 and 0 < gaps[1] - gaps[0] < 0.1


MISTAKES = (
    mistakes.only_for_numbers("(c.map(3), c.map(4))", (0, 1)),
    mistakes.RETURNS_NOTHING,
    Mistake(
        "map-returns-label",
        "map returns the label, not its index",
        "That is the nearest label itself. map returns where in the labels it is.",
        keeps=0.6,
        explains=returns(lambda call: call.before.labels[nearest(call)]),
    ),
    Mistake(
        "map-returns-distance",
        "map returns the distance, not the index",
        "That is how far away the nearest label is. map returns where in the labels it is.",
        keeps=0.5,
        explains=returns(lambda call: min(_gaps(call))),
    ),
    Mistake(
        "map-farthest",
        "map picks the farthest label",
        "That is the index of the farthest label.",
        keeps=0.6,
        explains=always(_is_farthest),
    ),
    Mistake(
        "map-one-end",
        "map measures, but always gives the same end of the list",
        "map calls dist, but its answer does not depend on the distances: it is always the same end of the list.",
        keeps=0.4,
        explains=_measures_but_gives_one_end,
    ),
    Mistake(
        "map-wrong-comparison",
        "map does not compare with the nearest so far",
        "The labels are compared with some other label than the nearest so far, so a farther one can win.",
        keeps=0.5,
        explains=returns(
            lambda call: max(_beating_first(call), default=0), lambda call: max(_beating_previous(call), default=0)
        ),
    ),
    Mistake(
        "map-returns-early",
        "map misses a nearer label later in the list",
        "Each wrong answer misses a nearer label later in the list. Only when you have seen every label can you know "
        "which is nearest.",
        keeps=0.5,
        explains=returns(
            lambda call: min(_beating_first(call), default=0),
            lambda call: min(_beating_first(call), default=None),
            _before_first_farther,
        ),
    ),
    only_when("map-tie", "labels are equally near", _is_a_tie, "Then the lowest index wins, whatever the labels are."),
    only_when("map-zero", "a distance is 0", lambda call: min(_gaps(call)) == 0, "That is a distance like any other."),
    only_when("map-far", "every label is far away", lambda call: min(_gaps(call)) > 90, "Distances have no limit."),
    mistakes.ONLY_POINTS,
    only_when("map-close", "two distances are nearly equal", _is_nearly_a_tie, "Even the smallest difference counts."),
    mistakes.ONLY_AT_FIRST,
)
