"""Report an error in a few clear lines instead of a traceback."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from labtools.script import frames

PACKAGES = ("matplotlib", "numpy", "PIL", "psutil", "pypdfium2", "otter")  # What the programs and cells import.


class InputError(Exception):
    """A file or an argument cannot be used. The message says why."""


class Stopped(BaseException):
    """The guard has stopped the student's code. Like KeyboardInterrupt, this gets past `except Exception`."""


class OutOfTime(Stopped):
    def __str__(self) -> str:
        return (
            "Your code was stopped because it ran far too long. Is there a loop that never ends?\n"
            "If it only needs more time, begin with: from labtools.script import guard; guard.SECONDS = 600"
        )


class OutOfMemory(Stopped):
    def __str__(self) -> str:
        return "Your code was stopped because it took far too much memory. Is there a list that never stops growing?"


def in_notebook() -> bool:
    """Return whether this is a cell of lab.ipynb, or a program that a cell has started."""
    return "LAB_IN_NOTEBOOK" in os.environ


def run_by_notebook() -> bool:
    return in_notebook() and "IPython" not in sys.modules


@contextmanager
def clear_errors() -> Iterator[None]:
    """End the program with one line on bad input, or on reaching a task that is not written yet."""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")  # Print ? for any letter that this console cannot show.
    try:
        yield
    except (NotImplementedError, InputError, OSError) as error:
        raise SystemExit(explain(error)) from error


def explain(error: BaseException) -> str:
    """Return what went wrong and, if the mistake is in code, the line."""
    import bdb
    import traceback

    from labtools.script import places

    if type(error) is NotImplementedError:
        return f"This needs {str(error) or 'one of the tasks'}, which is not written yet."
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        return f"{where}{error.strerror or error}"
    if isinstance(error, ModuleNotFoundError) and error.name in PACKAGES:
        from autograder.home.setup_check import install_advice

        return f"{error.name} is not installed. {install_advice(Path(__file__).parents[2])}"
    if isinstance(error, bdb.BdbQuit):
        advice = "The debugger was closed, and that ends the run. Take breakpoint() out when you no longer need it."
        if run_by_notebook():
            advice += "\nnotebook.run cannot take the debugger's commands. To step through, call your code from a cell."
        return advice

    steps = dict(traceback.walk_tb(error.__traceback__))  # The line of each call, from the outermost.
    calls = list(frames.your_calls(reversed(steps)))
    if isinstance(error, (Stopped, KeyboardInterrupt)):
        calls = [call for call in calls if call is frames.slow_call] or calls[:1]
        return "\n".join([*(places.loop(call, steps[call]) for call in calls), str(error) or "You stopped it."])

    what = "".join(traceback.TracebackException.from_exception(error).format_exception_only()).rstrip()[:1000]
    if isinstance(error, SyntaxError) or not steps:  # The message of a syntax error has its line already.
        return what
    if not calls:
        what += "\nThis can come from a wrong answer that your class gave earlier. Try `python check.py`."
    # The mistake may be in any of the calls that were running, so show the last few, each line once.
    yours = list(filter(frames.is_yours, steps)) or list(steps)[-1:]
    lines = {(frame.f_code, steps[frame]): frame for frame in yours}
    return "\n".join([*(places.line(frame, steps[frame]) for frame in list(lines.values())[-8:]), what])
