"""These checks are statistical. Each says why it fails a fair draw less than once in a billion runs."""

import math
from collections import Counter

import pytest

from autograder.checks import cases, model
from autograder.checks.lab import seeding
from autograder.checks.mistakes import start as mistakes
from autograder.checks.probes.spaces import POINTS, SEALED
from autograder.harness.crashes import Crash
from autograder.harness.failure import Failure, expect, fail, same, show

FIVE = ((1, 1), (2, 7), (5, 3), (8, 8), (9, 2))


def answer(lab, values, *lines, space=POINTS, long=False):
    """The value of the last line, in a case that begins by seeding the random module and setting `values`."""
    opening = [*space.imports, seeding(1), f"values = {space.literals(values)}"]
    return lab.run_case(*opening, *lines, long=long).values[-1]


def drawn(lab, values, k, runs, attribute="labels", space=POINTS):
    """The labels, or another attribute, of so many unsettled clusterings of the values."""
    expression = f"[{space.constructor('values', k, settle=False)}.{attribute} for _ in range({runs})]"
    found = answer(lab, values, expression, space=space)
    if not is_tuple(found):
        fail(f"The {attribute} are not values: {show(found)}")
    return found


def example(lab):
    """The labels of 60 runs on five values. It fails if they are the first two, as the placeholder has them.

    A fair draw has ten pairs to choose from, so it repeats one 60 times at most 0.1^59 of the time. The least fair
    draw that the handout allows could do so 0.85^59 = 7e-5 of the time.
    """
    try:
        starts = drawn(lab, FIVE, 2, runs=60)
    except Crash as crash:
        if lab.wants_explanation and not crash.stopped and (cause := why_it_crashes(lab)):
            raise Failure(cause.as_cause_of(crash.finding)) from None
        raise
    if all(labels == FIVE[:2] for labels in starts):
        raise Failure(mistakes.FIRST_K.finding("Every run started from the first k values."), unwritten=True)
    return starts


def require_a_draw(lab):
    with lab.precondition():
        return example(lab)


def why_it_crashes(lab):
    """Try the example with other seeds, and then with a shuffle that returns its list."""
    build = POINTS.constructor(repr(list(FIVE)), 2, settle=False)
    if not all(trace.crash for trace in lab.run([(seeding(seed), build) for seed in range(20)])):
        return mistakes.SOMETIMES_CRASHES
    patch = "import random\nshuffle = random.shuffle\nrandom.shuffle = lambda items: shuffle(items) or items"
    trace, *_ = lab.run([(patch, f"{build}.k"), ("random.shuffle = shuffle",)])
    return mistakes.SHUFFLE_RESULT if trace.values == (None, 2) else None


def why_not_kept(lab):
    """The starting labels are lost if the one label of two values is their mean, in spite of settle=False."""
    (trace,) = lab.run([(POINTS.constructor("[(0, 0), (2, 6)]", 1, "[(5, 5)]", settle=False) + ".labels",)])
    return mistakes.SETTLES_ANYWAY if trace.values == (((1, 3),),) else None


def is_tuple(thing):
    return isinstance(thing, tuple)


def expect_k_values(lab, starts, values, k):
    for labels in starts:
        if not is_tuple(labels) or len(labels) != k:
            fail(f"One run started from {show(labels)}, though k is {k}.")
        if any(label not in values for label in labels):
            fail(f"One run started from {show(labels)}, which are not all among the values.", why_not_kept(lab))


@pytest.mark.weight(2)
def test_random(lab, rng):
    """The starting labels are k of the values, of any kind, and differ from run to run."""
    starts = example(lab)
    expect_k_values(lab, starts, FIVE, 2)
    if all(labels == starts[0] for labels in starts):
        fail(f"Every run started from {show(starts[0])}.", mistakes.NOT_RANDOM)
    for values, k, space in ((cases.values(rng, 12), 5, POINTS), (cases.values(rng, 6, 0), 3, SEALED)):
        expect_k_values(lab, drawn(lab, values, k, runs=3, space=space), values, k)
    runs = f"[{POINTS.constructor('values', 2, settle=False)}.labels for _ in range(60)]"
    restart = ["del sys.modules['cluster']  # As if the program were started again.", *lab.setup_lines()]
    lines = ["import sys", *restart, f"first = {runs}", *restart, f"second = {runs}", "first == second"]
    if answer(lab, FIVE, *lines) is not False:
        fail("Starting the program again gave the very same draws.", mistakes.NOT_RANDOM)


@pytest.mark.weight(2)
def test_every_value(lab, rng):
    """Any value can be drawn."""
    starts = require_a_draw(lab)
    with lab.precondition():
        expect_k_values(lab, starts, FIVE, 2)
    for count, k in ((3, 1), (3, 2), (4, 4), (5, 2), (7, 3), (8, 1), (14, 4)):
        # Each value has a chance of 1/(2n) or more, so this many runs miss one of them less than once in 10^10.
        loop = [
            f"for _ in range({math.ceil(2 * count * math.log(count * 1e10))}):",
            "    if missed:",
            f"        missed -= set({POINTS.constructor('values', k, settle=False)}.labels)",
        ]
        lines = ["missed = set(values)", "\n".join(loop), "sorted(missed)"]
        # If some value is never drawn, the loop runs to its end. With stand-ins, which are slow, the largest case
        # could then use up the usual time, and be reported as an endless loop.
        if missed := answer(lab, cases.values(rng, count), *lines, long=count > 10):
            always_alike = all(labels == starts[0] for labels in starts)
            fail(f"Never drawn: {show(missed)}", mistakes.NOT_RANDOM if always_alike else None)


@pytest.mark.weight(2.5)
def test_never_twice(lab, rng):
    """The same place in the list is never drawn twice."""
    require_a_draw(lab)
    for count, k in ((3, 2), (4, 4), (8, 7)):
        with lab.precondition():
            starts = drawn(lab, cases.values(rng, count), k, runs=12)
        for labels in filter(is_tuple, starts):
            if len(set(map(repr, labels))) < len(labels):
                fail(f"One run started from {show(labels)}.", mistakes.REPLACEMENT)


@pytest.mark.weight(1)
def test_equal_values(lab, rng):
    """The draw works even if fewer than k values differ. Equal labels are fine then."""
    with lab.precondition():
        expect_k_values(lab, example(lab), FIVE, 2)
    two = cases.values(rng, 2)
    for values, k in ((two[:1] * 3, 2), (two * 3, 4)):
        expect_k_values(lab, drawn(lab, values, k, runs=6), values, k)


@pytest.mark.weight(1.5)
def test_keeps_values(lab, rng):
    """Every value joins one cluster, and the caller's list stays as it was."""
    require_a_draw(lab)
    some = cases.values(rng, 6)
    for values, k in ((some, 2), (some + some[:2], 3)):
        for clusters in drawn(lab, values, k, runs=4, attribute="clusters"):
            found = model.flat(clusters) if is_tuple(clusters) and all(map(is_tuple, clusters)) else ()
            if Counter(map(repr, found)) != Counter(map(repr, values)):
                fail(f"One run gave {show(clusters)}, which holds {len(found)} values. There are {len(values)}.")
    runs = f"for _ in range(4):\n    {POINTS.constructor('values', 2, settle=False)}"
    expect(answer(lab, some, runs, "values"), some, hint="That list belongs to the caller. Change only a copy.")


@pytest.mark.weight(1)
def test_given_code(lab, rng):
    """Given labels are used, and the given code still does what it did."""
    require_a_draw(lab)
    a, b, c = sorted(rng.sample(range(1, 9), 3))
    values, labels = ((a, 0), (b, 0), (c + 20, 0)), [(0, 1), (30, 1)]
    build, empty = (f"c = {POINTS.constructor(each, 2, repr(labels), settle=False)}" for each in ("iter(values)", "[]"))
    for line in (build, empty):
        if not same(got := answer(lab, values, line, "c.labels"), labels):
            expect(got, tuple(labels), why_not_kept(lab))
    expect(answer(lab, values, build, "(c.k, [sorted(each) for each in c.clusters])"), (2, [values[:2], values[2:]]))
    assigning = ["c.assign((29, 0), 0)", "c.assign((28, 0))"]
    expect(answer(lab, values, build, *assigning, "(c.classify((25, 0)), *map(len, c.clusters))"), (labels[1], 3, 2))
    for k, given in ((0, None), (3, repr(labels)), (4, None)):
        try:
            answer(lab, values, POINTS.constructor("values", k, given, settle=False) + ".k")
        except Crash as crash:
            if isinstance(crash, ValueError):
                continue
        fail("That must raise ValueError, as the given lines at the top of __init__ did.")
