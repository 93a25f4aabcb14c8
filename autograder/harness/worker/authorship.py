"""Works out which lines of a file the student wrote for each task."""

import ast
import builtins
import difflib
from collections.abc import Iterator, Sequence
from typing import Any

from autograder.harness.worker import layout

TaskRow = tuple[str, Sequence[str], str]  # A task's name, its functions, and the line that opens its block.
OPERATIONS = (ast.Call, ast.BinOp, ast.BoolOp, ast.Compare, ast.Subscript, ast.For, ast.While, ast.AugAssign)


def written(lines: list[str], tree: ast.Module, skeleton: str, tasks: Sequence[TaskRow]) -> dict[str, dict[str, Any]]:
    """For each task, the numbers of its lines in each function. The helpers that those lines call are included."""
    given_lines = skeleton.split("\n")
    given = {function.name: given_lines[function.start : function.end] for function in layout.functions(given_lines)}
    nodes = definitions(tree)
    own = {name: _own_statements(node, lines, given.get(name, [])) for name, node in nodes.items()}
    found = {}
    for task in tasks:
        statements = {
            name: [each for each in own[name] if _belongs(each.lineno, nodes[name], lines, name, task, tasks)]
            for name in task[1]
            if name in own
        }
        pending = [statement for some in statements.values() for statement in some]
        while pending and nodes.keys() - given:  # Without functions of the student's own, there is no helper to find.
            used = {getattr(node, "id", None) or getattr(node, "attr", None) for node in ast.walk(pending.pop())}
            for helper in [name for name in nodes if nodes[name].name in used and name not in (*given, *statements)]:
                statements[helper] = own[helper]
                pending += own[helper]
        found[task[0]] = {
            name: [line for statement in some for line in opening_lines(statement)]
            for name, some in statements.items()
            if some
        }
    return found


def is_empty(node: ast.stmt) -> bool:
    """Whether this is a function that has nothing but a docstring."""
    return isinstance(node, ast.FunctionDef) and len(node.body) == 1 and ast.get_docstring(node) is not None


def is_an_attempt(functions: dict[str, ast.FunctionDef], own_lines: dict[str, list[int]]) -> bool:
    """Whether these lines work something out from what they are given, as a constant answer does not."""
    if any(function.name == "__init__" for function in functions.values()):  # Its work may be to store constants.
        return True
    own = [each for name, node in functions.items() for each in statements_in(node) if each.lineno in own_lines[name]]
    nodes = [node for statement in own for node in ast.walk(statement)]
    parameters = {parameter.arg for function in functions.values() for parameter in function.args.args}
    names = [node for node in nodes if isinstance(node, ast.Name)]
    variables = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    reads_input = any(
        name.id in parameters or not (name.id in variables or hasattr(builtins, name.id)) for name in names
    )
    return (reads_input or not parameters) and any(isinstance(node, OPERATIONS) for node in nodes)


def editable(function: ast.FunctionDef, own_lines: Sequence[int]) -> list[ast.stmt]:
    """The student's statements, and any placeholder that is left among them. One may look like any last statement."""
    blocks = [node.body for node in (function, *statements_in(function)) if hasattr(node, "body")]
    blocks = [block for block in blocks if any(statement.lineno in own_lines for statement in block)]
    left = [each for block in blocks for each in block if each is block[-1] or _is_placeholder(each)]
    left += [each for each in statements_in(function) if isinstance(each, ast.Pass)]
    return [each for each in statements_in(function) if each.lineno in own_lines or each in left]


def definitions(tree: ast.Module) -> dict[str, ast.FunctionDef]:
    """The functions and methods, each by its dotted name."""
    found: dict[str, ast.FunctionDef] = {}
    for node in tree.body:
        prefix, members = (f"{node.name}.", node.body) if isinstance(node, ast.ClassDef) else ("", [node])
        found |= {prefix + member.name: member for member in members if isinstance(member, ast.FunctionDef)}
    return found


def statements_in(node: ast.AST) -> Iterator[ast.stmt]:
    """Every statement inside this one, in the order of the file."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child
        if not isinstance(child, ast.expr):
            yield from statements_in(child)


def opening_lines(statement: ast.stmt) -> range:
    """The numbers of a statement's lines, without those of the blocks under it."""
    inner = next(statements_in(statement), None)
    last = max(inner.lineno - 1, statement.lineno) if inner else statement.end_lineno
    return range(statement.lineno, (last or statement.lineno) + 1)


def _own_statements(function: ast.FunctionDef, lines: list[str], given: list[str]) -> list[ast.stmt]:
    """Those that do something, and that the skeleton does not have."""
    before = list(map(layout.without_comment, given))
    after = list(map(layout.without_comment, lines[function.lineno - 1 : function.end_lineno]))
    matches = difflib.SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    kept = {function.lineno + match.b + offset for match in matches for offset in range(match.size)}
    kept |= {number for number, line in enumerate(after, function.lineno) if not line}
    return [each for each in statements_in(function) if not _is_idle(each) and not kept >= set(opening_lines(each))]


def _is_idle(statement: ast.stmt) -> bool:
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_docstring or _is_placeholder(statement) or isinstance(statement, ast.Pass)


def _is_placeholder(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Raise) and "NotImplementedError" in ast.dump(statement)


def _belongs(
    line: int, function: ast.FunctionDef, lines: list[str], name: str, task: TaskRow, tasks: Sequence[TaskRow]
) -> bool:
    """In a function that tasks share, a line is the task's whose block opened last, or else the first task's."""
    sharing = [each for each in tasks if name in each[1]]
    numbers = range(function.lineno, (function.end_lineno or 0) + 1)
    openings = [
        next((number for number in numbers if block and lines[number - 1].strip().startswith(block)), None)
        for _, _, block in sharing[1:]
    ]
    if None in openings:  # The student has rewritten such a line, so the function cannot be divided.
        return True
    return task == sharing[sum(opening <= line for opening in filter(None, openings))]
