from autograder.checks.hidden import data
from autograder.checks.rules.map import Case, verify
from autograder.harness.spaces import BLOCKS, NUMBERS, POINTS, SEALED


def clear_case(rng, space, k, dimensions=2):
    while True:
        value, *labels = data.values(rng, k + 1, space, dimensions)
        if data.untied(labels, value, space):
            return Case(labels, value, data.nearest(labels, value, space), space)


def scaled(case, factor):
    value, *labels = (tuple(factor * x for x in point) for point in (case.value, *case.labels))
    return Case(labels, value, case.answer)


def nearest_last(case):
    labels = list(case.labels)
    labels.append(labels.pop(case.answer))
    return case._replace(labels=labels, answer=len(labels) - 1)


def test_points(lab, rng):
    """map finds the nearest of many points, in one to five dimensions and at any scale."""
    cases = [clear_case(rng, POINTS, rng.randint(2, 12), 1 + number % 5) for number in range(8)]
    on_label = [case._replace(value=case.labels[case.answer]) for case in cases[:3]]
    extremes = [scaled(nearest_last(rng.choice(cases)), factor) for factor in (1e-7, 1e7, 1e110)]
    verify(lab, *cases, *on_label, *extremes)


def test_ties(lab, rng):
    """Of equally near labels, the first wins."""
    cases = []
    for first in (0, 1, 2, 3, 1, 2):
        value, gap = rng.randint(-30, 30), rng.choice([-1, 1]) * rng.randint(1, 9)
        labels = [value + far for far in rng.sample(range(10, 40), 7)]
        labels[first] = value + gap
        labels[rng.randint(first + 1, 6)] = value + rng.choice([-gap, gap])
        cases.append(Case(labels, value, first, NUMBERS))
    verify(lab, *cases)


def test_other_distances(lab, rng):
    """map works with other distances and other kinds of value."""
    verify(lab, *(clear_case(rng, space, rng.randint(3, 8)) for space in [BLOCKS, SEALED, NUMBERS] * 4))
