"""The guard reports on and stops runaway code in the programs, and leaves right code and debuggers alone."""

import signal
import subprocess
import sys

import pytest
from PIL import Image

from apps.mistakes import RUNAWAYS, lines_named, with_limits, with_tasks
from support import python
from uploads import as_folder

SOLVED = with_tasks("", "no task")
BUSY = "import time\nend = time.process_time() + 0.6\nwhile time.process_time() < end: pass"  # Twice the low limit.
RECOLOR = ("recolor.py", "small.png", "2")


@pytest.fixture
def lab(lab):
    Image.radial_gradient("L").resize((40, 40)).save(lab / "small.png")
    return lab


@pytest.fixture
def run(lab):
    """Run Python in the lab with these files and low limits."""
    return lambda files, *arguments, **lower: python(
        *arguments, cwd=as_folder(lab, with_limits(files, **lower)), MPLBACKEND="agg"
    )


@pytest.fixture
def start(lab):
    """Start Python in the lab, to talk to it while it runs."""

    def start(files, *arguments, **lower):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(
            [sys.executable, *arguments],
            cwd=as_folder(lab, with_limits(files, **lower)),
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job would ignore it.
            **pipes,
        )

    return start


def read_until(process, words):
    text = ""
    while words not in text:
        text += (letter := process.stdout.read(1))
        assert letter, text
    return text


@pytest.mark.parametrize(
    ("program", "task", "code"),
    [
        ("cluster.py", "task 5", "while True:\n    self.relabel()\n    self.recluster()"),
        ("cluster.py", "task 4", "for value in (values := [0]):\n    values.append(self.map(self.labels[0]))"),
        ("weather.py", "task 4", RUNAWAYS["loops"][0]),
        ("elbow.py", "variance_by_k", "while True:\n    Clustering(values[:20], 2, dist, mean)"),
        ("elbow.py", "variance_by_k", "while True:\n    __import__('time').sleep(0.01)"),
    ],
)
def test_an_endless_loop_is_stopped_and_only_its_own_line_is_named(run, program, task, code):
    files = with_tasks(code, task)
    done = run(files, program)
    said = done.stdout + done.stderr
    assert done.returncode == 1 and "ran far too long" in said and "Traceback" not in said
    assert set(lines_named(files, said)) == {code.splitlines()[0]}
    assert said.count("\nFAIL ") == (5 if program == "weather.py" else 0)


@pytest.mark.parametrize("program", ["cluster.py", "recolor.py"])
def test_a_loop_outside_any_function_is_stopped(run, program):
    files = {"cluster.py": SOLVED["cluster.py"].replace(b"\nclass ", b"\nwhile True: pass\nclass ")}
    assert lines_named(files, run(files, program).stderr) == ["while True: pass"]


def test_catching_every_error_does_not_hide_a_loop(run):
    code = "while True:\n    try: self._dist(value, None)\n    except: pass"
    assert "ran far too long" in run(with_tasks(code, "task 2"), "cluster.py").stderr


def test_code_that_fills_the_memory_is_stopped(run):
    code, message = RUNAWAYS["eats memory"]
    done = run(files := with_tasks(code, "task 2"), "cluster.py", seconds=30, megabytes=50)
    assert message in done.stderr and lines_named(files, done.stderr) == [code]


@pytest.mark.parametrize("body", ["print('again')", "print('again'); sum(range(10**5))", "print([0] * 10**5)"])
def test_a_loop_that_prints_leaves_about_50_lines(run, body):
    done = run(with_tasks(f"while True: {body}", "task 2"), "cluster.py")
    assert "ran far too long" in done.stderr and done.stdout.count("the rest is not shown") == 1
    assert done.stdout.startswith(("again\n" * 45, "[0, 0, "))
    assert done.stdout.count("\n") < 65 and len(done.stdout) < 2000


def test_right_code_that_prints_a_lot_finishes_and_all_its_labels_are_shown(run):
    source = SOLVED["cluster.py"].replace(b"        # Task 2", b"        print('mapping', value)")
    done = run({"cluster.py": source}, "recolor.py", "assets/images/harvest.png", 256, seconds=30)
    assert (done.returncode, done.stdout.count("is not shown"), done.stdout.count("\n(")) == (0, 1, 256)
    assert done.stdout.count("\nmapping") < 55


def test_long_work_names_its_loop_and_an_interrupt_blames_nobody(start):
    files = with_tasks("while True:\n    self.relabel()", "task 5")
    with start(files, "cluster.py", seconds=30, first_report=0.1) as process:
        report = read_until(process, "in __init__:\n    while True:\nYour code is there now.")
        report += read_until(process, "If you think that it will never end, press Ctrl+C.")
        process.send_signal(signal.SIGINT)
        end = process.stdout.read()
    assert report.lstrip().startswith("Still running after")
    assert end.endswith("in __init__:\n    while True:\nYou stopped it.\n")


def test_the_given_code_shows_progress_but_has_no_limits(run):
    slow = f"def read(path, quick=pictures.read):\n    heap = b'x' * 10**8\n    exec({BUSY!r})\n    return quick(path)"
    files = SOLVED | {"slow.py": f"from labtools import pictures\n{slow}\npictures.read = read\n".encode()}
    files["recolor.py"] = files["recolor.py"].replace(b"import random", b"import random, slow")
    done = run(files, *RECOLOR, first_report=0.1, megabytes=50)
    assert (done.returncode, done.stderr) == (0, "")
    assert " seconds.\n" in done.stdout.partition("Before:")[0].partition("Still running after")[2]


def test_more_pixels_get_more_time(run, lab):
    # Without tasks 2 and 5 to do, the time is that of the planted loop.
    files = with_tasks(f"if k == 4:\n    exec({BUSY!r})", "task 5")
    files["cluster.py"] = files["cluster.py"].replace(b"for value in values:", b"for value in values[:9]:")
    Image.new("RGB", (300, 300)).save(lab / "large.png")
    assert "ran far too long" in run(files, "segment.py", "small.png").stderr
    assert run(files, "segment.py", "large.png", "--step", 1).stderr == ""


def test_waiting_for_input_is_not_a_loop_and_its_question_is_shown(start):
    code = "print(*range(99), sep='\\n')\nimport time; time.sleep(0.6)\nprint(input('Your name? '))"
    with start(with_tasks(code, "Extra 1"), *RECOLOR, seconds=0.1) as process:
        said = read_until(process, "98\nYour name? ") + process.communicate("Zoe\n")[0]
    assert said.endswith("Your name? Zoe\n") and process.returncode == 0


@pytest.mark.parametrize(
    ("options", "first_line", "commands"),
    [([], "breakpoint()", f"!exec({BUSY!r})\ncontinue\n"), (["-m", "pdb"], "pass", "break recolor\nc\nc\nquit\n")],
    ids=["breakpoint", "under pdb"],
)
def test_a_debugger_turns_it_off(start, options, first_line, commands):
    with start(with_tasks(f"{first_line}\n{BUSY}\nprint('got', 'through')", "Extra 1"), *options, *RECOLOR) as process:
        said = process.communicate(commands)[0]
    assert "got through" in said and "stopped" not in said


def test_importing_recolor_and_calling_main_starts_nothing(lab):
    code = (
        "import sys, threading, recolor; before = sys.stdout, sys.excepthook; recolor.main();"
        "print(before == (sys.__stdout__, sys.__excepthook__) == (sys.stdout, sys.excepthook),"
        " threading.active_count(), {'psutil', 'labtools.script.guard'} & set(sys.modules))"
    )
    assert python("-c", code, *RECOLOR[1:], cwd=lab).stdout.endswith("True 1 set()\n")
