"""Derives the students' files from the solution. As a program, it rewrites those in student/."""

import ast
import difflib
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from autograder import paths
from autograder.errors import LabError
from autograder.files import write_whole
from autograder.harness.text import decode
from autograder.harness.worker.authorship import definitions

BEGIN, END, PLACEHOLDER = "# BEGIN SOLUTION", "# END SOLUTION", "# PLACEHOLDER: "


@dataclass(frozen=True)
class Block:
    """One stretch of the solution that students write."""

    function: str  # With its class, if it has one.
    start: int  # The indices of its two marker lines.
    end: int


def solutions(folder: Path) -> dict[str, str]:
    return {path.name: decode(path.read_bytes()) for path in sorted(folder.glob("*.py"))}


def skeletons(folder: Path) -> dict[str, str]:
    return {name: strip(name, source) for name, source in solutions(folder).items()}


def strip(name: str, source: str) -> str:
    """Replace each solution block by its placeholder lines or, without any, by raising NotImplementedError."""
    lines = source.split("\n")
    for block in reversed(blocks(name, source)):
        inside = [line.replace(PLACEHOLDER, "", 1) for line in lines[block.start : block.end] if PLACEHOLDER in line]
        lines[block.start : block.end + 1] = inside or [lines[block.start].replace(BEGIN, "raise NotImplementedError")]
    return "\n".join(lines)


def blocks(name: str, source: str) -> list[Block]:
    functions, found, opened = _functions(name, source), [], None
    for index, line in enumerate(source.split("\n")):
        text = line.strip()
        if text == BEGIN and opened is None:
            opened = index
        elif text == BEGIN:
            break
        elif text == END and opened is not None:
            owners = (each for each, node in functions.items() if node.lineno <= opened < (node.end_lineno or 0))
            found.append(Block(next(owners, ""), opened, index))
            opened = None
        elif not (text.startswith(PLACEHOLDER) and opened is not None) and _looks_like_a_marker(text):
            raise LabError(f"solution/{name} line {index + 1}: this marker is misspelt or out of place: {text}")
    if opened is not None:
        raise LabError(f"solution/{name} line {opened + 1}: this block has no {END}")
    if not found:
        raise LabError(
            f"solution/{name} has no {BEGIN}, so students would get all of it; a given file goes in student/"
        )
    return found


def without(name: str, source: str, functions: Collection[str]) -> str:
    """The file without these functions, and without the statements that only call them."""
    gone: list[ast.stmt] = [node for function, node in _functions(name, source).items() if function in functions]
    for node in ast.walk(ast.parse(source)):
        if (
            isinstance(node, ast.Expr)
            and isinstance(node.value, ast.Call)
            and ast.unparse(node.value.func) in functions
        ):
            gone.append(node)
    lines = source.split("\n")
    for node in sorted(gone, key=lambda node: -node.lineno):
        start = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1
        while isinstance(node, ast.FunctionDef) and not lines[start - 1].strip():
            start -= 1
        del lines[start : node.end_lineno]
    return "\n".join(lines)


def _functions(name: str, source: str) -> dict[str, ast.FunctionDef]:
    try:
        return definitions(ast.parse(source))
    except SyntaxError as error:
        raise LabError(f"solution/{name} line {error.lineno}: {error.msg}") from error


def _looks_like_a_marker(line: str) -> bool:
    """If both markers of a pair were misspelt and nobody noticed, the answer would be handed out."""
    comment = line.partition("#")[2]
    words = re.findall(r"[a-z]+", comment.lower())

    def resembles(word: str, *marker_words: str) -> bool:
        return bool(difflib.get_close_matches(word, marker_words, cutoff=0.65))

    if comment.isupper() and {"begin", "end", "solution"} & set(words):
        return True
    if len(words) == 2 and resembles(words[0], "begin", "start", "end", "stop") and resembles(words[1], "solution"):
        return True
    return bool(re.match(r"\W*(place\W?holder\s*:|(begin|end)solution)", comment, re.IGNORECASE))


if __name__ == "__main__":
    for file, content in skeletons(paths.SOLUTION).items():
        write_whole(paths.STUDENT / file, content.encode())
