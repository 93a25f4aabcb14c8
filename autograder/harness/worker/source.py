"""Compiles a student's file, one top-level statement at a time, with any function that cannot be read replaced.

This runs in a worker before any student code does, because a hostile file can crash or stall a parser.
"""

import ast
import base64
import itertools
import marshal
import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

from autograder.harness.worker import authorship, layout, versions
from autograder.harness.worker.authorship import TaskRow
from autograder.harness.worker.layout import Function
from autograder.harness.worker.loader import compiled

MAX_PROBLEMS = 20

# A line's number, what is wrong with it, and whether a newer Python would accept it.
Problem = tuple[int, str, bool]


def prepare(file: str, source: str, skeleton: str, tasks: Sequence[TaskRow], python: str) -> dict[str, Any]:
    """The compiled statements and the problems that were met. There are no statements if nothing can be read."""
    version, lines = versions.parse(python), source.split("\n")
    given = [function.name for function in layout.functions(skeleton.split("\n"))]
    problems = [_set_aside_method(lines, each) for each in layout.functions(lines, given) if each.misplaced]

    def check(some_lines: list[str]) -> Problem | None:
        parsed = _parse("\n".join(some_lines), version)
        return None if isinstance(parsed, ast.Module) else parsed

    while not isinstance(tree := _parse("\n".join(lines), version), ast.Module):
        if len(problems) >= MAX_PROBLEMS:
            return {"problems": problems[:1]}
        problems.append(_set_aside(lines, layout.functions(lines, given), tree, [task[2] for task in tasks], check))
    written = authorship.written(lines, tree, skeleton, tasks)
    for found in problems:
        if found["function"] and not found["block"]:
            _restore(tree, ast.parse(skeleton), found["function"])
    statements = [
        {
            "line": node.lineno,
            "end": node.end_lineno,
            "kind": type(node).__name__,
            "code": base64.b64encode(marshal.dumps(compiled(ast.Module([node], []), file))).decode(),
        }
        for node in tree.body
    ]
    return {
        "statements": statements,
        "problems": problems,
        "imports": _imports(tree),
        "written": written,
        "readable": "\n".join(lines) if problems else "",
    }


def _parse(source: str, version: tuple[int, int]) -> ast.Module | Problem:
    try:
        compiled(tree := ast.parse(source))
    except SyntaxError as error:
        message = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
        return error.lineno or 1, f"{type(error).__name__}: {message}", False
    except ValueError as error:
        return source.count("\n", 0, source.find("\0")) + 1, str(error), False
    for function, below in itertools.pairwise(tree.body):
        if authorship.is_empty(function) and isinstance(below, (ast.For, ast.While, ast.Assign, ast.Expr)):
            lines = source.split("\n")
            if all(line.strip() for line in lines[function.end_lineno : below.lineno]):
                return below.lineno, "This line is not indented, so it is outside the function above it.", False
    too_new = versions.too_new(source, tree, version)
    return (*too_new, True) if too_new else tree


def _set_aside_method(lines: list[str], method: Function) -> dict[str, Any]:
    """Python may well accept such a file, but its class would lack this method, and perhaps all those below."""
    owner, _, name = method.name.rpartition(".")
    line = next(index for index in range(method.start, method.end) if layout.DEFINITION.match(lines[index])) + 1
    _replace_function(lines, method, line)
    message = f"{name} is not indented like the other methods, so it is not part of the class {owner}."
    return {"line": line, "message": message, "function": method.name, "block": ""}


def _set_aside(
    lines: list[str],
    functions: list[Function],
    problem: Problem,
    blocks: list[str],
    check: Callable[[list[str]], Problem | None],
) -> dict[str, Any]:
    """Replace the smallest part that holds the problem, keeping the line numbers. Say what was replaced."""

    def check_alone(function: Function) -> Problem | None:
        own, is_method = lines[function.start : function.end], "." in function.name
        found = check(["class _:", *own, f"{function.margin}pass"] if is_method else ["", *own])
        if found and found[0] > len(own) + 1:  # It is noticed only below the function, so find a line within it.
            code = [number for number, line in enumerate(own, 2) if layout.is_code(line)]
            found = code[-1], *found[1:]
            for number in [number for number in code if is_method and not layout.indentation(own[number - 2])][:1]:
                found = number, "This line is not indented, so it ends the class too early.", False
        return found and (found[0] + function.start - 1, *found[1:])

    # An unclosed bracket or string is noticed late, so an earlier function that fails alone is the cause.
    culprit = None
    for function in functions:
        if function.start >= problem[0]:
            break
        if (own := check_alone(function)) or problem[0] <= function.end:
            culprit, problem = function, own or problem
            break
    line = max(1, min(problem[0], culprit.end if culprit else len(lines)))
    found = {"line": line, "message": problem[1], "too_new": problem[2], "function": "", "block": ""}
    if not culprit:
        definition = layout.DEFINITION.match(lines[line - 1])
        if definition and definition[1] == "class":
            bases = re.match(r"\s*\(\w+(, *\w+)*\)", lines[line - 1][definition.end() :])
            lines[line - 1] = f"class {definition[2]}{bases[0] if bases else ''}:"
        else:
            _replace(lines, line - 1, layout.block_end(lines, line - 1, len(lines), operator.le), "")
        return found
    for index in range(culprit.start, culprit.end):
        if (block := layout.without_comment(lines[index])) and block in blocks:
            end = layout.block_end(lines, index, culprit.end, operator.eq)
            if index < line <= end:
                _replace(lines, index, end, f"{layout.leading_space(lines[index])}{block} {_failing(line)}")
                return found | {"function": culprit.name, "block": block}
    _replace_function(lines, culprit, line)
    return found | {"function": culprit.name}


def _failing(line: int) -> str:
    return f"raise SyntaxError('line {line} cannot be read')"


def _replace_function(lines: list[str], function: Function, line: int) -> None:
    header = f"{function.margin}def {function.name.rpartition('.')[2]}(*args, **kwargs):"
    _replace(lines, function.start, function.end, f"{header} {_failing(line)}")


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
    for node in authorship.statements_in(tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names += [prefix + alias.name for alias in node.names]
    return names
