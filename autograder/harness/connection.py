"""The present worker of one submission: starts it when needed, sends it cases, and ends it."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from autograder.harness import crashes, diagnoses
from autograder.harness.crashes import Crash
from autograder.harness.failure import Failure, GraderFault
from autograder.harness.launcher import Launcher
from autograder.harness.process import Worker
from autograder.harness.protocol import Case, Error, Reply, decode_value

WALL_SECONDS = 300  # For a whole submission. Gradescope allows twice this.
OWN_SECONDS = 100  # What its code may use of that, so that slow code cannot pass for a busy machine.


class Connection:
    def __init__(self, launcher: Launcher, sources: Mapping[str, str]) -> None:
        self._launcher, self._sources, self._assignment = launcher, sources, launcher.assignment
        self._deadline = time.monotonic() + WALL_SECONDS
        self._worker: Worker | None = None
        self._worker_plots = False
        self._seconds_used = 0.0

    @property
    def has_worker(self) -> bool:
        return self._worker is not None and self._worker.alive

    def use_worker(self, plotting: bool) -> None:
        """Keep the present worker if it is alive and of this kind, and else start one."""
        if not (self.has_worker and self._worker_plots == plotting):
            self.end_worker()
            self._worker, self._worker_plots = self._launcher.start(plotting), plotting
            self._worker.deadline = self._deadline

    def end_worker(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.close()

    def send(self, cases: Sequence[Case], time_factor: float, **variables: Any) -> list[Reply]:
        """Run cases in the present worker."""
        if not self._worker:
            raise GraderFault("there is no worker to run the cases")
        if self._seconds_used > OWN_SECONDS:
            raise Failure(diagnoses.TOO_SLOW.finding(f"Your code had used its {OWN_SECONDS} seconds before this."))
        before = self._worker.seconds_used
        replies = self._worker.run(cases, time_factor * self._assignment.settings.seconds, variables)
        self._seconds_used += self._worker.seconds_used - before
        return replies

    def call(self, step: str, time_factor: float, **variables: Any) -> Any:
        """Run one step, and return its value or raise a Crash."""
        (reply,) = self.send([(step,)], time_factor, **variables)
        if crash := self.crash(reply, 1):
            raise crash
        return decode_value(reply.values[0])

    def crash(self, reply: Reply, steps: int) -> Crash | None:
        """What went wrong in a case of this many steps, if anything."""
        if not reply.error and len(reply.values) == steps:
            return None
        error = reply.error or Error(("BadReply",))
        return crashes.crash(error, self._sources, self._assignment.given_modules)
