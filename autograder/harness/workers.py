"""The workers of one submission, one at a time."""

import time
from collections.abc import Hashable, Mapping

from autograder.harness.hosts import Hosts
from autograder.harness.remote import Remote

WALL_SECONDS = 300  # For a whole submission. Gradescope allows twice this.

# What a run shows to student code that must not reach the student: hidden data, or some of the solution.
Secrets = frozenset[Hashable]


class Workers:
    """Forks are much of the cost of grading, so a worker serves until it is dismissed or knows too much."""

    def __init__(self, hosts: Hosts, sources: Mapping[str, str]) -> None:
        self.hosts, self.sources = hosts, sources
        self.deadline = time.monotonic() + WALL_SECONDS
        self._remote: Remote | None = None
        self._drawing = False
        self._secrets: Secrets = frozenset()

    def get(self, drawing: bool, secrets: Secrets = frozenset()) -> Remote:
        """A worker that has seen no other secrets than these."""
        if self._remote and self._remote.alive and self._drawing == drawing and self._secrets <= secrets:
            self._remote.used = True
            self._remote.line.reset_clock()
        else:
            self.close()
            self._remote = Remote(self.hosts.get(drawing).open(self.deadline), self.sources)
        self._drawing, self._secrets = drawing, secrets
        return self._remote

    def close(self) -> None:
        """Dismiss the present worker, so that the next is a fresh one in an empty folder."""
        remote, self._remote = self._remote, None
        if remote:
            remote.line.close()
