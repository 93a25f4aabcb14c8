"""The late policy of lab.toml: how late a piece of work is, what that costs, and the sentences that say so."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from autograder.config import Config
from autograder.errors import LabError

MINUTE, DAY = 60, 24 * 60 * 60
SET_TIMEZONE = 'Add a line such as timezone = "America/New_York" at the top of lab.toml'


@dataclass(frozen=True)
class Lateness:
    submitted: datetime | None = None  # Both times are by the course's clocks.
    due: datetime | None = None
    days: int = 0  # Part of a day counts as a day.
    percent: float = 0.0  # The share of the score that is taken off.
    too_late: bool = False  # Whether it is past the cut-off.


def assess(config: Config, submitted: datetime | None, due: datetime | None = None) -> Lateness:
    """Judge work that came at this time. `due` is the student's own due date, if they have one.

    Raise LabError if the answer depends on the course's time zone, and lab.toml does not give it.
    """
    due = due or config.due
    candidates = zones(config, due)
    if not (submitted and due):
        zone = candidates[0] if candidates else None
        return Lateness(submitted and _on_clocks(submitted, zone), due and _on_clocks(due, zone))
    if not candidates and not (submitted.tzinfo or due.tzinfo):
        return _assess_in(None, config, submitted, due)
    answers = [_assess_in(zone, config, submitted, due) for zone in candidates]
    if len({(answer.days > 0, answer.percent, answer.too_late) for answer in answers}) != 1:
        raise LabError(
            f"Whether work from {shown(submitted)} is late, or by how much, depends on the time zone, "
            f"since it was due on {shown(due)}. {SET_TIMEZONE}."
        )
    return answers[0]


def is_before_due(config: Config, time: datetime) -> bool:
    """Whether a time is before the lab's due date, in every time zone that the course may be in."""
    due, candidates = config.due, zones(config, time) or (None,)
    return due is not None and all(max(_instants(time, zone)) < min(_instants(due, zone)) for zone in candidates)


def zones(config: Config, due: datetime | None = None) -> tuple[tzinfo, ...]:
    """Return the time zones that the course may be in. Without `timezone`, only the offset of `due` is known."""
    if config.timezone:
        return (ZoneInfo(config.timezone),)
    with_offset = [time for time in (config.due, due) if time and time.tzinfo]
    return _zones_at(with_offset[0], with_offset[0].utcoffset()) if with_offset else ()


@cache
def all_zones() -> list[ZoneInfo]:
    return [ZoneInfo(name) for name in sorted(available_timezones()) if "/" in name]


@cache
def _zones_at(time: datetime, offset: timedelta) -> tuple[tzinfo, ...]:
    fitting: list[tzinfo] = [zone for zone in all_zones() if time.astimezone(zone).utcoffset() == offset]
    if not offset:  # People anywhere write times in UTC, so it says nothing about their clocks.
        fitting += [timezone(timedelta(hours=hours)) for hours in (-12, 14)]
    return (timezone(offset), *fitting)


def _assess_in(zone: tzinfo | None, config: Config, submitted: datetime, due: datetime) -> Lateness:
    late, came, first_day = config.late, min(_instants(submitted, zone)), _on_clocks(due, zone)

    def in_time(days: int) -> bool:
        # A day ends when the clocks next show the due time, so it may have 23 or 25 hours.
        deadline = first_day.replace(tzinfo=None) + timedelta(days) if days else due
        return (
            came < max(_instants(deadline.replace(second=0, microsecond=0), zone)) + (1 + late.grace_minutes) * MINUTE
        )

    at_least = int((came - max(_instants(due, zone)) - late.grace_minutes * MINUTE) // DAY) - 1
    days = next(filter(in_time, itertools.count(max(0, at_least))))
    too_late = late.cutoff_days is not None and days > late.cutoff_days
    percent = 100 if too_late else min(late.max_percent, days * late.percent_per_day)
    return Lateness(_on_clocks(submitted, zone), first_day, days, percent, too_late)


def _instants(time: datetime, zone: tzinfo | None) -> list[float]:
    """Return the moments that a time may stand for. When the clocks go back, they show an hour twice."""
    if time.tzinfo:
        return [time.timestamp()]
    return [time.replace(tzinfo=zone or timezone.utc, fold=fold).timestamp() for fold in (0, 1)]


def _on_clocks(time: datetime, zone: tzinfo | None) -> datetime:
    if not zone:
        return time
    return time.astimezone(zone) if time.tzinfo else time.replace(tzinfo=zone)


def shown(time: datetime) -> str:
    return f"{time:%A} {time.day} {time:%B %Y, %H:%M %Z}".strip()


def days_text(days: int) -> str:
    return f"{days} day{'s' * (days != 1)}"


def sentences(config: Config) -> Iterator[str]:
    """State the whole policy, for the handout."""
    late, charged = config.late, config.late.percent_per_day and config.late.max_percent
    if due := assess(config, None).due:
        place = f" ({config.timezone.replace('_', ' ')})" if config.timezone else ""
        yield f"The lab is due on {shown(due)}{place}. Work that comes during that minute is on time."
        if late.grace_minutes:
            yield f"There is a grace period of {late.grace_minutes:g} minutes, also at the end of each late day."
        if charged:
            cap = f", up to {late.max_percent:g}% in all" * (late.max_percent < 100)
            yield f"Each day or part of a day that your work is late costs {late.percent_per_day:g}% of its score{cap}."
        if late.cutoff_days is not None:
            which = f"Work that is more than {days_text(late.cutoff_days)} late" if late.cutoff_days else "Late work"
            yield f"{which} does not count. An earlier attempt then counts, or else the score is 0."
        if charged or late.cutoff_days:
            yield "If you have an extension, late days are counted from its end."
    if config.attempt == "best":
        yield f"Your best attempt counts{', after any penalty' * bool(due and charged)}, so handing in again is safe."
    elif due:
        yield "If you hand in more than once, your latest attempt counts, even if an earlier one would score more."
