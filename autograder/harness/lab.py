"""The `lab` fixture: all that a check can do with a submission."""

import base64
import binascii
import contextlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from autograder.harness import text
from autograder.harness.contract import HEADERS, PROPERTY, Topic
from autograder.harness.failure import Failure, fail, same, show
from autograder.harness.program import Program
from autograder.harness.remote import Remote
from autograder.harness.spaces import POINTS, Space
from autograder.harness.wire import NUMBER

LONG = 5  # A check that settles, plots or recolours gets this many times the usual time.
IMPATIENCE = 8  # Once a topic's code has hung, its other checks get this many times less...
LEAST_SHARE = 0.2  # ...but never less than this share of the usual time.

STATE = {"k": Hashable, "labels": Hashable, "clusters": Hashable}
AXES = {
    "points": [{"x": NUMBER, "y": NUMBER}],
    "ticks": [{"x": NUMBER, "name": str}],
    "xlabel": str,
    "ylabel": str,
}


@dataclass(frozen=True)
class Spare:
    """Right code that takes the place of broken parts in a retry."""

    codes: list[str]
    keep_slots: bool = False


class State(NamedTuple):
    k: Any
    labels: tuple[Any, ...]
    clusters: tuple[tuple[Any, ...], ...]

    @property
    def values(self) -> list[Any]:
        return [value for cluster in self.clusters for value in cluster]


class Lab:
    """Lives for one run of one check. Its worker starts with the first call that needs one."""

    def __init__(
        self,
        program: Program,
        topic: Topic,
        *,
        spare: Spare | None,
        hung: set[bool],
        pictures: dict[str, bytes] | None,
    ) -> None:
        self.program, self.topic, self.spare = program, topic, spare
        self.hung = (
            hung  # Whether earlier checks of this topic ran out of time: long ones, short ones or both.
        )
        self.pictures = pictures  # Where to keep pictures for the report, if anywhere.
        self.story: list[str] = []  # What led up to the present moment, for the message.
        self.remote: Remote | None = None
        self._stack = contextlib.ExitStack()
        self._long = False

    def clustering(
        self,
        values: Sequence[Any] = (),
        *,
        labels: Sequence[Any],
        clusters: Sequence[Sequence[Any]] = (),
        space: Space = POINTS,
    ) -> "Clustering":
        """The student's Clustering, unsettled, with these labels and with these clusters filled by assign."""
        try:
            built = self.construct(
                values, len(labels), labels=labels, settle=False, clusters=clusters, space=space
            )
            if not same(built.labels, labels) or (
                clusters and not same(list(map(len, built.clusters)), list(map(len, clusters)))
            ):
                fail(
                    f"That gave the labels {show(built.labels)} and the clusters {show(built.clusters)}.",
                    {"setup-wrong": True},
                )
        except Failure as failure:
            failure.in_setup = True
            raise
        self.story = [space.about, f"labels    {show(list(labels))}"]
        if clusters:
            self.story.append(f"clusters  {show([list(cluster) for cluster in clusters])}")
        return built

    def construct(
        self,
        values: Sequence[Any],
        k: int,
        *,
        labels: Sequence[Any] | None = None,
        settle: bool = True,
        clusters: Sequence[Sequence[Any]] = (),
        space: Space = POINTS,
        alone: bool = False,
    ) -> "Clustering":
        """Call Clustering(...) as it is. If alone, map gives 0, and relabel and recluster do nothing."""
        self.story = [space.about, _constructor(values, k, labels, settle)]
        self._long |= settle and not alone
        arguments = {"values": values, "k": k, "labels": labels, "settle": settle, "members": clusters}
        shape = {"number": int, "log": [str], "state": STATE}
        built = self.ask("Clustering(...)", shape, "build", space=space.name, alone=alone, **arguments)
        return Clustering(self, built["number"], _state(built["state"]), built["log"])

    def draws(self, values: Sequence[Any], k: int, count: int, space: Space = POINTS) -> list[State]:
        """The starting states of many runs, with a map that always gives 0."""
        self.story = [space.about, f"{_constructor(values, k, None, False)}, {count} times"]
        states = self.ask(
            "Clustering(...)", [STATE], "draws", values=values, k=k, space=space.name, count=count
        )
        if len(states) != count:
            fail("Some of the runs gave no result.", {"garbled": True})
        return [_state(state) for state in states]

    def variance_by_k(self, ks: list[int], variances: list[list[float]], tries: int | None) -> dict[str, Any]:
        """Call variance_by_k, where the runs of Clustering with ks[i] have the variances[i], in turn."""
        call = f"variance_by_k(values, {ks}, dist, mean{'' if tries is None else f', tries={tries}'})"
        self.story = [f"{call}, with a stand-in for Clustering whose runs have these variances:"]
        self.story += [f"    k = {k}: {show(runs)}" for k, runs in zip(ks, variances, strict=True)]
        shape = {"result": Hashable, "runs": [{"k": Hashable, "settled": bool, "values": int}]}
        arguments = {"values": [(1, 2)] * 30, "ks": ks, "variances": variances, "tries": tries}
        return dict(self.ask("variance_by_k(...)", shape, "table", **arguments))

    def plot_elbow(self, ks: list[int], variances: list[float], path: str) -> dict[str, Any]:
        self.story = [f"plot_elbow({ks}, {show(variances)}, {path!r})"]
        self._long = True
        shape = {"saved": bool, "shown": bool, "written": bool, "axes": [AXES]}
        return dict(self.ask("plot_elbow(...)", shape, "plot", ks=ks, variances=variances, path=path))

    def recolor(self, name: str, picture: bytes, k: int) -> dict[str, Any]:
        """Run recolor.py on a picture. Returns what it printed, the new size, and how the colours changed."""
        codes = self.program.module("recolor.py").codes
        argv = ["recolor.py", name, str(k), "-o", "out.png", "--seed", "1"]
        self.story = [f"python {' '.join(argv)}"]
        self._long = True
        printed = self.ask(
            "recolor.py", str, "script", codes=codes, argv=argv, files={name: _packed(picture)}
        )
        shape = {"size": [int], "changes": [{"old": [int], "new": [int], "pixels": int}], "png": str}
        preview = self.pictures is not None
        found = self.ask(
            "Opening out.png", shape, "recolouring", before=name, after="out.png", preview=preview
        )
        self._keep("recolor", found["png"])
        return {**found, "printed": printed}

    def pdf(self, name: str) -> dict[str, Any]:
        """Count the texts, shapes and pictures in a handed-in PDF. No student code runs."""
        data = _packed(self.program.file(name))
        self._long = True
        self.remote = self._stack.enter_context(self.program.worker(name))
        shape = {"texts": int, "shapes": int, "pictures": int, "png": str}
        found = self.ask(f"Opening {name}", shape, "pdf", data=data, preview=self.pictures is not None)
        self._keep("elbow", found["png"])
        return dict(found)

    def text(self, name: str) -> str:
        return text.decode(self.program.file(name))

    def restart(self, seed: int) -> None:
        """Go on in a new process with other luck, as when a program is run again."""
        self.close()
        self.remote = self._start(seed)

    def called(self, function: str) -> bool:
        """Whether student code called "dist" or "mean" during the last call."""
        return self.remote is not None and self.remote.calls[function] > 0

    def ask(self, what: str, shape: Any, op: str, **arguments: Any) -> Any:
        remote = self.remote or self._start(1)
        share = LONG if self._long else 1
        if self._long in self.hung:
            share = max(share / IMPATIENCE, LEAST_SHARE)
        return remote.ask(what, share * self.program.seconds, shape, op, **arguments)

    def close(self) -> None:
        if self.remote and self.remote.overtime:
            self.hung.add(self._long)
        self._stack.close()

    def _start(self, seed: int) -> Remote:
        file = self.topic.file
        if file == "recolor.py":
            codes = self.spare.codes if self.spare else self._class_for_recolor()
        else:
            codes = self.program.module(file).codes
            self._check_headers()
        self.remote = remote = self._stack.enter_context(self.program.worker(file, seed))
        self.program.load(remote, "cluster.py" if file == "recolor.py" else file, codes)
        if self.spare and file == "cluster.py":
            arguments = {"codes": self.spare.codes, "keep_slots": self.spare.keep_slots}
            remote.line.reset_clock()
            remote.ask("Retrying", self.program.seconds, object, "transplant", **arguments)
        remote.line.reset_clock()
        return remote

    def _class_for_recolor(self) -> list[str]:
        try:
            return self.program.module("cluster.py").codes
        except Failure as failure:
            failure.final = False  # recolor.py may yet be right.
            raise

    def _check_headers(self) -> None:
        """Keeping its headers is a condition of each of a part's checks."""
        module = self.program.module(self.topic.file)
        for name, wanted in HEADERS[self.topic.part].items():
            found, short = module.headers[name], name.split(".", 1)[1]
            if found == wanted:
                continue
            if not found:
                detail = f"{self.topic.file} has no {short}."
                failure = Failure(detail, "changed-header")
                if module.left_out:
                    cause = module.left_out[-1]
                    failure = Failure(f"{detail}\n{cause.detail}", cause.diagnosis)
            elif wanted == PROPERTY:
                failure = Failure(f"{short} is a method, but it must be a property.", "not-a-property")
            else:
                failure = Failure(
                    f"The header of {short} must be {wanted}, but it is {found[:200]}.", "changed-header"
                )
            failure.final = True
            self.story = []
            raise failure

    def _keep(self, name: str, png: str) -> None:
        with contextlib.suppress(binascii.Error, ValueError):
            if self.pictures is not None and (data := base64.b64decode(png)).startswith(b"\x89PNG"):
                self.pictures[name] = data


class Clustering:
    """A student's Clustering in the worker. Its state is fetched anew with each call."""

    def __init__(self, lab: Lab, number: int, state: State, log: tuple[str, ...]) -> None:
        self._lab, self._number = lab, number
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
        shape = {"result": Hashable, "state": STATE}
        reply = self._lab.ask(what, shape, "call", number=self._number, name=name, args=args)
        self._lab.story.append(f"called    {what}")
        self.state = _state(reply["state"])
        return reply["result"]


def _state(state: dict[str, Any]) -> State:
    labels, clusters = state["labels"], state["clusters"]
    if (
        type(labels) is not tuple
        or type(clusters) is not tuple
        or any(type(c) is not tuple for c in clusters)
    ):
        fail(
            f"Now the labels are {show(labels)} and the clusters are {show(clusters)}.",
            {"broken-state": True},
        )
    return State(state["k"], labels, clusters)


def _constructor(values: Sequence[Any], k: int, labels: Sequence[Any] | None, settle: bool) -> str:
    options = (f", labels={show(list(labels))}" if labels is not None else "") + (
        "" if settle else ", settle=False"
    )
    return f"Clustering({show(list(values))}, {k}, dist, mean{options})"


def _packed(data: bytes) -> str:
    return base64.b64encode(data).decode()
