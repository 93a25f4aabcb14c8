"""An instructor's check is an ordinary test."""

import dataclasses
from contextlib import closing

import pytest

from autograder import paths
from autograder.audit.catalogue import changed
from autograder.grading import results_json
from autograder.harness.failure import GraderFault
from autograder.harness.launcher import Launcher
from autograder.harness.result import Outcome
from autograder.harness.runner import run_checks
from support import python
from uploads import as_folder

CHECKS = '''
import pytest
from autograder.harness.failure import expect

@pytest.fixture
def two(lab):
    return lab.clustering(labels=[(0, 0), (4, 0)], clusters=[[(1, 0)], []])

def test_three_way_tie(lab):
    """Of three equally near labels, the first wins."""
    clustering = lab.clustering(labels=[(1, 0), (0, 1), (-1, 0)])
    expect(clustering.map((0, 0)), 0, hint="Does a later label win when it is only as near, not nearer?")

def test_assert(two):
    assert two.map((3, 0)) == 7

def test_anything_can_be_called(two, tmp_path, rng):
    assert two.k == 2
    assert two.labels == [(0, 0), (4, 0)] and two.clusters == (((1, 0),), ())
    two.assign(value=(rng.random(), 0), index=1)
    assert two.sizes(plus=1) == {"first": 2, "second": 2}
    assert tmp_path.is_dir()

def test_raises(lab):
    with pytest.raises(ValueError, match="at least 1"):
        lab.construct([], 0)

def test_does_not_raise(lab):
    with pytest.raises(ValueError):
        lab.construct([(1, 1)], 1)

@pytest.mark.parametrize("x", [1, 9])
def test_each(two, x):
    assert two.map((x, 0)) == 0

def test_skipped(lab):
    pytest.skip()

def test_own_bug(lab):
    1 / 0
'''
SIZES = "def sizes(self, plus):\n    return dict(zip(['first', 'second'], [len(c) + plus for c in self.clusters]))"


def run_with(config, folder, files, seed=None):
    only_map = dataclasses.replace(config.assignment.tasks[1], needs=())
    assignment = dataclasses.replace(config.assignment, tasks=(only_map,), checks=as_folder(folder, files))
    with closing(Launcher(assignment, None)) as launcher:
        return run_checks(changed(methods=SIZES), launcher, seed=seed, tasks=["map"])


def test_pytest_means_what_it_means_anywhere(config, tmp_path):
    secret = b"def test_secret(lab):\n    assert lab.construct([(1, 1)], 1).k == 1\n"
    files = {"public/test_map.py": CHECKS.encode(), "hidden/test_map.py": secret}
    files |= {f"{folder}__init__.py": b"" for folder in ("", "public/", "hidden/")}
    result = config.scored(run_with(config, tmp_path / "ordinary_checks", files, seed=1))
    public = {verdict.id.removeprefix("map."): verdict for verdict in result.verdicts if not verdict.hidden}
    assert {name: verdict.outcome for name, verdict in public.items()} == {
        **dict.fromkeys(["three_way_tie", "anything_can_be_called", "raises", "each[1]"], Outcome.PASSED),
        **dict.fromkeys(["assert", "does_not_raise", "each[9]"], Outcome.FAILED),
        "own_bug": Outcome.FAULT,
    }
    assert public["assert"].finding.detail == "expected 7, got 1"
    assert public["assert"].finding.case.endswith("c.assign((1, 0), 0)\nprint(c.map((3, 0)))")
    assert "DID NOT RAISE" in public["does_not_raise"].finding.detail
    assert sum(verdict.points for verdict in public.values()) == pytest.approx(7.5)
    hidden = {verdict.id: verdict.passed for verdict in result.verdicts if verdict.hidden}
    assert (hidden["map.secret.hidden"], hidden["map.each[9].hidden"]) == (True, False)
    assert result.faulty and '\n  "score"' not in results_json.render(result, config)


@pytest.mark.parametrize(
    ("files", "problem"),
    [({"public/test_map.py": b"import nothing_here"}, "cannot be loaded"), ({"x": b""}, "has no checks")],
)
def test_missing_or_broken_checks_give_nobody_points(config, tmp_path, files, problem):
    with pytest.raises(GraderFault, match=problem):
        run_with(config, tmp_path / "broken_checks", files)


def test_pytest_runs_the_hidden_checks_in_the_kit(tmp_path):
    ties_last = "return min(range(self.k)[::-1], key=lambda i: self._dist(value, self._labels[i]))"
    as_folder(tmp_path, changed(map=ties_last).files)
    checks = "autograder/checks/public/test_map.py"
    run = python("-m", "pytest", "-q", checks, f"--submission={tmp_path}", "--trust-submissions", cwd=paths.KIT)
    assert "2 failed, 10 passed" in run.stdout
    assert "test_ties[hidden]" in run.stdout and "Then the lowest index wins" in run.stdout
