"""Describes this lab to the harness."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from autograder.checks.tasks import DESCRIPTION
from autograder.harness.assignment import Assignment, Settings


def assignment(settings: Settings, skeletons: Mapping[str, str], helpers: Path) -> Assignment:
    checks = Path(__file__).parent
    tasks = tuple(task for task in DESCRIPTION.tasks if task.part in settings.points)
    facts: dict[str, Any] = vars(DESCRIPTION) | {"tasks": tasks}
    return Assignment(
        **facts,
        skipped=(),
        skeletons=skeletons,
        settings=settings,
        root=checks.parents[1],
        checks=checks,
        helpers=helpers,
    )
