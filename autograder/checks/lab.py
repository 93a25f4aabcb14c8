"""The `lab` fixture of this lab's checks."""

import marshal
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from autograder.checks.probes.spaces import POINTS, Space
from autograder.harness.crashes import Crash
from autograder.harness.diagnoses import BAD_REPLY
from autograder.harness.failure import Failure, NotJudged, fail
from autograder.harness.lab import Lab, Proxy, Trace

TAKE_A_VALUE = ("assign", "classify", "map")

T = TypeVar("T")


class KMeansLab(Lab):
    def setup_lines(self) -> list[str]:
        lines = ["from labtools import points"]
        if self.task.file == "cluster.py" or self.stand_ins:
            lines.insert(0, "from cluster import Clustering")
        if self.stand_ins:
            tasks = ", ".join(map(repr, self.stand_ins))
            lines += ["from autograder.checks import stand_ins", f"stand_ins.use(Clustering, {tasks})  # Done for you."]
        return lines if self.task.file == "cluster.py" else lines + super().setup_lines()

    def support_modules(self) -> Mapping[str, bytes]:
        return _stand_in_modules() if self.stand_ins else {}

    def run_case(self, *lines: str, shown: str = "", long: bool = False, fresh: bool = False) -> Trace:
        """Run these lines in one request, or raise a Crash. A failure that follows has just these as its case.

        The case prints the last line's value or, in its place, the expression `shown`. With `fresh` the student's
        files are loaded anew first, so that nothing is left from earlier cases.
        """
        self.lines = []
        (trace,) = self.run([lines], long=long, fresh=fresh)
        self.lines = [*lines[:-1], shown or lines[-1]]
        if trace.crash:
            raise trace.crash
        return trace

    @contextmanager
    def precondition(self) -> Iterator[None]:
        """A failure in this block is for another check to report, and leaves this one unjudged."""
        try:
            yield
        except Failure as failure:
            if isinstance(failure, Crash) and failure.from_stand_in:
                raise
            finding = replace(failure.finding, case=failure.finding.case or self.case())
            raise NotJudged(finding, unwritten=failure.unwritten) from None

    def clustering(
        self, *, labels: Sequence[Any], clusters: Sequence[Sequence[Any]] = (), space: Space = POINTS
    ) -> Proxy:
        """The student's Clustering, unsettled, with these labels and with these clusters filled by assign."""
        clustering = self.construct([], len(labels), labels=labels, settle=False, space=space)
        for index, cluster in enumerate(clusters):
            for value in cluster:
                clustering.assign(value, index)
        return clustering

    def construct(
        self,
        values: Sequence[Any],
        k: int,
        *,
        labels: Sequence[Any] | None = None,
        settle: bool = True,
        space: Space = POINTS,
    ) -> Proxy:
        """Call Clustering(...)."""

        def literal(method: str, position: int, value: Any) -> str:
            return space.literal(value) if method in TAKE_A_VALUE and position == 0 else repr(value)

        for line in space.imports:
            self.evaluate(line)
        given = None if labels is None else space.literals(labels)
        return self.create(space.constructor(space.literals(values), k, given, settle), literal)


def seeding(seed: int) -> str:
    return f"import random\nrandom.seed({seed})"


def validated(value: Any, shape: type[T]) -> T:
    """What a probe reported. Student code could have tampered with it."""
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError:
        fail("The answer cannot be read.", BAD_REPLY)


@cache
def _stand_in_modules() -> dict[str, bytes]:
    files = [Path(__file__).with_name(name) for name in ("model.py", "stand_ins.py")]
    return {f"{__package__}.{file.stem}": marshal.dumps(compile(file.read_bytes(), file, "exec")) for file in files}
