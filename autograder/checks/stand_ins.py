"""Puts right behaviour in place of some tasks, so that each task can be judged on its own.

It takes its answers from the model. A worker is given this module only for a run that uses it.
"""

import random
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from autograder.checks import model
from autograder.checks.probes.spaces import POINTS, SEALED, SPACES, Sealed, Space

_spaces_and_functions: dict[int, tuple[Space, Any, Any]] = {}  # Each clustering's space, dist and mean, by its id.
_starts: dict[int, tuple[list[Any], list[Any]]] = {}  # The labels and values of each that is about to settle.
_unsettled: set[int] = set()  # Those that are being built with settle=False, which the student's code may ignore.


class StandInError(Exception):
    """The class keeps its state where no stand-in can reach it."""


def use(cls: Any, *tasks: str) -> None:
    """Change the student's class so that these tasks are done for it."""
    model.refuse_student_code(sys._getframe(1))

    # These exist only here, so that student code has no way to one that this run does not put in its class.
    def nearest(self: Any, value: Any) -> int:
        return model.owners(_space(self), _raw([value]), _raw(self.labels))[0]

    def relabel(self: Any) -> None:
        _store(self, _wrapped(self, model.means(*_state(self))), self.clusters)

    def recluster(self: Any) -> int:
        clusters, moved = model.regrouped(*_state(self))
        _store(self, self.labels, [_wrapped(self, cluster) for cluster in clusters])
        return moved

    def variance(self: Any) -> float:
        return model.variance(*_state(self))

    methods = {"map": nearest, "relabel": relabel, "recluster": recluster, "variance": property(variance)}
    for name in methods.keys() & tasks:
        setattr(cls, name, methods[name])
    build = cls.__init__
    if "start" in tasks:
        build = _with_start(build)
        for name in {"relabel", "recluster"} & set(dir(cls)):
            setattr(cls, name, _from_right_start(getattr(cls, name)))
        if hasattr(cls, "assign"):
            cls.assign = _with_right_labels(cls.assign)

    def init(self: Any, values: Any, k: int, dist: Any, mean: Any, *, labels: Any = None, settle: bool = True) -> None:
        space = next((space for space in SPACES if (space.dist, space.mean) == (dist, mean)), POINTS)
        _spaces_and_functions[id(self)] = space, dist, mean
        build(self, values, k, dist, mean, labels=labels, settle=settle and "settle" not in tasks)
        if settle and "settle" in tasks:
            labels, clusters, _ = model.history(space, _raw(model.flat(self.clusters)), _raw(self.labels))[-1]
            _store(self, _wrapped(self, labels), [_wrapped(self, cluster) for cluster in clusters])

    cls.__init__ = init


def _with_start(their_init: Callable[..., None]) -> Callable[..., None]:
    def init(self: Any, values: Any, k: int, dist: Any, mean: Any, *, labels: Any, settle: bool) -> None:
        values = list(values)
        labels = random.sample(values, k) if labels is None else list(labels)
        if settle:
            _starts[id(self)] = labels[:], values[:]
            try:
                return their_init(self, values, k, dist, mean, labels=labels)
            finally:
                _starts.pop(id(self), None)
        for given in (values, values[:0]):  # A class with its own storage is empty only if it starts with no values.
            _unsettled.add(id(self))
            with suppress(Exception):  # It runs for the sake of any attributes that the student added.
                their_init(self, given[:], k, dist, mean, labels=labels[:], settle=False)
            _unsettled.discard(id(self))
            slots = {"_dist": dist, "_mean": mean, "_labels": labels, "_clusters": [[] for _ in labels]}
            for name, value in slots.items():
                with suppress(AttributeError):
                    setattr(self, name, value)
            if not any(self.clusters):
                break
        for value in values:
            self.assign(value)

    return init


def _from_right_start(method: Callable[..., Any]) -> Callable[..., Any]:
    """Settling shares __init__ with task 1, so its start can be put right only when its first round begins."""

    def wrapped(self: Any, *args: Any, **kwargs: Any) -> Any:
        if id(self) in _unsettled:
            return 0
        if start := _starts.pop(id(self), None):
            labels, values = start
            owners = model.owners(_space(self), _raw(values), _raw(labels))
            _store(self, labels, model.grouped(values, owners, len(labels)))
        return method(self, *args, **kwargs)

    return wrapped


def _with_right_labels(assign: Callable[..., Any]) -> Callable[..., Any]:
    """Settling may read the labels before its first round, so they are put right while the clusters are filled."""

    def wrapped(self: Any, *args: Any, **kwargs: Any) -> Any:
        if start := _starts.get(id(self)):
            with suppress(AttributeError):
                self._labels = start[0][:]
        return assign(self, *args, **kwargs)

    return wrapped


def _store(self: Any, labels: Sequence[Any], clusters: Sequence[Sequence[Any]]) -> None:
    """Set the state through the given slots or, if the class stores it otherwise, through __init__ and assign."""

    def is_stored() -> bool:
        return list(self.labels) == list(labels) and list(map(list, self.clusters)) == list(map(list, clusters))

    with suppress(Exception):
        self._labels[:], self._clusters[:] = labels, map(list, clusters)
        if is_stored():
            return
    with suppress(Exception):
        self.__init__([], len(labels), *_spaces_and_functions[id(self)][1:], labels=list(labels), settle=False)
        for value, index in zip(model.flat(clusters), model.places(clusters), strict=True):
            self.assign(value, index)
        if is_stored():
            return
    raise StandInError("the labels and the clusters cannot be set from outside")


def _space(self: Any) -> Space:
    return _spaces_and_functions[id(self)][0] if id(self) in _spaces_and_functions else POINTS


def _raw(values: Sequence[Any]) -> model.Values:
    values = tuple(values)
    if Sealed not in set(map(type, values)):  # This is several times as quick as the line below.
        return values
    return tuple(value.tolist() if type(value) is Sealed else value for value in values)


def _state(self: Any) -> tuple[Space, model.Values, model.Clusters]:
    return _space(self), _raw(self.labels), tuple(map(_raw, self.clusters))


def _wrapped(self: Any, values: Sequence[Any]) -> Sequence[Any]:
    return list(map(Sealed, values)) if _space(self) is SEALED else values
