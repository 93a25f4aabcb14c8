"""A student's Clustering, as a check sees it from the judge's process."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from autograder.harness.failure import fail, show
from autograder.harness.session import Session
from autograder.harness.wire import fits


class State(NamedTuple):
    k: Any
    labels: tuple[Any, ...]
    clusters: tuple[tuple[Any, ...], ...]

    @property
    def values(self) -> list[Any]:
        return [value for cluster in self.clusters for value in cluster]

    @classmethod
    def read(cls, reply: Any) -> "State":
        if not (type(reply) is tuple and len(reply) == 3 and type(reply[1]) is tuple and fits(reply[2], [tuple])):
            fail(f"Now k, the labels and the clusters are {show(reply)}.", {"broken-state": True})
        return cls(*reply)


class Clustering:
    """Its state is fetched anew with each call."""

    def __init__(self, session: Session, number: int, state: State, log: tuple[str, ...]) -> None:
        self._session, self._number = session, number
        self.state = state
        self.log = log  # The relabels and reclusters that __init__ called, in order.

    @property
    def labels(self) -> tuple[Any, ...]:
        return self.state.labels

    @property
    def clusters(self) -> tuple[tuple[Any, ...], ...]:
        return self.state.clusters

    @property
    def variance(self) -> Any:
        return self._call("variance")

    def assign(self, value: Any, index: int | None = None) -> None:
        self._call("assign", *([value] if index is None else [value, index]))

    def classify(self, value: Any) -> Any:
        return self._call("classify", value)

    def map(self, value: Any) -> Any:
        return self._call("map", value)

    def relabel(self) -> Any:
        return self._call("relabel")

    def recluster(self) -> Any:
        return self._call("recluster")

    def _call(self, name: str, *args: Any) -> Any:
        what = name if name == "variance" else f"{name}({', '.join(map(show, args))})"
        shape = {"result": Hashable, "state": Hashable}
        reply = self._session.ask(what, shape, "call", number=self._number, name=name, args=args)
        self._session.story.append(f"called    {what}")
        self.state = State.read(reply["state"])
        return reply["result"]
