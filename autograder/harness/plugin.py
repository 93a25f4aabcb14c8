"""The pytest plugin. pytest collects the checks once, and each can then be run any number of times, on any code."""

import difflib
import inspect
import os
import random
import re
import threading
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from msgspec.structs import replace

from autograder.harness import modules, seeding
from autograder.harness.assignment import Assignment
from autograder.harness.failure import Failure, GraderFault, MachineFault, mismatch, show
from autograder.harness.lab import Lab
from autograder.harness.result import Finding

MARKERS = (
    "weight(n): the check's share of its task's points, against the weights of the others. The default is 1.",
    "isolated: try it with stand-ins for all the tasks that it needs, even those that have passed.",
)
# No setting, plugin or conftest.py from outside the folder of checks has a say in a grade.
ENVIRONMENT = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}
ENVIRONMENT["OPENBLAS_NUM_THREADS"] = "1"  # If a check imports NumPy, it would otherwise start a busy thread per core.
ARGUMENTS = ["-c", os.devnull, "--rootdir=.", "--confcutdir=.", "--import-mode=importlib"]
# These only serve a person who watches the run. They take longer than the checks do, and some change the whole process.
ARGUMENTS += [f"-pno:{name}" for name in ("cacheprovider", "capture", "debugging", "faulthandler", "junitxml")]
ARGUMENTS += [f"-pno:{name}" for name in ("logging", "pastebin", "setuponly", "setupplan", "stepwise", "terminal")]
ARGUMENTS += [f"-pno:{name}" for name in ("threadexception", "unraisableexception", "warnings")]
COMPARED = "<compared>"  # Stands in the message of a failed assertion for two values that are not equal.


@dataclass(frozen=True)
class Check:
    item: pytest.Function
    task: str
    rule: str  # Such as "sort.ties". A public check and its hidden twin have the same.
    title: str
    hidden: bool
    weight: float
    isolated: bool

    @property
    def id(self) -> str:
        return self.rule + ".hidden" * self.hidden


class Collector:
    """Tells the checks from other tests, and gives each public check a hidden twin if those are wanted."""

    def __init__(self, assignment: Assignment, hidden: bool) -> None:
        self.assignment, self.hidden = assignment, hidden
        self._tasks = {f"test_{task.name}": task for task in assignment.tasks}
        self._lab: Lab | None = None

    def pytest_configure(self, config: pytest.Config) -> None:
        for marker in MARKERS:
            config.addinivalue_line("markers", marker)

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, object, object]:
        """A file of checks, or a conftest.py, may draw its cases as it is loaded."""
        with seeding.shared_generators("loading"):
            return (yield)

    pytest_load_initial_conftests = pytest_make_collect_report

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        path = metafunc.definition.path
        task = self._tasks.get(path.stem)
        if task and task.hidden and self.hidden and path.parent.name == "public":
            metafunc.parametrize("lab", ["public", "hidden"], indirect=True)

    @pytest.fixture(autouse=True)
    def lab(self) -> Lab | None:
        """The submission."""
        return self._lab

    def as_check(self, item: pytest.Item) -> Check | None:
        task = self._tasks.get(item.path.stem)
        if not (task and isinstance(item, pytest.Function) and item.path.is_relative_to(self.assignment.checks)):
            return None
        twin, ids = None, []
        if hasattr(item, "callspec"):
            twin, ids = item.callspec.params.get("lab"), item.callspec.id.split("-")
            if twin:
                ids.remove(str(twin))
        parameters, marker = "-".join(ids), item.get_closest_marker("weight")
        name = item.originalname.removeprefix("test_")
        title = (inspect.getdoc(item.function) or name.replace("_", " ")).splitlines()[0]
        return Check(
            item,
            task.name,
            f"{task.name}.{name}" + f"[{parameters}]" * bool(parameters),
            title + f" ({parameters})" * bool(parameters),
            hidden=twin == "hidden" or item.path.parent.name == "hidden",
            weight=marker.args[0] if marker else 1,
            isolated=bool(item.get_closest_marker("isolated")),
        )


class Session(Collector):
    """A pytest session that stays open. pytest.main does not return until its session ends, so it gets a thread."""

    def __init__(self, assignment: Assignment, hidden: bool, files: Sequence[Path]) -> None:
        super().__init__(assignment, hidden)
        self.checks: list[Check] = []
        self._problem = f"pytest could not collect the checks in {assignment.checks}"
        self._raised: BaseException | None = None
        self._compared: tuple[object, object] = (None, None)
        self._collected = threading.Event()
        # pytest takes square brackets in an argument for parameters, so the paths are relative.
        arguments = [*ARGUMENTS, *(file.relative_to(assignment.checks).as_posix() for file in files)]
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(assignment.checks)
            for name, value in ENVIRONMENT.items():
                patch.setenv(name, value)
            try:
                threading.Thread(target=self._main, args=[arguments], daemon=True).start()
            except RuntimeError as error:
                raise MachineFault(f"the checks could not be collected: {error}") from error
            self._collected.wait()
        if self._problem:
            raise GraderFault(self._problem)

    def run(self, check: Check, lab: Lab) -> Failure | None:
        """Run a check, with its fixtures made anew. Any exception that is not a failure is raised."""
        self._lab, self._raised = lab, None
        with seeding.shared_generators(lab.seed_for(lab.rule)) as were_used:
            check.item.ihook.pytest_runtest_protocol(item=check.item, nextitem=None)
            lab.uses_seed |= were_used()
        error, self._raised = self._raised, None
        if isinstance(error, pytest.FixtureLookupError):
            known = ["lab", "rng", "printed", *(Path(file).stem for file in self.assignment.skeletons)]
            name = error.argname or ""
            nearest = "printed" if name.startswith("cap") else difflib.get_close_matches(name, known, 1, 0)[0]
            advice = f"A fixture of your own goes in the check's file, or in {self.assignment.checks / 'conftest.py'}"
            raise GraderFault(f"{check.id} asks for the fixture {name}; did you mean {nearest}? {advice}")
        if error and not isinstance(error, (AssertionError, pytest.fail.Exception)):
            raise error
        return error and self._as_failure(error, lab)

    @pytest.fixture
    def rng(self, lab: Lab) -> random.Random:
        """A generator that depends only on the check's name and, for a hidden check, on the seed in lab.toml."""
        return lab.random(lab.rule)

    def _main(self, arguments: list[str]) -> None:
        try:
            pytest.main(arguments, plugins=[self, modules.plugin(self.assignment)])
        finally:
            self._collected.set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Collector:
        """As a package, the folder would have its __init__.py looked up again for every run of a check."""
        return pytest.Dir.from_parent(parent, path=path)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            reason = str(report.longrepr).splitlines()[-1].removeprefix("E").strip()
            lines = re.findall(rf'{re.escape(Path(report.nodeid).name)}(?:", line |:)(\d+)', str(report.longrepr))
            place = report.nodeid + "".join(f" line {line}" for line in lines[-1:])
            self._problem = f"a file of checks cannot be loaded: {place}: {reason}"

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if not session.testsfailed:
            self.checks, self._problem = list(filter(None, map(self.as_check, session.items))), ""
            self._collected.set()
            threading.Event().wait()
        return True

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_setup(self) -> Generator[None, None, None]:
        """The exception is kept from pytest, which would take far longer to describe it than the check took."""
        try:
            yield
        except BaseException as error:
            self._raised = self._raised or error

    pytest_runtest_call = pytest_runtest_teardown = pytest_runtest_setup

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self) -> bool | None:
        """Do not call a check whose fixtures have failed."""
        return True if self._raised else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> list[str]:
        self._compared = left, right
        return [COMPARED if op == "==" else f"{show(left)} {op} {show(right)}"]

    def _as_failure(self, error: BaseException, lab: Lab) -> Failure:
        """Turn a plain assertion into a Failure, and give a failure without a case the lines that led to it."""
        failure = error if isinstance(error, Failure) else Failure(Finding("", self._in_words(str(error), lab)))
        failure.finding = replace(failure.finding, case=failure.finding.case or lab.case())
        return failure.with_traceback(None)

    def _in_words(self, message: str, lab: Lab) -> str:
        """pytest says in "where" lines which call gave a value. That tells the student's answer from the right one."""
        got, want = self._compared
        lines = message.splitlines()
        calls = [line for line in lines if line.startswith((" +  where ", " +  and "))]
        if len(calls) == 1 and calls[0].startswith(f" +  where {want!r} = "):
            got, want = want, got
        if f"assert {COMPARED}" not in lines:
            return message.replace(COMPARED, f"{show(got)} == {show(want)}" if message.count(COMPARED) == 1 else "...")
        if calls and (lab.calls.last_is_wrong or any(calls[0].endswith(f" = {line}") for line in lab.lines[-1:])):
            lines = lines[: lines.index(calls[0])]  # The case ends with the call, so it need not be said again.
        return "\n".join(lines).replace(f"assert {COMPARED}", mismatch(got, want))


_sessions: dict[Any, Session] = {}


def session_for(assignment: Assignment, tasks: Sequence[str], hidden: bool) -> Session:
    """The session that holds these tasks' checks. Each process collects them only once."""
    for task in tasks:
        if not (file := assignment.checks / "public" / f"test_{task}.py").is_file():
            raise GraderFault(f"{task} has no checks, since {file} is missing")
    key = (assignment.checks, assignment.tasks, tuple(tasks), hidden)
    if key not in _sessions:
        folders = ["public", "hidden"] if hidden else ["public"]
        files = [assignment.checks / folder / f"test_{task}.py" for task in tasks for folder in folders]
        _sessions[key] = Session(assignment, hidden, [file for file in files if file.exists()])
    return _sessions[key]
