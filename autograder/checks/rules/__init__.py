"""What public and hidden checks share: how to try a case, and how to recognise a mistake in the answer."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from autograder.harness.crashes import Crash
from autograder.harness.lab import Lab

ARITHMETIC = re.compile(r"\*\*|\b(sqrt|hypot|abs|norm|sum|zip|mean|dist)\(|[\w\])] ?(-|/|\+=) ?[\w(]")


def same_members(got: Iterable[Iterable[Any]], want: Iterable[Iterable[Any]]) -> bool:
    """Whether these are the same clusters, whatever the order within each."""
    return [Counter(cluster) for cluster in got] == [Counter(cluster) for cluster in want]


def own_formula(lab: Lab, crash: Crash, function: str) -> bool:
    """Whether a crash came from doing sums on the values instead of calling "dist" or "mean"."""
    sums = ARITHMETIC.search(crash.line) and not crash.line.startswith("raise")
    misfit = crash.kind in ("TypeError", "IndexError", "ValueError")
    return "Sealed" in crash.message or bool(sums and misfit and not lab.called(function))
