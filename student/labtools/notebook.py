"""What lab.ipynb needs: running your programs, showing their pictures, and noticing your edits."""

import bdb
import html
import io
import os
import re
import signal
import subprocess
import sys
import threading
import time
import traceback
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any

from IPython.display import Image, display

from labtools import check_folder, points, scatter
from labtools.script import InputError, guard, startup
from labtools.script.errors import explain
from labtools.script.frames import YOUR_MODULES

WIDEST_PICTURE = 900
MOST_CHARACTERS = 200_000  # Of a program that has no guard of its own.


def set_up(shell: Any) -> Any:
    """Check the set-up, prepare each later cell, and return Otter's grader, with its verdict shortened to one line."""
    os.environ["LAB_IN_NOTEBOOK"] = "1"
    shell.set_custom_exc((BaseException,), report)
    folder = Path(__file__).parents[1]
    try:
        check_folder(folder)
    except SystemExit as problems:  # IPython would answer this with advice on leaving it.
        raise InputError(problems) from None
    from autograder.home.setup_check import missing_packages

    if problem := missing_packages(folder):
        raise InputError(problem)
    startup.check_backend()
    from otter.test_files import TestFile

    import otter

    sys.breakpointhook = sys.__breakpointhook__  # Jupyter's own does nothing unless its debugger is switched on.
    shell.events.register("pre_run_cell", before_cell)
    shell.events.register("post_run_cell", after_cell)

    class Grader(otter.Notebook):  # type: ignore[misc]
        def check(self, *arguments: Any, **options: Any) -> Any:
            with redirect_stdout(io.StringIO()) as printed:
                test = super().check(*arguments, **options)
            print(for_notebook(printed.getvalue()), end="")
            return test

    formats = shell.display_formatter.formatters
    formats["text/plain"].for_type(TestFile, lambda test, page, _cycle: page.text(verdict(test)))
    formats["text/html"].for_type(TestFile, lambda test: f"<strong>{html.escape(verdict(test))}</strong>")
    return Grader(tests_dir=str(folder / ".checker" / "otter_tests"))


def for_notebook(advice: str) -> str:
    """Turn each command for a terminal, such as `python elbow.py`, into the line that does the same in a cell."""

    def in_a_cell(command: re.Match[str]) -> str:
        words = command[1].split()
        if words[0].startswith("failing_case"):  # This one is for the debugger, which needs the cell's own process.
            return f"`%run {words[0]}`"
        return "`notebook.run(" + ", ".join(f'"{word}"' for word in words) + ")`"

    return re.sub(r"`python\s+(\w+\.py[^`]*)`", in_a_cell, advice)


def before_cell(_cell: object) -> None:
    """Guard the cell, and have it import your files afresh."""
    for name in YOUR_MODULES:
        sys.modules.pop(name, None)
    guard.start()


def after_cell(result: Any) -> None:
    guard.stop()
    error = result and result.error_in_exec
    if isinstance(error, bdb.BdbQuit) and error.__traceback__:  # Newer versions of IPython keep this from report.
        report(None, None, error, None)
    if type(error) in (NotImplementedError, bdb.BdbQuit):
        result.error_in_exec = None  # These are no mistakes, and "Run all" goes on past them.


def report(_shell: object, _kind: object, error: BaseException, _traceback: object, tb_offset: object = None) -> None:
    """Print an error in place of IPython's traceback."""
    guard.stop()
    print(for_notebook(explain(error)), file=sys.stderr)
    traceback.clear_frames(error.__traceback__)  # This frees the memory that the failed calls still hold.
    error.__traceback__ = None


def verdict(test: Any) -> str:
    if test.passed_all:
        return f"{test.name}: all the public checks pass."
    message = test.test_case_results[0].message
    if tally := message.partition("AssertionError: ")[2]:
        return f"{test.name} is not done yet. {tally}"
    return f"The checks of {test.name} could not run. {message.splitlines()[-1]}"


def run(script: str, *arguments: object) -> None:
    """Do what `python script arguments` does in a terminal, and show the pictures that it writes here."""
    before = pictures_here()
    with subprocess.Popen(
        [sys.executable, "-u", "-X", "utf8", script, *map(str, arguments)],
        env=os.environ | {"MPLBACKEND": "agg"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,  # Only some notebooks pass the stop button on, so it is always done here.
    ) as program:
        copier = threading.Thread(target=copy_output, args=[program.stdout])
        copier.start()
        try:
            while program.poll() is None:
                time.sleep(0.02)  # On Windows, the stop button could not interrupt wait().
        except KeyboardInterrupt:
            if sys.platform == "win32":
                raise
            os.killpg(program.pid, signal.SIGINT)  # The program then says where it was.
            with suppress(subprocess.TimeoutExpired):
                program.wait(3)
            raise InputError("") from None  # All has been said, but "Run all" must end here.
        finally:
            program.kill()
            copier.join()
    for _, path in sorted(pictures_here() - before):
        show(path)


def copy_output(pipe: io.BufferedReader) -> None:
    """Show what a program prints as soon as it does."""
    shown = 0
    while chunk := pipe.read1():
        if shown < MOST_CHARACTERS:
            print(for_notebook(chunk.decode(errors="replace")), end="", flush=True)
            shown += len(chunk)


def pictures_here() -> set[tuple[int, Path]]:
    """Return the pictures in this folder, each with the time at which it was written."""
    kinds = (".png", ".jpg", ".jpeg", ".pdf")
    return {(path.stat().st_mtime_ns, path) for path in Path().iterdir() if path.suffix.lower() in kinds}


def show(path: Path | str) -> None:
    """Show a picture, or the first page of a PDF."""
    import pypdfium2

    from labtools import pictures

    if Path(path).suffix.lower() == ".pdf":
        picture = pypdfium2.PdfDocument(Path(path).read_bytes())[0].render(scale=1.4).to_pil()
    else:
        picture = pictures.read(Path(path))
    picture.thumbnail((WIDEST_PICTURE, WIDEST_PICTURE))
    display(picture)  # type: ignore[no-untyped-call]


def show_rounds(clustering_class: Any, labels: list[points.Point]) -> None:
    """Draw scattered points as they start from these labels, and after each of five rounds."""
    from matplotlib.figure import Figure

    from labtools.measure import squared_error

    values = scatter.blobs()
    clustering = clustering_class(values, len(labels), points.dist, points.mean, labels=labels, settle=False)
    figure = Figure(figsize=(10, 4.6), layout="constrained")
    for number, axes in enumerate(figure.subplots(2, 3, sharex=True, sharey=True).flat):
        title = "start"
        if number > 0:
            clustering.relabel()
            title = f"round {number}: {clustering.recluster()} moved"
        scatter.draw(axes, clustering, f"{title}, variance {squared_error(clustering) / len(values):.2f}")
    figure.savefig(png := io.BytesIO(), dpi=90)
    display(Image(png.getvalue()))  # type: ignore[no-untyped-call]
