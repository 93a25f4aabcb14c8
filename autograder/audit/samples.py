"""A lab's sample submissions, each a small change to its solution. docs/checks.md describes the files of entries."""

import random
import runpy
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import tomli

from autograder import skeleton
from autograder.errors import LabError
from autograder.harness import text
from autograder.harness.submission import Submission
from autograder.lab_folder import LabFolder

Files = dict[str, Any]  # Text for each .py file, and bytes for the others.


@dataclass(frozen=True)
class Entry:
    name: str
    edits: dict[str, Any]
    samples: "Samples"
    task: str = ""  # Where a wrong one must lose points, and nowhere else. Empty if it need only be diagnosed.
    diagnosis: str = ""  # What its first message must name. An entry with neither this nor a task is right.

    @property
    def hangs(self) -> bool:
        return bool(self.edits.get("hangs"))

    def submission(self) -> Submission:
        return self.samples.changed(**self.edits)


class _Edits(msgspec.Struct, forbid_unknown_fields=True):
    """What an entry of any lab may hold, beside code for solution blocks."""

    diagnosis: str = ""
    like: str = ""
    hangs: bool = False
    change: list[str] = []
    top: str = ""
    end: str = ""


class Samples:
    def __init__(self, folder: LabFolder) -> None:
        self._folder, self._tasks = folder, folder.description.tasks
        self._solutions = skeleton.solutions(folder.root / "solution")
        self._blocks = {file: self._named_blocks(file) for file in self._solutions}
        self.blocks = {name: file for file, blocks in self._blocks.items() for name in blocks}
        # A lab may add keys of its own, each with the function that applies it.
        own = folder.entries / "edits.py"
        self._own: dict[str, Callable[[Files, Any], None]] = runpy.run_path(str(own))["EDITS"] if own.is_file() else {}
        self.wrong = [entry for task in self._tasks for entry in self._read(task.name, task.name)] + self._read("any")
        self.right = self._read("right")

    def entries(self) -> list[Entry]:
        """The lab's entries. Without any, these are the solution, and each block with its code left out."""
        if self.wrong or self.right:
            return self.wrong + self.right
        emptied = [
            Entry(f"{name} does nothing", {name: "pass"}, self, task.name)
            for task in self._tasks
            for name, block in self._blocks.get(task.file, {}).items()
            if block.function in task.functions
        ]
        return [*emptied, Entry("the solution", {}, self)]

    def changed(self, **edits: Any) -> Submission:
        """The solution, without its markers, and with these edits."""
        return self.combined([edits])

    def combined(self, all_edits: Sequence[dict[str, Any]]) -> Submission:
        """The solution with the edits of several entries."""
        root, description = self._folder.root, self._folder.description
        code = {name: value for edits in all_edits for name, value in edits.items() if name in self.blocks}
        files: Files = {file: self._filled(file, code) for file in self._solutions}
        others = {name for task in self._tasks for name in (task.file, *task.other_files)} - files.keys()
        files |= {name: (root / "solution" / name).read_bytes() for name in sorted(others)}
        if name := description.honor_code:
            files[name] = (root / "student" / name).read_bytes().rstrip() + b" A model-written sample\n"
        for edits in all_edits:
            self._apply(edits, files)
        return Submission({name: _unmarked(data) if isinstance(data, str) else data for name, data in files.items()})

    def mixtures(self, entries: Sequence[Entry], seed: int) -> Iterator[tuple[Entry, ...]]:
        """Endless pairs and triples of these wrong entries, each from different tasks and different blocks."""
        rng, usable = random.Random(seed), [entry for entry in entries if entry.task]
        while len({entry.task for entry in usable}) > 1:
            chosen = rng.sample(usable, min(len(usable), rng.choice([2, 2, 3])))
            touched = [name for entry in chosen for name in {entry.task, *(entry.edits.keys() & self.blocks)}]
            if len(set(touched)) == len(touched):
                yield tuple(chosen)

    def _named_blocks(self, file: str) -> dict[str, skeleton.Block]:
        """A block is named after its task or, if the task has several, after its function."""
        found: dict[str, skeleton.Block] = {}
        lines, blocks = self._solutions[file].split("\n"), skeleton.blocks(file, self._solutions[file])
        for task in (task for task in self._tasks if task.file == file):
            own = [block for block in blocks if block.function in task.functions]
            if task.block:
                opening = next(index for index, line in enumerate(lines) if line.strip() == task.block)
                own = [block for block in own if block.start > opening][:1]
            found |= {task.name if len(own) == 1 else block.function.rpartition(".")[2]: block for block in own}
        return found

    def _filled(self, file: str, code: dict[str, str]) -> str:
        lines = self._solutions[file].split("\n")
        for name, block in sorted(self._blocks[file].items(), key=lambda pair: -pair[1].start):
            if name in code:
                indent = lines[block.start].partition("#")[0]
                lines[block.start] = f"{indent}{skeleton.BEGIN} {name}"
                lines[block.start + 1 : block.end] = textwrap.indent(code[name].strip(), indent).split("\n")
        return "\n".join(lines)

    def _apply(self, edits: dict[str, Any], files: Files) -> None:
        try:
            common = msgspec.convert({key: edits[key] for key in edits.keys() - self.blocks - self._own.keys()}, _Edits)
        except msgspec.ValidationError as error:
            raise LabError(f"an audit entry is wrong: {error}") from error
        if len(common.change) % 2:
            raise LabError(f"an audit entry changes {common.change[-1]!r}, but does not say to what")
        for old, new in zip(common.change[::2], common.change[1::2], strict=True):
            if not (common.like in edits and self._replace_in_block(files, common.like, old, new)):
                replace_text(files, old, new)
        for key, apply in self._own.items():
            if key in edits:
                apply(files, edits[key])
        main = self._tasks[0].file
        files[main] = f"{common.top}\n{files[main]}{common.end}\n".strip() + "\n"

    def _replace_in_block(self, files: Files, block: str, old: str, new: str) -> bool:
        before, marker, rest = files[self.blocks[block]].partition(f"{skeleton.BEGIN} {block}\n")
        inside, end, after = rest.partition(skeleton.END)
        files[self.blocks[block]] = before + marker + inside.replace(old, new) + end + after
        return old in inside

    def _read(self, name: str, task: str = "") -> list[Entry]:
        """An entry with `like` starts from the block of that name under [base]."""
        path = self._folder.entries / f"{name}.toml"
        try:
            document = tomli.loads(text.decode(path.read_bytes())) if path.exists() else {}
            tables = msgspec.convert(document, dict[str, dict[str, Any]])
        except (tomli.TOMLDecodeError, msgspec.ValidationError) as error:
            raise LabError(f"{path}: {error}") from error
        bases, entries = tables.pop("base", {}), []
        for title, edits in tables.items():
            if "like" in edits and edits["like"] not in bases:
                raise LabError(f"{path}: {title!r} is like {edits['like']!r}, which is not under [base]")
            like = {edits["like"]: bases[edits["like"]]} if "like" in edits else {}
            entries.append(Entry(title, like | edits, self, task, edits.get("diagnosis", "")))
        return entries


def replace_text(files: Files, old: str, new: str) -> None:
    """Replace text all through the first file that has it."""
    file = next((name for name, source in files.items() if isinstance(source, str) and old in source), None)
    if not file:
        raise LabError(f"an audit entry changes {old!r}, which the solution does not contain")
    files[file] = files[file].replace(old, new)


def _unmarked(source: str) -> bytes:
    markers = (skeleton.BEGIN, skeleton.END, skeleton.PLACEHOLDER)
    return "\n".join(line for line in source.split("\n") if not line.strip().startswith(markers)).encode()
