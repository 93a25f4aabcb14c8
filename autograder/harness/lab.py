"""The `lab` fixture: all that a check can do with a submission."""

import base64
import contextlib
from collections.abc import Hashable, Sequence
from typing import Any

from autograder.harness import text
from autograder.harness.failure import Failure, fail, same, show
from autograder.harness.proxy import Clustering, State
from autograder.harness.session import Session
from autograder.harness.spaces import POINTS, Space
from autograder.harness.wire import NUMBER

AXES = {
    "points": [{"x": NUMBER, "y": NUMBER}],
    "ticks": [{"x": NUMBER, "name": str}],
    "xlabel": str,
    "ylabel": str,
}


class Lab(Session):
    def clustering(
        self, *, labels: Sequence[Any], clusters: Sequence[Sequence[Any]] = (), space: Space = POINTS
    ) -> Clustering:
        """The student's Clustering, unsettled, with these labels and with these clusters filled by assign."""
        try:
            built = self.construct([], len(labels), labels=labels, settle=False, clusters=clusters, space=space)
            sizes = [len(cluster) for cluster in clusters or [()] * len(labels)]
            if not same(built.labels, labels) or [len(cluster) for cluster in built.clusters] != sizes:
                detail = f"That gave the labels {show(built.labels)} and the clusters {show(built.clusters)}."
                fail(detail, {"setup-wrong": True})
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
    ) -> Clustering:
        """Call Clustering(...) as it is. If alone, map gives 0, and relabel and recluster do nothing."""
        self.story = [space.about, _constructor(values, k, labels, settle)]
        self.long |= settle and not alone
        arguments = {"values": values, "k": k, "labels": labels, "settle": settle, "members": clusters}
        shape = {"number": int, "log": [str], "state": Hashable}
        built = self.ask("Clustering(...)", shape, "build", space=space.name, alone=alone, **arguments)
        return Clustering(self, built["number"], State.read(built["state"]), built["log"])

    def draws(self, values: Sequence[Any], k: int, count: int, space: Space = POINTS) -> list[State]:
        """The starting states of many runs, with a map that always gives 0."""
        self.story = [space.about, f"{_constructor(values, k, None, False)}, {count} times"]
        shape = {"states": [Hashable], "order": [int]}
        runs = self.ask("Clustering(...)", shape, "draws", values=values, k=k, space=space.name, count=count)
        states = dict(enumerate(map(State.read, runs["states"])))
        if len(runs["order"]) != count or not states.keys() >= set(runs["order"]):
            fail("Some of the runs gave no result.", {"garbled": True})
        return [states[place] for place in runs["order"]]

    def variance_by_k(self, ks: list[int], variances: list[list[float]], tries: int | None) -> dict[str, Any]:
        """Call variance_by_k, where the runs of Clustering with ks[i] have the variances[i], in turn."""
        call = f"variance_by_k(values, {ks}, dist, mean{'' if tries is None else f', tries={tries}'})"
        self.story = [f"{call}, with a stand-in for Clustering whose runs have these variances:"]
        self.story += [f"    k = {k}: {show(runs)}" for k, runs in zip(ks, variances, strict=True)]
        shape = {"result": Hashable, "runs": [{"k": Hashable, "settled": bool, "values": int, "luck": float}]}
        arguments = {"values": [(1, 2)] * 30, "ks": ks, "variances": variances, "tries": tries}
        return dict(self.ask("variance_by_k(...)", shape, "table", **arguments))

    def plot_elbow(self, ks: list[int], variances: list[float], path: str) -> dict[str, Any]:
        self.story = [f"plot_elbow({ks}, {show(variances)}, {path!r})"]
        self.long = True
        shape = {"saved": bool, "shown": bool, "written": bool, "axes": [AXES]}
        return dict(self.ask("plot_elbow(...)", shape, "plot", ks=ks, variances=variances, path=path))

    def recolor(self, name: str, picture: bytes, k: int) -> dict[str, Any]:
        """Run recolor.py on a picture. Returns what it printed, the new size, and how the colours changed."""
        codes = self.program.module("recolor.py").codes
        argv = ["recolor.py", name, str(k), "-o", "out.png", "--seed", "1"]
        self.story = [f"python {' '.join(argv)}"]
        self.long = True
        printed = self.ask("recolor.py", str, "script", codes=codes, argv=argv, files={name: _packed(picture)})
        shape = {"size": [int], "changes": [{"old": [int], "new": [int], "pixels": int}], "png": str}
        preview = self.pictures is not None
        found = self.ask("Opening out.png", shape, "recolouring", before=name, after="out.png", preview=preview)
        self._keep("recolor", found["png"])
        return {**found, "printed": printed}

    def pdf(self, name: str) -> dict[str, Any]:
        """Count the texts, shapes and pictures in a handed-in PDF. No student code runs."""
        data = _packed(self.program.file(name))
        self.long = True
        self.program.workers.close()
        self.start_empty(name)
        shape = {"texts": int, "shapes": int, "pictures": int, "png": str}
        found = self.ask(f"Opening {name}", shape, "pdf", data=data, preview=self.pictures is not None)
        self._keep("elbow", found["png"])
        return dict(found)

    def text(self, name: str) -> str:
        return text.decode(self.program.file(name))

    def _keep(self, name: str, png: str) -> None:
        with contextlib.suppress(ValueError):
            if self.pictures is not None and (data := base64.b64decode(png)).startswith(b"\x89PNG"):
                self.pictures[name] = data


def _constructor(values: Sequence[Any], k: int, labels: Sequence[Any] | None, settle: bool) -> str:
    options = "" if labels is None else f", labels={show(list(labels))}"
    options += "" if settle else ", settle=False"
    return f"Clustering({show(list(values))}, {k}, dist, mean{options})"


def _packed(data: bytes) -> str:
    return base64.b64encode(data).decode()
