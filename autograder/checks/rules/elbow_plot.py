"""Extra 3: the table, the figure and the handed-in PDF."""

import math
from itertools import accumulate
from statistics import fmean
from typing import Any

from autograder.harness.crashes import Crash
from autograder.harness.failure import Failure, expect, fail, same, show
from autograder.harness.lab import Lab


def verify_table(lab: Lab, ks: list[int], runs: list[list[float]], want: list[float], tries: int | None = None) -> None:
    answer = lab.variance_by_k(ks, runs, tries)
    got, made = answer["result"], answer["runs"]
    if not all(run["settled"] and run["values"] == 30 for run in made):
        fail("A run was given labels, settle=False or only some of the values.", {"elbow-unsettled": True})
    if len({(run["k"], run["luck"]) for run in made}) < len(made):
        fail("Several tries with the same k drew the same random numbers.", {"elbow-same-start": True})
    used = [variances[: tries or 10] for variances in runs]
    signs = {
        "returns-nothing": got is None,
        "elbow-ignores-ks": {run["k"] for run in made} != set(ks),
        "elbow-one-try": len(made) == len(ks),
        "elbow-ignores-tries": len(made) != len(ks) * (tries or 10),
        "elbow-best-carried-over": same(got, list(accumulate(want, min))),
        "elbow-not-lowest": any(same(got, list(map(pick, used))) for pick in (max, fmean, lambda run: run[-1])),
    }
    got = list(got) if isinstance(got, tuple) else got
    expect(got, want, signs, hint="Return a list with one number for each k, in the order of ks.")


def verify_figure(lab: Lab, ks: list[int], variances: list[float], path: str) -> None:
    figure = lab.plot_elbow(ks, variances, path)
    if not figure["saved"] or not figure["written"]:
        fail(f"No figure was saved as {path}.", {"elbow-not-saved": True})
    drawn = [axes for axes in figure["axes"] if axes["points"]]
    if not drawn:
        hint = "Draw first, then save the same figure."
        fail("The saved figure has no points on it.", {"elbow-shown-first": figure["shown"]}, hint=hint)
    right = [axes for axes in drawn if _shows(axes, ks, variances)]
    if not right:
        signs = {
            "elbow-no-x": _shows(drawn[0], range(len(ks)), variances),
            "elbow-ignores-ks": _shows(drawn[0], range(1, len(ks) + 1), variances),
            "elbow-swapped": _shows(drawn[0], variances, ks),
        }
        points = [(point["x"], point["y"]) for point in drawn[0]["points"]]
        fail(f"The saved figure shows {show(points)}.", signs, hint="Plot each variance above its k.")
    if not any(axes["xlabel"].strip() and axes["ylabel"].strip() for axes in right):
        detail = (
            f"In the saved figure, the axes are labelled {show(right[0]['xlabel'])} and {show(right[0]['ylabel'])}."
        )
        fail(detail, {"elbow-no-labels": True})


def _shows(axes: dict[str, Any], xs: Any, ys: Any) -> bool:
    """Whether each y, or its logarithm, is drawn where the axis reads x."""
    names = {tick["x"]: tick["name"] for tick in axes["ticks"]}

    def drawn(x: float, y: float) -> bool:
        heights = (y, math.log(y), math.log10(y), math.log2(y))
        return any(
            (same(point["x"], x) or names.get(round(point["x"], 6), "").strip("kK= ") == str(x))
            and any(same(point["y"], height) for height in heights)
            for point in axes["points"]
        )

    return all(map(drawn, xs, ys))


def verify_pdf(lab: Lab) -> None:
    try:
        found = lab.pdf("elbow.pdf")
    except Crash as crash:
        raise Failure("elbow.pdf does not open as a PDF.", "pdf-unreadable") from crash
    except Failure as failure:
        if failure.diagnosis == "missing-file":
            raise Failure(failure.detail, "pdf-missing", unwritten=True) from failure
        raise
    if not found["texts"] or found["shapes"] < 3:
        if found["pictures"]:
            fail("elbow.pdf holds only a picture, which the checks cannot read.", {"pdf-picture": True})
        fail("elbow.pdf has no drawing with text in it.", {"pdf-blank": True})
