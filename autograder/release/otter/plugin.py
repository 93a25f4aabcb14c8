"""The Otter plugin that has the grader in otter.zip judge a submission, and hands Otter the results.

It runs from the installed kit under `otter run`, and from inside the zip elsewhere. So it imports
nothing of the kit, and knows the grader only by its command line and its results.json.
"""

import html
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from otter.plugins import AbstractOtterPlugin
from otter.test_files import ExceptionTestFile, TestCase, TestCaseResult

TRUST = "KMEANS_LAB_TRUST_SUBMISSIONS"


class NotGraded(Exception):
    """The grader refused or failed. Otter would turn its own kind of error into a score of 0."""


class Carrier(AbstractOtterPlugin):  # type: ignore[misc]
    def before_grading(self, _config: Any) -> None:
        home = Path.cwd().parent
        ours = home / "source" / "files"
        # Otter goes on to unpickle .OTTER_LOG and start a kernel in the working directory.
        os.chdir(ours)
        aside = home / "upload"  # Where run_otter.py keeps the submission away from Otter.
        upload = aside.resolve() if aside.exists() else home / "submission"
        added = {"tests", "__init__.py", *(path.name for path in ours.iterdir())}
        theirs = [path for path in upload.iterdir() if path.name not in added]
        lone_script = len(theirs) == 1 and theirs[0].suffix == ".py" and not theirs[0].is_symlink()
        self.graded, self.report = _grade(ours / self.plugin_config["grader"], theirs[0] if lone_script else upload)

    def after_grading(self, results: Any) -> None:
        parts: dict[str, list[dict[str, Any]]] = {}
        for check in self.graded["tests"]:
            parts.setdefault(check["tags"][0], []).append(check)
        # Start afresh: nothing that the kernel did or failed to do has a bearing on the grade.
        results.__init__([_test_file(part, checks) for part, checks in parts.items()])
        results.set_output(f"<pre>{html.escape(self.graded['output'])}</pre>")  # Gradescope reads it as HTML.

    def generate_report(self) -> str:
        return self.report


def _grade(grader: Path, upload: Path) -> tuple[dict[str, Any], str]:
    """The content of results.json, and the staff's report."""
    with tempfile.TemporaryDirectory(prefix="kmeans-lab-") as folder:
        with zipfile.ZipFile(grader) as archive:
            archive.extractall(folder)
        command = [sys.executable, "-E", "-X", "utf8", "-m", "autograder", "grade", str(upload)]
        command += ["--out", "results", "--config", "lab.toml"]
        if os.environ.get(TRUST) == "1":
            command.append("--trust-submissions")
        run = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
        if run.returncode:
            said = (run.stdout + run.stderr).replace("pass --trust-submissions", f"set {TRUST}=1")
            raise NotGraded(f"this submission has no score.\n{said.strip()}")
        return json.loads(Path(folder, "results", "results.json").read_bytes()), run.stdout


def _test_file(part: str, checks: list[dict[str, Any]]) -> Any:
    """Made of Otter's own classes, since `otter grade` unpickles it where the kit may not be installed."""
    file = ExceptionTestFile(part, f"tests/{part}.py", [], all_or_nothing=False)
    for check in checks:
        passed = check["status"] == "passed"
        case = TestCase(
            name=check["name"],
            body=None,
            hidden=check["visibility"] != "visible",
            points=check["max_score"],
            success_message=check["output"] if passed and check["output"] else None,
            failure_message=None,
        )
        message = "✅ Passed" if passed else f"❌ Failed\n{check['output']}"
        file.test_cases.append(case)
        file.test_case_results.append(TestCaseResult(case, message, passed))
    file.update_score(round(sum(check["score"] for check in checks), 2))  # A bonus exceeds its max_score.
    return file
