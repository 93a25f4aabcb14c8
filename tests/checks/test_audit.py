import importlib
import pkgutil
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import pytest

import promises
from autograder.audit import command
from autograder.audit.catalogue import RIGHT, WRONG, changed, combined
from autograder.checks import mistakes
from autograder.errors import LabError
from autograder.harness.failure import Diagnosis
from support import impatient

PIECES = 4  # So that the cores can share the work.


@pytest.fixture
def audit(config, grade, monkeypatch):
    """The audit, in this process. It looks for repairs only where an entry expects one."""

    def graded(mix):
        with nullcontext() if any(entry.diagnosis == "repair" for entry in mix) else promises.without_repair():
            return grade(combined([entry.edits for entry in mix]))

    monkeypatch.setattr(command, "_grade", lambda mixes, _: list(map(graded, mixes)))
    return partial(command.audit, config)


@pytest.mark.parametrize("piece", range(PIECES))
def test_the_checks_miss_nothing_and_punish_nothing(audit, capsys, piece):
    assert audit(mixed=6, entries=WRONG[piece::PIECES] + RIGHT[piece::PIECES])
    assert "losses add up: 6 of 6\nhints kept: 6 of 6" in capsys.readouterr().out


def test_the_catalogue_is_large_and_has_no_repeats():
    assert len(WRONG) >= 150 and len(RIGHT) >= 40
    assert len({entry.submission().digest() for entry in WRONG + RIGHT}) == len(WRONG + RIGHT)


def test_every_known_mistake_has_an_entry():
    """A mistake that no entry makes may have a condition that never holds."""
    known = set()
    for module in pkgutil.iter_modules(mistakes.__path__):
        for value in vars(importlib.import_module(f"{mistakes.__name__}.{module.name}")).values():
            members = value if isinstance(value, (tuple, list)) else [value]
            known |= {each.id for each in members if isinstance(each, Diagnosis) and "+" not in each.id}
    assert len(known) > 50
    assert known - {entry.diagnosis for entry in WRONG} == set()


def test_a_misspelt_key_is_refused():
    with pytest.raises(LabError, match="unknown field `mapp`"):
        changed(mapp="return 0")


def test_each_kind_of_miss_fails_the_audit(config, capsys):
    wrong = WRONG[0]
    misses = [replace(wrong, edits={}), replace(wrong, diagnosis="misspelt"), replace(wrong, task="map")]
    assert not command.audit(impatient(config), entries=[*misses, replace(RIGHT[0], edits=wrong.edits)])
    summary = "caught: 1 of 3\ncause named: 0 of 3\ncharged once: 2 of 3\nfull marks: 0 of 1\nwrongly failed: 1\n"
    assert capsys.readouterr().out.endswith(summary)


def test_a_draw_that_misses_values_is_not_taken_for_an_endless_loop_on_a_slow_machine(grade):
    slowly = "import time\ntime.sleep(0.0005 * (len(values) > 10))\nlabels = random.sample(values[: max(k, 10)], k)"
    with promises.without_repair():
        findings = grade(changed(start=slowly), "start").findings
    assert [finding.detail.partition(":")[0] for finding in findings] == ["Never drawn"] * 2
