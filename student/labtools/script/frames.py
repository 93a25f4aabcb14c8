"""Tell the student's code from all other code. A frame is Python's record of one call that is running."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from types import FrameType

YOUR_MODULES = ("cluster", "elbow", "recolor")
GIVEN_FUNCTIONS = ("main", "recolor")
GIVEN_MODULES = ("labtools.notebook", "importlib._bootstrap", "_frozen_importlib")
DEBUGGERS = ("bdb", "pdb", "pydevd", "_pydevd")

# The guard keeps here the call of the student's that it last found to be taking the time.
slow_call: FrameType | None = None


def stack(frame: FrameType | None) -> Iterator[FrameType]:
    """Yield the frame, then its caller, and so on."""
    while frame:
        yield frame
        frame = frame.f_back


def file_name(frame: FrameType) -> str:
    return frame.f_code.co_filename.replace("\\", "/").rpartition("/")[2]


def is_cell(frame: FrameType) -> bool:
    return _module(frame) == "__main__" and "get_ipython" in frame.f_globals


def is_yours(frame: FrameType) -> bool:
    """Return whether the frame runs code from a file that students edit, or from a notebook cell."""
    name = file_name(frame).removesuffix(".py")
    return is_cell(frame) or (name in YOUR_MODULES and _module(frame) in (name, "__main__"))


def your_calls(innermost_first: Iterable[FrameType]) -> Iterator[FrameType]:
    """Yield the student's running calls, innermost first, back to the given code that started them.

    What called that given code is left out, so that it is not blamed for a large photo or a slow import.
    """
    for frame in innermost_first:
        if frame.f_code.co_name in GIVEN_FUNCTIONS or _module(frame).startswith(GIVEN_MODULES):
            return
        if is_yours(frame):
            yield frame


def is_debugged(frame: FrameType) -> bool:
    return bool(frame.f_trace) or _module(frame).startswith(DEBUGGERS)


def waits_for_a_person(innermost_first: list[FrameType]) -> bool:
    """Return whether a plot's window is open, or the student's code that is running asks for input."""
    call = next(your_calls(innermost_first), None)
    shows = any(frame.f_code.co_name == "show" and not is_yours(frame) for frame in innermost_first)
    return shows or (call is not None and "input" in call.f_code.co_names)


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))
