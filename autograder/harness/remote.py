"""Lets a check use a student's module, and the objects that it makes, as if they were in the check's own process."""

import builtins
import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.harness import transcript, values
from autograder.harness.crashes import Crash
from autograder.harness.failure import Diagnosis, Failure, GraderFault
from autograder.harness.transcript import Call, Operand, is_mutable, literal

if TYPE_CHECKING:
    from autograder.harness.lab import Lab

VALUES = f"__import__('sys').modules[{values.__name__!r}]"
WATCHED = 16  # An object may keep a container and change it later, so this many recent ones are kept in step.
FEW_CALLS = 3  # A failing case shows at least this many.
MAX_ITEMS = 10_000  # That a check may take from one iterator, since the student's may never end.
CANNOT_LEAVE = Diagnosis("result-cannot-be-checked", "A result that cannot be checked")


@dataclass(frozen=True)
class Code:
    """An argument that is given as source code, such as Code("lambda x: x + 1")."""

    _code: str


class Calls(values.Table):
    """The calls that one check makes. Each is one request to the worker."""

    def __init__(self, lab: "Lab") -> None:
        super().__init__(0)
        self.made: list[Call] = []
        self._printed = ""
        self.imports: dict[str, None] = {}
        self.last_is_wrong = False  # Whether the check has failed on the last call's result.
        self._lab = lab
        self._crash: Crash | None = None  # The last call's.
        self._watched: dict[int, Operand] = {}  # By their numbers, as they were after the last call.
        self._new: list[Remote] = []
        self._variables: Counter[str] = Counter()

    def run(self, template: str, *operands: Any, statement: bool = False) -> Any:
        """Evaluate code with {} for each operand. Return its value, or raise a Crash."""
        uses_objects = any(isinstance(operand, Remote) and operand._number for operand in operands)
        earlier = [Operand(old.value, literal(old.value)) for old in self._watched.values()] if uses_objects else []
        changed = [new for new in earlier if new.literal != self._watched[self.number(new.value)].literal]
        call = Call(template, [Operand(value, literal(value)) for value in operands], changed, statement)
        self.made.append(call)
        self.last_is_wrong = False
        watched = {self.number(value): value for operand in operands for value in _containers(operand)}
        watched |= {self.number(each.value): each.value for each in earlier}

        sent = [*(None if _is_code(value) else value for value in operands), *(each.value for each in changed)]
        message = json.dumps([self.encode(value) for value in sent])
        code = template.format(*(each._code if _is_code(each) else f"operands[{n}]" for n, each in enumerate(operands)))
        steps = (*self.imports, f"{VALUES}.receive(globals(), {message!r})", code if statement else f"result = {code}")
        answer, *after = self._lab.send([steps, (f"{VALUES}.reply(globals(), {list(watched)})",)])
        self._printed += answer.printed
        self._crash = self._lab.crash(answer, len(steps))
        if after and after[0].values:
            call.result = self._read(after[0].values[0])
            self._note(call, earlier)
        elif not self._crash:
            raise Failure(CANNOT_LEAVE.finding("The result cannot be sent to the checks, because it is too large."))
        if self._crash:
            raise _catchable(self._crash, answer.error.kinds if answer.error else ())
        return call.result

    def _read(self, text: str) -> Any:
        """The call's result. Reading the rest of the reply makes the call's changes to the check's containers."""
        reason = "it is too large"
        try:
            if isinstance(nodes := json.loads(text), list):
                return [self.decode(node) for node in nodes][0]  # noqa: RUF015
            reason = nodes[:100] if isinstance(nodes, str) else reason
        except Exception:  # The text is the student's to forge, so any error in it is theirs.
            reason = "it cannot be read"
        raise Failure(CANNOT_LEAVE.finding(f"The result cannot be sent to the checks, because {reason}."))

    def _note(self, call: Call, earlier: Sequence[Operand]) -> None:
        """Record what the transcript and the later calls need to know about this one."""
        if self._new:
            base = self._new[0]._kind.lower() if isinstance(call.result, Remote) else "values"
            self._variables[base] += 1
            call.variable = f"{base}{self._variables[base]}"
            for path, remote in _objects(call.result, call.variable):
                vars(remote)["_code"] = remote._code or path
            self._new.clear()
        given = [operand for operand in call.operands if is_mutable(operand.value)]
        before = {id(operand.value): operand for operand in (*earlier, *given)}
        after = {key: Operand(old.value, literal(old.value)) for key, old in before.items()}
        # A function that returns nothing was probably meant to change its first argument.
        meant = {id(operand.value) for operand in given[:1] if call.result is None and not call.is_statement}
        call.shown_after = [
            new.value for key, new in after.items() if key in meant or new.literal != before[key].literal
        ]
        if is_mutable(call.result):
            after[id(call.result)] = Operand(call.result, literal(call.result))
        self._watched |= {self.number(operand.value): operand for operand in after.values()}
        self._watched = dict(list(self._watched.items())[-WATCHED:])

    def encode_object(self, value: Any) -> Any:
        if isinstance(value, Remote) and value._number:
            return ["object", value._number]
        advice = 'pass it as source code, such as Code("lambda x: x + 1")'
        raise GraderFault(f"a check passes a {type(value).__name__}, which cannot be copied to the worker; {advice}")

    def decode_object(self, number: int, *details: Any) -> Any:
        if number not in self.objects:
            kind, methods = details
            self._new.append(Remote(self, "", number, re.sub(r"\W", "_", kind)[:40], dict.fromkeys(methods)))
            self.add(number, self._new[-1])
        return self.objects[number]

    def take_printed(self) -> str:
        text, self._printed = self._printed, ""
        if self.made:
            self.made[-1].output_is_checked = True
        return text

    def note_failed_comparison(self, *sides: object) -> None:
        """If it was not about the last result, the failing case must also print the containers that it may be about."""
        last = self.made[-1]
        self.last_is_wrong = any(last.result is side for side in sides)
        if not self.last_is_wrong:
            compared = [each.value for each in self._watched.values() if any(each.value is side for side in sides)]
            passed = [operand.value for operand in last.operands if is_mutable(operand.value)]
            last.shown_after = compared or ([] if last.output_is_checked else passed)

    def describe(self, remote: "Remote") -> None:
        """Keep the student's own repr of an object, if it has a useful one, for the message of a failed comparison."""
        made, crash = list(self.made), self._crash
        with suppress(Failure):
            if " at 0x" not in (text := str(self.run("repr({})", remote))):
                vars(remote)["_text"] = text
        self.made, self._crash = made, crash

    def program(self) -> list[str]:
        """The calls as lines of code. Of many calls, only the last is shown if it goes wrong by itself."""
        last = self.made[-1:]
        alone = len(self.made) > FEW_CALLS and not self._variables and self._fails_alone(last[0])
        return [*self.imports, *transcript.program(last if alone else self.made)]

    def _fails_alone(self, call: Call) -> bool:
        if self._crash and self._crash.stopped:
            return True  # Trying it again would take all the time that is allowed.
        if not (self._crash or self.last_is_wrong):
            return False
        code = call.template.format(*(operand.literal for operand in call.operands))
        (trace,) = self._lab.run([(*self.imports, *transcript.imports([code]), f"repr({code})")], fresh=True)
        if self._crash:
            return trace.crash is not None and trace.crash.finding.detail == self._crash.finding.detail
        return not trace.crash and trace.values[-1] == repr(call.result)


class Remote:
    """A module, function, class or object that is in the worker."""

    _calls: Calls
    _code: str  # How the transcript writes it.
    _number: int  # If it is 0, the worker too finds it by its code.
    _kind: str
    _text = ""  # How a message shows it, if it has been described.
    _members: Mapping[str, Any]  # Those that are known without asking the worker. None stands for a function.

    def __init__(self, calls: Calls, code: str, number: int, kind: str, members: Mapping[str, Any]) -> None:
        vars(self).update(_calls=calls, _code=code, _number=number, _kind=kind, _members=members)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or not name.isidentifier():
            raise AttributeError(name)
        if name not in self._members:
            return self._calls.run(f"{{}}.{name}", self)
        if self._number:
            return _Method(self, name)
        return self._members[name] or Remote(self._calls, f"{self._code}.{name}", 0, "", {})

    def __setattr__(self, name: str, value: Any) -> None:
        self._calls.run(f"{{}}.{name} = {{}}", self, value, statement=True)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._calls.run("{}[{}] = {}", self, key, value, statement=True)

    def __delitem__(self, key: Any) -> None:
        self._calls.run("del {}[{}]", self, key, statement=True)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return _call(self, "", args, kwargs)

    def __iter__(self) -> Iterator[Any]:
        iterator, size = self._calls.run("iter({})", self), 1
        while size < MAX_ITEMS:  # Each request takes twice as many items as the last, so that few are needed.
            items = self._calls.run(f"[item for _, item in zip(range({size}), {{}})]", iterator)
            yield from items
            if len(items) < size:
                return
            size *= 2
        raise Failure(CANNOT_LEAVE.finding(f"The result has more than {MAX_ITEMS} items. Does it ever end?"))

    def __eq__(self, other: object) -> Any:
        """An object never equals a value of the check's, since a class could then claim to equal every answer."""
        if not isinstance(other, Remote):
            return False
        if not (equal := self._calls.run("{} == {}", self, other)):
            self._calls.describe(self)
            self._calls.describe(other)
        return equal

    def __hash__(self) -> int:
        return hash((self._number, self._code * (not self._number)))

    def __repr__(self) -> str:
        """Only a check's own repr() runs the student's. A message about the object must run nothing."""
        if Path(sys._getframe(1).f_code.co_filename).name.startswith("test_"):
            return self._calls.run("repr({})", self)  # type: ignore[no-any-return]
        return self._text or (f"<{self._kind} object>" if self._number else self._code)


def _function(template: str) -> Callable[..., Any]:
    return lambda self, *others: self._calls.run(template, self, *others)


def _operator(template: str) -> Callable[..., Any]:
    """With a value of the check's it must give an object. Otherwise a class could make `result - 3` be 0."""

    def method(self: Remote, other: Any) -> Any:
        result = self._calls.run(template, self, other)
        return result if isinstance(other, Remote) or isinstance(result, Remote) else NotImplemented

    return method


_FUNCTIONS = {name: f"{name}({{}})" for name in ("len", "str", "bool", "abs", "next")}
_FUNCTIONS |= {"getitem": "{}[{}]", "contains": "{1} in {0}", "instancecheck": "isinstance({1}, {0})", "neg": "-{}"}
_SIGNS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
for _name, _template in _FUNCTIONS.items():
    setattr(Remote, f"__{_name}__", _function(_template))
for _name, _template in {"rmul": "{1} * {0}", **{name: f"{{}} {sign} {{}}" for name, sign in _SIGNS.items()}}.items():
    setattr(Remote, f"__{_name}__", _operator(_template))


@dataclass(frozen=True)
class _Method:
    owner: Remote
    name: str

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return _call(self.owner, f".{self.name}", args, kwargs)

    def __repr__(self) -> str:
        return f"<method {self.name}>"


def _call(target: Remote, attribute: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    arguments = ", ".join(["{}"] * len(args) + [f"{keyword}={{}}" for keyword in kwargs])
    # Built-in functions and types, such as len and int, are the same in the worker.
    operands = [Code(each.__name__) if _is_builtin(each) else each for each in (*args, *kwargs.values())]
    return target._calls.run(f"{{}}{attribute}({arguments})", target, *operands)


def _is_builtin(value: Any) -> bool:
    return callable(value) and getattr(builtins, getattr(value, "__name__", ""), None) is value


def _is_code(value: Any) -> bool:
    return isinstance(value, Code) or (isinstance(value, Remote) and not value._number)


def _containers(value: Any) -> Iterator[Any]:
    """The outermost mutable containers in a value."""
    if is_mutable(value):
        yield value
    elif values.kind_of(value) == "tuple":
        for item in value:
            yield from _containers(item)


def _objects(value: Any, path: str) -> Iterator[tuple[str, Remote]]:
    """Each object of the worker's that a value holds, with code that reaches it."""
    if isinstance(value, Remote):
        yield path, value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _objects(item, f"{path}[{literal(key)}]")
    elif values.kind_of(value) not in ("", "array"):
        for index, item in enumerate(value):
            yield from _objects(item, f"{path if isinstance(value, (list, tuple)) else f'list({path})'}[{index}]")


@cache
def exception_class(name: str) -> type[Exception]:
    """The class that stands for an exception of the student's module, for pytest.raises."""
    return type(name, (Exception,), {})


def _catchable(crash: Crash, kinds: Sequence[str]) -> Crash:
    """The same crash, as an instance of the exception that the code raised, and with its message."""
    if crash.stopped or "Exception" not in kinds:
        return crash
    made: Crash = (kind := _crash_class(tuple(kinds[: kinds.index("Exception")][:8]))).__new__(kind)
    vars(made).update(vars(crash))
    made.args = (crash.message,)
    return made


@cache
def _crash_class(kinds: tuple[str, ...]) -> Any:
    found = [getattr(builtins, name, None) for name in kinds]
    builtin = [kind for kind in found if isinstance(kind, type) and issubclass(kind, Exception)][:1]
    own = dict.fromkeys(exception_class(name) for name in kinds if name.isidentifier() and not hasattr(builtins, name))
    usable = [kind for kind in builtin if kind is not AssertionError and "Group" not in kind.__name__]
    return type("Crash", (*own, *usable, Crash), {"__str__": lambda self: self.message})
