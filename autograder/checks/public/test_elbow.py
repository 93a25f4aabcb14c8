import math
from dataclasses import replace
from typing import Any

import msgspec
import pytest

from autograder.checks.lab import seeding, validated
from autograder.checks.mistakes import elbow_plot as mistakes
from autograder.harness.crashes import Crash
from autograder.harness.diagnoses import MISSING_FILE
from autograder.harness.failure import Failure, expect, fail, mismatch, same, show

VALUES = 20
# Each table has its ks, its tries (None for the default) and a scale for its variances. With a scale of 0, one is 0.
TABLES = (([2, 3], 3, 1), ([5, 2, 4], None, 1), ([3], 1, 1), ([4], 3, 0), ([6, 7], 12, 2**40), ([2], 2, 2**-20))


class Run(msgspec.Struct):
    k: Any
    variance: float
    settled: bool
    values: int
    given_dist_and_mean: bool
    start: str


class Axes(msgspec.Struct):
    points: list[tuple[float, float]]
    ticks: list[tuple[float, str]]
    xlabel: str
    ylabel: str


class Plot(msgspec.Struct):
    axes: list[Axes]
    saved_with_points: bool
    shown: bool
    written: bool


class Pdf(msgspec.Struct):
    texts: int
    shapes: int
    pictures: int
    png: str


def table(lab, ks, tries, scale, *, shown, twice=False):
    """Call variance_by_k with a Clustering whose variances are scripted. Returns its answer, and its runs."""
    rng = lab.random(f"table {ks}")
    # Eighths are short to print. The last table has more digits, to show any rounding.
    script = {k: [eighths / 8 * (scale or 1) for eighths in rng.sample(range(41, 72, 2), tries or 10)] for k in ks}
    script[ks[0]][0] /= 2  # The first try counts, and so does the last.
    script[ks[-1]][-1] /= 4
    script[ks[0]][len(script[ks[0]]) // 2] *= bool(scale)
    call = f"lowest = elbow.variance_by_k(values, {ks}, given_dist, given_mean{f', tries={tries}' if tries else ''})"
    lines = [
        "from autograder.checks.probes.scripted import given_dist, given_mean, script_runs",
        seeding(1),
        "# This puts a pretend Clustering in place of yours. For each k, its runs have these variances in turn.",
        f"runs = script_runs({script})",
        f"values = [(x, 0) for x in range({VALUES})]",
        *([call, "runs.clear()", call] if twice else [call]),
    ]
    trace = lab.run_case(*lines, "lowest, runs[:2000]", shown=shown, fresh=True)
    return validated(trace.values[-1], tuple[Any, list[Run]])


def expect_tries(lab, ks, tries, scale):
    """Returns the runs that were made."""
    _, runs = table(lab, ks, tries, scale, shown="*runs, sep='\\n'")
    if {repr(run.k) for run in runs} != set(map(repr, ks)):
        fail(f"ks is {ks}, but the runs had these values of k: {show([run.k for run in runs])}")
    made, wanted = [sum(run.k == k for run in runs) for k in ks], tries or 10
    if not all(count in (wanted, wanted + 1) for count in made):  # A first run to compare with does no harm.
        fail(f"Runs for each k: {mismatch(made, [wanted] * len(ks))}", mistakes.ONE_TRY if max(made) == 1 else None)
    return runs


@pytest.mark.weight(2)
def test_tries(lab):
    """variance_by_k makes `tries` settled clusterings for each k, each from its own start, with dist and mean."""
    for ks, tries, scale in TABLES:
        runs = expect_tries(lab, ks, tries, scale)
        if not all(run.settled and run.values == VALUES for run in runs):
            fail("A run was left unsettled, or was given only some of the values.")
        if not all(run.given_dist_and_mean for run in runs):
            fail("A run was not given the dist and the mean that variance_by_k was given.")
        if len(runs) > 2 * len(ks) and len({(repr(run.k), run.start) for run in runs}) <= len(ks):
            fail("All the tries with the same k had the same start.", hint="Set no seed, and give no labels.")


@pytest.mark.weight(2.5)
def test_lowest(lab):
    """variance_by_k returns the lowest variance for each k, in the order of ks."""
    for ks, tries, scale in TABLES:
        with lab.precondition():
            lowest, runs = table(lab, ks, tries, scale, shown="lowest")
            made = [[run.variance + 100 * (not run.settled) for run in runs if run.k == k] for k in ks]
            if min(map(len, made)) < min(2, tries or 10):  # Without runs to choose from, there is no lowest.
                expect_tries(lab, ks, tries, scale)
        want = list(map(min, made))
        expect(list(lowest) if isinstance(lowest, tuple) else lowest, want)
    again, _ = table(lab, ks, tries, scale, shown="lowest", twice=True)
    expect(again, want, hint="The first call was right, so something from it outlasts the call.")


def drawing(lab, shown):
    """Call plot_elbow once. Returns ks, the variances and the description of the figure."""
    rng = lab.random("drawing")
    ks = [2, *sorted(rng.sample(range(4, 12), 3))]
    variances = sorted((quarters / 4 for quarters in rng.sample(range(81, 360), len(ks))), reverse=True)
    lines = [
        "from autograder.checks.probes.plots import watch_plot",
        "# This calls plot_elbow in a temporary folder, and describes what it draws.",
        f"plot = watch_plot(elbow.plot_elbow, {ks}, {variances}, 'plot{rng.randrange(100)}.pdf')",
    ]
    return ks, variances, validated(lab.run_case(*lines, "plot", shown=shown, long=True).values[-1], Plot)


def shows(axes, xs, ys):
    """Whether each y, or its logarithm, is drawn where the axis reads x."""
    names = dict(axes.ticks)

    def drawn(x, y):
        heights = (y, math.log(y), math.log10(y), math.log2(y))
        return any(
            (same(at, x) or names.get(round(at, 6), "").strip("kK= ") == str(x))
            and any(same(height, wanted) for wanted in heights)
            for at, height in axes.points
        )

    return all(map(drawn, xs, ys))


def expect_a_figure(plot):
    if not plot.axes:
        fail("No figure with points on it was saved or left open.")


@pytest.mark.weight(1.5)
def test_points(lab):
    """plot_elbow draws each variance above its k."""
    ks, variances, plot = drawing(lab, shown="[axes['points'] for axes in plot['axes']]")
    expect_a_figure(plot)
    if not any(shows(axes, ks, variances) for axes in plot.axes):
        cause = mistakes.NO_X if shows(plot.axes[0], range(len(ks)), variances) else None
        fail(f"The points: {mismatch(plot.axes[0].points, list(zip(ks, variances, strict=True)))}", cause)


@pytest.mark.weight(1)
def test_axis_labels(lab):
    """plot_elbow labels both axes."""
    with lab.precondition():
        *_, plot = drawing(lab, shown="[(axes['xlabel'], axes['ylabel']) for axes in plot['axes']]")
        expect_a_figure(plot)
    if not any(axes.xlabel.strip() and axes.ylabel.strip() for axes in plot.axes):
        x, y = plot.axes[0].xlabel, plot.axes[0].ylabel
        # A slip can lose one label, but no small edit adds both.
        fail(f"The axes are labelled {show(x)} and {show(y)}.", replace(mistakes.NO_LABELS, repairable=bool(x or y)))


@pytest.mark.weight(1.5)
def test_saved(lab):
    """plot_elbow saves that figure under the given path."""
    with lab.precondition():
        *_, plot = drawing(lab, shown="{key: plot[key] for key in ('written', 'saved_with_points')}")
    if not plot.written:
        fail("No PDF was saved under that path.", mistakes.NOT_SAVED)
    if not plot.saved_with_points:
        fail("The saved figure has no points on it.", mistakes.SHOWN_FIRST if plot.shown else None)


@pytest.mark.weight(1.5)
def test_pdf(lab):
    """elbow.pdf is handed in, and holds a plot."""
    probe = "__import__('autograder.checks.probes.documents').checks.probes.documents.open_pdf"
    try:
        pdf = validated(lab.inspect_file("elbow.pdf", f"{probe}(data, {lab.wants_pictures})"), Pdf)
    except Crash as crash:
        raise Failure(mistakes.PDF_UNREADABLE.finding("elbow.pdf does not open as a PDF.")) from crash
    except Failure as failure:
        if failure.finding.diagnosis == MISSING_FILE.id:
            raise Failure(mistakes.PDF_MISSING.finding(str(failure)), unwritten=True) from failure
        raise
    lab.attach("Your elbow plot", pdf.png)
    if not pdf.texts or pdf.shapes < 3:
        if pdf.pictures:
            fail("elbow.pdf holds only a picture, which the checks cannot read.", mistakes.PDF_PICTURE)
        fail("elbow.pdf has no drawing with text in it.", hint="Once plot_elbow is right, run `python elbow.py` again.")
