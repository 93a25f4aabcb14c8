"""The lab as it stands in a student's folder."""

from collections.abc import Collection
from pathlib import Path

from autograder.harness.assignment import Assignment
from autograder.harness.failure import GraderFault, MachineFault
from autograder.harness.launcher import Launcher
from autograder.harness.result import Result
from autograder.harness.scoring import scored
from autograder.harness.submission import Submission
from autograder.home import setup_check

FOLDER = Path(__file__).resolve().parents[3]  # This package is in the student's .checker/.


def assignment() -> Assignment:
    checks = FOLDER / setup_check.given(FOLDER)["checks"]
    description = (FOLDER / setup_check.CHECKER / "lab.json").read_bytes()
    return Assignment.from_json(description, root=FOLDER, checks=checks, helpers=FOLDER)


def check(assignment: Assignment, names: Collection[str] = ()) -> Result:
    """Run the public checks of these tasks, or all of them."""
    # The workers import the student's copy of the given files, so a verdict would hold only if that is unchanged.
    if changed := setup_check.changed_files(FOLDER):
        raise GraderFault("\n".join(changed))
    tasks = [task for task in assignment.tasks if not names or task.name in names]
    files = {name: (FOLDER / name).read_bytes() for name in assignment.files if (FOLDER / name).is_file()}
    given = [*assignment.given, assignment.assets.name]
    launcher = Launcher(assignment, {"module": "autograder.home.restrictions", "folder": str(FOLDER), "given": given})
    try:
        launcher.warm_up_for(tasks)
        # This is imported only now, so that the workers' servers start up meanwhile.
        from autograder.harness.runner import run_checks

        return scored(run_checks(Submission(files), launcher, tasks=[task.name for task in tasks]), assignment)
    except MachineFault as fault:
        raise GraderFault(f"{fault}. Try again.") from fault
    finally:
        launcher.close()
