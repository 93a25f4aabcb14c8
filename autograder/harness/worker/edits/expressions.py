"""Edits of a whole expression: its brackets, the order of its parts, one more or less, and where its result goes."""

import ast
import inspect
import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from autograder.harness.worker.edits import Change, Kind
from autograder.harness.worker.edits.words import Scope
from autograder.harness.worker.layout import without_comment

Replacement = tuple[Any, str, Kind]  # A node, and the text to put in its place.


def changes(scope: Scope, reached: Collection[int]) -> Iterator[Change]:
    """`reached` holds the numbers of the student's lines that the failing case ran."""
    lines = scope.lines
    for node in _nodes(scope.node):
        if (node.target if isinstance(node, ast.comprehension) else node).lineno in reached:
            for old, text, kind in (*_expressions(scope, node), *_after_an_error(scope, node), *_results(scope, node)):
                first, last = lines[old.lineno - 1].encode(), lines[old.end_lineno - 1].encode()
                new = first[: old.col_offset].decode() + text + last[old.end_col_offset :].decode()
                yield Change(kind, old.lineno, old.lineno - 1, old.end_lineno, new.split("\n"))


def _nodes(node: Any) -> Iterator[Any]:
    """Python's versions disagree about positions inside an f-string, so that is left whole."""
    if isinstance(node, (ast.stmt, ast.expr, ast.comprehension)):
        yield node
    if not isinstance(node, ast.JoinedStr):
        for child in ast.iter_child_nodes(node):
            yield from _nodes(child)


def _text(lines: list[str], node: Any) -> str:
    rows = [line.encode() for line in lines[node.lineno - 1 : node.end_lineno]]
    rows[-1] = rows[-1][: node.end_col_offset]
    return b"\n".join(rows)[node.col_offset :].decode()


def _swapped(lines: list[str], node: Any, parts: Sequence[Any]) -> Iterator[Replacement]:
    for first, second in pairwise(_text(lines, part) for part in parts):
        before, _, after = _text(lines, node).partition(first)
        yield node, before + second + after.replace(second, first, 1), Kind.SWAP


def _offsets(lines: list[str], parts: Sequence[Any]) -> Iterator[Replacement]:
    for part in parts:
        if isinstance(part, (ast.Name, ast.Attribute, ast.Call, ast.BinOp)):
            yield from ((part, f"{_text(lines, part)} {sign} 1", Kind.OFFSET) for sign in "-+")


def _converted(lines: list[str], parts: Sequence[Any]) -> Iterator[Replacement]:
    """An item that is added to a list, a tuple or a string must be one itself."""
    for part in parts:
        if isinstance(part, (ast.Name, ast.Subscript)):
            yield from ((part, form.format(_text(lines, part)), Kind.BRACKETS) for form in ("[{}]", "({},)"))
            yield part, f"str({_text(lines, part)})", Kind.CALL


def _call(scope: Scope, node: ast.Call) -> Iterator[Replacement]:
    lines = scope.lines
    whole, function = _text(lines, node), _text(lines, node.func)
    arguments = [_text(lines, argument) for argument in node.args]
    yield from _swapped(lines, node, node.args)
    refused = [_text(lines, keyword) for keyword in node.keywords if f"'{keyword.arg}'" in str(scope.error)]
    for argument in refused + arguments * isinstance(scope.error, TypeError):
        yield node, re.sub(rf"(?<=[(,]) ?{re.escape(argument)}(, ?|(?=\)))", "", whole, count=1), Kind.ARGUMENT
    # To take the call out of a statement that is only a call is to remove the statement, which is another edit.
    if not node.keywords and without_comment(lines[node.lineno - 1]) != whole:
        if not arguments:
            yield node, function, Kind.BRACKETS
        if len(arguments) == 1:
            yield node, f"{function}[{arguments[0]}]", Kind.BRACKETS
            yield node, arguments[0], Kind.CALL
        if len(arguments) == 1 and function == "list":
            yield node, f"[{arguments[0]}]", Kind.BRACKETS
    if function.endswith(("range", "randint")) and arguments:
        yield from _offsets(lines, node.args)
        yield node.args[-1], f"len({arguments[-1]})", Kind.CALL
    if function == "range" and arguments and arguments[-1].isdigit():
        sized = [name for name in scope.variables if hasattr(scope.values.get(name), "__len__")]
        yield from ((node.args[-1], f"len({name})", Kind.VALUE) for name in sized)
    if "not iterable" in str(scope.error) and arguments:
        yield node.args[0], f"range({arguments[0]})", Kind.CALL
    if function == "len":
        yield from ((node, f"({whole} {sign} 1)", Kind.OFFSET) for sign in "-+")


def _arithmetic(scope: Scope, node: ast.BinOp) -> Iterator[Replacement]:
    lines, left, right = scope.lines, node.left, node.right
    whole = _text(lines, node)
    if isinstance(right, ast.Constant) and right.value == 1:
        yield node, _text(lines, left), Kind.VALUE
    if not isinstance(node.op, ast.Mult):
        yield from _swapped(lines, node, [left, right])
    if isinstance(node.op, ast.Add) and isinstance(scope.error, TypeError):
        yield from _converted(lines, [left, right])
    if isinstance(left, ast.BinOp):  # As in a / b + c, where a / (b + c) is meant.
        start = whole.index(_text(lines, left)) + _text(lines, left).rindex(_text(lines, left.right))
        yield node, f"{whole[:start]}({whole[start:]})", Kind.BRACKETS
    if isinstance(right, ast.BinOp):  # As in a + b / c, where (a + b) / c is meant.
        end = whole.rindex(_text(lines, right)) + len(_text(lines, right.left))
        yield node, f"({whole[:end]}){whole[end:]}", Kind.BRACKETS


def _expressions(scope: Scope, node: Any) -> Iterator[Replacement]:
    lines, text = scope.lines, partial(_text, scope.lines)
    match node:
        case ast.Call():
            yield from _call(scope, node)
        case ast.BinOp():
            yield from _arithmetic(scope, node)
        case ast.Attribute(value=value, attr="length" | "size" | "len") if isinstance(scope.error, AttributeError):
            yield node, f"len({text(value)})", Kind.CALL
        case ast.Attribute() if _is_uncalled_method(scope, node):
            yield node, f"{text(node)}()", Kind.BRACKETS
        case ast.Subscript(slice=ast.Slice(lower=lower, upper=upper)):
            yield from _offsets(lines, [lower, upper])
        case ast.Subscript(value=value, slice=index):
            yield from _offsets(lines, [index])
            yield node, f"{text(value)}({text(index)})", Kind.BRACKETS
            yield node, text(value), Kind.BRACKETS
        case ast.AugAssign(op=ast.Add(), value=value):
            yield from _converted(lines, [value])
        case ast.Compare(left=left, ops=[operator], comparators=[ast.List(elts=[]) | ast.Tuple(elts=[])]):
            yield node, f"len({text(left)}) {'==' if isinstance(operator, ast.Eq) else '!='} 0", Kind.VALUE
        case ast.Compare(comparators=[*_, inner, ast.Constant(value=True | False)]):
            first, last, rest = text(node).partition(text(inner))  # In `a in b == True`, Python compares b with True.
            yield node, f"({first}{last}){rest}", Kind.BRACKETS
        case ast.Tuple(elts=[part]):
            yield node, text(part), Kind.PUNCTUATION
        case ast.Tuple(elts=parts) if len(parts) <= 3:
            yield from _swapped(lines, node, parts)
            yield node, f"[{', '.join(map(text, parts))}]", Kind.BRACKETS
        case ast.List(elts=parts) if len(parts) <= 3:
            if len(parts) == 1:
                yield node, text(parts[0]), Kind.BRACKETS
            yield node, f"({''.join(f'{text(part)},' for part in parts)})", Kind.BRACKETS
        case ast.For(iter=source) | ast.comprehension(iter=source):
            for form in ("range({})", "range(len({}))", "enumerate({})", "list({})", "{}.items()"):
                yield source, form.format(text(source)), Kind.CALL
        case ast.Assign(value=ast.Name() | ast.Attribute() as value):
            yield value, f"list({text(value)})", Kind.CALL
        case ast.Assign(value=ast.List(elts=[]) | ast.Dict(keys=[]) as value):
            yield from ((value, empty, Kind.BRACKETS) for empty in ("{}", "[]", "set()"))
        case ast.Return(value=ast.Name() as value):
            yield from _offsets(lines, [value])
        case ast.IfExp(body=first, orelse=second):
            yield from _swapped(lines, node, [first, second])


def _after_an_error(scope: Scope, node: Any) -> Iterator[Replacement]:
    """These forms are usually right as they stand, so they are changed only if the case crashed."""
    text = partial(_text, scope.lines)
    match node if scope.error else None:
        case ast.Attribute(value=ast.Name(id="super") as owner):
            yield owner, "super()", Kind.BRACKETS
        case ast.Tuple(elts=[ast.Name(id="self"), ast.Name(id=attribute)]):
            yield node, f"self.{attribute}", Kind.PUNCTUATION
        case ast.Call(func=ast.Attribute(value=owner, attr="sort"), args=[], keywords=keywords):
            yield node, f"sorted({', '.join(map(text, [owner, *keywords]))})", Kind.CALL
        case ast.Call(func=ast.Attribute(attr="get"), args=[key]):
            yield key, f"{text(key)}, 0", Kind.CALL


def _is_uncalled_method(scope: Scope, node: ast.Attribute) -> bool:
    """It may be one if the object that it belongs to was not seen."""
    is_called = scope.lines[(node.end_lineno or 0) - 1].encode()[node.end_col_offset :].startswith(b"(")
    owner = scope.values.get(getattr(node.value, "id", ""))
    may_be_method = owner is None or callable(inspect.getattr_static(owner, node.attr, None))
    return isinstance(node.ctx, ast.Load) and not is_called and may_be_method


def _results(scope: Scope, node: Any) -> Iterator[Replacement]:
    """A result that is printed, dropped, returned too soon, or stored although there is none."""
    lines = scope.lines
    match node:
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[value])):
            yield node, f"return {_text(lines, value)}", Kind.PRINT
        case ast.Expr(value=value) if not isinstance(value, ast.Constant):
            if not isinstance(scope.node.returns, ast.Constant):  # Its header does not say that it returns None.
                yield node, f"return {_text(lines, value)}", Kind.RESULT
            names = [each.id for each in _nodes(value) if isinstance(each, ast.Name)]
            # The result may be meant for a variable that it is made from, or for one that ends a loop.
            loops = [each.test for each in ast.walk(scope.node) if isinstance(each, ast.While)]
            names = names[:2] + [each.id for test in loops for each in _nodes(test) if isinstance(each, ast.Name)]
            for name in (name for name in names if name != "self" and name in scope.variables):
                yield node, f"{name} = {_text(lines, value)}", Kind.RESULT
        case ast.Return(value=value) if value:
            yield node, f"print({_text(lines, value)})", Kind.PRINT
        case ast.Assign(value=ast.Call(func=ast.Attribute()) as value):
            yield node, _text(lines, value), Kind.RESULT
