"""Name a place in the student's code, and quote it as it now stands in the file."""

import ast
import linecache
import warnings
from types import CodeType, FrameType

from labtools.script import frames


def line(frame: FrameType, number: int | None) -> str:
    """Return a place such as "cluster.py line 71, in map", with the text of that line below it."""
    code, number = frame.f_code, number or frame.f_code.co_firstlineno
    name = "the cell" if frames.is_cell(frame) else frames.file_name(frame)
    function = "" if code.co_name.startswith("<") else f", in {code.co_name}"
    if frames.is_yours(frame) and _parse(frame) is None:
        return f"{name}{function}, as it was before your last change. To use the change, import it again and rerun."
    return f"{name} line {number}{function}:\n    {linecache.getline(code.co_filename, number).strip():.200}"


def loop(frame: FrameType, number: int | None) -> str:
    """Return the place of each `while` around this line or, without any, of each `for`, or else of the line."""
    tree = _parse(frame)
    for kind in (ast.While, ast.For):
        loops = [node for node in ast.walk(tree) if isinstance(node, kind)] if tree and number else []
        if around := [node.lineno for node in loops if number in range(node.lineno, (node.end_lineno or 0) + 1)]:
            return "\n".join(line(frame, first) for first in around)
    return line(frame, number)


def _parse(frame: FrameType) -> ast.Module | None:
    """Return the frame's source as a tree, or None if its function has been changed or moved since it was loaded."""
    path = frame.f_code.co_filename
    linecache.checkcache(path)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Python gave any warnings when it loaded the file.
            tree = ast.parse("".join(linecache.getlines(path)))
            is_current = frames.is_cell(frame) or _holds(compile(tree, path, "exec"), frame.f_code)
    except (SyntaxError, ValueError):
        return None
    return tree if is_current else None


def _holds(outer: CodeType, code: CodeType) -> bool:
    return outer == code or any(_holds(inner, code) for inner in outer.co_consts if isinstance(inner, CodeType))
