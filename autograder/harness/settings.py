"""The part of lab.toml that students may know."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    course: str
    points: dict[str, float]  # By part.
    bonus: bool  # Whether the extras come on top of the total.
    seconds: float
    megabytes: int
