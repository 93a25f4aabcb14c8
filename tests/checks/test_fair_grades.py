"""Work with several mistakes, or with a file that does not parse, gets what a careful TA would give."""

import ast
import dataclasses
import re
from contextlib import closing
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

import promises
from autograder import paths
from autograder.audit.catalogue import BLOCKS, RIGHT, WRONG, changed, combined
from autograder.checks import calls, model
from autograder.checks.cases import map as cases
from autograder.checks.cases import states
from autograder.grading import results_json
from autograder.grading.grader import Grader
from autograder.harness import report
from autograder.harness.diagnoses import BELOW_HALF
from autograder.harness.lab import Lab, Shared
from autograder.harness.launcher import Launcher
from autograder.harness.runner import run_checks
from autograder.harness.scoring import scored
from autograder.harness.submission import Submission
from support import FULL
from uploads import as_folder

UNWRITTEN = "raise NotImplementedError"
MAP_CHECKS = (paths.CHECKS / "public" / "test_map.py").read_text("utf-8")


def mistakes(*names):
    return combined([next(entry.edits for entry in WRONG if entry.name == name) for name in names])


def first_findings(result):
    return {v.task: v.finding for v in reversed(result.verdicts) if v.finding}


def flags(result):
    return [flag.name for flag in result.flags]


def marks(result, task):
    return "".join(report.MARKS[v.outcome] for v in result.verdicts if v.task == task and not v.hidden)


def test_each_of_three_mistakes_keeps_its_share_and_gets_its_own_hint(judge):
    result = judge(mistakes("returns the label", "returns a bool", "not squared"))
    assert result.part_scores == FULL | {"map": 9, "recluster": 15, "variance": 6}
    hints = {task: finding.hint for task, finding in first_findings(result).items()}
    assert hints == {
        "map": "That is the nearest label itself. map returns where in the labels it is.",
        "recluster": "The answer is never more than 1, or True, however many values move.",
        "variance": "The distances are not squared. dist does not do that.",
    }


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("a sum", "✗?????"),
        ("whole-number division", "✗?????"),
        ("relabels first", "✗????✗"),
        ("never stores the clusters", "✗??????"),
        ("one round only", "✗✓???"),
        ("uses what shuffle returns", "✗?????"),
        ("one try for each k", "✗?✓✓✓✓"),
    ],
)
def test_a_mistake_gets_a_cross_only_for_the_rules_that_it_breaks(judge, name, wanted):
    task = next(entry.task for entry in WRONG if entry.name == name)
    assert marks(judge(mistakes(name), task), task) == wanted


def test_a_second_mistake_is_not_covered_by_the_share_of_the_first(judge):
    result = judge(changed(map="return min(self._labels, key=lambda label: points.dist(value, label))"), "map")
    assert (marks(result, "map"), result.score) == ("✗??✗??", pytest.approx(0.6 * (15 - 5.5)))


def test_ignoring_dist_and_mean_costs_a_third_of_each_task(judge):
    result = judge(mistakes("its own distance formula", "its own mean"), "map", "relabel")
    assert result.part_scores == {"map": 9.5, "relabel": 10}


def test_no_two_checks_have_the_same_body():
    trees = [ast.parse(path.read_text("utf-8")) for path in (paths.CHECKS / "public").glob("test_*.py")]
    checks = [node for tree in trees for node in tree.body if getattr(node, "name", "").startswith("test_")]
    assert len({ast.unparse(check.body[1:]) for check in checks}) == len(checks) > 40
    assert not [node for check in checks for node in ast.walk(check) if getattr(node, "id", "").startswith("test_")]


def with_checks(config, folder, task, submission, **texts):
    """Grade one task with other checks. Those of a task that is not named stay as they are."""
    files = {f"public/{path.name}": path.read_bytes() for path in (paths.CHECKS / "public").glob("test_*.py")}
    files |= {f"public/test_{name}.py": text.encode() for name, text in texts.items()}
    files |= {"__init__.py": b"", "public/__init__.py": b""}  # So that its modules are named after the folder.
    assignment = dataclasses.replace(config.assignment, checks=as_folder(folder, files))
    with closing(Launcher(assignment, None)) as launcher, promises.without_repair():
        return scored(run_checks(submission, launcher, seed=1, tasks=[task]), assignment)


def test_a_course_that_allows_any_tie_in_map_allows_it_in_recluster(config, tmp_path):
    any_tie = MAP_CHECKS.replace("MAP.verify(lab, cases.ties)", "MAP.require_plain(lab)")
    result = with_checks(config, tmp_path, "recluster", mistakes("ties go to the last label"), map=any_tie)
    assert any_tie != MAP_CHECKS and result.score == 20


@pytest.mark.parametrize("slip", [{}, {"map": "return 0"}], ids=["right map", "wrong map"])
def test_a_slip_in_map_does_not_change_what_settling_earns(judge, slip):
    relabels = ["        return moved", "        self.relabel()\n        return moved"]
    result = judge(changed(settle="for _ in range(10):\n    self.recluster()", change=relabels, **slip), "settle")
    assert (result.score, {found.diagnosis for found in result.findings}) == (11.5, {"settle-fixed-rounds"})


def test_the_manuals_example_check_does_not_charge_a_mistake_twice(config, tmp_path):
    example = re.search(r"(?s)```python\n(.*?)```", (paths.KIT / "docs" / "checks.md").read_text("utf-8"))[1]
    for submission, wanted, score in ((changed(), "✓" * 7, 15), (mistakes("returns the label"), "✗" + "?" * 6, 9)):
        result = with_checks(config, tmp_path, "map", submission, map=f"{MAP_CHECKS}\n\n{example}")
        assert (marks(result, "map"), result.score) == (wanted, pytest.approx(score, abs=0.02))


@pytest.mark.parametrize(
    ("names", "causes"),
    [
        (("one list for all clusters", "ten rounds"), {"start": "start.keeps_values", "settle": "settle-fixed-rounds"}),
        (
            ("one list for all clusters", "finds the place by the label"),
            {"start": "start.keeps_values", "relabel": "with-equals"},
        ),
        (
            ("remembers its answers", "never stores the labels"),
            {"map": "only-at-first", "relabel": "relabel-not-stored"},
        ),
    ],
)
def test_one_mistake_does_not_hide_another(judge, names, causes):
    found = first_findings(judge(mistakes(*names), "start", "map", "relabel", "recluster", "settle"))
    assert {task: finding.diagnosis for task, finding in found.items()} == causes


@pytest.mark.parametrize(
    "names",
    [
        ("settles although settle is False", "counts those that stay"),
        ("settles although settle is False", "the old state is an alias, and is emptied"),
        ("given labels ignored if there are values", "stops when any label is still"),
        ("skips a zero distance", "compares indices with is"),
        ("remembers its answers in the class", "counts by looking values up"),
    ],
)
def test_mistakes_that_meet_in_one_call_cost_and_say_what_they_do_alone(judge, names):
    def failures(*some):
        result = judge(mistakes(*some), "start", "map", "relabel", "recluster", "settle")
        return {verdict.id: verdict.finding.diagnosis for verdict in result.verdicts if verdict.finding}

    assert failures(*names) == failures(names[0]) | failures(names[1])


def test_a_random_start_does_not_excuse_stopping_early(judge):
    result = judge(mistakes("given labels ignored, with a slot of its own", "stops when the labels move little"))
    lost = {v.id: v.finding.diagnosis for v in result.verdicts if v.finding and v.task == "settle"}
    assert lost == {"settle.any_data": "settle-stops-early", "settle.any_data.hidden": "settle-stops-early"}


def test_two_mistakes_in_one_method_are_both_named(judge):
    result = judge(mistakes("an unsquared sum"), "variance")
    assert result.findings[0].hint == (
        "The distances are not squared. dist does not do that. It gives a sum, and the variance is a mean."
    )
    assert result.score == pytest.approx(10 * 0.6 * 0.6)


def test_a_message_is_the_smallest_case_as_exact_code(judge):
    (finding, *_) = judge(mistakes("returns a bool"), "start", "map", "relabel", "recluster").findings
    assert report.explain(finding).splitlines()[2:] == [
        "c = Clustering([], 2, points.dist, points.mean, labels=[(0, 0), (10, 0)], settle=False)",
        "c.assign((1, 0), 0)",
        "c.assign((9, 0), 0)",
        "c.assign((8, 0), 1)",
        "print(c.recluster())",
        "expected 1, got True",
        "Hint: The answer is never more than 1, or True, however many values move.",
    ]
    assert ".000000000001, 0)" in judge(mistakes("near ties count as ties"), "map").findings[0].case


def test_a_case_includes_earlier_calls_only_if_its_failure_needs_them(judge):
    for name, count in (("one list for all calls", 2), ("the lowest is rounded", 1)):
        assert judge(mistakes(name), "elbow").findings[0].case.count("elbow.variance_by_k(") == count


def test_an_unknown_mistake_gets_no_hint(judge):
    for finding in judge(changed(map="return int(self._dist(value, self._labels[0])) % self.k"), "map").findings:
        assert (finding.hint, finding.title) == ("", "")
        assert "expected" in finding.detail and finding.case


@pytest.mark.parametrize(
    "edits",
    [
        {"map": "return 0"},
        {"relabel": "pass"},
        {"recluster": "return 0"},
        {"settle": "pass"},
        {"variance": "return 0.0"},
    ],
    ids=str,
)
def test_doing_nothing_earns_nothing(grade, edits):
    result = grade(changed(**edits), *edits)
    assert (result.score, set(marks(result, *edits)[1:])) == (0, {"?"})


def test_a_task_keeps_its_points_when_all_that_it_needs_is_unwritten(judge):
    result = judge(changed(start="labels = values[:k]", map=UNWRITTEN, relabel=UNWRITTEN, recluster=UNWRITTEN))
    assert result.part_scores == FULL | {"init": 15, "map": 0, "relabel": 0, "recluster": 0}
    assert flags(result) == []


def test_the_other_files_keep_their_points_without_a_usable_class(judge):
    files = changed().files
    without = Submission({name: data for name, data in files.items() if name != "cluster.py"})
    for submission in (without, changed(change=["class Clustering:", "class KMeans:"])):
        assert (result := judge(submission)).score == 15
    assert result.findings[0].detail == "cluster.py has no class called Clustering."
    assert flags(result) == ["a definition is missing"]


def test_a_changed_header_costs_its_task_and_shows_both(judge):
    result = judge(changed(change=["def relabel(self)", "def relabel(self, loud=False)"]))
    assert result.part_scores == FULL | {"relabel": 0}
    assert "must be (self), but it is (self, loud=False)" in result.findings[0].detail


@pytest.mark.parametrize(("block", "how"), list(zip([*BLOCKS, *BLOCKS], promises.SYNTAX_BREAKS, strict=False)))
def test_a_syntax_error_costs_only_its_task(judge, block, how):
    submission, task = promises.with_broken_syntax(block, how)
    result = judge(submission)
    assert {(name, found.diagnosis) for name, found in first_findings(result).items()} == {(task, "syntax-error")}
    assert f"at {BLOCKS[block]} line " in result.findings[0].detail
    assert flags(result) == [BELOW_HALF.name]


@pytest.mark.parametrize(
    "edits",
    [
        {"methods": "def unused(self)\n    return 1"},
        {"top": "import"},
        {"change": ['if __name__ == "__main__":\n    # Task 6', 'if __name__ == "__main__"\n    # Task 6']},
        {"change": ["class Clustering:", "class Clustering"]},
    ],
    ids=str,
)
def test_a_syntax_error_outside_the_tasks_is_noted_and_costs_nothing(judge, edits):
    result = judge(changed(**edits), "map")
    assert (result.score, result.notes[0].diagnosis) == (15, "syntax-error")


def test_a_task_that_always_crashes_is_flagged(judge):
    assert flags(judge(changed(map="return best"), "map")) == [BELOW_HALF.name]
    assert flags(judge(mistakes("no guard for an empty cluster"), "relabel")) == []


def test_other_storage_gets_stand_ins_too(judge):
    other = next(entry.edits for entry in RIGHT if "internals" in entry.name)
    assert judge(changed(**other | {"relabel": UNWRITTEN})).part_scores == FULL | {"relabel": 0}


def test_a_class_that_no_stand_in_fits_is_flagged(judge):
    once = """if hasattr(self, "_first"):
            raise TypeError
        self._first = tuple(labels)
        self._labels = list(labels)"""
    frozen = ["self._labels = list(labels)", once, "return tuple(self._labels)", "return self._first"]
    result = judge(changed(slots={"_first": ""}, change=frozen), "relabel", "settle")
    assert "no stand-in fits" in flags(result)


def test_an_endless_loop_is_shown_at_its_while(judge):
    result = judge(changed(settle="moved = 1\nwhile moved:\n    self.relabel()\n    self.recluster()"), "settle")
    assert result.findings[0].detail.endswith("while moved:")


def test_wrong_code_that_uses_chance_gets_the_same_result_each_time(judge):
    for source in ("random", "random.Random()", "__import__('numpy').random.default_rng()"):
        flaky = changed(variance=f"return {source}.random()")
        assert judge(flaky, "variance").verdicts == judge(flaky, "variance").verdicts


def test_a_flawed_class_is_not_shown_a_picture_that_stand_ins_painted(judge):
    assert judge(changed(), pictures=True).pictures.keys() == {"Your elbow plot", "Your recoloured picture"}
    assert judge(changed(map="return 0"), pictures=True).pictures.keys() == {"Your elbow plot"}


@pytest.mark.parametrize("seed", [1, 2])
def test_the_solution_passes_with_other_seeds(config, seed):
    with Grader(replace(config, seed=seed), trust=True) as grader:
        assert config.scored(grader.grade(changed())).score == 100


def test_hard_coded_answers_earn_no_hidden_points_and_change_no_public_message(judge, config):
    """The table holds the right answer to every public case of map."""
    lab = Lab(Shared(SimpleNamespace(connection=None), None), config.assignment.tasks[1], "", None)
    table = {}
    for family in (cases.plain, cases.ties, cases.extreme_distances, cases.other_values, cases.moving_labels):
        for case in (cases.EXAMPLE, *calls.scenarios_of(lab, family)):
            for step, (_, labels, _) in zip(case.steps, states(case), strict=False):
                if step[0] == "map":
                    key = case.space.literal(step[1]) + case.space.literals(labels)
                    table[key] = model.owners(case.space, step[1:], labels)[0]
    parrot = changed(top=f"TABLE = {table!r}", map="return TABLE.get(repr(value) + repr(list(self.labels)), 0)")
    result = judge(parrot, "map")
    assert {(verdict.hidden, verdict.passed) for verdict in result.verdicts} == {(False, True), (True, False)}
    assert result.score == 7.5
    assert "expected" not in results_json.render(result, config)


@pytest.mark.parametrize(
    "code",
    [
        'info = {"n": 1}\nprint(f"count {info["n"]}")',
        "type Gap = float",
        "import math\nmath.sumprod([1], [2])",
        "from itertools import batched",
    ],
)
def test_code_that_is_too_new_for_the_grader_costs_only_its_task_on_any_python(judge, code):
    result = judge(changed(variance=code), "map", "variance")
    assert result.part_scores == {"map": 15, "variance": 0}
    assert flags(result)
    assert result.findings[0].detail.endswith(code.split("\n")[-1])


def test_code_that_the_graders_python_has_is_not_taken_for_too_new(judge):
    code = """
import itertools, math, contextlib
info = {"n": 1}
print(f"{info['n']:>{self.k}} {value=!r}" f'{math.dist((0,), (1,))}', list(itertools.pairwise("ab")))
with (contextlib.nullcontext() as one, contextlib.nullcontext() as two):
    match self.k:
        case _:
            return min(range(self.k), key=lambda i: self._dist(value, self._labels[i]))"""
    assert judge(changed(map=code), "map").score == 15


def test_an_unknown_mistake_in_few_ordinary_cases_keeps_a_share_and_its_own_hint(judge):
    nearest = "return min(range(self.k), key=lambda i: self._dist(value, self._labels[i]))"
    result = judge(changed(map=f"if self.k in (3, 12):\n    unknown\n{nearest}"), "map")
    assert (result.score, {found.diagnosis for found in result.findings}) == (9, {"undefined-name"})
