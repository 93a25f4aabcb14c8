"""Reads a date and time as a course site or a person writes it."""

import re
from collections.abc import Iterable
from datetime import datetime, time, timedelta, timezone, tzinfo

from autograder import late_policy
from autograder.classroom.table import normal_width
from autograder.config import Config

END_OF_DAY = time(23, 59, 59)
YEARS = range(2000, 2200)
LONGEST_TERM = timedelta(days=200)
MAX_OFFSET = timedelta(hours=14)
# In UTC-5 and GMT+08:00, dateutil would reverse the sign, as POSIX does.
BEFORE_OFFSET = re.compile(r"\(?(?<![a-z])(?:UTC|GMT) ?([+-]) ?(\d[\d:]*)\)?", re.IGNORECASE)
NAME_AND_OFFSET = re.compile(r":\d\d.*[A-Z]{3}[+-]\d")  # People and POSIX disagree on what EST-5 means.


class Unclear(ValueError):
    """A text does not name exactly one time. The message says how to write it."""


def parse(text: str, config: Config, *, from_site: bool = False) -> datetime:
    """Return the time, which has a zone only if the text gives one. A date alone means the end of that day."""
    abbreviations: list[str] = []
    found = names_one_day(text, abbreviations)
    if not found:
        raise Unclear(f"{text!r} does not name exactly one day. Write it like 2027-03-06 17:00.")
    if not abbreviations:
        return found
    # An abbreviation such as CST has several meanings, so the course's own zone is asked first.
    name = abbreviations[0]
    offsets = _offsets(name, found, late_policy.zones(config)) or _offsets(name, found, late_policy.all_zones())
    if from_site and not offsets:  # Sites use some that zoneinfo lacks, such as SGT, for the course's own zone.
        return found
    if len(offsets) != 1:
        advice = "Give the time in a marks file" if from_site else "Write it"
        advice += " with an offset such as UTC-5" + ", or set timezone in lab.toml" * (not config.timezone)
        raise Unclear(f"{name} in {text!r} does not name exactly one time zone on that day. {advice}.")
    return found.replace(tzinfo=timezone(offsets.pop()))


def parse_submitted(text: str, config: Config) -> datetime:
    """Read when work came. A date alone is enough only if every late day ends at midnight."""
    found, due = parse(text, config), config.due
    if due and found.time() == END_OF_DAY and ":" not in text and f"{due:%H:%M}" != "23:59":
        raise Unclear(f"{text!r} has no time of day, which decides how late it is. Write it like 2027-03-06 17:00.")
    if due and due.date() - found.date() > LONGEST_TERM:
        raise Unclear(f"{text!r} would be {found.date()}, long before the lab. Write it like 2027-03-06 17:00.")
    return found


def names_one_day(text: str, abbreviations: list[str] | None = None) -> datetime | None:
    """Return the time, or None unless the text names exactly one day. A zone's abbreviation is only noted."""
    from dateutil import parser  # Many classes have no times, so the import waits until it is needed.

    def zone(name: str | None, seconds: int | None) -> timezone | None:
        if seconds is not None:
            return timezone(timedelta(seconds=seconds))
        if name and abbreviations is not None:
            abbreviations.append(name)
        return None

    text = BEFORE_OFFSET.sub(r" \1\2", re.sub("[−–]", "-", normal_width(text)))
    # Two readings with opposite defaults agree only if the text leaves nothing to a default.
    day_first = not re.match(r"\d{4}", text)
    try:
        one = parser.parse(text, default=datetime(2000, 1, 1, 0), tzinfos=zone)
        other = parser.parse(text, default=datetime(2004, 3, 3, 1), tzinfos=zone, dayfirst=day_first)
        offset = one.utcoffset() or timedelta()
    except (ValueError, OverflowError):
        return None
    if one.date() != other.date() or one.year not in YEARS or NAME_AND_OFFSET.search(text):
        return None
    if abs(offset) > MAX_OFFSET:  # It is a span such as 17:00-18:00.
        return None
    return one if one.hour == other.hour else datetime.combine(one, END_OF_DAY, one.tzinfo)


def _offsets(abbreviation: str, wall_time: datetime, zones: Iterable[tzinfo]) -> set[timedelta]:
    readings = (wall_time.replace(tzinfo=zone, fold=fold) for zone in zones for fold in (0, 1))
    return {each.utcoffset() or timedelta() for each in readings if each.tzname() == abbreviation}


def shown(time: datetime | None) -> str:
    return time.isoformat(" ", "minutes") if time else ""
