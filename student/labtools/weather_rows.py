"""Tell a weather table's days from its other rows, and read their numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice

from labtools import weather_cells as cells
from labtools import weather_columns
from labtools.script import InputError
from labtools.weather_tables import Table, has_numbers

MAX_ROWS = 150_000  # Four centuries of days.


@dataclass
class Reading:
    where: str  # Such as "line 7".
    date: str  # "" if the row has none.
    day: tuple[float, ...]  # Minimum and maximum; shorter if a value is missing.


def readings_in(table: Table, chosen: Sequence[str], notes: list[str]) -> tuple[list[Reading], str]:
    """Return a reading for each row that is a day, and the unit. Add to the notes what was done."""
    names = table.names
    rows = iter(table.rows)
    head = list(islice(rows, 100))
    sample = [padded(row, names) for _, row in head if has_numbers(row)] or [padded(head[0][1], names)]
    columns = weather_columns.temperatures(names, sample[0], chosen)
    date_columns = weather_columns.dates(names, sample)
    low, high = (repr(names[index]) if names[index] else f"column {index + 1}" for index in columns)
    notes.append(f"The minimum is from {low} and the maximum from {high}.")

    readings: list[Reading] = []
    others: list[str] = []
    texts = {names[index] for index in columns}
    for count, (where, row) in enumerate(chain(head, rows)):
        if count == MAX_ROWS:
            raise InputError(f"it has more than {MAX_ROWS:,} rows. A few years of one station are plenty.")
        full = padded(row, names)
        pair = [full[index] for index in columns]
        date = date_in(full, date_columns)
        if is_day(row, pair, date, bool(date_columns)):
            check_width(where, row, pair, table)
            readings.append(Reading(where, date, numbers_in(pair, where)))
            texts.update(pair)
        elif any(cells.number(cell) is not None for cell in pair):
            others.append(where)
        elif not readings:
            texts.update(pair)  # The units may have a row of their own.

    # Under a list of dates, numbers without one are a spreadsheet's sums or averages.
    while date_columns and readings and not readings[-1].date:
        others.append(readings.pop().where)
    note_left_out(others, "with a summary or without a date", notes)

    units = {cells.unit(text) for text in texts} - {""}
    if len(units) > 1:
        raise InputError(f"{low} and {high} mix °C and °F. Use one unit.")
    return readings, "".join(units)


def padded(row: list[str], names: list[str]) -> list[str]:
    return row + [""] * (len(names) - len(row))


def date_in(row: list[str], date_columns: list[int]) -> str:
    parts = [row[index] for index in date_columns]
    if len(parts) == 3 and parts[0].isdigit() and parts[1].isalnum() and parts[2].isdigit():
        return "-".join(part.zfill(2) for part in parts)
    return cells.date(parts[0]) if len(parts) == 1 else ""


def is_day(row: list[str], pair: list[str], date: str, table_has_dates: bool) -> bool:
    """Is this row a day, and not a remark, a repeated header or a summary?"""
    if date:
        return not cells.SUMMARY.match(row[0])
    if (
        any(cells.SUMMARY.match(cell) for cell in row)
        or row[0].startswith("#")
        and not cells.MISSING.fullmatch(row[0])
    ):
        return False
    if any(cells.number(cell) is not None for cell in pair):
        return True
    return not table_has_dates and len(row) > 1 and all(map(cells.MISSING.fullmatch, pair))


def check_width(where: str, row: list[str], pair: list[str], table: Table) -> None:
    """Stop if the row's cells may have slipped into the wrong columns."""
    width = len(table.names)
    if any(cells.number(cell) is not None for cell in row[width:]):
        advice = "If the numbers have decimal commas, separate the columns with semicolons."
    elif table.spaced and len(row) < width and all(pair):
        advice = "Write NA for each missing value."
    else:
        return
    raise InputError(f"{where} has {len(row)} cells, but the table has {width} columns. {advice}")


def numbers_in(pair: list[str], where: str) -> tuple[float, ...]:
    numbers = []
    for cell in pair:
        number = cells.number(cell)
        if number is not None:
            numbers.append(number)
        elif not cells.MISSING.fullmatch(cell):
            raise InputError(
                f"{where} has {cell[:40]!r} where a temperature should be. "
                "Write it as a number such as -3.5, or empty the cell if it is missing."
            )
    return tuple(numbers)


def note_left_out(places: list[str], reason: str, notes: list[str]) -> None:
    """Add a note that says which rows were left out, if any were."""
    if places:
        rows = "1 row" if len(places) == 1 else f"{len(places)} rows"
        more = ", ..." if len(places) > 3 else ""
        notes.append(f"Left out {rows} {reason}: {', '.join(places[:3])}{more}")
