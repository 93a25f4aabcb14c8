"""Runs the checks on one submission, looks for repairs, and returns the result."""

import time
from collections import Counter
from collections.abc import Collection

from autograder.harness import repair
from autograder.harness.assignment import Assignment, Task
from autograder.harness.failure import GraderFault
from autograder.harness.judge import Judge, Judged
from autograder.harness.launcher import Launcher
from autograder.harness.plugin import session_for
from autograder.harness.program import Program
from autograder.harness.result import Result, Verdict
from autograder.harness.submission import Submission
from autograder.harness.task_code import TaskCode


def run_checks(
    submission: Submission,
    launcher: Launcher,
    *,
    seed: int | None = None,
    tasks: Collection[str] = (),
    pictures: bool = False,
) -> Result:
    """The verdicts and repairs of some tasks or of all, without points. With a seed the hidden checks run too."""
    started, assignment = time.monotonic(), launcher.assignment
    wanted = list(tasks) or [task.name for task in assignment.tasks]
    chosen = _with_earlier(assignment, wanted)
    session = session_for(assignment, [task.name for task in chosen], hidden=seed is not None)
    if repeated := [id for id, count in Counter(check.id for check in session.checks).items() if count > 1]:
        raise GraderFault(f"two checks have the id {repeated[0]}; rename one")
    launcher.require_sandbox()  # This waits for a server, which has been loading while the checks were collected.
    program, attached = Program(submission, launcher), dict[str, bytes]() if pictures else None
    verdicts: list[Verdict] = []
    graded: list[tuple[Judge, list[Judged]]] = []
    try:
        for task in chosen:
            judge = Judge(session, task, seed, tuple(verdicts), attached)
            judged = judge.judge(program, judge.checks)
            if all(each.check.hidden for each in judged):
                raise GraderFault(f"{task.name} has no public checks, so its points cannot be earned")
            verdicts += [each.verdict for each in judged]
            graded += [(judge, judged)] * (task.name in wanted or repair.carries_over(assignment))
        # The search comes last, so that the time that it takes cannot change a verdict.
        repairs = repair.find_all(program, graded)
        written = {task.name: TaskCode(program, task).lines for task in chosen if task.name in wanted}
    finally:
        program.connection.end_worker()
    return Result(
        tuple(verdict for verdict in verdicts if verdict.task in wanted),
        tuple(program.notes),
        program.sources,
        attached or {},
        time.monotonic() - started,
        written,
        tuple(each for each in repairs if each.task in wanted),
    )


def _with_earlier(assignment: Assignment, names: Collection[str]) -> list[Task]:
    """These tasks, and the earlier ones whose results bear on them."""
    chosen: list[Task] = []
    for task in reversed(assignment.tasks):
        is_needed = any(task.name in later.needs or repair.carries_over(assignment) for later in chosen)
        if task.name in names or is_needed:
            chosen.insert(0, task)
    return chosen
