"""The pytest plugin that gives checks a fixture for each handed-in module, and `printed`."""

import ast
from collections.abc import Callable, Generator
from functools import cache
from typing import Any

import pytest

from autograder.harness.assignment import Assignment
from autograder.harness.failure import fail, show
from autograder.harness.lab import Lab
from autograder.harness.remote import Calls, Remote, exception_class

WRONG_SHAPE = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError, StopIteration)


def plugin(assignment: Assignment) -> object:
    fixtures = {file.removesuffix(".py"): _fixture(file, skeleton) for file, skeleton in assignment.skeletons.items()}
    return type("ModulesPlugin", (_Plugin,), {f"fixture_{name}": fixture for name, fixture in fixtures.items()})()


class _Plugin:
    _calls: Calls | None = None  # Those of the check that is running.

    @pytest.fixture
    def printed(self, lab: Lab) -> Callable[[], str]:
        """A function that returns what the student's code has printed since the check last asked."""
        return lab.calls.take_printed

    @pytest.hookimpl(wrapper=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> Generator[None, object, object]:
        """An answer of the wrong shape, such as None for a list, can make the check itself raise. It then fails."""
        lab = pyfuncitem.funcargs.get("lab")
        self._calls = lab.calls if isinstance(lab, Lab) else None
        try:
            return (yield)
        except WRONG_SHAPE as error:
            if isinstance(error, AssertionError) or not (self._calls and self._calls.made):
                raise
            got = show(self._calls.made[-1].result)
            fail(f"got {got}, which the check could not use ({type(error).__name__}: {error})")

    def pytest_assertrepr_compare(self, left: object, right: object) -> None:
        if self._calls and self._calls.made:
            self._calls.note_failed_comparison(left, right)


def _fixture(file: str, skeleton: str) -> Any:
    name = file.removesuffix(".py")

    @pytest.fixture(name=name)
    def module(self: object, lab: Lab) -> Remote:
        """The student's module."""
        if file != lab.task.file:
            lab.calls.imports[f"import {name}"] = None
        return Remote(lab.calls, name, 0, "module", _members(skeleton))

    return module


@cache
def _members(skeleton: str) -> dict[str, Any]:
    """The skeleton's functions and classes, so that naming one takes no request. An exception gets a local class."""
    members: dict[str, Any] = {}
    for node in ast.parse(skeleton).body:
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            bases = [ast.unparse(base) for base in getattr(node, "bases", ())]
            is_exception = any(base.endswith(("Error", "Exception")) or members.get(base) for base in bases)
            members[node.name] = exception_class(node.name) if is_exception else None
    return members
