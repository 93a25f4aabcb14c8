"""marking.html: one offline file in which staff mark by hand. It saves a file for --adjust."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from autograder.classroom import table
from autograder.classroom.evidence.work import Source, Work
from autograder.classroom.folder.output import Output
from autograder.classroom.marks import marks_file
from autograder.classroom.pages import rendering
from autograder.classroom.students import Upload
from autograder.classroom.totals.grades import Grade, max_total
from autograder.config import Config
from autograder.harness.result import Result


@dataclass(frozen=True)
class Entry:
    """One piece of work to mark. A group's is marked once, for all its members."""

    upload: Upload
    grades: Sequence[Grade]
    digest: str


def card(grades: Sequence[Grade], result: Result, work: Work) -> bytes:
    """Return what a marker reads. It is HTML inside JSON, so that the browser parses only the card that is shown."""
    excerpts = [
        (name, function, rendering.code(source, numbers=numbers))
        for name, source in work.sources.items()
        for function, numbers in _own_lines(source)
    ]
    plots = {caption: picture for caption, picture in result.pictures.items() if "plot" in caption}
    html = rendering.fragment("card.html", grades=grades, result=result, work=work, excerpts=excerpts, plots=plots)
    return rendering.json_in_script(html).encode()


def _own_lines(source: Source) -> list[tuple[str, list[int]]]:
    return [(function, list(numbers)) for function, numbers in itertools.groupby(source.own, source.own.__getitem__)]


def write(path: Path, entries: Sequence[Entry], output: Output, config: Config) -> None:
    """Write the page a card at a time, so that a large class takes no more memory than a small one."""
    # Shares go by the order of enrolment, so that a late submission moves nobody to another share.
    enrolled = {name: place for place, name in enumerate(output.folders.values())}
    entries = sorted(entries, key=lambda entry: enrolled[output.name(entry.upload)])
    data = {
        "class": output.class_id,
        "most": max_total(config),
        "formula": table.FORMULA.pattern,
        "parts": [{"name": n, "heading": marks_file.heading(n), "worth": most} for n, most in config.manual.items()],
        "entries": [_described(entry, output) for entry in entries],
    }
    cards = (Markup(output.card(entry.upload).read_text("utf-8")) for entry in entries)
    rendering.write(path, "marking.html", course=config.course, manual=config.manual, data=data, cards=cards)


def _described(entry: Entry, output: Output) -> dict[str, object]:
    grades = entry.grades
    return {
        "key": output.name(entry.upload),
        "work": entry.digest[:12],
        "members": [[grade.label, grade.student.id] for grade in grades],
        "flagged": any(grade.flags for grade in grades),
        # These marks came from --adjust. A group counts as marked only if all its members are.
        "applied": {
            part: mark
            for part, mark in grades[0].manual.items()
            if all(grade.manual[part] is not None for grade in grades)
        },
    }
