"""`kmeans-lab audit`."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

import click

from autograder.audit.catalogue import RIGHT, WRONG, Entry
from autograder.config import Config
from autograder.errors import LabError
from autograder.grading.pool import grade_all
from autograder.harness.result import Result


@dataclass(frozen=True)
class Row:
    entry: Entry
    result: Result

    @property
    def parts_lost(self) -> list[str]:
        return list(dict.fromkeys(verdict.part for verdict in self.result.verdicts if not verdict.passed))

    @property
    def first_diagnosis(self) -> str:
        return next((finding.diagnosis for finding in self.result.findings), "")

    @property
    def answers(self) -> dict[str, bool]:
        """The questions that apply to this entry."""
        entry, lost = self.entry, self.parts_lost
        if not entry.diagnosis:
            return {"full marks": not lost}
        named = self.first_diagnosis == entry.diagnosis and not self.result.faulty
        if entry.part == "any":
            return {"cause named": named}
        return {"caught": entry.part in lost, "cause named": named, "charged once": set(lost) <= {entry.part}}


COLUMNS = ("caught", "cause named", "charged once", "full marks")


def audit(config: Config, names: Sequence[str] = ()) -> bool:
    """Print the table, and return whether the checks made no mistake."""
    entries = [e for e in WRONG + RIGHT if not names or any(name in f"{e.part} {e.name}" for name in names)]
    if not entries:
        raise LabError(f"no entry of the catalogue matches {' or '.join(names)}")
    # Those that hang go first, so that no core is left waiting for one at the end.
    jobs = (
        (number, entries[number].submission())
        for number in sorted(range(len(entries)), key=lambda n: not entries[n].hangs)
    )
    with click.progressbar(grade_all(jobs, config, trust=True), len(entries), "Grading", file=sys.stderr) as graded:
        results = dict(graded)
    rows = [Row(entry, results[number]) for number, entry in enumerate(entries)]

    width = max(len(entry.name) for entry in entries)
    print(f"{'part':9}  {'entry':{width}}  score  {'  '.join(COLUMNS)}")
    for row in rows:
        cells = [f"{({True: 'yes', False: 'NO', None: ''})[row.answers.get(name)]:{len(name)}}" for name in COLUMNS]
        print(f"{row.entry.part:9}  {row.entry.name:{width}}  {row.result.score:5g}  {'  '.join(cells)}".rstrip())
        if not all(row.answers.values()):
            lost = ", ".join(row.parts_lost) or "nothing"
            print(f"{'':13}lost points in: {lost}; first diagnosis: {row.first_diagnosis or 'none'}")
    print()
    for name in COLUMNS:
        if asked := [row.answers[name] for row in rows if name in row.answers]:
            print(f"{name}: {sum(asked)} of {len(asked)}")
    print(f"wrongly failed: {sum(row.answers.get('full marks') is False for row in rows)}")
    return all(all(row.answers.values()) for row in rows)
