"""What lab.ipynb needs: running your programs, showing their pictures, and noticing your edits."""

import html
import io
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pypdfium2
from IPython.display import Image, display
from matplotlib.figure import Figure

from labtools import pictures, points, scatter
from labtools.measure import squared_error
from labtools.script import clear_errors

YOUR_MODULES = ("cluster", "elbow", "recolor")
PATIENCE = 60  # Seconds that a program may take.
LONGEST_OUTPUT = 20_000
WIDEST_PICTURE = 900


def set_up(shell: Any) -> None:
    """Have each cell import your files afresh, and shorten Otter's verdict to one line."""
    from otter.test_files import TestFile

    if forget_your_modules not in shell.events.callbacks["pre_run_cell"]:
        shell.events.register("pre_run_cell", forget_your_modules)
    formats = shell.display_formatter.formatters
    formats["text/plain"].for_type(TestFile, lambda test, page, _cycle: page.text(verdict(test)))
    formats["text/html"].for_type(TestFile, lambda test: f"<strong>{html.escape(verdict(test))}</strong>")


def forget_your_modules(_cell: object) -> None:
    for name in YOUR_MODULES:
        sys.modules.pop(name, None)


def verdict(test: Any) -> str:
    if test.passed_all:
        return f"{test.name}: all the public checks pass."
    message = test.test_case_results[0].message
    if tally := message.partition("AssertionError: ")[2]:
        return f"{test.name} is not done yet. {tally}"
    return f"The checks of {test.name} could not run. {message.splitlines()[-1]}"


@contextmanager
def if_written() -> Iterator[None]:
    """Say so in one line, in place of a traceback, on reaching a task that is not written yet."""
    try:
        with clear_errors():
            yield
    except SystemExit as stop:
        print(stop)


def run(script: str, *arguments: object) -> None:
    """Do what `python script arguments` does in a terminal, and show the pictures that it writes here."""
    before = pictures_here()
    command = [sys.executable, "-u", "-X", "utf8", script, *map(str, arguments)]
    with tempfile.TemporaryFile() as output:
        try:
            subprocess.run(
                command,
                env=os.environ | {"MPLBACKEND": "agg"},  # No windows.
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                timeout=PATIENCE,
            )
        except subprocess.TimeoutExpired:
            output.write(f"\nStopped after {PATIENCE} seconds. Is there a loop that never ends?\n".encode())
        output.seek(max(0, output.tell() - LONGEST_OUTPUT))
        print(output.read().decode(errors="replace"), end="")
    for _, path in sorted(pictures_here() - before):
        show(path)


def pictures_here() -> set[tuple[int, Path]]:
    """Return the pictures in this folder, each with the time at which it was written."""
    kinds = (".png", ".jpg", ".jpeg", ".pdf")
    return {(path.stat().st_mtime_ns, path) for path in Path().iterdir() if path.suffix.lower() in kinds}


def show(path: Path | str) -> None:
    """Show a picture, or the first page of a PDF."""
    if Path(path).suffix.lower() == ".pdf":
        picture = pypdfium2.PdfDocument(Path(path).read_bytes())[0].render(scale=1.4).to_pil()
    else:
        picture = pictures.read(Path(path))
    picture.thumbnail((WIDEST_PICTURE, WIDEST_PICTURE))
    display(picture)  # type: ignore[no-untyped-call]


def show_rounds(clustering_class: Any, labels: list[points.Point]) -> None:
    """Draw scattered points as they start from these labels, and after each of five rounds."""
    values = scatter.blobs()
    clustering = clustering_class(values, len(labels), points.dist, points.mean, labels=labels, settle=False)
    figure = Figure(figsize=(10, 4.6), layout="constrained")
    for number, axes in enumerate(figure.subplots(2, 3).flat):
        title = "start"
        if number > 0:
            clustering.relabel()
            title = f"round {number}: {clustering.recluster()} moved"
        scatter.draw(axes, clustering, f"{title}, variance {squared_error(clustering) / len(values):.2f}")
    figure.savefig(png := io.BytesIO(), dpi=90)
    display(Image(png.getvalue()))  # type: ignore[no-untyped-call]
