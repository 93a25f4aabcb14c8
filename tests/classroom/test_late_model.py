"""Random zones, clock changes, extensions and attempts, against a plain model of the late policy."""

from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from autograder import config, late_policy
from autograder.settings_file import Late

SEEDED = {"derandomize": True, "database": None, "deadline": None, "suppress_health_check": list(HealthCheck)}
DEFAULTS = config.load()
SCORES = {"# right": 100, "# fail map": 55, "# fail relabel": 70}
# The days on which each zone's clocks change. Lord Howe's move by half an hour, and Santiago's at midnight.
CHANGES = {
    "America/New_York": ["2026-11-01", "2027-03-14"],
    "Europe/London": ["2026-10-25", "2027-03-28"],
    "Australia/Lord_Howe": ["2026-10-04", "2027-04-04"],
    "America/Santiago": ["2026-09-06", "2027-04-04"],
    "Asia/Kathmandu": ["2027-01-01"],
}


@st.composite
def policies(draw):
    zone = draw(st.sampled_from(list(CHANGES)))
    day = datetime.fromisoformat(draw(st.sampled_from(CHANGES[zone]))) - timedelta(draw(st.integers(0, 3)))
    due = day + timedelta(minutes=draw(st.sampled_from([9 * 60, 17 * 60 + 30, 22 * 60 + 59])))
    late = Late(*(draw(st.sampled_from(values)) for values in ([10, 35, 0], [0, 15, 90], [100, 30], [None, 0, 2])))
    extension = due + timedelta(days) if (days := draw(st.sampled_from([0, 0, 1, 4]))) else None
    return zone, due, late, extension


def moments(zone, due):
    """Times in UTC, most of them close to the end of some late day."""
    seconds = st.sampled_from([-3600, -1, 0, 59, 60, 959, 960, 1800, 3599, 3660, 5460, 40_000])
    start = due.replace(tzinfo=ZoneInfo(zone)).astimezone(timezone.utc)
    return st.builds(lambda days, more: start + timedelta(days, more), st.integers(-1, 8), seconds)


def days_late(zone, due, late, came):
    """Turn the calendar a day at a time, until the wall clock showed no later minute than the due one."""
    clock = (came - timedelta(minutes=late.grace_minutes)).astimezone(ZoneInfo(zone)).replace(tzinfo=None, second=0)
    days = 0
    while clock > due + timedelta(days):
        days += 1
    return days


def total(zone, due, late, rule, attempts):
    totals = []
    for came, code in sorted(attempts):
        days = days_late(zone, due, late, came)
        if late.cutoff_days is None or days <= late.cutoff_days:
            totals.append(SCORES[code] * (100 - min(late.max_percent, days * late.percent_per_day)) / 100)
    return 0 if not totals else max(totals) if rule == "best" else totals[-1]


@settings(max_examples=150, **SEEDED)
@given(policies(), st.data())
def test_days_follow_the_wall_clock_and_earlier_never_costs_more(policy, data):
    zone, due, late, extension = policy
    course = replace(DEFAULTS, timezone=zone, due=due, late=late)
    times = sorted(data.draw(st.lists(moments(zone, due), min_size=4, max_size=4)))
    found = [late_policy.assess(course, time, extension) for time in times]
    assert [each.days for each in found] == [days_late(zone, extension or due, late, time) for time in times]
    assert [each.percent for each in found] == sorted(each.percent for each in found)


@settings(max_examples=8, **SEEDED)
@given(policies(), st.data())
def test_a_class_with_several_attempts(classroom, tmp_path_factory, policy, data):
    zone, due, late, extension = policy
    attempt = st.tuples(moments(zone, due), st.sampled_from(list(SCORES)))
    students = {}
    for name in "AB":
        attempts = data.draw(st.lists(attempt, min_size=2, max_size=4, unique_by=lambda each: each[0]))
        earlier = [(came - timedelta(hours=5), code) for came, code in attempts]
        students |= {name: attempts, f"{name} earlier": earlier, f"{name} fewer": attempts[1:]}
    files, metadata = {}, ""
    for name, attempts in students.items():
        for came, code in attempts:
            files[f"submission_{len(files)}/cluster.py"] = code
            metadata += f"submission_{len(files) - 1}:\n  :created_at: {came:%F %T} Z\n  :submitters:\n"
            metadata += f"  - :name: {name}\n    :email: {name.replace(' ', '.')}@example.edu\n"
    course = tmp_path_factory.mktemp("class")
    classroom.download, classroom.out = course / "download", course / "out"
    toml = f'timezone = "{zone}"\ndue = {due.isoformat()}\n'
    toml += "".join(
        f"late.{key} = {value}\n" for key in late.__struct_fields__ if (value := getattr(late, key)) is not None
    )
    marks = "student,due\n" + "".join(f"{name},{extension or ''}\n" for name in students)

    for rule in ("latest", "best"):
        classroom.run(files | {"submission_metadata.yml": metadata}, toml=f'attempt = "{rule}"\n{toml}', adjust=marks)
        found = {name: float(cell) for name, cell in classroom.column("total").items()}
        assert found == {name: total(zone, extension or due, late, rule, own) for name, own in students.items()}
        for name in "AB":
            # Under "latest", a worse attempt that was past the cut-off may come to count.
            assert found[f"{name} earlier"] >= found[name] or (rule == "latest" and late.cutoff_days is not None)
            assert found[name] >= found[f"{name} fewer"] or rule == "latest"
    assert classroom.graded == []
