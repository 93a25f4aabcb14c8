"""A stand-in for Clustering whose variances are fixed beforehand, so that variance_by_k has one right answer."""

import random
import sys
from collections import Counter
from typing import Any

from labtools import points


class _Variance(float):
    """It can also be called, so that a student who made variance a method does not lose points here too."""

    def __call__(self) -> float:
        return self


def script_runs(variances: dict[int, list[float]]) -> list[dict[str, Any]]:
    """Replace Clustering. Once settled, run number n with k clusters has the variance variances[k][n].

    Returns a list that gains a record of each run.
    """
    runs: list[dict[str, Any]] = []
    counts: Counter[int] = Counter()
    theirs = sys.modules["cluster"].Clustering
    number = _Variance if callable(getattr(theirs, "variance", None)) else float

    class Clustering:
        def __init__(self, values: Any, k: int, dist: Any, mean: Any, *, labels: Any = None, settle: bool = True):
            self.k, self._values = k, tuple(values)
            script = variances.get(k, [0.0])
            if not runs:  # The case may have emptied the list, to start again.
                counts.clear()
            self._run: dict[str, Any] = {
                "k": k,
                "variance": script[counts[k] % len(script)],
                "settled": bool(settle),
                "values": len(self._values),
                "given_dist_and_mean": (dist, mean) == (given_dist, given_mean),
                "start": repr(random.random() if labels is None else list(labels)),
            }
            runs.append(self._run)
            counts[k] += 1
            self._rounds = 0

        @property
        def variance(self) -> float:
            variance: float = number(self._run["variance"] + 100 * (not self._run["settled"]))
            return variance

        @property
        def labels(self) -> tuple[Any, ...]:
            """The first is as far from its one value as the variance needs, for code that works that out itself."""
            x, y = self._values[0]
            return ((x + self.variance**0.5, y),) * self.k

        @property
        def clusters(self) -> tuple[Any, ...]:
            return ((self._values[0],) * len(self._values),) + ((),) * (self.k - 1)

        def map(self, value: Any) -> int:
            return 0

        def classify(self, value: Any) -> Any:
            return self.labels[0]

        def relabel(self) -> None:
            self._run["settled"] = self._run["settled"] or self._rounds > 0
            self._rounds += 1

        def recluster(self) -> int:
            return int(self._rounds > 0 and not self._run["settled"])

    for name in ("cluster", "elbow"):
        vars(sys.modules[name])["Clustering"] = Clustering
    return runs


def given_dist(a: Any, b: Any) -> float:
    return points.dist(a, b)


def given_mean(values: Any) -> Any:
    return points.mean(values)
