"""The `lab` fixture: all that a check can do with a submission."""

import base64
import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from autograder.harness import text
from autograder.harness.assignment import Task
from autograder.harness.crashes import Crash
from autograder.harness.program import Program
from autograder.harness.protocol import Case, Reply, decode_value
from autograder.harness.remote import Calls

LONG = 5  # Heavy cases get this many times the usual time.


@dataclass(frozen=True)
class Trace:
    """What happened in one case."""

    values: tuple[Any, ...]  # Of the steps that finished.
    crash: Crash | None
    printed: str  # The end of it.


@dataclass
class Shared:
    """What the checks of one submission have in common."""

    program: Program
    pictures: dict[str, bytes] | None  # None if nobody will look at them.
    answers: dict[object, Any] = field(default_factory=dict)  # To the requests of the present task.
    searching: bool = False  # Whether the code is a candidate for a repair, whose failures nobody will read.


class Lab:
    """A lab's own subclass adds the imports that its cases need, and its stand-ins."""

    def __init__(self, shared: Shared, task: Task, rule: str, seed: int | None) -> None:
        """The seed is None for a public check."""
        self.task, self.rule, self._seed = task, rule, seed
        self.uses_seed = False  # If a check draws no random numbers, its hidden twin need not run.
        self.stand_ins: tuple[str, ...] = ()  # The tasks whose code is replaced in this run.
        self.overrules = False  # Whether a pass in this run would take the place of a failure with stand-ins.
        self.lines: list[str] = []  # What `evaluate` has run so far.
        self.calls = Calls(self)  # Those made through the modules' fixtures.
        self._shared, self._program = shared, shared.program
        self._connection = shared.program.connection
        self._loaded = False

    def setup_lines(self) -> list[str]:
        """The code that every case begins with."""
        return [f"import {self.task.file.removesuffix('.py')}"]

    def support_modules(self) -> Mapping[str, bytes]:
        """Compiled modules that the set-up imports and that workers are not otherwise given."""
        return {}

    def script(self, *lines: str) -> str:
        """These lines as a program that a student can run beside their files."""
        return "\n".join([*self.setup_lines(), *lines])

    def case(self) -> str:
        """A program that repeats what this check has run, and prints what it got. It is empty if nothing was run."""
        lines = list(self.lines)
        if self.calls.made:
            lines += self.calls.program()
        elif lines and " = " not in lines[-1]:
            lines[-1] = f"print({lines[-1]})"
        return self.script(*lines) if lines else ""

    def random(self, name: str) -> random.Random:
        """A generator that depends only on this name and, for a hidden check, on the seed in lab.toml."""
        self.uses_seed = True
        return random.Random(self.seed_for(name))

    def seed_for(self, name: str) -> str:
        return f"{self.task.name} {name} {self._seed}"

    def run(self, cases: Sequence[Case], *, long: bool = False, fresh: bool = False) -> list[Trace]:
        """Run the cases in one request. The files are loaded anew for each check, and with `fresh` again for these.

        There are fewer traces than cases if the worker was stopped. Checks of one task that ask the same get the
        same answer, so an example that never ends is waited for only once.
        """
        key = (self.stand_ins, tuple(cases), long, fresh)
        if key not in self._shared.answers:
            self._loaded &= not fresh
            self._shared.answers[key] = list(map(self._trace, cases, self.send(cases, long=long)))
        return list(self._shared.answers[key])

    def send(self, cases: Sequence[Case], *, long: bool = False) -> list[Reply]:
        """Run the cases after all that this check has run before, and return the worker's replies as they are."""
        self._resume()
        return self._connection.send(cases, LONG if long else 1)

    def crash(self, reply: Reply, steps: int) -> Crash | None:
        """What went wrong in a case of this many steps, if anything."""
        crash = self._connection.crash(reply, steps)
        return crash and self._program.explained(crash)

    def evaluate(self, code: str, *, long: bool = False) -> Any:
        """Run one step after those that this check has evaluated before. Return its value, or raise a Crash."""
        self._resume()
        self.lines.append(code)
        trace = self._trace((code,), *self._connection.send([(code,)], LONG if long else 1))
        if trace.crash:
            raise trace.crash
        return _comparable(trace.values[0])

    def create(self, expression: str, literal: Callable[[str, int, Any], str] | None = None) -> "Proxy":
        """Make an object in the worker. `literal` writes the argument at some position of a method as code."""
        made = sum(line.startswith("c") and " = " in line for line in self.lines)
        name = f"c{made + 1}" if made else "c"
        self.evaluate(f"{name} = {expression}", long=True)
        return Proxy(self, name, literal or (lambda _method, _position, value: repr(value)))

    def is_method(self, name: str, attribute: str) -> bool:
        self._resume()
        return self._connection.call(f"callable(getattr(type({name}), {attribute!r}, None))", 1) is True

    def inspect_file(self, name: str, expression: str) -> Any:
        """Evaluate an expression on a handed-in file's bytes, called `data`, in a worker without student code."""
        data = self.file(name)
        if (key := (name, expression)) not in self._shared.answers:
            self._connection.end_worker()
            self._connection.use_worker(plotting=True)
            self._loaded = False
            self._shared.answers[key] = self._connection.call(expression, LONG, data=data)
        return self._shared.answers[key]

    def file(self, name: str) -> bytes:
        return self._program.file(name)

    def text(self, name: str) -> str:
        return text.decode(self.file(name))

    @property
    def wants_explanation(self) -> bool:
        """Whether anyone will read a failure. If not, it needs only its case, and no cause."""
        return not self._shared.searching

    @property
    def wants_pictures(self) -> bool:
        return self._shared.pictures is not None

    def attach(self, caption: str, png: Any) -> None:
        """Keep a PNG, given as base64, for the feedback. Only the student's own public work is kept."""
        if self._shared.pictures is not None and self._seed is None and not self.stand_ins:
            with suppress(ValueError, TypeError):
                if (data := base64.b64decode(png)).startswith(b"\x89PNG"):
                    self._shared.pictures[caption] = data

    def restart(self, stand_ins: tuple[str, ...], lines: Sequence[str]) -> None:
        """Get ready to run the check again with other stand-ins, after the lines that its fixtures evaluated."""
        self.stand_ins, self.lines, self._loaded = stand_ins, list(lines), False

    def _trace(self, case: Case, reply: Reply) -> Trace:
        return Trace(tuple(map(decode_value, reply.values)), self.crash(reply, len(case)), reply.printed)

    def _resume(self) -> None:
        if not (self._loaded and self._connection.has_worker):
            self._program.load(self.task.file, self.setup_lines(), self.support_modules())
            for line in self.lines:
                self._connection.send([(line,)], LONG)
            self._loaded = True


class Proxy:
    """An object in the worker. Any method can be called, and any attribute read."""

    def __init__(self, lab: Lab, name: str, literal: Callable[[str, int, Any], str]) -> None:
        self._lab, self._name, self._literal = lab, name, literal

    def __repr__(self) -> str:
        return self._name

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        if not self._lab.is_method(self._name, attribute):
            return self._lab.evaluate(f"{self._name}.{attribute}")

        def method(*args: Any, **kwargs: Any) -> Any:
            arguments = [self._literal(attribute, position, value) for position, value in enumerate(args)]
            arguments += [f"{keyword}={value!r}" for keyword, value in kwargs.items()]
            return self._lab.evaluate(f"{self._name}.{attribute}({', '.join(arguments)})")

        return _Method(method, f"{self._name}.{attribute}")


@dataclass(frozen=True)
class _Method:
    """A function that shows as its name in the message of a failed assertion."""

    call: Callable[..., Any]
    name: str

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.call(*args, **kwargs)

    def __repr__(self) -> str:
        return self.name


class _Items(tuple[Any, ...]):
    """A list or a tuple that came from the worker. JSON does not say which, so it equals both."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (list, tuple)) and list(self) == list(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__


def _comparable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _comparable(item) for key, item in value.items()}
    return _Items(map(_comparable, value)) if isinstance(value, tuple) else value
