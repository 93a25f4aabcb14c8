import math
import textwrap
from typing import Annotated

import msgspec
import pytest

from autograder.checks.lab import validated
from autograder.checks.mistakes import printed_labels as mistakes
from autograder.harness.failure import Failure, fail, show

K = 5
BINNING = 16  # How far from its nearest label the given code may put a colour.
WORST_ERROR = 45  # The root of the mean squared error. Five colours that k-means chose give about 30.

Level = Annotated[int, msgspec.Meta(ge=0, le=255)]


class Painting(msgspec.Struct):
    changes: list[tuple[tuple[Level, Level, Level], tuple[Level, Level, Level], int]] = []
    png: str = ""


def palettes(lab):
    """Lists of labels in which no two channels are alike."""
    rng, chosen = lab.random("labels"), []
    for k in (2, 1, 4, 11):
        levels = rng.sample(range(20, 250, 6), 3 * k)
        chosen.append(tuple(tuple(level + rng.choice([0, 0.25, 0.75]) for level in levels[n::k]) for n in range(k)))
    return chosen


def printed_for(lab, labels):
    return lab.run_case(f"labels = {labels}", "returned = recolor.print_labels(labels)", fresh=True).printed


def expect_every_label(lab, labels):
    printed = printed_for(lab, labels)
    times = mistakes.times_printed(labels, printed)
    if "Extra 1 will print" in printed and not any(times):
        raise Failure(mistakes.PLACEHOLDER.finding("The labels are not printed."), unwritten=True)
    if missing := [label for label, count in zip(labels, times, strict=True) if not count]:
        shown = textwrap.indent(printed[-300:].rstrip() or "(nothing)", "    ")
        fail(
            f"These were not printed: {show(missing)}\nYour code printed:\n{shown}",
            mistakes.why_missing(labels, printed),
        )


def require_an_attempt(lab):
    """Leave the check unjudged unless the output follows the labels. It need not be right."""
    first, _, labels, _ = palettes(lab)
    with lab.precondition():
        printed_for(lab, first)
        numbers = mistakes.numbers_in(printed := printed_for(lab, labels))
        found = sum(any(abs(level - n) <= mistakes.ROUNDING for n in numbers) for label in labels for level in label)
        if not any(mistakes.times_printed(labels, printed)) and not (len(numbers) < 30 and found > 3):
            for each in (first, labels):
                expect_every_label(lab, each)


@pytest.mark.weight(1.5)
def test_every_label(lab):
    """print_labels prints the red, green and blue of every label."""
    for labels in palettes(lab):
        expect_every_label(lab, labels)


@pytest.mark.weight(1)
def test_any_colour(lab, rng):
    """Very dark and very bright colours can be read too."""
    with lab.precondition():
        expect_every_label(lab, palettes(lab)[0])
    dark = (rng.randint(100, 200) + 0.25, rng.randint(4, 15) + 0.25, 60.0)
    expect_every_label(lab, (dark, (0.0, 0.0, 0.0), (255.0, 9.0, 255.0)))


@pytest.mark.weight(1.5)
def test_once(lab):
    """No label is printed more than once."""
    require_an_attempt(lab)
    for labels in palettes(lab):
        with lab.precondition():
            most = max(mistakes.times_printed(labels, printed_for(lab, labels)))
        if most > 2:  # Twice may be rounded and exact.
            fail(f"One label was printed {most} times or more.")


@pytest.mark.weight(1)
def test_program(lab):
    """The rest of recolor.py still does what it did."""
    require_an_attempt(lab)
    some = palettes(lab)[2]
    prints_right = all(mistakes.times_printed(some, printed_for(lab, some)))
    lines = [
        "from autograder.checks.probes.documents import recolor_cafe",
        f"painting = recolor_cafe(recolor.main, {K})",
    ]
    trace = lab.run_case(*lines, "painting", shown="painting.get('changes')", long=True)
    painting = validated(trace.values[-1], Painting)
    lab.attach("Your recoloured picture", painting.png)
    labels = {new for _, new, _ in painting.changes}
    if not 2 <= len(labels) <= K:
        fail(f"The picture is missing, has another size, or does not have {K} colours.", mistakes.PROGRAM_CHANGED)
    misplaced = any(
        math.dist(old, other) + BINNING < math.dist(old, new) for old, new, _ in painting.changes for other in labels
    )
    pixels = max(1, sum(count for *_, count in painting.changes))
    error = sum(math.dist(old, new) ** 2 * count for old, new, count in painting.changes) / pixels
    if misplaced or error > WORST_ERROR**2:
        fail("The pixels are not painted with the labels of their clusters.", mistakes.PROGRAM_CHANGED)
    if prints_right and not any(mistakes.times_printed(list(labels), trace.printed)):
        fail(f"None of the picture's colours was printed: {show(sorted(labels))}", mistakes.PROGRAM_CHANGED)
