"""Finds code that this Python accepts and the grader's Python does not, and library functions that are too new."""

import ast
import sys

import vermin

NEW_F_STRINGS = (3, 12)
if sys.version_info >= NEW_F_STRINGS:
    from parso.grammar import load_grammar

    _OLD_GRAMMAR = load_grammar(version="3.11")


def parse(version: str) -> tuple[int, int]:
    major, minor = version.split(".")
    return int(major), int(minor)


def too_new(source: str, tree: ast.Module, version: tuple[int, int]) -> tuple[int, str] | None:
    """The first line that the given version of Python could not run, and why."""
    grader = f"the grader has Python {version[0]}.{version[1]}"
    if sys.version_info[:2] > version:
        try:
            ast.parse(source, feature_version=version)
        except SyntaxError as error:
            return error.lineno or 1, f"{error.msg}, and {grader}"
    if sys.version_info >= NEW_F_STRINGS and version < NEW_F_STRINGS:
        # parso is asked only about f-strings, since it rejects some valid statements, such as `match`.
        for node in ast.walk(tree):
            text = ast.get_source_segment(source, node) if isinstance(node, ast.JoinedStr) else None
            if text and text.lower().startswith(("f'", 'f"', "rf", "fr")) and _old_grammar_rejects(f"({text})"):
                what = "An f-string with its own kind of quotes, a backslash or a line break between its braces"
                return node.lineno, f"{what} needs Python 3.12, and {grader}"  # type: ignore[attr-defined]
    # vermin is slow on a whole file, so it gets one line for each name that the file takes from the standard library.
    names = _library_names(tree)
    if names and _first_version([name for _, name in names]) > version:
        line, name = next((line, name) for line, name in names if _first_version([name]) > version)
        return line, f"{name} needs Python {'.'.join(map(str, _first_version([name])))}, and {grader}"
    return None


def _library_names(tree: ast.Module) -> list[tuple[int, str]]:
    """Each use of a module of the standard library, or of a name in one, with its line."""
    found: list[tuple[int, str]] = []
    modules: dict[str, str] = {}
    attributes = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found += [(node.lineno, alias.name) for alias in node.names]
            modules |= {alias.asname or alias.name: alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            found += [(node.lineno, f"{node.module}.{alias.name}") for alias in node.names if alias.name != "*"]
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            attributes.append((node.lineno, node.value.id, node.attr))
    found += [(line, f"{modules[owner]}.{name}") for line, owner, name in attributes if owner in modules]
    return sorted((line, name) for line, name in found if name.partition(".")[0] in sys.stdlib_module_names)


def _first_version(names: list[str]) -> tuple[int, ...]:
    imports = ["from {} import {}".format(*name.rsplit(".", 1)) if "." in name else f"import {name}" for name in names]
    return tuple(vermin.detect("\n".join(imports))[-1] or ())


def _old_grammar_rejects(expression: str) -> bool:
    return bool(_OLD_GRAMMAR.iter_errors(_OLD_GRAMMAR.parse(expression)))
