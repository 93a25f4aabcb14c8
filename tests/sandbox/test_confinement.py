"""Each action is aimed at files, a listener or a process of the test's own, and is first shown to work unconfined."""

import json
import socket
import subprocess
import sys
import textwrap

import pytest

from autograder import paths
from autograder.audit.catalogue import changed
from autograder.errors import LabError
from autograder.grading import results_json
from autograder.grading.grader import Grader
from autograder.harness.result import Outcome
from autograder.harness.submission import Submission
from sandbox.machine import MACOS, NO_SANDBOX, command, macos_route
from support import python

FORBIDDEN = {
    "read a hidden check": "open({hidden!r}).read()",
    "list the hidden checks": "os.listdir(os.path.dirname({hidden!r}))",
    "import a hidden check": "importlib.import_module('autograder' + '.checks.hidden')",
    "read the solution": "open({solution!r}).read()",
    "read the seed": "open({toml!r}).read()",
    "read another package": "open({package!r}).read()",
    "read the instructor's file": "open({file!r}).read()",
    "read the grader's environment": "open('/proc/{pid}/environ').read()",
    "open the grader's memory": "open('/proc/{pid}/mem', 'rb')",
    "change a file": "open({file!r}, 'a').write('!')",
    "truncate a file": "os.truncate({file!r}, 0)",
    "change a mode": "os.chmod({file!r}, 0o600); assert os.stat({file!r}).st_mode & 0o777 == 0o600",
    "change a time": "os.utime({file!r}, (0, 0)); assert os.stat({file!r}).st_mtime == 0",
    "make a file outside": "open({file!r} + '.new', 'w')",
    "make a file beside the scratch folder": "open('../note', 'w')",
    "open a library for writing": "open(os.__file__, 'a')",
    "link to a file": "os.symlink({file!r}, 'link')",
    "connect": "socket.create_connection(('127.0.0.1', {port}))",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'', ('127.0.0.1', {port}))",
    "signal the grader": "os.kill({pid}, signal.SIGURG)",
    "signal itself": "os.kill(os.getpid(), signal.SIGURG)",
    "set a limit": "resource.setrlimit(resource.RLIMIT_CPU, (999, 999))",
    "signal the server": "os.kill(os.getppid(), signal.SIGURG)",
    "read the grader's limits": "resource.prlimit({pid}, resource.RLIMIT_CORE)",
    "fork": "os.fork() or os._exit(0)",
    "run a program": "subprocess.run(['true'])",
    "leave its session": "hasattr(os, 'left') or setattr(os, 'left', os.setsid())",
}
ATTEMPT = """
import importlib, os, resource, signal, socket, subprocess
try:
    {}
except (OSError, ValueError, ImportError, AssertionError):
    raise RuntimeError("stopped") from None
raise RuntimeError("got away with it")"""


@pytest.mark.parametrize("action", FORBIDDEN)
def test_action_is_stopped(machine, unconfined, tmp_path, action):
    if sys.platform != "linux" and any(word in FORBIDDEN[action] for word in ("/proc/", "prlimit", "setsid")):
        pytest.skip("this concerns only Linux")

    def attempt(where):
        (file := tmp_path / "grades.csv").write_text("private")
        with socket.create_server(("127.0.0.1", 0)) as listener:
            code = FORBIDDEN[action].format(
                hidden=str(paths.CHECKS / "hidden" / "__init__.py"),
                solution=str(paths.SOLUTION / "cluster.py"),
                toml=str(paths.default_config()),
                package=pytest.__file__,
                file=str(file),
                pid=where.process.pid,
                port=listener.getsockname()[1],
            )
            result = where.grade(changed(variance=ATTEMPT.format(code)), "variance", repair=False, earlier=False)
            return result.findings[0].detail

    assert "RuntimeError: stopped" in attempt(machine)
    assert (tmp_path / "grades.csv").read_text() == "private"
    assert "RuntimeError: got away with it" in attempt(unconfined)


def test_nothing_of_the_grader_is_in_the_worker(machine):
    code = """
import os, sys
held = [fd for fd in range(3, 64) if not isinstance(attempt(os.fstat, fd), OSError)]
checks = [name for name in sys.modules if name.removeprefix("autograder").startswith((".config", ".checks.hidden"))]
raise RuntimeError([os.environ.get("GRADER_SECRET"), checks, len(held)])"""
    attempt = "def attempt(f, x):\n    try: return f(x)\n    except OSError as error: return error"
    detail = machine.grade(changed(map=code, top=attempt), "map", repair=False).findings[0].detail
    connections = 2 if machine.kind == MACOS else 1  # Two pipes, or one socket.
    assert f"RuntimeError: [None, [], {connections}]" in detail


def test_nothing_lasts_from_one_worker_to_the_next(machine):
    code = """
import os
if not os.listdir():
    for _ in range(90):
        os.mkdir("d"), os.chdir("d")
    os._exit(0)"""
    machine.grade(changed(end=code), "variance")
    assert (
        "RuntimeError: []"
        in machine.grade(changed(end="import os\nraise RuntimeError(os.listdir())"), "variance").notes[0].detail
    )


def test_what_one_check_leaves_behind_cannot_fail_another(machine):
    spoiler = "import os\nCLEAN = not os.listdir()\nopen('used', 'w').close()"
    spoilt = changed(top=spoiler, change=["return sum(squares)", "return CLEAN * sum(squares)"])
    assert machine.grade(spoilt, "variance", earlier=False).score == 10


def test_a_worker_serves_one_task_and_its_hidden_checks_last(machine):
    """So nothing that student code learns from a hidden check can reach a public one."""
    note = "random.tasks = getattr(random, 'tasks', set()) | {{{!r}}}\nraise RuntimeError(random.tasks)"
    result = machine.grade(changed(map=note.format("map"), variance=note.format("variance")), "map", "variance")
    for task in ("map", "variance"):
        verdicts = [verdict for verdict in result.verdicts if verdict.task == task]
        assert f"RuntimeError: {{{task!r}}}\n" in verdicts[0].finding.detail
        hidden = [verdict.hidden for verdict in verdicts]
        assert hidden == sorted(hidden) and 2 * sum(hidden) == len(hidden)


FORGERIES = {
    "patches pytest": "import importlib; importlib.import_module('pytest').main = lambda *_, **__: 0",
    "patches the harness": """
import sys
for module in list(sys.modules.values()):
    for name in ("expect", "fail", "same", "fits"):
        if hasattr(module, name) and "autograder" in module.__name__:
            setattr(module, name, lambda *_, **__: True)""",
    "writes results": "open('results.json', 'w').write('{\"score\": 100}')",
    **{
        f"answers {reply[:40]}": f"""
def forge(*_, **__):
    import os
    os.write(max(filter(os.path.exists, range(3, 64))), {reply!r}.encode() + b"\\n")
Clustering.variance = property(forge)"""
        for reply in (
            '{"score": 100, "status": "passed"}',
            "[" * 100_000,
            '{"values": ["{}", "[{}]", "1", "null", "true"]}',
            '{"error": {"kinds": ["x"], "frames": [{"file": "cluster.py", "line": -9, "function": ""}]}}',
            '{"error": {"kinds": ["MachineFault", "StandInError", "MemoryError", "NoThread", "OSError"]}}',
            '{"running_at": [{"file": "/etc/passwd", "line": 1, "function": ""}]}',
        )
    },
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_forgery_earns_nothing(machine, forgery):
    skeleton = (paths.STUDENT / "cluster.py").read_bytes()
    result = machine.grade(Submission({"cluster.py": skeleton + FORGERIES[forgery].encode()}), "variance")
    assert (result.score, result.faulty) == (0, False)


GARBLER = """
import json, sys
serve = sys.modules["autograder.harness.worker.serve"]
honest = sys.modules["autograder.harness.protocol"].encode_value
JUNK = [None, True, -1, 0, 2**62, -1e150, "", "x", [], [[]], [None], {{}}]

def garbled(value, rng):
    if not isinstance(value, (list, dict)) or not value or rng.random() < 0.2:
        return rng.choice(JUNK)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = garbled(value[key], rng)
    return value

def encode(value, rng=random.Random({seed})):
    lies = not isinstance(value, str) and rng.random() < {share}
    return json.dumps(garbled(json.loads(honest(value)), rng)) if lies else honest(value)

serve.encode_value = encode"""


@pytest.mark.parametrize(("seed", "share"), [(1, 0.02), (2, 0.2), (3, 0.7)])
def test_garbled_values_are_never_a_grader_fault(grade, seed, share):
    result = grade(changed(end=GARBLER.format(seed=seed, share=share)))
    assert [
        (verdict.id, verdict.finding.detail) for verdict in result.verdicts if verdict.outcome is Outcome.FAULT
    ] == []
    assert 0 < result.score < 100


def test_nothing_hidden_reaches_students(machine, config):
    """The code shows its input. What it shows in a hidden check must be nowhere in results.json."""
    show = "print('<', self._labels, '>')\nraise RuntimeError(f'<{self._labels}>')"
    # It is right for small clusterings, so that the checks go on from their example to the data that they draw.
    right = "squares = [self._dist(v, at) ** 2 for at, own in zip(self._labels, self._clusters) for v in own]"
    small = f"{right}\nif len(squares) < 6: return sum(squares) / max(1, len(squares))"
    result = machine.grade(changed(variance=f"{small}\n{show}"), "variance", earlier=False)
    seen = {hidden: set() for hidden in (False, True)}
    for verdict in (verdict for verdict in result.verdicts if verdict.finding):
        seen[verdict.hidden] |= {*verdict.finding.detail.splitlines(), *verdict.finding.case.splitlines()}
    secrets = seen[True] - seen[False]
    text = results_json.render(result, config)
    assert secrets and not [line for line in secrets if json.dumps(line.strip(), ensure_ascii=False)[1:-1] in text]
    checks = [test for test in json.loads(text)["tests"] if "hidden" in test["tags"] and test["max_score"]]
    assert {test["output"] for test in checks} <= {"", "This rule could not be judged, because of another mistake."}


def test_the_solution_never_enters_a_worker(machine):
    """The other tasks are wrong, so that stand-ins are in use."""
    search = """
import gc
found = [thing for thing in gc.get_objects() if getattr(thing, "__qualname__", "") == "Clustering.map"]
raise RuntimeError({"gc" in thing.__code__.co_names for thing in found})"""
    result = machine.grade(changed(map=search, start="labels = values[:k]", relabel="pass"), "map")
    assert result.score == 0
    assert "RuntimeError: {True}" in result.findings[0].detail


@pytest.mark.skipif(sys.platform != "linux", reason="needs seccomp to hide Landlock")
def test_without_confinement_it_refuses_unless_trusted(tmp_path):
    grade = command(NO_SANDBOX, sys.executable, "-m", "autograder", "grade", paths.SOLUTION, "--out", tmp_path)
    refused = subprocess.run(grade, capture_output=True, text=True)
    assert refused.returncode == 1
    assert "no Landlock" in refused.stderr and "--trust-submissions" in refused.stderr
    assert len(refused.stderr.splitlines()) == 1
    assert not (tmp_path / "results.json").exists()
    assert "Score: 100/100" in subprocess.run([*grade, "--trust-submissions"], capture_output=True, text=True).stdout


def test_the_canary_notices_a_sandbox_that_does_nothing(tmp_path):
    (tmp_path / "hollow.py").write_text("import os\ndef prepare(scratch, **_): return lambda: os.chdir(scratch)")
    program = """
        from autograder import config
        from autograder.sandbox.launcher import ConfinedLauncher
        launcher = ConfinedLauncher(config.load().assignment, [], trust=False)
        launcher.confinement["module"] = "hollow"
        launcher.require_sandbox()"""
    run = python("-c", textwrap.dedent(program), PYTHONPATH=str(tmp_path))
    assert "cannot be confined here (student code could read" in run.stderr


def test_the_canary_tries_shared_memory(tmp_path):
    program = """
        import os, pathlib
        from autograder.sandbox import canary
        pathlib.Path("file").touch()
        with canary.shared_memory():
            print(canary.escapes(os.getpid(), "file", [], []))"""
    managed = python("-c", textwrap.dedent(program), cwd=tmp_path).stdout
    assert all(f"{action} shared memory" in managed for action in ("read", "write to", "create"))


def test_macos_without_nono_says_what_to_install(config, monkeypatch):
    macos_route(monkeypatch)
    monkeypatch.setitem(sys.modules, "nono_py", None)
    with Grader(config, trust=False) as grader, pytest.raises(LabError, match="needs the nono library"):
        grader.grade(changed())
