"""Sets up the instructor's judge: all the checks, confined workers, and spares for retries."""

import contextlib
import gc
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from autograder import paths
from autograder.config import Config
from autograder.errors import LabError
from autograder.harness.line import HostError
from autograder.sandbox.proof import ProvenHosts

if TYPE_CHECKING:
    from autograder.harness.judge import Judge

T = TypeVar("T")


def with_judge(config: Config, work: Callable[["Judge"], T], *, trust: bool, private: Sequence[Path] = ()) -> T:
    """Call work with a judge, which lasts as long as the call. private is what student code must not read."""
    hosts = ProvenHosts(config.settings.megabytes, [config.path, *private], trust)
    with contextlib.closing(hosts):
        gc.disable()  # Importing makes many objects and little garbage.
        # Imported only now, so that the hosts start up meanwhile.
        from autograder.grading.spares import spare
        from autograder.harness.judge import Judge
        from autograder.harness.suite import Suite, with_suite

        def begin(suite: Suite) -> T:
            gc.freeze()
            gc.enable()
            hosts.get(drawing=False)
            return work(Judge(suite, hosts, config.settings, spare))

        try:
            return with_suite([paths.CHECKS / "public", paths.CHECKS / "hidden"], config.seed, begin)
        except HostError as error:
            raise LabError(str(error)) from error
