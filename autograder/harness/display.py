"""Shows the checks' verdicts in a pytest that a person has started, or in an editor's test runner."""

from collections.abc import Callable, Collection
from functools import cached_property

import pytest

from autograder.harness import report
from autograder.harness.assignment import Assignment
from autograder.harness.failure import GraderFault, MachineFault
from autograder.harness.plugin import Collector
from autograder.harness.result import Result


class DisplayPlugin(Collector):
    """This pytest only lists the checks. `grade` judges the tasks that it is given, just as it does for a grade."""

    def __init__(self, assignment: Assignment, grade: Callable[[Collection[str]], Result], *, hidden: bool) -> None:
        super().__init__(assignment, hidden)
        self._grade = grade
        self._chosen: list[str] = []

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Put the checks in the order of their tasks, and drop a skipped task's. A student's own tests come last."""
        order = [task.name for task in self.assignment.tasks]
        checks = sorted(filter(None, map(self.as_check, items)), key=lambda c: (order.index(c.task), c.hidden))
        others = [item for item in items if not item.path.is_relative_to(self.assignment.checks)]
        items[:] = [*(check.item for check in checks), *others]
        self._chosen = [check.task for check in checks]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> bool | None:
        if not (check := self.as_check(item)):
            return None
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        for when in ("setup", "call", "teardown"):
            call = pytest.CallInfo.from_call(lambda when=when: when == "call" and self._show(check.id), when)  # type: ignore
            item.ihook.pytest_runtest_logreport(report=pytest.TestReport.from_item_and_call(item, call))
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True

    @cached_property
    def _result(self) -> Result:
        try:
            return self._grade(self._chosen)
        except (GraderFault, MachineFault) as error:
            pytest.exit(f"The checks could not run: {error}")

    def _show(self, id: str) -> None:
        verdict = next((verdict for verdict in self._result.verdicts if verdict.id == id), None)
        if not verdict:
            pytest.skip()
        if not verdict.passed:
            credits = [c.reason for c in self._result.credits if (c.task, c.hidden) == (verdict.task, verdict.hidden)]
            pytest.fail("\n".join([verdict.title, report.message(verdict), *credits]), pytrace=False)
