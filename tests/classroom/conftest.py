"""A class run with a fake grader, so that its tests take milliseconds."""

import csv
import io
import shutil
import zipfile
from functools import cache

import pytest
from msgspec.structs import replace
from PIL import Image
from playwright.sync_api import sync_playwright

from autograder import config, lab_folder, paths
from autograder.classroom.command import Request, grade_class
from autograder.classroom.folder import inputs, results
from autograder.grading import pool
from autograder.harness.diagnoses import GRADER_FAULT
from autograder.harness.result import Finding, Outcome, Result, Verdict
from autograder.harness.submission import Submission
from autograder.settings_file import SettingsFile
from classroom import browsers
from support import QUIET_BROWSER
from uploads import as_folder

POINTS = {"init": 25, "map": 45, "relabel": 30}  # The fake grader gives every other part 0 points.
Image.new("RGB", (40, 30), "teal").save(PICTURE := io.BytesIO(), "PNG")
# The lab's files do not change, and reading them again would take a third of each run.
read_lab_once, list_files_once = cache(lab_folder.read), cache(paths.files_under)
real_fingerprint, fingerprints = config.Config.fingerprint, {}


def fingerprint_once(settings):
    """The checks' files do not change either, so they are hashed once for each set of settings."""
    key = repr([getattr(settings, name) for name in SettingsFile.__struct_fields__]), settings.folder.root
    if key not in fingerprints:
        fingerprints[key] = real_fingerprint(settings)
    return fingerprints[key]


def fake_result(submission, config):
    """cluster.py says how to grade it: "fail map" fails that task, "fault" breaks the grader."""
    code = submission.files.get("cluster.py", b"").decode()
    verdicts = []
    for task in config.assignment.tasks:
        for hidden in (False, True)[: 1 + task.hidden]:
            id, kind = f"{task.name}.works{'.hidden' * hidden}", "hidden" if hidden else "public"
            verdict = Verdict(id, task.name, task.part, f"{task.name} works", hidden, 1, Outcome.PASSED)
            if "fault" in code.split():
                verdict = replace(verdict, outcome=Outcome.FAULT, finding=GRADER_FAULT.finding("It broke."))
            elif f"fail {task.name}" in code or (not code and task.part in POINTS):
                detail, hint = f"The {kind} {task.name} printed {code}", f"Think about the {kind} `{task.name}`."
                finding = Finding(f"{task.name}-wrong", detail, hint, f"A wrong {task.name}")
                verdict = replace(verdict, outcome=Outcome.FAILED, finding=finding)
            verdicts.append(verdict)
    pictures = dict.fromkeys(["Your elbow plot", "Your recoloured picture"], PICTURE.getvalue())
    notes = (*submission.notes, *submission.problems.values())
    return Result(tuple(verdicts), notes, {"cluster.py": code} if code else {}, pictures)


def with_simple_points(path):
    settings = config.load(path)
    return replace(settings, points=dict.fromkeys(settings.settings.points, 0) | POINTS | settings.points)


class Classroom:
    def __init__(self, folder):
        self.download, self.out, self.settings = folder / "download", folder / "out", folder / "lab.toml"
        self.graded = []  # The code that the last run graded.
        self.private = []  # What the last run that graded kept from student code.
        self.stop_after = None
        self.solution = "right"  # What the fake grader takes for the solution's cluster.py.

    def grade_all(self, jobs, config, *, trust, pictures, private):
        assert pictures and self.out in private
        self.private = private
        for key, submission in jobs:
            if key == results.SOLUTION:
                yield key, fake_result(Submission({"cluster.py": self.solution.encode()}), config)
                continue
            if len(self.graded) == self.stop_after:
                raise KeyboardInterrupt
            self.graded.append(submission.files.get("cluster.py", b"").decode())
            yield key, fake_result(submission, config)

    def run(self, files=None, *, adjust=None, roster=None, toml="", forget=()):
        """Run with the download and the settings. adjust and roster are each a file's path or its content."""
        if files:
            as_folder(self.download, files)
        self.settings.write_text(toml)
        files = adjust if isinstance(adjust, list) else [adjust] * (adjust is not None)
        adjust = [self._file(f"marks{number or ''}.csv", content) for number, content in enumerate(files)]
        roster = self._file("roster.csv", roster)
        return self.again(download=self.download, settings=self.settings, roster=roster, adjust=adjust, forget=forget)

    def again(self, **arguments):
        """Run with only these of the command's arguments."""
        self.graded = []
        return grade_class(self.out, Request(**arguments), trust=False)

    def _file(self, name, content):
        if isinstance(content, (str, bytes)):
            return as_folder(self.settings.parent, {name: content}) / name
        return content

    def column(self, name):
        return {student: row[name] for student, row in self.gradebook.items()}

    @property
    def grades_file(self):
        return (self.out / "upload/grades.csv").read_bytes()

    @property
    def feedback_zip(self):
        with zipfile.ZipFile(self.out / "upload/feedback.zip") as archive:
            return {info.filename: archive.read(info) for info in archive.infolist()}

    @property
    def gradebook(self):
        return self.table("gradebook.csv")

    def table(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def feedback(self, student):
        return self.out / self.gradebook[student]["folder"] / "feedback.html"

    def staff_page(self, student):
        return self.out / "staff" / f"{self.feedback(student).parent.name}.html"


@pytest.fixture
def classroom(tmp_path, monkeypatch):
    classroom = Classroom(tmp_path)
    monkeypatch.setattr(pool, "grade_all", classroom.grade_all)
    monkeypatch.setattr(lab_folder, "read", read_lab_once)
    monkeypatch.setattr(paths, "files_under", list_files_once)
    monkeypatch.setattr(config.Config, "fingerprint", fingerprint_once)
    monkeypatch.setattr(inputs, "KITS_SETTINGS", paths.default_config().resolve())
    monkeypatch.setattr(config, "choose", with_simple_points)
    return classroom


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)


@pytest.fixture(scope="package")
def window(browser):
    """A new window takes Chromium longer than most tests do. Each class has an id, so none sees another's storage."""
    context = browser.new_context()
    context.new_page()  # This keeps the window open.
    return context


@pytest.fixture
def tab(window):
    with browsers.without_complaints(window.new_page()) as page:
        yield page
    for opened in window.pages[1:]:
        opened.close()
