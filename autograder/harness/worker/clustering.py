"""Builds the student's Clustering and calls its methods."""

import sys
from collections.abc import Sequence
from functools import cache
from typing import Any

from autograder.harness.spaces import SEALED, SPACES, Sealed
from autograder.harness.wire import plain

# Whether each was called during this request. That shows code which uses a formula of its own.
calls = {"dist": False, "mean": False}
_log: list[str] = []
_built: list[tuple[Any, "Tools"]] = []


class EmptyMean(ValueError):
    pass


def _sealed_dist(a: Any, b: Any) -> float:
    return SEALED.dist(a._inside, b._inside)


class Tools:
    """A space's values, dist and mean, as student code gets them."""

    def __init__(self, name: str) -> None:
        self.space = SPACES[name]
        self.sealed = self.space is SEALED
        self.measure = _sealed_dist if self.sealed else self.space.dist

    def dist(self, a: Any, b: Any) -> float:
        calls["dist"] = True
        return self.measure(a, b)

    def value(self, value: Any) -> Any:
        return Sealed(value) if self.sealed else value

    def values(self, values: Sequence[Any]) -> list[Any]:
        return [self.value(value) for value in values]

    def mean(self, values: Sequence[Any]) -> Any:
        calls["mean"] = True
        if len(values) == 0:
            raise EmptyMean("there is no mean of no values")
        return self.value(self.space.mean([value._inside for value in values] if self.sealed else values))


@cache
def _subclass(alone: bool) -> Any:
    """The student's class, noting each relabel and recluster. If alone, it works without tasks 2 to 4."""
    theirs: Any = sys.modules["cluster"].Clustering

    class Watched(theirs):  # type: ignore[misc]
        __slots__ = ()

        def relabel(self) -> Any:
            _log.append("relabel")
            return None if alone else super().relabel()

        def recluster(self) -> Any:
            _log.append("recluster")
            return 0 if alone else super().recluster()

    Watched.__name__ = Watched.__qualname__ = "Clustering"  # For error messages.
    if alone:
        Watched.map = lambda self, value: 0
    return Watched


def _state(clustering: Any) -> Any:
    return plain([clustering.k, clustering.labels, clustering.clusters])


def forget() -> None:
    _built.clear()
    _subclass.cache_clear()


def build(
    values: list[Any],
    k: int,
    space: str,
    labels: list[Any] | None,
    settle: bool,
    members: list[list[Any]],
    alone: bool,
) -> dict[str, Any]:
    tools = Tools(space)
    _log.clear()
    options: dict[str, Any] = {} if settle else {"settle": False}
    if labels is not None:
        options["labels"] = tools.values(labels)
    dist = tools.measure if settle else tools.dist  # Settling calls it too often to take note of each time.
    clustering = _subclass(alone)(iter(tools.values(values)), k, dist, tools.mean, **options)
    for index, cluster in enumerate(members):
        for value in cluster:
            clustering.assign(tools.value(value), index)
    _built.append((clustering, tools))
    return {"number": len(_built) - 1, "log": _log[:2000], "state": _state(clustering)}


def draws(values: list[Any], k: int, space: str, count: int) -> dict[str, Any]:
    """The different starting states of many runs, and which of them each run had."""
    tools, alone = Tools(space), _subclass(True)
    given = tools.values(values)
    places: dict[str, int] = {}
    states: list[Any] = []
    order = []
    for _ in range(count):
        clustering = alone(given[:], k, tools.dist, tools.mean, settle=False)
        key = repr((clustering.labels, clustering.clusters))
        if key not in places:
            places[key] = len(states)
            states.append(_state(clustering))
        order.append(places[key])
    return {"states": states, "order": order}


def call(number: int, name: str, args: list[Any]) -> dict[str, Any]:
    """Call a method, whose first argument is a value if it has any, or read variance."""
    clustering, tools = _built[number]
    result = getattr(clustering, name)
    if name != "variance":
        result = result(*tools.values(args[:1]), *args[1:])
    return {"result": plain(result), "state": _state(clustering)}
