"""Where workers come from: forks on Linux, new programs elsewhere."""

import os
import sys
from pathlib import Path
from typing import Any

from autograder.harness.forking import ForkHost
from autograder.harness.line import Host
from autograder.harness.spawning import SpawnHost

CAN_FORK = sys.platform == "linux" and hasattr(os, "fork")


class Hosts:
    """Two hosts: forking is far cheaper from a server that has not imported NumPy and matplotlib."""

    def __init__(self, helpers: Path, guard: dict[str, Any] | None = None) -> None:
        self.helpers, self.guard = helpers, guard
        self.started: dict[bool, Host] = {}

    def get(self, drawing: bool) -> Host:
        """The host to use now."""
        return self.start(drawing)

    def start(self, drawing: bool) -> Host:
        if drawing not in self.started:
            self.started[drawing] = (
                ForkHost(self.helpers, drawing, self.guard) if CAN_FORK else SpawnHost(self.helpers, drawing)
            )
        return self.started[drawing]

    def close(self) -> None:
        while self.started:
            self.started.popitem()[1].close()
