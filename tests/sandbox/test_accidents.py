"""Each accident gives a whole results.json, keeps the credit that the rest has earned, and is named."""

import json

import pytest

from autograder.audit.catalogue import BLOCKS, changed
from autograder.config import load
from autograder.grading import results_json
from autograder.grading.intake import read_submission
from sandbox.machine import MACOS
from support import FULL, kmeans_lab, part_scores
from uploads import as_folder, as_zip

ALWAYS_EQUAL = "class Yes:\n    __eq__ = lambda *_: True\nreturn Yes()"
IN_A_METHOD = {
    "endless loop": ("while True: pass", "endless-loop"),
    "swallowing exceptions": (
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "endless-loop",
    ),
    "sleeping": ("import time\nwhile True: time.sleep(5)", "waits"),
    "deadlock": ("import threading\nthreading.Event().wait()", "waits"),
    "stuck inside C": ("sum(range(10**15))", "endless-loop"),
    "recursion": ("return self.variance", "endless-recursion"),
    "endless printing": ("while True: print('x' * 10000)", "endless-loop"),
    "huge message": ("raise ValueError('x' * 10**7)", "crash-ValueError"),
    "unprintable message": ("raise ValueError('\\x1b[2J\\ud800')", "crash-ValueError"),
    "input": ("input('k? ')", "asks-for-input"),
    "sys.exit": ("import sys; sys.exit(0)", "exits"),
    "exit": ("exit()", "exits"),
    "os._exit": ("import os; os._exit(0)", "exits"),
    "segmentation fault": ("import ctypes; ctypes.string_at(0)", "hard-crash"),
    "killing itself": ("import os; os.kill(os.getpid(), 9)", "not-permitted"),
    "aborting": ("import os; os.abort()", "hard-crash"),
    "closing its connection": ("import os; os.closerange(3, 64)\nwhile True: pass", "exits"),
    "claiming a full disk": ("import errno; raise OSError(errno.ENOSPC, 'No space left on device')", "crash-OSError"),
    "too many open files": ("[open(__import__('os').devnull) for _ in range(99)]", "crash-OSError"),
    "one endless file": ("with open('log', 'wb') as log:\n    while True: log.write(bytes(10**6))", "fills-folder"),
    "endless files": ("for n in range(10**9): open(str(n), 'wb').write(bytes(10**6))", "fills-folder"),
    "endless empty folders": ("for n in range(10**9): __import__('os').mkdir(str(n))", "fills-folder"),
    "files behind Python's back": (
        "import ctypes, time\nfor n in range(999): ctypes.CDLL(None).mkdir(b'%d' % n, 0o700)\ntime.sleep(9)",
        "fills-folder",
    ),
    "endless threads": (
        "import _thread, time\nfor _ in range(200): _thread.start_new_thread(time.sleep, (9,))\ntime.sleep(9)",
        "too-many-threads",
    ),
    "NaN": ("return float('nan')", "variance.squares"),
    "cyclic": ("loop = []; loop += [loop, loop]; return loop", "variance.squares"),
    "huge text": ("return self.k == 1 and 'x' * 3_000_000", "variance.squares"),
    "huge number": ("return 10**9999", "variance.squares"),
    "always equal": (ALWAYS_EQUAL, "variance.squares"),
    "not installed": ("import pandas", "import-not-allowed"),
    "installed but not allowed": ("import click", "import-not-allowed"),
}
HARMLESS = {
    "loop at import": ({"end": "while True: pass"}, "work-at-import"),
    "sleep at import": ({"top": "import time; time.sleep(99)"}, "work-at-import"),
    "input at import": ({"end": "k = int(input())"}, "work-at-import"),
    "exit at import": ({"top": "import os; os._exit(0)"}, "work-at-import"),
    "no main guard": ({"change": ['if __name__ == "__main__":', "if True:"]}, "work-at-import"),
    "unused import": ({"top": "import pandas"}, "import-not-allowed"),
}
UNREMARKABLE = {
    "breakpoint": {"start": "breakpoint(); labels = random.sample(values, k)"},
    "plt.show": {"end": "import matplotlib.pyplot as plt; plt.show()"},
    "Image.show": {"end": "from PIL import Image; Image.new('L', (1, 1)).show()"},
}


def whole_document(result, config):
    text = results_json.render(result, config)
    document = json.loads(text.encode())
    assert len(text) < 100_000
    assert "Traceback" not in text
    assert not result.faulty
    return document


@pytest.mark.parametrize("accident", IN_A_METHOD)
def test_costs_only_its_own_part(machine, config, accident):
    code, diagnosis = IN_A_METHOD[accident]
    later = {} if machine.kind == MACOS else {"recolor": 5}  # A spawned worker is slow to load what it needs.
    result = machine.grade(changed(variance=code), "variance", *later, earlier=False)
    assert part_scores(whole_document(result, config)) == dict.fromkeys(FULL, 0) | later
    assert result.findings[0].diagnosis == diagnosis


@pytest.mark.parametrize("accident", HARMLESS)
def test_costs_nothing(machine, config, accident):
    edits, diagnosis = HARMLESS[accident]
    document = whole_document(machine.grade(changed(**edits), "variance", earlier=False), config)
    assert document["score"] == 10
    assert document["extra_data"]["notes"][0] == diagnosis


@pytest.mark.parametrize("habit", UNREMARKABLE)
def test_nothing_waits_for_a_person(machine, habit):
    result = machine.grade(changed(**UNREMARKABLE[habit]), "start")
    assert (result.score, result.findings) == (10, [])


def test_code_that_breaks_its_own_class_is_no_grader_fault(grade):
    """The later cases then crash before their state can be read."""
    result = grade(changed(variance="Clustering.__init__ = None"), "variance")
    assert (result.score, result.faulty) == (0, False)


def test_everything_hangs(machine, config):
    result = machine.grade(changed(**dict.fromkeys(BLOCKS, "while True: pass")), "map", "settle", "elbow")
    whole_document(result, config)
    assert {verdict.task for verdict in result.verdicts if verdict.score} == {"elbow"}  # For the handed-in PDF.
    assert {finding.diagnosis for finding in result.findings} == {"endless-loop"}


def test_files_as_they_arrive(machine, tmp_path):
    files = changed().files
    trap = b"raise SystemExit('this file must never run')"
    inner = {
        "my lab/Cluster (1).py": b"\xef\xbb\xbf" + files["cluster.py"].replace(b"\n", b"\r\n"),
        "my lab/recolor.py.txt": files["recolor.py"],
        "my lab/elbow.py": files["elbow.py"],
        "my lab/elbow.pdf": files["elbow.pdf"],
        "my lab/honorcode.txt": files["honorcode.txt"].decode().encode("utf-16"),
        "__MACOSX/my lab/._cluster.py": trap,
        **{f"my lab/{name}": trap for name in ("random.py", "conftest.py", "sitecustomize.py", "labtools/points.py")},
        **{f"my lab/{name}/cluster.py": trap for name in (".git", ".venv")},
    }
    upload = as_zip(tmp_path / "outer.zip", {"inner.zip": as_zip(tmp_path / "inner.zip", inner).read_bytes()})
    result = machine.grade(read_submission(upload, load().assignment))
    assert (result.score, result.findings) == (100, [])


def test_threads_and_scratch_files_are_fine(machine):
    top = """
import concurrent.futures, decimal, multiprocessing.pool, os, shutil, tempfile
os.makedirs("logs/deep")
with open("logs/deep/log.txt", "a") as log, open(os.devnull, "w") as null, tempfile.TemporaryFile():
    print(1, file=log), print(1, file=null)
assert open(shutil.copy2(shutil.copy("logs/deep/log.txt", "copy.txt"), "logs")).read() == "1\\n"
with concurrent.futures.ThreadPoolExecutor(2) as pool:
    assert list(pool.map(abs, [-1])) == [1]
with multiprocessing.pool.ThreadPool(2) as pool:
    assert pool.map(abs, [-1]) == [1]"""
    result = machine.grade(changed(top=top), "variance", earlier=False)
    assert (result.score, result.findings) == (10, [])


def test_libraries_load_however_they_are_reached(machine):
    """NumPy comes in unannounced, by a full-width letter, and a library's optional package looks absent."""
    top = """
import \uff4eumpy
try:
    __import__("yaml")
except ImportError:
    pass"""
    result = machine.grade(changed(top=top), "map")
    assert (result.score, result.notes) == (15, ())


def test_a_link_in_an_upload_does_not_alarm_the_canary(tmp_path):
    upload = as_folder(tmp_path / "upload", {"lab/cluster.py": changed().files["cluster.py"]})
    (upload / "link").symlink_to(json.__file__)
    assert "Score: 85/100" in kmeans_lab("grade", upload, "--out", tmp_path / "out").stdout
