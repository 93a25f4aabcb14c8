"""The instructor's grader: public and hidden checks, on confined workers."""

import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from autograder import paths
from autograder.config import Config
from autograder.errors import LabError
from autograder.harness import garbage
from autograder.harness.diagnoses import GRADER_FAULT
from autograder.harness.failure import GraderFault, MachineFault
from autograder.harness.result import Result
from autograder.harness.submission import Submission
from autograder.sandbox.launcher import ConfinedLauncher


class Grader:
    """Use it in a `with` statement. It grades any number of submissions, one at a time."""

    def __init__(self, config: Config, *, trust: bool, private: Sequence[Path] = ()) -> None:
        """`private` is what student code must not read, beside the kit's own secrets."""
        require_setup(config)
        assignment = config.assignment
        secrets = [assignment.checks / "hidden", assignment.solution, paths.default_config(), config.path, *private]
        self.config = config
        self.launcher = ConfinedLauncher(assignment, secrets, trust)

    def __enter__(self) -> "Grader":
        garbage.collect_rarely()
        with suppress(OSError):  # If the machine is short of something, the first submission gets the fault.
            self.launcher.warm_up_for(self.config.assignment.tasks)
        return self

    def __exit__(self, *_: object) -> None:
        self.launcher.close()

    def grade(self, submission: Submission, tasks: Collection[str] = (), *, pictures: bool = False) -> Result:
        """The verdicts. Config.scored gives them their points."""
        # This is imported only now, so that the workers' servers start up meanwhile.
        from autograder.harness.runner import run_checks

        try:
            result = run_checks(submission, self.launcher, seed=self.config.seed, tasks=tasks, pictures=pictures)
        except (MachineFault, OSError, MemoryError) as error:
            result = fault(str(error) or "the machine is out of memory")
        except GraderFault as error:
            raise LabError(str(error)) from error
        if result.faulty:
            self.launcher.close()  # Its servers may be the cause, so the next submission gets new ones.
        return result


def fault(reason: str) -> Result:
    """The result for a submission that could not be graded at all."""
    return Result((), (GRADER_FAULT.finding(reason),))


def require_setup(config: Config) -> None:
    if sys.version_info[:2] < tuple(map(int, config.python.split("."))):
        running = ".".join(map(str, sys.version_info[:2]))
        raise LabError(f"{config.path} promises students Python {config.python}, but this is {running}")
