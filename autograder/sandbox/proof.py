"""Starts confined hosts, and has the canary try each before any submission does."""

import contextlib
import os
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from autograder import paths
from autograder.errors import LabError
from autograder.harness import hosts
from autograder.harness.hosts import Hosts
from autograder.harness.line import START_SECONDS, Host, HostError

CANARY_SECONDS = 30


class ProvenHosts(Hosts):
    """With trust, code that cannot be confined runs unconfined. Without, it does not run."""

    def __init__(self, megabytes: int, private: Sequence[Path], trust: bool) -> None:
        own = [paths.CHECKS / "hidden", paths.SOLUTION, paths.DEFAULT_CONFIG]
        self.private = [str(path.resolve()) for path in (*own, *private)]
        guard = {"module": "autograder.sandbox.confine", "private": self.private, "megabytes": megabytes}
        super().__init__(paths.STUDENT, guard)
        self.trust = trust
        self.proven: set[bool] = set()
        if hosts.CAN_FORK:
            self.start(drawing=True)
            self.start(drawing=False)

    def get(self, drawing: bool) -> Host:
        if self.guard and drawing not in self.proven:
            reason = self._doubt(self.start(drawing)) if hosts.CAN_FORK else "only Linux has the means"
            if reason and not self.trust:
                raise LabError(
                    f"student code cannot be confined here ({reason}). "
                    "Grade on Linux 5.13 or later, or pass --trust-submissions to run it with all your rights"
                )
            if reason:
                self.close()
                self.guard = None
            self.proven.add(drawing)
        return self.start(drawing)

    def _doubt(self, host: Host) -> str:
        """Why this host is not to be trusted; empty if the canary got nowhere."""
        from autograder.harness.failure import Failure
        from autograder.harness.remote import Remote
        from autograder.harness.worker.modules import statements

        codes = [part["code"] for part in statements("canary.py", Path(__file__).with_name("canary.py").read_text())]
        try:
            line = host.open(time.monotonic() + START_SECONDS)
            with contextlib.closing(line), tempfile.NamedTemporaryFile() as bait:
                argv = ["canary.py", str(os.getpid()), bait.name, *map(_a_file_in, self.private)]
                escapes = Remote(line, {}).ask(
                    "the canary", CANARY_SECONDS, str, "script", codes=codes, argv=argv, files={}
                )
        except HostError as error:
            return str(error)
        except Failure as failure:
            return failure.detail
        return str(escapes).partition("\n")[0]


def _a_file_in(path: str) -> str:
    """One file to stand for a folder. Not a link, which a student could point at something that all may read."""
    files = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
    return str(next((file for file in files if not file.is_symlink() and file.is_file()), path))
