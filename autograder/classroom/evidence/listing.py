"""A student's code as coloured lines of HTML."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from autograder.harness.text import printable

MAX_LINES = 5_000
# Pygments takes quadratic time over some text, so code far longer or wider than any real file is left plain.
MAX_COLOURED, MAX_WIDTH = 50_000, 500
# Names, punctuation, operators and spaces have no colour. Without their tags, a listing is half the size.
PLAIN = re.compile(r'<span class="[npow]">([^<]*)</span>')

_LEXER, _FORMATTER = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)


def coloured(lines: Sequence[str]) -> list[str]:
    code = printable("\n".join(lines)) + "\n"
    if len(code) > MAX_COLOURED or max(map(len, lines)) > MAX_WIDTH:
        return [html.escape(line) for line in code.split("\n")[:-1]]
    return [line for paragraph in _paragraphs(code) for line in _coloured(paragraph)]


def _paragraphs(code: str) -> Iterator[str]:
    """Split at blank lines outside docstrings. Most pieces come from the skeleton, so their colours are cached."""
    paragraph = ""
    for piece in re.split(r"(?<=\n\n)", code):
        paragraph += piece
        if paragraph.count('"""') % 2 == paragraph.count("'''") % 2 == 0:
            yield paragraph
            paragraph = ""
    yield paragraph


@lru_cache(maxsize=512)
def _coloured(paragraph: str) -> list[str]:
    lines = highlight(paragraph, _LEXER, _FORMATTER).split("\n")[:-1] if paragraph else []
    return [PLAIN.sub(r"\1", line) for line in lines]
