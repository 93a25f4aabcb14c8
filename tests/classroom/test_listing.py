"""Coloured code is the same text, line for line, so that a traceback's line numbers hold."""

import html
import random
import re

from autograder.classroom.evidence.listing import coloured

PIECES = [
    "\n",
    "\n",
    "\n\n",
    '"""',
    "'''",
    "'",
    "#",
    "<b>",
    "&lt;",
    " x",
    "def f(",
    "\\",
    "f'{",
    "\tmatch 1",
    "é",
]


def test_any_code_keeps_its_lines():
    rng = random.Random(2)
    for _ in range(300):
        code = "".join(rng.choices(PIECES, k=rng.randint(0, 30)))
        shown = [html.unescape(re.sub("</?span[^>]*>", "", line)) for line in coloured(code.rstrip().split("\n"))]
        assert shown == code.rstrip().split("\n")


def test_a_blank_line_does_not_end_a_docstring():
    lines = coloured(['"""One', "", "if two", '"""', "", "if three: pass"])
    assert ['class="k"' in lines[2], 'class="k"' in lines[5]] == [False, True]


def test_outsize_code_is_plain():
    assert coloured([f"match {' ' * 40_000}<"]) == [f"match {' ' * 40_000}&lt;"]
    assert coloured(["x = 1"] * 9_000) == ["x = 1"] * 9_000
