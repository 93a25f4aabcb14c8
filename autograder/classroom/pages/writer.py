"""Writes each student's pages as their work comes by, and at the end the pages about the whole class."""

from collections.abc import Callable, Mapping, Sequence

from autograder.classroom.folder.output import FEEDBACK, INDEX, MARKING, RESULTS, OutputFolder, write
from autograder.classroom.marks.records import ClassMarks
from autograder.classroom.pages import marking, overview
from autograder.classroom.pages.feedback import Pages
from autograder.classroom.pages.tally import Tally
from autograder.classroom.students import Stray
from autograder.classroom.totals.grades import Grade, GradedWork
from autograder.config import Config
from autograder.grading import results_json


class PageWriter:
    def __init__(self, folder: OutputFolder, config: Config, marks: ClassMarks) -> None:
        self._folder, self._config, self._marks = folder, config, marks
        self._tally = Tally(config)
        self._entries: dict[str, marking.Json] = {}  # By the work's name.
        self._cards: dict[str, Callable[[], str]] = {}

    def add(self, graded: GradedWork) -> Pages:
        out, pages = self._folder.path, Pages(graded, self._config)
        results = results_json.render(graded.result, self._config).encode()
        for grade in graded.grades:
            write(out / grade.folder / RESULTS, results)
            write(out / grade.folder / FEEDBACK, pages.for_student(grade))
            write(out / grade.staff_page, pages.for_staff(grade))
            self._tally.add(grade, graded.result)
        self._cards[graded.name] = self._folder.set_aside(marking.card(graded, pages.staff_reports, self._config))
        self._entries[graded.name] = marking.entry(graded)
        return pages

    def finish(
        self,
        grades: Sequence[Grade],
        sources: str,
        strays: Sequence[Stray],
        warnings: Mapping[str, Sequence[str]],
        has_changes: bool,
    ) -> None:
        folder, config = self._folder, self._config
        about_the_run = {"sources": sources, "strays": strays, "warnings": warnings, "has_changes": has_changes}
        overview.write(folder.draft(INDEX), grades, self._tally, config, **about_the_run)
        # Markers' shares go by the order of enrolment, so that a late submission moves nobody to another share.
        names = [name for name in folder.state.folders.values() if name in self._entries]
        marking.write(
            folder.draft(MARKING),
            [self._entries[name] for name in names],
            (self._cards[name]() for name in names),
            class_id=folder.state.class_id,
            enrolled=len(folder.state.folders),
            marks=self._marks,
            config=config,
        )
