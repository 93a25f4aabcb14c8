"""The machine's trouble is a grader fault, and a submission's own never is."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from autograder import paths
from autograder.audit.catalogue import changed
from autograder.config import load
from autograder.errors import LabError
from autograder.grading import pool, results_json
from autograder.grading.grader import Grader
from autograder.grading.intake import read_submission
from autograder.harness import connection, launcher, plugin
from autograder.harness.process import Worker
from autograder.release import contents
from autograder.sandbox import machine as measurements
from sandbox.machine import MACOS, USER, Machine, macos_route
from support import impatient
from uploads import as_folder, tarred

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no sandbox")

DISK_HOGS = {
    "many files": "for n in range(10**9): open(str(n), 'wb').write(bytes(10**6))",
    "many files at once": "for file in [open(str(n), 'wb') for n in range(30)]: file.write(bytes(8 * 10**6))",
    "deleted files": "import tempfile\nfor f in [tempfile.TemporaryFile() for _ in range(30)]: f.write(bytes(2**22))",
}


@pytest.fixture(params=["this system's route", MACOS])
def grader(request, config, monkeypatch):
    if request.param == MACOS:
        macos_route(monkeypatch)
    with closing((grader := Grader(impatient(config), trust=False)).launcher):
        yield grader


def reason(result):
    assert result.faulty and not result.verdicts
    return result.notes[0].detail


def passes(result):
    return not result.faulty and all(verdict.passed for verdict in result.verdicts)


@pytest.fixture(params=[USER, MACOS])
def small_disk(request, tmp_path):
    """A machine whose temporary disk has 64 MB, and the path by which the test reaches that disk."""
    mount = ["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount -t tmpfs -o size=64m none "$0" && exec "$@"']
    if not shutil.which("unshare") or subprocess.run([*mount, tmp_path, "true"]).returncode:
        pytest.skip("cannot mount a small disk here")
    with closing(Machine(request.param, [*mount, tmp_path], TMPDIR=str(tmp_path))) as machine:
        assert machine.grade(changed(), "map").score == 15
        yield machine, Path(f"/proc/{machine.process.pid}/root{tmp_path}")


def test_a_full_disk_is_a_fault_unless_the_submission_filled_it(small_disk):
    machine, disk = small_disk
    for code in DISK_HOGS.values():
        result = machine.grade(changed(variance=code), "variance", earlier=False)
        assert (result.score, result.faulty) == (0, False)
    (disk / "filler").write_bytes(bytes(60 * 2**20))
    assert reason(machine.grade(changed(), "map")).startswith("the temporary disk is nearly full")
    (disk / "filler").unlink()
    assert machine.grade(changed(), "map").score == 15


def test_a_disk_that_fills_during_a_check(grader, monkeypatch):
    run = Worker.run

    def fill_then_run(worker, cases, *rest):
        if "c.variance" in cases[0]:
            monkeypatch.setattr(measurements, "SPARE_BYTES", 2**60)
        return run(worker, cases, *rest)

    monkeypatch.setattr(Worker, "run", fill_then_run)
    assert reason(grader.grade(changed(), ["variance"])).startswith("the temporary disk is nearly full")


MOMENTS = {
    "compiling": lambda step, seen: "source.prepare" in step,
    "trying a statement": lambda step, seen: "try_statement" in step,
    "the run with stand-ins": lambda step, seen: "c.map" in step and "stand_ins.use" in seen[-1],
    "the second run": lambda step, seen: "c.map" in step and "stand_ins.use" not in seen[-1],
}


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_worker_killed_from_outside(grader, monkeypatch, moment):
    run, loads, killed = Worker.run, [], []

    def kill_then_run(worker, cases, *rest):
        step = "\n".join(cases[0])
        if not killed and MOMENTS[moment](step, loads):
            killed.append(worker._started.pid)
            os.kill(*killed, signal.SIGKILL)
        loads.extend([step] * ("loader.install" in step))
        return run(worker, cases, *rest)

    monkeypatch.setattr(Worker, "run", kill_then_run)
    assert reason(grader.grade(changed(map="return -1"), ["map"])).startswith("a worker was killed by signal 9")
    assert passes(grader.grade(changed(), ["map"]))


def test_a_kill_during_start_up_does_not_switch_the_sandbox_off(grader, monkeypatch):
    popen = launcher.Launcher.popen

    def killed(*arguments, **options):
        (process := popen(*arguments, **options)).kill()
        return process

    grader.launcher.trust = True
    with monkeypatch.context() as patch:
        patch.setattr(launcher.Launcher, "popen", killed)
        assert reason(grader.grade(changed(), ["map"])) == "a worker was killed by signal 9 as it started"
    assert passes(grader.grade(changed(), ["map"])) and grader.launcher.confinement


def refusing(error):
    def refuse(*_, **__):
        raise error

    return refuse


SHORTAGES = {
    "raise MemoryError": ("mmap", SimpleNamespace(mmap=refusing(OSError(errno.ENOMEM, ""))), "out of memory"),
    'raise RuntimeError("can\'t start new thread")': (
        "threading",
        SimpleNamespace(Event=threading.Event, Thread=refusing(RuntimeError())),
        "limit on processes",
    ),
    "raise OSError(122, 'Disk quota exceeded')": (
        "tempfile",
        SimpleNamespace(TemporaryFile=refusing(OSError(errno.EDQUOT, "Disk quota exceeded"))),
        "cannot be written to",
    ),
}


def test_a_shortage_counts_only_if_the_grader_meets_it_too(grader, monkeypatch):
    for code, (module, short, message) in SHORTAGES.items():
        assert not grader.grade(changed(start=code), ["start"]).faulty
        with monkeypatch.context() as patch:
            patch.setattr(measurements, module, short)
            assert message in reason(grader.grade(changed(start=code), ["start"]))


@pytest.mark.parametrize("spawned", [False, True])
def test_a_memory_hog_costs_only_its_own_part(config, monkeypatch, spawned):
    """It is given time enough, so that it meets the limit on memory first."""
    if spawned:
        macos_route(monkeypatch)
    hog = changed(map="hoard = []\nwhile True: hoard.append(b'x' * 10**7)")
    with closing((grader := Grader(impatient(config, 20), trust=False)).launcher):
        result = config.scored(grader.grade(hog, ["map", "variance"]))
    assert (result.part_scores, result.faulty) == ({"map": 0, "variance": 10}, False)
    assert {finding.diagnosis for finding in result.findings} == {"out-of-memory"}


def test_a_grader_without_descriptors(grader, monkeypatch):
    monkeypatch.setattr(psutil.Process, "cpu_times", refusing(OSError(errno.EMFILE, "Too many open files")))
    assert "Too many open files" in reason(grader.grade(changed(), ["map"]))


def test_an_upload_is_not_called_damaged_when_the_disk_is_full(config, monkeypatch, tmp_path):
    (upload := tmp_path / "lab.tar.gz").write_bytes(tarred(changed().files))
    monkeypatch.setattr("autograder.grading.archive.TemporaryFile", refusing(OSError(errno.ENOSPC, "No space left")))
    with pytest.raises(LabError, match="through no fault of the student: No space left"):
        read_submission(upload, config.assignment)


def test_slow_code_runs_out_of_its_own_time(grader, monkeypatch):
    monkeypatch.setattr(connection, "OWN_SECONDS", 0.1)
    result = grader.grade(changed(map="while True: pass"), ["map", "variance", "elbow"])
    assert not result.faulty and result.verdicts[-1].finding.diagnosis == "too-slow"
    assert "too slow in all" in [flag.name for flag in result.flags]


def test_requests_that_end_within_a_tick_add_up(config):
    spin = "import time\nend = time.process_time() + 0.005\nwhile time.process_time() < end: pass"
    with closing(launcher.Launcher(config.assignment, None)) as workers, closing(workers.start(False)) as worker:
        for _ in range(80):
            worker.run([(spin,)], 5)
        assert worker.seconds_used > 0.2


def test_a_broken_installation_is_not_blamed_on_the_sandbox(grader, monkeypatch, tmp_path):
    monkeypatch.setitem(launcher.ENVIRONMENT, "PYTHONHOME", str(tmp_path))
    assert reason(grader.grade(changed(), ["map"])).startswith("a worker could not start")
    monkeypatch.setattr(paths, "KIT", tmp_path)
    with pytest.raises(LabError, match=r"^the lab is incomplete: the folder .*solution is missing$"):
        load()


def test_workers_find_the_libraries_beside_an_installed_kit(config, monkeypatch, tmp_path):
    site = as_folder(tmp_path / "site-packages", {"neighbour.py": b"NAME = 'found'"})
    (site / "autograder").symlink_to(paths.PACKAGE)
    monkeypatch.setattr(launcher, "__file__", str(site / "autograder/harness/launcher.py"))
    monkeypatch.syspath_prepend(site)
    with (
        closing(launcher.Launcher(config.assignment, None)) as workers,
        closing(workers.start(plotting=False)) as worker,
    ):
        assert worker.run([("__import__('neighbour').NAME",)], 5)[0].values == ('"found"',)


def test_gradescope_gets_results_when_the_grader_cannot_run(config, tmp_path):
    as_folder(tmp_path / "source", contents.gradescope(config) | {"autograder/__main__.py": b"raise SystemExit('no')"})
    run = subprocess.run(["bash", tmp_path / "source/run_autograder"], capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (0, "The grader failed. Rerun this submission.\n")
    document = json.loads((tmp_path / "results/results.json").read_bytes())
    assert "score" not in document and document["output"].startswith(results_json.NOT_A_MARK)
    assert document["tests"] == [results_json.NOT_GRADED]


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {"cpu.max": "50000 100000"}, 1),
        ("0::/a/b", {"a/cpu.max": "250000 100000", "a/b/cpu.max": "max 100000"}, 3),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("1:cpu,cpuacct:/x", {"cpu,cpuacct/cpu.cfs_quota_us": "200", "cpu,cpuacct/cpu.cfs_period_us": "100"}, 2),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, 64),
    ],
)
def test_graders_keep_to_a_containers_cpu_limit(monkeypatch, tmp_path, groups, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    as_folder(tmp_path / "sys/fs/cgroup", {name: text.encode() for name, text in files.items()})
    as_folder(tmp_path, {"proc/self/cgroup": groups.encode()})
    assert pool.cores(tmp_path) == cores


def test_no_thread_for_collecting_the_checks_is_a_fault_and_the_next_grade_works(grader, monkeypatch):
    def thread(**_):
        return SimpleNamespace(start=refusing(RuntimeError("can't start new thread")))

    with monkeypatch.context() as patch:
        patch.setattr(plugin, "_sessions", {})
        patch.setattr(plugin, "threading", SimpleNamespace(Event=threading.Event, Thread=thread))
        assert reason(grader.grade(changed(), ["map"])) == "the checks could not be collected: can't start new thread"
    assert passes(grader.grade(changed(), ["map"]))
