"""Plays terms of random events against a plain model of the class. KMEANS_LAB_TERMS sets how many."""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from classroom import site_rules
from uploads import as_folder

SCORES = {"right": 100, "fail map": 55, "fail relabel": 70}
NAMES = {11: ("Lee", "Ann"), 12: ("Lee", "Sam"), 13: ("Lee", "Sam"), 14: ("Diaz", "Cy")}
students, codes = st.sampled_from(list(NAMES)), st.sampled_from(list(SCORES))
# The number of the write at which the run is killed, and whether its flags are given again.
runs = st.tuples(st.none() | st.integers(0, 45), st.booleans())


class Killed(BaseException):
    pass


@contextmanager
def killed_at(number):
    """From this write on, no file is written, renamed or deleted, just as if the process had ended."""
    count = 0

    def counting(real):
        def call(*arguments, **options):
            nonlocal count
            count += 1
            if count > number:
                raise Killed
            return real(*arguments, **options)

        return call

    with mock.patch.multiple(Path, **{name: counting(getattr(Path, name)) for name in ("replace", "rename", "unlink")}):
        yield


class Term(RuleBasedStateMachine):
    def __init__(self, classroom, folder):
        super().__init__()
        self.room, self.folder, self.serial = classroom, folder, 100
        classroom.out = folder / "out"
        self.on_site = {}  # Each student's latest (file id, code).
        self.downloads = {}  # By path: what on_site held for the students in it.
        self.marks = {}  # By path: {student: (column, points, comment)}.
        self.best, self.out_of, self.waived = False, None, False

    def next(self):
        self.serial += 1
        return self.serial

    def write_settings(self):
        toml = f'attempt = "{"best" if self.best else "latest"}"\n' + 'waive = ["map.works"]\n' * self.waived
        rows = "".join(f'"{last}, {first}",{id},{id}0,A,7,\n' for id, (last, first) in NAMES.items())
        roster = (
            f"Student,ID,SIS User ID,Section,Quiz (6),k-means lab (7)\nPoints Possible,,,,10,{self.out_of or 100}\n"
        )
        as_folder(
            self.folder, {"lab.toml": toml + f"out_of = {self.out_of}" * bool(self.out_of), "list.csv": roster + rows}
        )

    def write_marks(self, path):
        rows = (
            f"{id},{points if column == 'points' else ''},{points if column == 'final' else ''},{comment}\n"
            for id, (column, points, comment) in self.marks[path].items()
        )
        path.write_text("student,points,final,comment\n" + "".join(rows))

    def new_download(self, who):
        path = self.folder / f"download-{self.next()}"
        self.downloads[path] = {id: self.on_site[id] for id in who}
        files = {
            f"{''.join(NAMES[id]).lower()}_{id}_{file_id}_cluster.py": f"# {code} by <{id}>"
            for id, (file_id, code) in self.downloads[path].items()
        }
        return as_folder(path, files)

    def attempts(self, id):
        return [code for _, code in sorted({each[id] for each in self.downloads.values() if id in each})]

    def given(self, id):
        return [rows[id] for rows in self.marks.values() if id in rows]

    def total(self, id):
        if final := [points for column, points, _ in self.given(id) if column == "final"]:
            return final[0]
        scores = [100 if self.waived and code == "fail map" else SCORES[code] for code in self.attempts(id)]
        added = sum(points for _, points, _ in self.given(id))
        return (max(scores) if self.best else scores[-1]) + added if scores else None

    def run(self, how, **arguments):
        kill, with_flags = how
        if with_flags:
            flags = {"settings": self.folder / "lab.toml", "roster": self.folder / "list.csv"}
            arguments = flags | {"adjust": [path for path in self.marks if path.exists()]} | arguments
        if kill is not None:
            try:
                with killed_at(kill):
                    self.room.again(**arguments)
            except Killed:
                self.check_what_is_left()
                # What is forgotten cannot be forgotten again, and the kill may have come before or after that.
                state = (self.room.out / ".grading/register.json").read_text() if self.room.out.exists() else ""
                arguments["forget"] = [path for path in arguments.get("forget", ()) if f'{path}"' in state]
            else:
                return self.check()
        self.room.again(**arguments)
        return self.check()

    def check_what_is_left(self):
        """A killed run may leave reports out, but none that disagrees with a student's page."""
        if (self.room.out / "gradebook.csv").exists():
            for row in self.room.gradebook.values():
                if row["folder"]:
                    assert f'"big">{row["total"]}<' in (self.room.out / row["folder"] / "feedback.html").read_text(
                        "utf-8"
                    )
        if (self.room.out / "upload/grades.csv").exists():
            assert (self.room.out / "upload/feedback.zip").exists() and (self.room.out / "gradebook.csv").exists()

    def check(self):
        totals = {id: self.total(id) for id in NAMES}
        rows = {int(row["id"]): row for row in self.room.gradebook.values()}
        assert {id: float(row["total"]) if row["total"] else None for id, row in rows.items()} == totals
        scale = (self.out_of or 100) / 100
        uploaded = {int(id): float(cell) for id, cell in site_rules.canvas_import(self.room.grades_file, 7).items()}
        assert uploaded == {id: round(total * scale, 2) for id, total in totals.items() if total is not None}
        sent = {int(name.split("_")[1]): data.decode() for name, data in self.room.feedback_zip.items()}
        with_work = [id for id in NAMES if self.attempts(id)]
        assert sorted(sent) == with_work and len(list(self.room.out.glob("students/*"))) == len(with_work)
        for id in with_work:
            page = (self.room.out / rows[id]["folder"] / "feedback.html").read_text("utf-8")
            assert f'"big">{totals[id]:g}<' in page and f"Total: {totals[id]:g} / 100" in sent[id]
            for text in (page, sent[id]):
                assert set(re.findall(r"note-\d+", text)) == {comment for _, _, comment in self.given(id)}
                assert set(re.findall(r"by (?:<|&lt;)(\d+)", text)) <= {str(id)}

    @initialize(work=st.dictionaries(students, codes, min_size=1))
    def first_run(self, work):
        self.on_site = {id: (self.next(), code) for id, code in work.items()}
        self.write_settings()
        self.run((None, True), download=self.new_download(work))

    @rule(
        work=st.dictionaries(students, codes, min_size=1, max_size=2),
        whole=st.booleans(),
        delete=st.booleans(),
        how=runs,
    )
    def download(self, work, whole, delete, how):
        self.on_site |= {id: (self.next(), code) for id, code in work.items()}
        self.run(how, download=(path := self.new_download(self.on_site if whole else work)))
        if delete:
            shutil.rmtree(path)

    @rule(data=st.data(), how=runs)
    def give_an_old_download_again(self, data, how):
        path = data.draw(st.sampled_from(list(self.downloads)))
        self.run(how, download=path if path.exists() else None)

    @precondition(lambda self: len(self.downloads) > 1)
    @rule(data=st.data(), how=runs)
    def forget_a_download(self, data, how):
        path = data.draw(st.sampled_from(list(self.downloads)))
        others = {id for other, held in self.downloads.items() if other != path for id in held}
        if not any(self.given(id) for id in self.downloads[path].keys() - others):
            del self.downloads[path]
            self.run(how, forget=[path])

    @rule(data=st.data(), id=students, points=st.sampled_from([-2.5, 1, 4]), how=runs)
    def add_or_edit_marks(self, data, id, points, how):
        path = data.draw(st.sampled_from([self.folder / f"marks-{self.next()}.csv", *self.marks]))
        is_new = path not in self.marks
        self.marks.setdefault(path, {}).pop(id, None)
        if self.attempts(id):
            self.marks[path][id] = ("points", points, f"note-{self.next()}")
        elif not self.given(id):
            self.marks[path][id] = ("final", abs(points), f"note-{self.next()}")
        self.write_marks(path)
        self.run(how, adjust=[path] * is_new)

    @precondition(lambda self: self.marks)
    @rule(data=st.data(), how=runs)
    def rename_marks(self, data, how):
        old = data.draw(st.sampled_from(list(self.marks)))
        self.marks[new := old.rename(self.folder / f"renamed-{self.next()}.csv")] = self.marks.pop(old)
        self.run(how, adjust=[new])

    @precondition(lambda self: self.marks)
    @rule(data=st.data(), how=runs)
    def forget_marks(self, data, how):
        del self.marks[path := data.draw(st.sampled_from(list(self.marks)))]
        self.run(how, forget=[path])

    @rule(best=st.booleans(), out_of=st.sampled_from([None, 20]), waived=st.booleans(), how=runs)
    def change_the_settings(self, best, out_of, waived, how):
        self.best, self.out_of, self.waived = best, out_of, waived
        self.write_settings()
        self.run(how)
        assert self.room.graded == []


def test_terms_of_random_events(classroom, tmp_path_factory):
    terms = int(os.environ.get("KMEANS_LAB_TERMS", "5"))
    seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(
        lambda: Term(classroom, tmp_path_factory.mktemp("term")),
        settings=settings(seeded, max_examples=terms, stateful_step_count=12),
    )
