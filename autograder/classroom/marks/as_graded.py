"""The last column of gradebook.csv, which repeats a row's figures, so that a copy shows which of them were edited."""

from collections.abc import Collection, Mapping, Sequence

from autograder.classroom import table
from autograder.classroom.table import letters_and_digits
from autograder.classroom.totals.grades import points

HEADING = "as graded"
ADJUSTMENT = "adjustment"


def cell(figures: Mapping[str, float | None]) -> str:
    filled = [f"{name} {points(figure)}" for name, figure in figures.items() if figure is not None]
    return " | ".join(filled) or "no score"


def figures(cell: str) -> dict[str, float]:
    """Return the figures in a cell, by the letters and digits of their columns' headings."""
    pairs = (each.strip().rpartition(" ") for each in table.normal_width(cell).split("|"))
    numbers = {letters_and_digits(name): table.number(figure) for name, _, figure in pairs}
    return {name: number for name, number in numbers.items() if number is not None}


def edited(cell: str, row: Mapping[str, float | None], parts: Collection[str], marks: Sequence[float | None]) -> str:
    """Return a column that a run works out and whose figure in this row has been changed, if there is one.

    marks are the row's manual parts. The total may be emptied, or brought up to date with them and the adjustment.
    A column is named by the letters and digits of its heading, in row and in the result.
    """
    graded, scored = figures(cell), list(map(letters_and_digits, parts))
    for word in (*scored, "dayslate", "latepenalty"):
        if word in row and row[word] != graded.get(word):
            return word
    totals = [None, graded.get("total")]
    if graded.keys() & scored:
        added = [*map(graded.get, scored), *marks, row.get(ADJUSTMENT)]
        totals.append(round(sum(filter(None, added)) - graded.get("latepenalty", 0), 2))
    return "total" if row["total"] not in totals else ""
