"""Makes the student's files importable in a worker, from the compiled statements that the grader sends."""

import __future__

import ast
import builtins
import inspect
import marshal
import os
import random
import shutil
import sys
from contextlib import suppress
from functools import lru_cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from tempfile import gettempdir
from types import CodeType, ModuleType
from typing import Any

from autograder.harness.worker.edits import nearest

PROPERTY = "a property"

tools: dict[str, ModuleType] = {}  # The modules of this package that a case may use by name.
namespace: dict[str, Any] = {}  # Where the cases run.
student_modules: dict[str, list[bytes]] = {}
_support_modules: dict[str, bytes] = {}
_allowed = set(sys.stdlib_module_names)
_data_files: list[str] = []
_seed = random.Random.seed
_patches: dict[str, tuple[list[str], CodeType]] = {}  # By module: a function's dotted name, and its new code.

Patch = tuple[str, str, int, str]  # A module, a function's dotted name, the number of its first line, and its new text.


class ImportNotAllowed(ImportError):
    pass


def compiled(source: str | ast.Module, file: str = "") -> CodeType:
    """Annotations are never evaluated, as in the newest Pythons."""
    code: CodeType = compile(source, file, "exec", __future__.annotations.compiler_flag, dont_inherit=True)
    return code


def install(
    student: dict[str, list[bytes]], support: dict[str, bytes], allowed: list[str], data: list[str], patch: Patch | None
) -> None:
    """`support` holds modules of the checks that a worker is given only when it needs them.

    `data` holds the paths of the given files that the student's code may open.
    """
    _data_files[:] = data
    for name in (*student_modules, *(_support_modules.keys() - support)):
        sys.modules.pop(name, None)
    for table, content in ((student_modules, student), (_support_modules, support)):
        table.clear()
        table.update(content)  # type: ignore[arg-type]
    _allowed.update(allowed, student)
    if _finder not in sys.meta_path:
        sys.meta_path.insert(0, _finder)
    namespace.clear()
    namespace.update(tools)
    start_afresh(patch)


def start_afresh(patch: Patch | None) -> None:
    """Forget the student's modules and files, and seed the random generators."""
    for name in student_modules:
        sys.modules.pop(name, None)
    _empty_folder()
    for path in _data_files:
        (shutil.copytree if Path(path).is_dir() else shutil.copyfile)(path, Path(path).name)
    _seed_generators()
    _patches.clear()
    if patch:
        _patches[patch[0]] = patch[1].split("."), _function_of(patch)


@lru_cache(maxsize=4)
def _statements(codes: tuple[bytes, ...]) -> list[CodeType]:
    return [marshal.loads(code) for code in codes]


@lru_cache(maxsize=1)
def _function_of(patch: Patch) -> CodeType:
    module, function, line, text = patch
    owner, _, name = function.rpartition(".")
    code = compiled(f"class {owner}:" * bool(owner) + "\n" * (line - 1) + text, f"{module}.py")
    for step in filter(None, (owner, name)):
        code = next(inner for inner in code.co_consts if isinstance(inner, CodeType) and inner.co_name == step)
    return code


def _patched(code: CodeType, names: list[str], new: CodeType) -> CodeType:
    """The same code with a new one for the function that these names lead to, if that begins on the same line."""
    if not names:
        return new if code.co_firstlineno == new.co_firstlineno else code
    inner = [_patched(c, names[1:], new) if getattr(c, "co_name", "") == names[0] else c for c in code.co_consts]
    return code.replace(co_consts=tuple(inner))


class _Finder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        known = name in student_modules or name in _support_modules
        return ModuleSpec(name, self) if known else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if name in _support_modules:
            exec(marshal.loads(_support_modules[name]), vars(module))
            return
        module.__file__ = f"{gettempdir()}{os.sep}{name}.py"
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": _import}
        for code in _statements(tuple(student_modules[name])):
            with suppress(Exception):  # A top-level statement that fails costs nothing by itself.
                exec(_patched(code, *_patches[name]) if name in _patches else code, vars(module))


_finder: Any = _Finder()


def try_statement(module: str, statement: bytes) -> None:
    """Run one more top-level statement in a module, and let it raise."""
    exec(marshal.loads(statement), vars(__import__(module)))


def _import(name: str, *args: Any, **kwargs: Any) -> ModuleType:
    """Refuse other packages even where they are installed, so that every machine agrees."""
    # Compiled libraries import what they need through their caller's __import__, but never as a statement.
    is_statement = len(args) > 2 and not isinstance(args[2], list)
    package = name.partition(".")[0]
    if (is_statement and package not in _allowed) or package == "autograder":
        raise ImportNotAllowed(f"{name or 'that module'} is not available in this lab")
    return __import__(name, *args, **kwargs)


def header(module: str, name: str) -> str:
    """The parameters of a dotted name, without annotations. It is empty if there is no such name."""
    thing: Any = __import__(module)
    for step in name.split("."):
        owner, thing = thing, getattr(thing, step, None)
    # Every class inherits methods such as __init__, which would hide that the student has misspelt their own.
    is_inherited = isinstance(owner, type) and thing is getattr(object, step, None)
    if is_inherited and nearest(step, [each.strip("_") for each in vars(owner)], 1, 0.75):
        return ""
    if not callable(thing):
        return PROPERTY if hasattr(thing, "__get__") else ""
    parameters = inspect.signature(thing).parameters.values()
    return str(inspect.Signature([parameter.replace(annotation=parameter.empty) for parameter in parameters]))


def _empty_folder() -> None:
    with suppress(OSError, RecursionError):
        os.chdir(gettempdir())
        for path in map(Path, os.listdir()):  # noqa: PTH208 (Path.iterdir is slower, and this runs for every edit.)
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def _seed_generators() -> None:
    """Make wrong code get the same score each time, also if it makes a generator of its own without a seed."""
    source = random.Random(1)

    def repeatable(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed(self, source.getrandbits(64) if a is None else a, version)

    random.seed(1)
    random.Random.seed = repeatable  # type: ignore[method-assign]
    random.seed = repeatable.__get__(random.random.__self__)  # type: ignore[attr-defined]
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(1)
        numpy_random.bit_generator.randbits = source.getrandbits
