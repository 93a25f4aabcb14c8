"""Reads a time as Moodle writes it in any language, such as "Sonntag, 14. Juni 2026, 18:00"."""

import re
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any

from autograder.classroom.table import normal_width
from autograder.classroom.times import YEARS

WORD = re.compile(r"[^\W\d_]+")
CLOCK = re.compile(r"(?<!\d)(?P<hour>\d\d?) ?[:h] ?(?P<minute>\d\d)(?::\d\d)?(?: ?(?P<half>[ap])\.? ?m\b)?")
OTHER_HALVES = re.compile("[上下]午|午[前後]|오[전후]| [صم]$")  # These mean AM and PM, and are not read.

_Calendar = tuple[dict[str, int], dict[str, int]]  # The names of the months, and of the weekdays.


def read(text: str) -> datetime | None:
    """Return the time, or None unless there is exactly one way to read it."""
    text = normal_width(text).casefold()
    if not (clock := CLOCK.search(text)) or OTHER_HALVES.search(text):
        return None
    date = text[: clock.start()] + " " + text[clock.end() :]
    hour = int(clock["hour"]) % 12 + 12 * (clock["half"] == "p") if clock["half"] else int(clock["hour"])
    numbers, words = list(map(int, re.findall(r"\d+", date))), set(WORD.findall(date))
    days: set[tuple[int, int, int]] = set()
    with suppress(ValueError):
        if len(numbers) == 3 and numbers[0] in YEARS:
            days = {(numbers[0], numbers[1], numbers[2])}
        elif len(numbers) == 2 and max(numbers) in YEARS:
            year, day = max(numbers), min(numbers)
            days = _days(year, day, words, [_calendar("en")]) or _days(year, day, words, _all_calendars())
        if len(days) == 1:
            return datetime(*days.pop(), hour, int(clock["minute"]))
    return None


def _days(year: int, day: int, words: set[str], calendars: list[_Calendar]) -> set[tuple[int, int, int]]:
    """The weekday must fit too, since "listopada" is November in Polish and October in Croatian."""
    return {
        (year, months[month], day)
        for months, weekdays in calendars
        for month in words & months.keys()
        for weekday in words & weekdays.keys()
        if datetime(year, months[month], day).weekday() == weekdays[weekday]
    }


@cache
def _all_calendars() -> list[_Calendar]:
    from babel import localedata

    return [_calendar(code) for code in localedata.locale_identifiers() if len(code) == 2]


@cache
def _calendar(language: str) -> _Calendar:
    from babel import Locale

    def numbered(names: Any) -> dict[str, int]:
        """A name such as "de juny" or "segunda-feira" is known by its longest word."""
        every = (pair for form in ("format", "stand-alone") for pair in names[form]["wide"].items())
        return {max(WORD.findall(normal_width(name).casefold()), key=len, default=""): number for number, name in every}

    return numbered(Locale(language).months), numbered(Locale(language).days)
