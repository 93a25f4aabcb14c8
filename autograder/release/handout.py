"""Makes the handout say what lab.toml says."""

import re

from autograder.harness.settings import Settings


def fill_in(handout: str, settings: Settings) -> str:
    course = re.sub(r"[\\`*_\[\]<>&#|]", r"\\\g<0>", " ".join(settings.course.split()))
    extras = "are a bonus on top of the total" if settings.bonus else "count towards the total"
    handout = re.sub(r"(?<=The extras )count towards the total", extras, handout)
    handout = re.sub(r"[\d.]+(?= CPU seconds)", f"{settings.seconds:g}", handout)
    handout = re.sub(r"\d+(?= MB of memory)", str(settings.megabytes), handout)
    for part, points in settings.points.items():
        handout = re.sub(rf"(?<=`{part}`, )[\d.]+(?= points)", f"{points:g}", handout)
    return re.sub(r"(?m)(?<=^Course: ).*", lambda _: course, handout)
