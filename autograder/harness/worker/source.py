"""Compiles a student's file, one top-level statement at a time, with any function that cannot be read replaced.

This runs in a worker before any student code does, because a hostile file can crash or stall a parser.
"""

import __future__

import ast
import base64
import marshal
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autograder.harness.worker import versions

MAX_REPAIRS = 20
DEFINITION = re.compile(r"\s*(?:async\s+)?(def|class)\s+(\w+)")
MERGE_MARKER = re.compile(r"[<=>|]{7}")

# A line's number, what is wrong with it, and whether a newer Python would accept it.
Problem = tuple[int, str, bool]


@dataclass
class Function:
    """Where a function or method stands, judged by indentation alone."""

    name: str  # With its class, if it has one.
    start: int  # These are indices into the file's lines.
    end: int


def prepare(file: str, source: str, skeleton: str, blocks: list[str], python: str) -> dict[str, Any]:
    """The compiled statements and the problems that were met. There are no statements if it is beyond repair."""
    version = versions.parse(python)
    lines = source.split("\n")
    problems: list[dict[str, Any]] = []

    def check(some_lines: list[str]) -> Problem | None:
        return _problem("\n".join(some_lines), version)

    while problem := check(lines):
        if len(problems) == MAX_REPAIRS:
            return {"statements": [], "problems": problems[:1], "imports": []}
        problems.append(_repair(lines, problem, blocks, check))
    tree = ast.parse("\n".join(lines))
    for found in problems:
        if found["function"] and not found["block"]:
            _restore(tree, ast.parse(skeleton), found["function"])
    statements = [
        {
            "line": node.lineno,
            "end": node.end_lineno,
            "kind": type(node).__name__,
            "code": base64.b64encode(marshal.dumps(_compile(ast.Module([node], []), file))).decode(),
        }
        for node in tree.body
    ]
    return {"statements": statements, "problems": problems, "imports": _imports(tree)}


def _compile(tree: ast.Module, file: str = "") -> Any:
    """Annotations are never evaluated, as in the newest Pythons."""
    return compile(tree, file, "exec", __future__.annotations.compiler_flag, dont_inherit=True)


def _problem(source: str, version: tuple[int, int]) -> Problem | None:
    try:
        _compile(tree := ast.parse(source))
    except SyntaxError as error:
        message = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
        return error.lineno or 1, f"{type(error).__name__}: {message}", False
    except ValueError as error:
        return source.count("\n", 0, source.find("\0")) + 1, str(error), False
    too_new = versions.too_new(source, tree, version)
    return (*too_new, True) if too_new else None


def _repair(
    lines: list[str], problem: Problem, blocks: list[str], check: Callable[[list[str]], Problem | None]
) -> dict[str, Any]:
    """Replace the smallest part that holds the problem, keeping the line numbers. Say what was replaced."""

    def check_alone(function: Function, text: list[str]) -> Problem | None:
        opening = ["class _:"] * ("." in function.name)
        found = check(opening + text[function.start : function.end])
        return found and (found[0] + function.start - len(opening), *found[1:])

    # An unclosed bracket or string is noticed late, so an earlier function that fails alone is the cause.
    culprit = None
    for function in _functions(lines):
        if function.start >= problem[0]:
            break
        if (own := check_alone(function, lines)) or problem[0] <= function.end:
            culprit, problem = function, own or problem
            break
    line = max(1, min(problem[0], len(lines)))
    found = {"line": line, "message": problem[1], "too_new": problem[2], "function": "", "block": ""}
    failing = f"raise SyntaxError({f'line {line} cannot be read'!r})"
    if not culprit:
        definition = DEFINITION.match(lines[line - 1])
        if definition and definition[1] == "class":
            lines[line - 1] = f"class {definition[2]}:"
        else:
            _replace(lines, line - 1, _block_end(lines, line - 1, len(lines), operator.le), "")
        return found
    for index in range(culprit.start, culprit.end):
        if (block := lines[index].partition("#")[0].strip()) in blocks:
            end = _block_end(lines, index, culprit.end, operator.eq)
            if index < line <= end:
                _replace(lines, index, end, f"{' ' * _indent(lines[index])}{block} {failing}")
                return found | {"function": culprit.name, "block": block}
    owner, _, name = culprit.name.rpartition(".")
    _replace(lines, culprit.start, culprit.end, f"{'    ' * bool(owner)}def {name}(*args, **kwargs): {failing}")
    return found | {"function": culprit.name}


def _functions(lines: list[str]) -> list[Function]:
    functions: list[Function] = []
    owner, depth = "", None  # The class that is open, and the indentation of the function that is open.
    for index, line in enumerate(lines):
        definition, indent = DEFINITION.match(line), _indent(line)
        top_level = indent == 0 and re.match(r"\w", line) and (not lines[index - 1].strip() or "__name__" in line)
        if not (top_level or (definition and (depth is None or indent <= depth + 1))):
            continue
        start = index
        while definition and start and lines[start - 1].lstrip().startswith("@"):
            start -= 1
        if depth is not None:
            functions[-1].end, depth = start, None
        if indent == 0:
            owner = definition[2] if definition and definition[1] == "class" else ""
        if definition and definition[1] == "def" and (owner or indent == 0):
            functions.append(Function(f"{owner}.{definition[2]}".lstrip("."), start, len(lines)))
            depth = indent
    return functions


def _block_end(lines: list[str], opening: int, limit: int, ends: Callable[[int, int], bool]) -> int:
    """The index of the first line of code after the block. `ends` compares its indentation with the opening line's."""
    for index in range(opening + 1, limit):
        is_code = lines[index].strip()[:1] not in "#)]}" and not MERGE_MARKER.match(lines[index])
        if is_code and ends(_indent(lines[index]), _indent(lines[opening])):
            return index
    return limit


def _indent(line: str) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip())


def _replace(lines: list[str], start: int, end: int, text: str) -> None:
    lines[start:end] = [text] + [""] * (end - start - 1)


def _restore(tree: ast.Module, skeleton: ast.Module, name: str) -> None:
    """Put the skeleton's version in place of a replaced function, because other tasks may need its given code."""
    body, given_body = tree.body, skeleton.body
    for step in name.split("."):
        mine = next((node for node in body if getattr(node, "name", "") == step), None)
        given = next((node for node in given_body if getattr(node, "name", "") == step), None)
        if not (mine and given):
            return
        if isinstance(mine, ast.ClassDef) and isinstance(given, ast.ClassDef):
            body, given_body = mine.body, given.body
        else:
            for node in ast.walk(given):
                ast.copy_location(node, mine)
            body[body.index(mine)] = given


def _imports(tree: ast.Module) -> list[str]:
    """Every module that the file imports, and everything that it imports from one, as dotted names."""
    names = []
    for node in ast.walk(tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names += [prefix + alias.name for alias in node.names]
    return names
