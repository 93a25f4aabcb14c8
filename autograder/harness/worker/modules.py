"""Compiles and runs a student's files, one top-level statement at a time, so that a bad one can be left out."""

import __future__

import ast
import base64
import builtins
import contextlib
import inspect
import marshal
import random
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.harness.contract import LIBRARIES, OWN_MODULES, PROPERTY
from autograder.harness.worker import console

IMPORTABLE = {*sys.stdlib_module_names, *LIBRARIES, *OWN_MODULES}
KINDS = {ast.Import: "import", ast.ImportFrom: "import", ast.Expr: "work", ast.For: "work", ast.While: "work"}
_seed = random.Random.seed


class ImportNotAllowed(ImportError):
    pass


def statements(file: str, source: str) -> list[dict[str, Any]]:
    """Compile each top-level statement. Only workers ever load the code again."""
    tree = ast.parse(source, file)
    lazy_annotations = __future__.annotations.compiler_flag
    flags = 0
    compiled = []
    for node in tree.body:
        code = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True)
        flags |= code.co_flags & lazy_annotations
        packed = base64.b64encode(marshal.dumps(code)).decode()
        compiled.append({"line": node.lineno, "kind": KINDS.get(type(node), "other"), "code": packed})
    return compiled


def _is_theirs(module: str) -> bool:
    return hasattr(sys.modules.get(module), "__student__")


def forget() -> None:
    for module in filter(_is_theirs, ("cluster", "elbow", "__main__")):
        del sys.modules[module]


def run(module: str, codes: list[str]) -> None:
    """Run compiled statements in the module of this name, which is made if it is new."""
    if not _is_theirs(module):
        sys.modules[module] = ModuleType(module)
        vars(sys.modules[module]).update(
            __student__=True,
            __file__=str(Path(f"{module}.py").absolute()),
            __builtins__={**vars(builtins), "__import__": _import},
        )
    for code in codes:
        exec(marshal.loads(base64.b64decode(code)), vars(sys.modules[module]))


def _import(name: str, *args: Any, **kwargs: Any) -> ModuleType:
    """Refuse other packages even where they are installed, so that every grader agrees."""
    # Compiled libraries import what they need through their caller's __import__, but never as a statement.
    is_statement = len(args) > 2 and not isinstance(args[2], list)
    if is_statement and name.partition(".")[0] not in IMPORTABLE:
        raise ImportNotAllowed(f"{name or 'that module'} is not available in this lab")
    return __import__(name, *args, **kwargs)


def script(codes: list[str], argv: list[str], files: dict[str, str]) -> str:
    """Run a file as the main program, beside these files. Return what it printed."""
    for name, content in files.items():
        Path(name).write_bytes(base64.b64decode(content))
    sys.argv = list(argv)
    console.screen.kept.clear()
    console.screen.mute_algorithm = True
    try:
        run("__main__", codes)
    except SystemExit as stop:
        if stop.code:
            raise stop.__cause__ or stop from None
    console.events.clear()  # A program may print, and may show its picture.
    return console.screen.text()


def headers(names: list[str]) -> dict[str, str]:
    """Each dotted name's header without annotations; empty if there is no such name."""
    found = {}
    for name in names:
        module, *path = name.split(".")
        thing: Any = sys.modules.get(module)
        for step in path:
            thing = getattr(thing, step, None)
        if callable(thing):
            parameters = inspect.signature(thing).parameters.values()
            found[name] = str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))
        else:
            found[name] = PROPERTY if hasattr(thing, "__get__") else ""
    return found


def transplant(codes: list[str], keep_slots: bool) -> None:
    """Put the methods of a partial, right Clustering in place of the student's.

    With keep_slots, the student's __init__ still runs first, for the attributes that they added.
    """
    run("spare", codes)
    theirs = sys.modules["cluster"].Clustering
    spare = sys.modules.pop("spare").Clustering
    their_init = theirs.__init__
    for name, member in vars(spare).items():
        if callable(member) or isinstance(member, property):
            setattr(theirs, name, member)

    def both_inits(self: Any, values: Any, *args: Any, **options: Any) -> None:
        values = list(values)
        with contextlib.suppress(Exception):
            their_init(self, values[:], *args, **{**options, "settle": False})
        spare.__init__(self, values, *args, **options)

    if keep_slots:
        theirs.__init__ = both_inits


def seed(number: int) -> None:
    """Make chance repeatable, also in generators that student code makes without a seed."""
    source = random.Random(number)

    def repeatable(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed(self, source.getrandbits(64) if a is None else a, version)

    random.seed(number)
    random.Random.seed = repeatable  # type: ignore[method-assign]
    random.seed = repeatable.__get__(random.random.__self__)  # type: ignore[attr-defined]
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(number)
        numpy_random.bit_generator.randbits = source.getrandbits
