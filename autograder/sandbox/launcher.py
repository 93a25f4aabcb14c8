"""Starts confined workers, and has the canary test the confinement before any submission runs."""

import os
import sys
import tempfile
from collections.abc import Sequence
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

from autograder.errors import LabError
from autograder.harness.assignment import Assignment
from autograder.harness.failure import GraderFault, MachineFault
from autograder.harness.launcher import Launcher
from autograder.harness.process import Worker
from autograder.harness.protocol import decode_value
from autograder.sandbox import canary, chroot, machine, readable

SANDBOX = {"linux": "autograder.sandbox.linux", "darwin": "autograder.sandbox.macos"}.get(sys.platform, "")
CANARY_SECONDS = 30


class ConfinedLauncher(Launcher):
    """With trust, code that cannot be confined runs unconfined. Without it, such code does not run."""

    worker_class = machine.WatchedWorker

    def __init__(self, assignment: Assignment, private: Sequence[Path], trust: bool) -> None:
        self.private = [str(path.resolve()) for path in private]
        megabytes = assignment.settings.megabytes
        permitted = readable.permitted(assignment)
        super().__init__(assignment, {"module": SANDBOX, "private": self.private, "megabytes": megabytes, **permitted})
        if root := os.environ.get(chroot.VARIABLE):
            self.temp = str(Path(root, chroot.TEMP))
        self.trust = trust
        self._tested: set[bool] = set()  # The kinds of worker in which the canary has run.

    def require_sandbox(self) -> None:
        """If the machine cannot confine code, it refuses or, with trust, stops confining."""
        machine.require_space(self.temp or tempfile.gettempdir())
        if reason := self._sandbox_error(plotting=False):
            self._rule_out_other_causes()
            if not self.trust:
                raise LabError(
                    f"student code cannot be confined here ({reason}). Grade on Linux 5.13 or later, on macOS or in "
                    "WSL 2, or pass --trust-submissions to run it with all your rights"
                )
            self.close()
            self.confinement = None

    def start(self, plotting: bool) -> Worker:
        try:
            machine.require_space(self.temp or tempfile.gettempdir())
            if reason := self._sandbox_error(plotting):
                raise MachineFault(reason)
            return super().start(plotting)
        except (GraderFault, OSError) as error:
            raise MachineFault(str(error)) from error

    def _sandbox_error(self, plotting: bool) -> str:
        """Why these workers are not to be trusted. It is empty if the canary could do nothing forbidden."""
        if not self.confinement or plotting in self._tested:
            return ""
        if not SANDBOX:
            return "only Linux and macOS have a sandbox"
        if SANDBOX.endswith("macos") and not find_spec("nono_py"):
            return "on macOS that needs the nono library, so install the kit with Python 3.10 to 3.14"
        try:
            reason = self._run_canary(plotting)
        except GraderFault as error:
            return str(error)
        if not reason:
            self._tested.add(plotting)
        return reason

    def _run_canary(self, plotting: bool) -> str:
        source = Path(canary.__file__).read_text("utf-8")
        given = [_a_file_in(str(self.assignment.helpers / name)) for name in self.assignment.given]
        with closing(super().start(plotting)) as worker, tempfile.NamedTemporaryFile() as file, canary.shared_memory():
            mode = os.fstat(file.fileno()).st_mode
            arguments = [os.getpid(), file.name, list(map(_a_file_in, self.private)), given]
            (reply,) = worker.run([(source, "escapes(*arguments)")], CANARY_SECONDS, {"arguments": arguments})
            changed_mode = os.fstat(file.fileno()).st_mode != mode
        if reply.error:
            return f"the canary raised {reply.error.kinds[0]}: {reply.error.message}"
        escapes = [*decode_value(reply.values[1]), *["change the modes of files"] * changed_mode]
        return f"student code could {escapes[0]}" if escapes else ""

    def _rule_out_other_causes(self) -> None:
        """Raise a fault if the machine or the installation is to blame, since giving up the sandbox would not help."""
        machine.require_threads(machine.SPARE_THREADS)
        machine.require_memory(self.assignment.settings.megabytes)
        try:
            with closing(Launcher(self.assignment, None)) as unconfined:
                unconfined.start(plotting=False).close()
        except GraderFault as error:
            raise MachineFault(str(error)) from error


def _a_file_in(path: str) -> str:
    """One file to stand for a folder. Not a link, which a student could point at something that all may read."""
    files = (Path(folder, name) for folder, _, names in os.walk(path) for name in names if not name.endswith(".pyc"))
    return str(next((file for file in files if not file.is_symlink() and file.is_file()), path))
