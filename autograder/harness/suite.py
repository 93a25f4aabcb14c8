"""Has pytest collect the checks once, and then run any of them as often as the judge likes."""

import inspect
import os
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import pytest

from autograder.harness.contract import TOPICS
from autograder.harness.lab import Lab
from autograder.harness.line import HostError

T = TypeVar("T")

UNUSED_PLUGINS = (
    *(
        "cacheprovider",
        "capture",
        "debugging",
        "doctest",
        "faulthandler",
        "junitxml",
        "legacypath",
        "logging",
    ),
    *("pastebin", "stepwise", "subtests", "terminal", "terminalprogress", "threadexception", "tmpdir"),
    *("unittest", "unraisableexception", "warnings"),
)
# No setting, plugin or conftest.py from outside has a say in a grade.
ARGUMENTS = [
    "--noconftest",
    "--assert=plain",
    "--import-mode=importlib",
    *(f"-pno:{p}" for p in UNUSED_PLUGINS),
]
ENVIRONMENT = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}


@dataclass(frozen=True)
class Check:
    topic: str
    title: str
    hidden: bool
    item: pytest.Item


class Suite:
    """A pytest plugin that puts the caller's work in place of pytest's own loop over the tests."""

    def __init__(self, seed: int, work: Callable[["Suite"], Any]) -> None:
        self.checks: list[Check] = []
        self.seed, self.work = seed, work
        self.returned: Any = None
        self.error: BaseException | None = HostError("pytest did not start")
        self._lab: Lab | None = None
        self._raised: BaseException | None = None
        self._broken: list[str] = []

    def run(self, check: Check, lab: Lab) -> BaseException | None:
        """Run a check, and return what it raised."""
        self._lab, self._raised = lab, None
        check.item.ihook.pytest_runtest_protocol(item=check.item, nextitem=None)
        return self._raised

    @pytest.fixture
    def lab(self) -> Lab | None:
        return self._lab

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> random.Random:
        """Chance that depends only on the seed in lab.toml and the check's name."""
        return random.Random(f"{self.seed} {request.path.name} {request.node.name}")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._broken.append(f"{report.nodeid}: {str(report.longrepr).splitlines()[-1].removeprefix('E').strip()}")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> pytest.TestReport:
        """Keep the exception, and spare pytest the work of formatting it."""
        if call.excinfo and not self._raised:
            self._raised = call.excinfo.value
        outcome: Any = "skipped" if call.excinfo else "passed"
        return pytest.TestReport(item.nodeid, item.location, {}, outcome, None, call.when)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        try:
            if self._broken:
                raise HostError(f"a file of checks cannot be loaded: {self._broken[0]}")
            # With no conftest.py, every folder has the same hooks. Looking for them takes hundreds of file calls.
            vars(session)["gethookproxy"] = lambda _: session.config.hook
            order = list(TOPICS)
            self.checks = sorted(map(_check, session.items), key=lambda c: (order.index(c.topic), c.hidden))
            self.returned, self.error = self.work(self), None
        except BaseException as error:  # pytest would swallow it.
            self.error = error
        return True


def _check(item: Any) -> Check:
    topic = item.path.stem.removeprefix("test_")
    if topic not in TOPICS:
        raise HostError(f"{item.path.name} must be named after one of: {', '.join(TOPICS)}")
    title = (inspect.getdoc(item.function) or item.originalname).splitlines()[0]
    case = f" ({item.callspec.id})" if hasattr(item, "callspec") else ""
    return Check(topic, title + case, item.path.parent.name == "hidden", item)


def with_suite(folders: Sequence[Path], seed: int, work: Callable[[Suite], T]) -> T:
    """Collect the checks in these folders, and call work with them."""
    suite = Suite(seed, work)
    root = folders[0].parent
    with pytest.MonkeyPatch.context() as patch:
        for name, value in ENVIRONMENT.items():
            patch.setenv(name, value)
        place = ["-c", str(root / "pytest.ini"), "--rootdir", str(root), "--confcutdir", str(root)]
        pytest.main([*ARGUMENTS, *place, *map(os.fspath, folders)], plugins=[suite])
    if suite.error:
        raise suite.error
    returned: T = suite.returned
    return returned
