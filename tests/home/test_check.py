"""The lab as a student has it, in a folder whose name has brackets, spaces, #, % and accents."""

import subprocess
import sys

import pytest

import promises
from autograder.audit.catalogue import WRONG, changed, combined
from support import kmeans_lab, python
from uploads import as_folder

TIES_LAST = "return min(range(self.k)[::-1], key=lambda i: self._dist(value, self._labels[i]))"
BLANKS = {"start": "labels = values[:k]"} | dict.fromkeys(
    ["map", "relabel", "recluster", "settle", "variance"], "raise NotImplementedError"
)

# No fork, none of Unix's modules, and a console that knows only cp1252.
AS_ON_WINDOWS = """
import os, runpy, sys
import psutil  # Its Linux half needs `resource`, and its Windows half does not.
del os.fork, os.register_at_fork
sys.modules.update(resource=None, fcntl=None)
sys.argv.pop(0)
sys.path[0] = os.getcwd()
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def on_windows(folder, *arguments):
    return python("-c", AS_ON_WINDOWS, *arguments, cwd=folder, PYTHONIOENCODING="cp1252", MPLBACKEND="agg")


def one_line(text):
    return " ".join(text.split())


def test_each_task_passes_before_the_later_ones_are_written(folder):
    blanks = dict(BLANKS)
    for task in BLANKS:
        before = one_line(python("check.py", task, cwd=folder).stdout)
        assert "not written yet" in before and f"({task}). " in before.partition("Next: do ")[2]
        del blanks[task]
        as_folder(folder, changed(**blanks).files)
        assert python("check.py", task, cwd=folder).returncode == 0


def test_the_hand_in_scores_100(folder, tmp_path):
    as_folder(
        folder,
        {**changed().files, "random.py": b"raise SystemExit", "numpy.py": b"", "conftest.py": b"raise SystemExit"},
    )
    run = python("check.py", "--zip", cwd=folder)
    assert run.returncode == 0 and "50 of 50 public points.\nHidden checks hold another 50 points." in run.stdout
    assert "Set-up: Your random.py hides" in run.stdout and "Before you hand it in" not in run.stdout
    for upload in (folder / "hand-in.zip", folder):
        assert kmeans_lab("grade", upload, "--out", tmp_path / "out").stdout.endswith("Score: 100/100\n")


@pytest.mark.parametrize(
    "names",
    [
        ("drawn with choices", "compares each label with the one before", "a running total"),
        ("ten rounds", "drops empty clusters", "no axis labels"),
        ("shuffles the caller's list", "cached and stale", "hex without leading zeros"),
    ],
)
def test_check_py_says_what_the_grader_says_and_its_cases_can_be_pasted(folder, grade, names):
    submission = combined([next(entry.edits for entry in WRONG if entry.name == name) for name in names])
    home, graded = promises.at_home(folder, submission), grade(submission)
    assert promises.public_part(home) == promises.public_part(graded)
    assert promises.failing_only_hidden(graded) == []
    firsts = {verdict.task: verdict.finding for verdict in reversed(home.verdicts) if verdict.finding}
    assert len(firsts) == 3
    for finding in firsts.values():
        assert promises.repeats_its_failure(folder, submission, finding), finding


def test_the_summary_says_what_is_next_and_fits_a_narrow_terminal(folder):
    unsigned = {"honorcode.txt": (folder / "honorcode.txt").read_bytes()}
    as_folder(folder, changed(map=TIES_LAST, variance="return 1", pdf="missing").files | unsigned)
    output = python("check.py", "--zip", cwd=folder, COLUMNS="60").stdout
    assert "Next: fix task 2 (map)" in one_line(output)
    assert "honorcode.txt is not signed" in output and "hand it in: elbow.pdf is missing" in output
    code = ("c = ", "from ", "stand_ins")
    assert max(len(line) for line in output.splitlines() if not line.strip().startswith(code)) <= 60


def test_a_plot_from_before_the_last_fix_is_pointed_out(folder):
    as_folder(folder, changed(change=["range(1, 11)", "range(1, 3)"]).files)
    assert python(folder / "elbow.py", cwd=folder.parent).returncode == 0
    assert "Before you hand it in" not in python("check.py", "--zip", cwd=folder).stdout
    as_folder(folder, {"cluster.py": changed(map=TIES_LAST).files["cluster.py"]})
    assert "elbow.pdf is older than your last change" in one_line(python("check.py", "--zip", cwd=folder).stdout)


def test_debug_writes_a_case_that_a_debugger_can_step_through(folder):
    as_folder(folder, changed(map=f"breakpoint()\n{TIES_LAST}").files)
    command = [sys.executable, "check.py", "map", "--debug"]
    run = subprocess.run(command, cwd=folder, input="p value\nc\n", capture_output=True, text=True)
    assert "expected 0, got 1" in run.stdout and "(Pdb) (2, 0)\n(Pdb) 1\n" in run.stdout
    assert python("failing_case.py", cwd=folder, PYTHONBREAKPOINT="0").stdout == "1\n"


def test_debug_replaces_only_its_own_unchanged_file(folder):
    as_folder(folder, changed(map=TIES_LAST).files)
    for _ in range(2):
        assert "Wrote failing_case.py" in python("check.py", "map", "--debug", cwd=folder).stdout
    mine = b"# My notes\n" + (folder / "failing_case.py").read_bytes()
    (folder / "failing_case.py").write_bytes(mine)
    assert "Wrote failing_case_2.py" in python("check.py", "map", "--debug", cwd=folder).stdout
    assert (folder / "failing_case.py").read_bytes() == mine


def test_pytest_works_in_the_folder(folder):
    as_folder(folder, changed(map=TIES_LAST).files)
    run = python("-m", "pytest", "-q", cwd=folder)
    assert "1 failed, 46 passed" in run.stdout and "expected 0, got 1\nHint: " in run.stdout
    one = python(
        "-m", "pytest", "-q", ".checker/autograder/checks/public/test_recluster.py::test_follows_map", cwd=folder
    )
    assert "1 passed" in one.stdout


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("import math\nreturn int(math.sumprod([1], [0]))", "math.sumprod needs Python 3.12, and the grader has"),
        ("import subprocess\nsubprocess.run(['true'])", "no other files, programs or network"),
        ("open(FOLDER + '/honorcode.txt')", "no other files, programs or network"),
        ("import os\nos.listdir(FOLDER + '/..')", "no other files, programs or network"),
        ("import os\nos.kill(os.getpid(), 9)", "no other files, programs or network"),
        ("open('log', 'wb').write(bytes(10**7))", "wrote more files, or larger ones, than its folder may hold"),
    ],
)
def test_what_would_fail_on_the_grader_fails_at_home_with_its_line(folder, code, words):
    as_folder(folder, changed(top=f"FOLDER = {str(folder)!r}", map=code).files)
    output = one_line(python("check.py", "map", cwd=folder).stdout)
    assert words in output and "at cluster.py line" in output and "0 of 6 public checks" in output


@pytest.mark.parametrize("script", ["cluster.py", "recolor.py", "elbow.py", "weather.py", "segment.py"])
def test_programs_name_the_missing_task(folder, script):
    run = on_windows(folder, script)
    assert run.returncode == 1
    assert "which is not written yet" in run.stderr and "Traceback" not in run.stderr


def test_check_by_the_windows_route(folder):
    as_folder(folder, changed().files)
    run = on_windows(folder, "check.py")
    assert (run.returncode, run.stderr) == (0, "")
    assert "+ In ordinary cases, map gives the index" in run.stdout


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("while True: pass", "while True: pass"),
        ("import os; os._exit(0)", "ended the program"),
        ("print('→')", "\\u2192"),
    ],
)
def test_accidents_by_the_windows_route(folder, code, words):
    as_folder(folder, changed(relabel=code).files)
    run = on_windows(folder, "check.py", "relabel")
    assert (run.returncode, run.stderr) == (1, "")
    assert words in run.stdout


@pytest.mark.parametrize("script", ["cluster.py", "recolor.py", "elbow.py", "weather.py", "segment.py"])
def test_programs_by_the_windows_route(folder, script):
    as_folder(folder, changed().files)
    run = on_windows(folder, script)
    assert (run.returncode, run.stderr) == (0, "")


def test_a_syntax_error_elsewhere_and_a_forgotten_breakpoint_are_pointed_out(folder):
    as_folder(folder, changed(variance="return (", recolor="breakpoint()\nprint(labels)").files)
    output = one_line(python("check.py", "map", cwd=folder).stdout)
    assert "6 of 6 public checks pass" in output and "Next: fix the syntax error in cluster.py, line" in output
    output = one_line(python("check.py", "--zip", cwd=folder).stdout)
    assert "hand it in: fix the syntax error" in output and "take the breakpoint out of recolor.py" in output
