"""`kmeans-lab audit`."""

import sys
from collections.abc import Sequence
from itertools import islice

import click
from msgspec.structs import replace

from autograder.audit.samples import Entry, Samples
from autograder.config import Config
from autograder.errors import LabError
from autograder.grading.pool import grade_all
from autograder.harness.result import Finding, Result

Answers = dict[str, bool]  # To the questions that apply to a row.
COLUMNS = ("caught", "cause named", "charged once", "full marks")
MIXTURE_COLUMNS = ("losses add up", "hints kept")


def audit(config: Config, names: Sequence[str] = (), mixed: int = 0, entries: Sequence[Entry] = ()) -> bool:
    """Print the tables, and return whether the checks made no mistake.

    `mixed` is how many mixtures to try. `entries` take the place of the lab's own.
    """
    config = replace(config, waive=())
    entries = entries or Samples(config.folder).entries()
    for name in names:
        if not any(name in f"{entry.task} {entry.name}" for entry in entries):
            raise LabError(f"no entry of the catalogue matches {name}")
    entries = [entry for entry in entries if not names or any(name in f"{entry.task} {entry.name}" for name in names)]
    entries = [entry for entry in entries if not _is_skipped(entry, config)]
    if not entries:
        raise LabError("those entries belong to parts that are skipped")
    mixes = list(islice(entries[0].samples.mixtures(entries, config.seed), mixed))
    results = _grade([*((entry,) for entry in entries), *mixes], config)
    alone = {id(entry): result for entry, result in zip(entries, results, strict=False)}

    width = max(len(entry.task or "any") for entry in entries)
    rows = [(f"{e.task or 'any':{width}}  {e.name}", alone[id(e)], _answers(e, alone[id(e)])) for e in entries]
    sound = _table(rows, COLUMNS)
    print(f"wrongly failed: {sum(answers.get('full marks') is False for *_, answers in rows)}")
    if mixes:
        print()
        rows = [
            (
                " + ".join(entry.name for entry in mix),
                result,
                _mixture_answers(mix, result, [alone[id(e)] for e in mix]),
            )
            for mix, result in zip(mixes, results[len(entries) :], strict=True)
        ]
        sound &= _table(rows, MIXTURE_COLUMNS)
    return sound


def _is_skipped(entry: Entry, config: Config) -> bool:
    touched = {entry.task, *(entry.edits.keys() & entry.samples.blocks)}
    return any(touched & {task.name, *task.functions} for task in config.assignment.skipped)


def _grade(mixes: Sequence[Sequence[Entry]], config: Config) -> list[Result]:
    # Those that hang go first, so that no core is left waiting for one at the end.
    order = sorted(range(len(mixes)), key=lambda number: not any(entry.hangs for entry in mixes[number]))
    jobs = ((number, mixes[number][0].samples.combined([entry.edits for entry in mixes[number]])) for number in order)
    with click.progressbar(grade_all(jobs, config, trust=True), len(mixes), "Grading", file=sys.stderr) as graded:
        results = dict(graded)
    return [config.scored(results[number]) for number in range(len(mixes))]


def _tasks_lost(result: Result) -> list[str]:
    return list(dict.fromkeys(verdict.task for verdict in result.verdicts if not verdict.passed))


def _first_finding(result: Result, task: str = "") -> Finding:
    findings = [verdict.finding for verdict in result.verdicts if verdict.task == task] if task else result.findings
    return next(filter(None, findings), Finding("", ""))


def _names_cause(entry: Entry, result: Result) -> bool:
    """An entry may also expect a "repair" of its task, or "none" for a failure that must have no hint."""
    first = _first_finding(result, entry.task)
    if entry.diagnosis == "repair":
        return any(entry.task in ("", repair.task) for repair in result.repairs)
    return bool(first.diagnosis and not first.hint) if entry.diagnosis == "none" else first.diagnosis == entry.diagnosis


def _answers(entry: Entry, result: Result) -> Answers:
    lost = _tasks_lost(result)
    if not entry.diagnosis:
        return (
            {"caught": entry.task in lost and not result.faulty}
            if entry.task
            else {"full marks": not (lost or result.faulty)}
        )
    named = _names_cause(entry, result) and not result.faulty
    if not entry.task:
        return {"cause named": named}
    parts = {verdict.task: verdict.part for verdict in result.verdicts}
    once = {parts[task] for task in lost} <= {parts.get(entry.task)}
    return {"caught": entry.task in lost, "cause named": named, "charged once": once}


def _mixture_answers(mix: Sequence[Entry], result: Result, singles: Sequence[Result]) -> Answers:
    """Losses add up if the checks that fail are just those that fail for one of the mistakes alone."""

    def failed(*results: Result) -> set[str]:
        return {verdict.id for each in results for verdict in each.verdicts if not verdict.passed}

    kept = all(_names_cause(entry, result) for entry in mix if entry.diagnosis)
    return {"losses add up": failed(result) == failed(*singles), "hints kept": kept}


def _table(rows: Sequence[tuple[str, Result, Answers]], columns: Sequence[str]) -> bool:
    width = max(len(name) for name, *_ in rows)
    print(f"{'':{width}}   score  {'  '.join(columns)}")
    for name, result, answers in rows:
        cells = [f"{({True: 'yes', False: 'NO', None: ''})[answers.get(column)]:{len(column)}}" for column in columns]
        print(f"{name:{width}}  {result.score:6g}  {'  '.join(cells)}".rstrip())
        if not all(answers.values()):
            causes = [f"{task} ({_first_finding(result, task).diagnosis})" for task in _tasks_lost(result)]
            print(f"{'':11}lost points in: {', '.join(causes) or 'nothing'}")
    print()
    for column in columns:
        if asked := [answers[column] for *_, answers in rows if column in answers]:
            print(f"{column}: {sum(asked)} of {len(asked)}")
    return all(all(answers.values()) for *_, answers in rows)
