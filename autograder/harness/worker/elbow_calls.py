"""Calls the student's elbow.py, with a stand-in for their Clustering."""

import random
import sys
from pathlib import Path
from typing import Any

from autograder.harness.spaces import POINTS
from autograder.harness.wire import plain
from autograder.harness.worker import console, modules

_script: dict[int, list[float]] = {}
_runs: list[dict[str, Any]] = []


class _Variance(float):
    """It can also be called, so that making variance a method costs nothing more here."""

    def __call__(self) -> float:
        return self


class StandIn:
    """Its run number n with k clusters has the variance _script[k][n], if all the values are equal."""

    def __init__(self, values: Any, k: int, dist: Any, mean: Any, *, labels: Any = None, settle: bool = True):
        values = tuple(values)
        variances = _script.get(k, [0.0])
        self.variance = _Variance(variances[sum(run["k"] == k for run in _runs) % len(variances)])
        _runs.append({"k": plain(k), "settled": bool(settle) and labels is None, "values": len(values)})
        _runs[-1]["luck"] = random.random()
        x, y = mean(values)
        self.k = k
        self.labels = ((x + self.variance**0.5, y),) * k
        self.clusters = (values,) + ((),) * (k - 1)

    def map(self, value: Any) -> int:
        return 0

    def classify(self, value: Any) -> Any:
        return self.labels[0]

    def relabel(self) -> None:
        pass

    def recluster(self) -> int:
        return 0


def stand_in() -> None:
    modules.run("cluster", [])
    vars(sys.modules["cluster"])["Clustering"] = StandIn


def table(values: list[Any], ks: list[int], variances: list[list[float]], tries: int | None) -> dict[str, Any]:
    _script.clear()
    _script.update(zip(ks, variances, strict=True))
    _runs.clear()
    options = {} if tries is None else {"tries": tries}
    result = sys.modules["elbow"].variance_by_k(list(values), list(ks), POINTS.dist, POINTS.mean, **options)
    return {"result": plain(result), "runs": _runs[:2000]}


def plot(ks: list[int], variances: list[float], path: str) -> dict[str, Any]:
    """Call plot_elbow, and describe the last figure that it saved, as it was at that moment."""
    from matplotlib.figure import Figure

    saved: dict[str, Any] = {"saved": False, "shown": False, "axes": []}
    savefig = Figure.savefig

    def capture(figure: Figure, fname: Any, **options: Any) -> None:
        # Rendering takes longer than all of a check. What can make it fail is an option or a formula.
        texts = [text for axes in figure.axes for text in (axes.get_title(), axes.get_xlabel(), axes.get_ylabel())]
        decorated = figure.texts or any(axes.texts or axes.legend_ for axes in figure.axes)
        if options or decorated or "$" in "".join(texts) or str(fname) != path:
            savefig(figure, fname, **options)
        else:
            Path(path).write_bytes(b"%PDF")
        saved.update(saved=True, shown="opens-window" in console.events, axes=[_axes(a) for a in figure.axes])

    Figure.savefig = capture  # type: ignore[method-assign, assignment]
    try:
        sys.modules["elbow"].plot_elbow(list(ks), list(variances), path)
    finally:
        Figure.savefig = savefig  # type: ignore[method-assign]
    console.events.discard("opens-window")  # Showing a plot is nothing to remark on here.
    return {**saved, "written": Path(path).is_file() and Path(path).stat().st_size > 0}


def _axes(axes: Any) -> dict[str, Any]:
    points = [point for line in axes.lines for point in line.get_xydata()]
    points += [point for markers in axes.collections for point in markers.get_offsets()]
    for bar in (patch for patch in axes.patches if hasattr(patch, "get_height")):
        points += [(bar.get_x() + share * bar.get_width(), bar.get_height()) for share in (0, 0.5)]
    places = axes.xaxis.get_majorticklocs()
    names = axes.xaxis.get_major_formatter().format_ticks(places)
    return {
        "points": [{"x": float(x), "y": float(y)} for x, y in points[:2000] if abs(x) + abs(y) < 1e100],
        "ticks": [{"x": float(x), "name": str(name)} for x, name in zip(places, names, strict=True)],
        "xlabel": axes.get_xlabel() or axes.figure.get_supxlabel(),
        "ylabel": axes.get_ylabel() or axes.figure.get_supylabel(),
    }
