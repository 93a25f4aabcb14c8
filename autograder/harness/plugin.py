"""The pytest plugin: gives checks their fixtures, runs each with stand-ins if need be, and records the verdicts."""

import inspect
import random
from collections.abc import Collection, Generator, Iterator
from typing import Any

import pytest
from msgspec.structs import replace

from autograder.harness import diagnoses, report
from autograder.harness.assignment import Task
from autograder.harness.crashes import Crash
from autograder.harness.failure import Failure, GraderFault, MachineFault, outcome_of
from autograder.harness.lab import Lab, Shared
from autograder.harness.result import Finding, Outcome, Verdict
from autograder.harness.text import printable

MARKERS = (
    "weight(n): the check's share of its task's points, against the weights of the others. The default is 1.",
    "isolated: try it with stand-ins for all the tasks that it needs, even those that have passed.",
)
LONGEST_DETAIL = 4000


class LabPlugin:
    """Checks run in the order of their tasks, public before hidden. Each task gets a new worker."""

    def __init__(self, shared: Shared, lab_class: type[Lab], seed: int | None, tasks: Collection[str] = ()) -> None:
        """Without a seed there are only public checks. `tasks` picks some tasks, and by default all."""
        self.verdicts: dict[str, Verdict] = {}  # By pytest's node id.
        self.errors: list[str] = []  # Why the checks could not be collected.
        self.machine_fault: MachineFault | None = None  # It ends the run.
        self._shared, self._lab_class, self._seed = shared, lab_class, seed
        self._tasks = {task.name: task for task in shared.program.assignment.tasks if task.name in tasks or not tasks}
        self._task_in_worker: Task | None = None

    def pytest_configure(self, config: pytest.Config) -> None:
        for marker in MARKERS:
            config.addinivalue_line("markers", marker)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.errors.append(f"{report.nodeid}: {report.longreprtext.splitlines()[-1].removeprefix('E').strip()}")

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        """Give each public check a hidden twin, which is the same function with the private seed."""
        path = metafunc.definition.path
        task = self._tasks.get(path.stem.removeprefix("test_"))
        if task and task.hidden and self._seed is not None and path.parent.name == "public":
            metafunc.parametrize("lab", ["public", "hidden"], indirect=True)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Sort the checks, and drop those of tasks that are not chosen. A student's own tests come last."""
        order = list(self._tasks)
        checks = [item for item in items if item.path.is_relative_to(self._shared.program.assignment.checks)]
        others = [item for item in items if item not in checks]
        checks = [item for item in checks if _task_name(item) in order]
        items[:] = sorted(checks, key=lambda item: (order.index(_task_name(item)), _is_hidden(item))) + others

    def pytest_sessionfinish(self) -> None:
        self._shared.program.connection.end_worker()

    @pytest.fixture(autouse=True)
    def lab(self, request: pytest.FixtureRequest) -> Iterator[Lab | None]:
        """The submission."""
        item = request.node
        task = self._tasks.get(_task_name(item))
        if not task or not item.path.is_relative_to(self._shared.program.assignment.checks):
            yield None
            return
        # Hidden checks come last in a task, so nothing that they show to student code can reach a public check.
        if task is not self._task_in_worker:
            self._shared.program.connection.end_worker()
            self._shared.answers.clear()
            self._task_in_worker = task
        lab = self._lab_class(self._shared, task, _rule(item), self._seed if _is_hidden(item) else None)
        isolated = item.get_closest_marker("isolated")
        lab.stand_ins = tuple(name for name in task.needs if isolated or not self._has_passed(name, _is_hidden(item)))
        self._shared.program.require(task)
        yield lab

    @pytest.fixture
    def rng(self, lab: Lab) -> random.Random:
        """A generator that depends only on the check's name and, for a hidden check, on the seed in lab.toml."""
        return lab.random(lab.rule)

    def _has_passed(self, task: str, hidden_too: bool) -> bool:
        verdicts = [v for v in self.verdicts.values() if v.task == task and (hidden_too or not v.hidden)]
        return bool(verdicts) and all(verdict.passed for verdict in verdicts)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, None, None]:
        try:
            return (yield)
        except Failure as failure:
            raise self._failed(item, failure) from None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Function) -> Generator[None, None, None]:
        """A check that fails with stand-ins runs again on the code as it is written, and passes if that run does."""
        lab: Any = item.funcargs.get("lab")
        if not lab:
            return (yield)
        from_fixtures = list(lab.lines)
        try:
            return (yield)
        except (AssertionError, pytest.fail.Exception) as error:
            failure = _as_failure(error, lab)
        if lab.stand_ins:
            lab.restart((), from_fixtures)
            if isinstance(rng := item.funcargs.get("rng"), random.Random):
                rng.setstate(lab.random(lab.rule).getstate())
            try:
                return item.runtest()
            except (AssertionError, pytest.fail.Exception) as error:
                failure = _to_report(failure, _as_failure(error, lab))
        raise self._failed(item, failure) from None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Record a pass, and any exception that is not a failure as a grader fault. A skipped check does not count."""
        made = yield
        if call.excinfo and isinstance(call.excinfo.value, MachineFault):
            self.machine_fault, item.session.shouldfail = call.excinfo.value, str(call.excinfo.value)
        if made.skipped:
            self.verdicts.pop(item.nodeid, None)
        elif _task_name(item) not in self._tasks or item.nodeid in self.verdicts:
            pass
        elif call.excinfo:
            error = call.excinfo.value
            reason = str(error) if isinstance(error, GraderFault) else f"{type(error).__name__}: {error}"
            self._record(item, Outcome.FAULT, diagnoses.GRADER_FAULT.finding(printable(reason)))
        elif call.when == "call":
            self._record(item, Outcome.PASSED, None)
        return made

    def _failed(self, item: pytest.Item, failure: Failure) -> BaseException:
        """Record a failure, and return the exception that makes pytest show its message without a traceback."""
        finding = failure.finding
        detail, case = printable(finding.detail[:LONGEST_DETAIL]), printable(finding.case)
        finding = replace(finding, diagnosis=finding.diagnosis or _rule(item), detail=detail, case=case)
        verdict = self._record(item, outcome_of(failure), finding)
        return pytest.fail.Exception(f"{verdict.title}\n{report.message(verdict)}", pytrace=False)

    def _record(self, item: Any, outcome: Outcome, finding: Finding | None) -> Verdict:
        task, marker = self._tasks[_task_name(item)], item.get_closest_marker("weight")
        title = (inspect.getdoc(item.function) or item.originalname).splitlines()[0]
        title += f" ({_parameters(item)})" if _parameters(item) else ""
        id = _rule(item) + ".hidden" * _is_hidden(item)
        weight = marker.args[0] if marker else 1
        self.verdicts[item.nodeid] = Verdict(
            id, task.name, task.part, title, _is_hidden(item), weight, outcome, finding
        )
        return self.verdicts[item.nodeid]


def _as_failure(error: BaseException, lab: Lab) -> Failure:
    """Turn a plain assertion into a Failure, and give a failure without a case the lines that led to it."""
    failure = error if isinstance(error, Failure) else Failure(Finding("", str(error)))
    if lab.lines and not failure.finding.case:
        *before, last = lab.lines
        case = lab.script(*before, last if " = " in last else f"print({last})")
        failure = Failure(replace(failure.finding, case=case), unwritten=failure.unwritten)
    return failure


def _to_report(with_stand_ins: Failure, as_written: Failure) -> Failure:
    """Report the run with stand-ins, which shows this task's own mistake, unless they made no difference."""
    if isinstance(with_stand_ins, Crash) and with_stand_ins.from_stand_in:
        return Failure(replace(as_written.finding, flag=diagnoses.NO_STAND_IN), unwritten=as_written.unwritten)
    first, second = with_stand_ins.finding, as_written.finding
    return as_written if (first.diagnosis, first.detail) == (second.diagnosis, second.detail) else with_stand_ins


def _task_name(item: pytest.Item) -> str:
    return item.path.stem.removeprefix("test_")


def _is_hidden(item: Any) -> bool:
    twin = hasattr(item, "callspec") and item.callspec.params.get("lab") == "hidden"
    return bool(twin or item.path.parent.name == "hidden")


def _parameters(item: Any) -> str:
    """The id that pytest gives a parametrized check, without the part that tells the twins apart."""
    if not hasattr(item, "callspec"):
        return ""
    ids = item.callspec.id.split("-")
    if twin := item.callspec.params.get("lab"):
        ids.remove(twin)
    return "-".join(ids)


def _rule(item: Any) -> str:
    parameters = f"[{_parameters(item)}]" if _parameters(item) else ""
    return f"{_task_name(item)}.{item.originalname.removeprefix('test_')}{parameters}"
