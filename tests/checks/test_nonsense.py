"""No answer, however strange, may crash a check or a hint. That would turn a wrong answer into a grader fault."""

import random

import pytest

from autograder.audit.catalogue import changed

ROUNDS = 8
JUNK = [
    *("None", "True", "-1", "0", "99", "0.5", "1e140", "float('nan')", "'text'", "[]", "()", "[[]]", "[None]"),
    *("{'a': 1}", "[{'a': 1}]", "[(1, 2), (3, 4)]", "[[(1, 2)], [(3,)]]", "[[[1]], [2]]", "object()", "[1, 2, 3]"),
]
EDITS = [
    *("self._labels = {0}", "self._clusters = {0}", "self._labels[0] = {0}", "self._clusters[-1] = {0}"),
    *("self._labels.append({0})", "self._clusters.append({0})", "self._clusters[0].append({0})"),
    *("self._labels.pop()", "self._clusters.pop()", "self._clusters[0].clear()", "self._labels.clear()", "1 / 0"),
    *("self._clusters = [[] for _ in self._clusters]", "self._clusters[0] *= 2", "self._clusters.reverse()"),
]
WHEN = ["True", "True", "self.k > 2", "self.k == 2", "not all(self._clusters)", "len(self._clusters[0]) > 2"]
RIGHT = {
    "map": "answer = min(range(self.k), key=lambda i: self._dist(value, self._labels[i]))",
    "relabel": "answer = self._labels = [self._mean(c) if c else x for x, c in zip(self._labels, self._clusters)]",
    "recluster": """moves = [(v, i, self.map(v)) for i, c in enumerate(self._clusters) for v in c]
self._clusters = [[v for v, _, new in moves if new == i] for i in range(self.k)]
answer = sum(old != new for _, old, new in moves)""",
    "variance": "answer = sum(self._dist(v, x) ** 2 for x, c in zip(self._labels, self._clusters) for v in c) / 3",
    "settle": "self.relabel()\nwhile self.recluster():\n    self.relabel()",
}


def nonsense(rng, task):
    junk, when = rng.choice(JUNK), rng.choice(WHEN)
    if task == "start":
        late = f"        if {when}:\n            {rng.choice(EDITS).format(junk)}\n        if settle:"
        return rng.choice([{"start": f"labels = {junk}"}, {"change": ["        if settle:", late]}])
    if task == "elbow":
        runs = rng.choice(
            ["[Clustering(values, k, dist, mean) for k in ks * tries]", f"Clustering(values, {junk}, dist, mean)"]
        )
        plot = f"plt.plot({junk}, {rng.choice(JUNK)})\nplt.savefig(path)"
        return {"variance_by_k": f"{runs}\nreturn {junk}", "plot_elbow": plot}
    if task == "recolor":
        return {"recolor": f"print({junk}, labels[:{rng.randint(0, 3)}], '1e999', {rng.choice(JUNK)})"}
    damage = rng.choice([*EDITS, *["answer = {0}"] * 6]).format(junk)
    return {task: f"{RIGHT[task]}\nif {when}:\n    {damage}" + "\nreturn answer" * (task != "settle")}


@pytest.mark.parametrize("task", ["start", *RIGHT, "elbow", "recolor"])
def test_nonsense_is_never_a_grader_fault(judge, task):
    rng = random.Random(task)
    for _ in range(ROUNDS):
        result = judge(changed(**(edits := nonsense(rng, task))), task)
        assert not result.faulty, (edits, [(v.id, v.finding.detail) for v in result.verdicts if v.finding][-20:])
