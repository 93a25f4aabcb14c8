"""A grader on one kind of machine: `machine.py KIND` reads pickled jobs and writes pickled results.

With more arguments, it becomes that kind of machine and runs them as a command instead.
"""

import contextlib
import errno
import os
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

ROOT, USER, UNCONFINED = "root without Landlock", "ordinary user with Landlock", "unconfined"
MACOS = "macOS route"
NO_SANDBOX = "ordinary user without Landlock"


def command(kind, *arguments):
    # As root, become user 1000 of a new user namespace: one who owns the kit and Python, and has no powers.
    as_user = ["unshare", "--user", "--map-user=1000", "--map-group=1000"] * (
        kind in (USER, NO_SANDBOX) and os.geteuid() == 0
    )
    return [*as_user, sys.executable, __file__, kind, *map(str, arguments)]


class Machine:
    def __init__(self, kind, prefix=(), **variables):
        environment, pipe = {**os.environ, "GRADER_SECRET": "hunter2", **variables}, subprocess.PIPE
        self.kind = kind
        self.process = subprocess.Popen([*prefix, *command(kind)], stdin=pipe, stdout=pipe, env=environment)

    def grade(self, submission, *tasks, repair=True, earlier=True):
        """Without `earlier`, the tasks that these need are taken to be right, which saves a worker for each."""
        pickle.dump((submission, tasks, repair, earlier), self.process.stdin)
        self.process.stdin.flush()
        return pickle.load(self.process.stdout)

    def close(self):
        self.process.communicate()


def hide_landlock():
    """Answer as a kernel from before Linux 5.1 does."""
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for name in ("landlock_create_ruleset", "landlock_add_rule", "landlock_restrict_self", "clone3", "pidfd_open"):
        rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), name)
    rules.load()


def macos_route(patch):
    """Spawned workers, the nono library, and only the grader's watch on memory and on sleep."""
    patch.setattr("autograder.harness.launcher.CAN_FORK", False)
    patch.setattr("autograder.harness.process.SEES_SLEEP", False)
    patch.setattr("autograder.sandbox.launcher.SANDBOX", "autograder.sandbox.macos")


def main(kind, *arguments):
    if kind in (ROOT, NO_SANDBOX):
        hide_landlock()
    if arguments:
        os.execvp(arguments[0], arguments)

    import pytest

    from autograder import config
    from autograder.grading.grader import Grader
    from promises import without_repair
    from support import impatient

    if kind == MACOS:
        macos_route(pytest.MonkeyPatch())
    settings = impatient(config.load(), 0.2)
    grader, every_task = Grader(settings, trust=False), settings.assignment.tasks
    if kind == UNCONFINED:
        grader.launcher.confinement = None
    with grader, contextlib.suppress(EOFError):
        while True:
            submission, tasks, repair, earlier = pickle.load(sys.stdin.buffer)
            table = [task if earlier or task.name not in tasks else replace(task, needs=()) for task in every_task]
            grader.launcher.assignment = replace(settings.assignment, tasks=tuple(table))
            with contextlib.nullcontext() if repair else without_repair():
                pickle.dump(settings.scored(grader.grade(submission, tasks)), sys.stdout.buffer)
            sys.stdout.flush()


if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).parents[1])
    main(*sys.argv[1:])
