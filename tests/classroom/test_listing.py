"""Coloured code is the same text, line for line, so that a traceback's line numbers hold."""

import html
import random
import re

from autograder.classroom.listing import MAX_LINES, listing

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
        shown = [html.unescape(re.sub("</?span[^>]*>", "", line)) for line in listing("a.py", code).lines]
        assert shown == code.rstrip().split("\n")


def test_a_blank_line_does_not_end_a_docstring():
    lines = listing("a.py", '"""One\n\nif two\n"""\n\nif three: pass').lines
    assert ['class="k"' in lines[2], 'class="k"' in lines[5]] == [False, True]


def test_outsize_code_is_plain_and_cut_short():
    assert listing("a.py", f"match {' ' * 40_000}<").lines == [f"match {' ' * 40_000}&lt;"]
    long = listing("a.py", "x = 1\n" * 9_000)
    assert (long.lines, long.left_out) == (["x = 1"] * MAX_LINES, 9_000 - MAX_LINES)
