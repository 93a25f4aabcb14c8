import itertools

import pytest
from msgspec.structs import replace

from autograder.errors import LabError
from autograder.harness.result import Edit, Finding, Outcome, Repair, Result, Verdict


def failing(*weights):
    return Result(
        tuple(
            Verdict(f"map.rule{n}{'.hidden' * hidden}", "map", "map", "", hidden, weight, Outcome.FAILED, Finding("x"))
            for hidden in (False, True)
            for n, weight in enumerate(weights)
        )
    )


@pytest.mark.parametrize(("points", "weights"), list(itertools.product([0, 0.07, 7.33, 25], [[1], [1] * 7, [3.5, 1]])))
def test_points_add_up_and_half_are_public(config, points, weights):
    verdicts = replace(config, points={"map": points}).scored(failing(*weights)).verdicts
    assert sum(verdict.points for verdict in verdicts) == pytest.approx(points)
    for verdict in verdicts:
        assert verdict.points == pytest.approx(points / 2 * verdict.weight / sum(weights), abs=0.015)


def test_a_waiver_awards_a_check_and_its_twin(config):
    result = replace(config, waive=("map.rule1",)).scored(failing(*[1] * 12))
    assert [verdict.id for verdict in result.verdicts if verdict.passed] == ["map.rule1", "map.rule1.hidden"]


def test_a_misspelt_waiver_is_refused(config):
    with pytest.raises(LabError, match=r"did you mean map\.rule0"):
        replace(config, waive=("map.rul0",)).scored(failing(1))


def with_findings(*findings):
    outcomes = {None: Outcome.PASSED, "?": Outcome.NOT_JUDGED}
    verdicts = [
        Verdict(
            f"map.rule{n}",
            "map",
            "map",
            "",
            False,
            1,
            outcomes.get(each, Outcome.FAILED),
            Finding("x") if each == "?" else each,
        )
        for n, each in enumerate(findings)
    ]
    return Result(tuple(verdicts))


KNOWN, UNKNOWN = Finding("known", keeps=0.6), Finding("unknown")


@pytest.mark.parametrize(
    ("findings", "score"),
    [
        ((KNOWN, KNOWN, KNOWN, "?"), 6),
        ((KNOWN, KNOWN, KNOWN, UNKNOWN), 4.5),
        ((KNOWN, None, None, None), 7.5),
        ((UNKNOWN, "?", "?", "?"), 0),
        ((KNOWN, Finding("other", keeps=0.5), KNOWN, None), 3),
    ],
)
def test_a_known_mistake_keeps_its_share_of_what_it_explains(config, findings, score):
    assert replace(config, points={"map": 20}).scored(with_findings(*findings)).score == score


def test_a_waived_check_counts_for_the_repaired_code_too(config):
    repair = Repair("map", (Edit("cluster.py", 9, "changing one name"),), ("map.rule0", "map.rule1", "map.rule2"))
    result = replace(with_findings(*[UNKNOWN] * 4), repairs=(repair,))
    assert replace(config, points={"map": 20}).scored(result).score == 5
    waived = replace(config, points={"map": 20}, waive=("map.rule3",)).scored(result)
    assert (waived.score, waived.credits[0].reason[:12]) == (7.5, "Nearly right")


@pytest.mark.parametrize(
    ("hint", "is_sure", "shown"), [("", False, True), ("A hint.", True, True), ("A hint.", False, False)]
)
def test_a_repair_that_earns_nothing_is_shown_unless_a_hint_is_the_better_guide(config, hint, is_sure, shown):
    edit = Edit("cluster.py", 9, "changing one name", is_sure=is_sure)
    repair = Repair("map", (edit,), tuple(f"map.rule{n}" for n in range(5)))
    result = replace(with_findings(Finding("x", hint=hint), *[None] * 4), repairs=(repair,))
    assert [credit.points for credit in config.scored(result).credits] == [0] * shown
