"""Calls plot_elbow, lets it really draw, and describes its figure."""

import sys
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from autograder.checks.probes import backend, in_temporary_folder

MAX_POINTS = 2000


@in_temporary_folder()
def watch_plot(plot: Callable[..., None], ks: list[int], variances: list[float], path: str) -> dict[str, Any]:
    """The figure is described as it was when it was saved or, if that one is blank, when it was last open."""
    found: dict[str, Any] = {"saved": [], "open": [], "shown": False}
    savefig = Figure.savefig

    def watched_savefig(figure: Figure, *args: Any, **options: Any) -> None:
        tracer = sys.gettrace()
        sys.settrace(None)  # The search for a repair traces every call, which would slow the drawing down.
        try:
            savefig(figure, *args, **options)
            found["saved"] = _describe(figure)
        finally:
            sys.settrace(tracer)

    def look_at_open_figures() -> None:
        found["open"] += [axes for number in plt.get_fignums() for axes in _describe(plt.figure(number))]

    plt.close("all")
    plt.switch_backend(f"module://{backend.__name__}")
    backend.on_show[:] = [look_at_open_figures, lambda: found.update(shown=not found["saved"])]
    Figure.savefig = watched_savefig  # type: ignore[method-assign, assignment]
    try:
        plot(ks, variances, path)
    finally:
        Figure.savefig = savefig  # type: ignore[method-assign]
    if not found["saved"]:
        look_at_open_figures()
    return {
        "axes": found["saved"] or found["open"],
        "saved_with_points": bool(found["saved"]),
        "shown": found["shown"],
        "written": Path(path).is_file() and Path(path).read_bytes().startswith(b"%PDF"),
    }


def _describe(figure: Figure) -> list[dict[str, Any]]:
    """Those of its axes that have something on them."""
    return [described for described in map(_axes, figure.axes) if described["points"]]


def _points(axes: Any) -> Iterator[Any]:
    """All that is drawn in the data's coordinates. Guide lines, such as those of axhline, are in others."""
    for line in axes.lines:
        if line.get_transform() is axes.transData:
            yield from line.get_xydata()
    for collection in axes.collections:
        if collection.get_offset_transform() is axes.transData:  # Markers.
            yield from collection.get_offsets()
        elif collection.get_transform() is axes.transData:  # Upright lines and filled areas.
            yield from (corner for path in collection.get_paths() for corner in path.vertices)
    for bar in (patch for patch in axes.patches if hasattr(patch, "get_height")):
        yield from ((bar.get_x() + share * bar.get_width(), bar.get_height()) for share in (0.5, 0))


def _axes(axes: Any) -> dict[str, Any]:
    points = islice(_points(axes), MAX_POINTS)
    places = axes.xaxis.get_majorticklocs()
    names = axes.xaxis.get_major_formatter().format_ticks(places)
    return {
        "points": [(float(x), float(y)) for x, y in points if abs(x) + abs(y) < 1e100],
        "ticks": [(float(x), str(name)) for x, name in zip(places, names, strict=True)],
        "xlabel": axes.get_xlabel() or axes.figure.get_supxlabel(),
        "ylabel": axes.get_ylabel() or axes.figure.get_supylabel(),
    }
