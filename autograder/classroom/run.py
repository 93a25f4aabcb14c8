"""Takes each upload to its students' folders, grading only those with no finished result."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from autograder.classroom import feedback, progress, records
from autograder.classroom.adjustments import Adjustment
from autograder.classroom.grades import Grade, upload_flags
from autograder.classroom.output import Output, write
from autograder.classroom.roster import Student, Upload
from autograder.classroom.tally import Tally
from autograder.config import Config
from autograder.grading import intake, pool, results_json
from autograder.harness.result import Result
from autograder.harness.submission import Submission


class Run:
    def __init__(
        self,
        output: Output,
        config: Config,
        labels: Mapping[Student, str],
        adjustments: Mapping[Student, Sequence[Adjustment]],
    ) -> None:
        self.tally = Tally()
        self._output, self._config, self._labels, self._adjustments = output, config, labels, adjustments
        self._fingerprint = config.fingerprint()

    def reuse(self, uploads: Sequence[Upload]) -> list[Upload]:
        """Deliver what an earlier run finished, if nothing has changed since. Return the other uploads."""
        recorded = [upload for upload in uploads if self._record(upload).exists()]
        rest = [upload for upload in uploads if not self._record(upload).exists()]
        for upload in progress.counted(recorded, len(recorded), "Checking earlier results"):
            submission = intake.gather(upload.entries())
            if result := records.load(self._record(upload), self._stamp(submission)):
                self._deliver(upload, submission, result)
            else:
                rest.append(upload)
        return rest

    def grade(self, uploads: Sequence[Upload], *, trust: bool, private: Sequence[Path]) -> None:
        in_hand: dict[int, Submission] = {}  # Only the few that are being graded.

        def jobs() -> Iterator[tuple[int, Submission]]:
            for number, upload in enumerate(uploads):
                in_hand[number] = intake.gather(upload.entries())
                yield number, in_hand[number]

        done = pool.grade_all(jobs(), self._config, trust=trust, pictures=True, private=private)
        with closing(done):
            for number, result in progress.counted(done, len(uploads), "Grading"):
                upload, submission = uploads[number], in_hand.pop(number)
                if not result.faulty:
                    records.save(self._record(upload), self._stamp(submission), result)
                self._deliver(upload, submission, result)

    def _record(self, upload: Upload) -> Path:
        return self._output.record(min(upload.students, key=lambda student: student.key))

    def _stamp(self, submission: Submission) -> str:
        return f"{self._fingerprint} {submission.digest()}"

    def _deliver(self, upload: Upload, submission: Submission, result: Result) -> None:
        results = results_json.render(result, self._config).encode()
        for student in upload.students:
            grade = Grade(
                student,
                self._labels[student],
                self._output.folder(student),
                parts=None if result.faulty else result.part_scores,
                adjustments=self._adjustments.get(student, ()),
                flags=(*upload_flags(submission, result), *student.flags),
            )
            partners = [other.name for other in upload.students if other is not student]
            folder = self._output.path / grade.folder
            write(folder / "results.json", results)
            write(folder / "feedback.html", feedback.render(grade, partners, result, self._config))
            self.tally.add(grade, result)
