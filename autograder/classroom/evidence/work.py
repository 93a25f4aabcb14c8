"""What staff read of a submission: the student's own lines, their comments, and the help that they declare."""

import difflib
import hashlib
import itertools
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from autograder import skeleton
from autograder.classroom.evidence.listing import MAX_LINES, coloured
from autograder.classroom.evidence.outline import Outline, outline
from autograder.harness.assignment import Assignment, Task
from autograder.harness.submission import Submission
from autograder.harness.text import decode

SIGNATURE = re.compile(r"\bsigned\s*:\s*(.*)", re.IGNORECASE)
MARKERS = (skeleton.BEGIN, skeleton.END, skeleton.PLACEHOLDER)


class Block(msgspec.Struct, frozen=True):
    """The lines of one function that belong to a task."""

    function: str
    first: int
    last: int

    @property
    def lines(self) -> range:
        return range(self.first, self.last + 1)


class Source(msgspec.Struct, frozen=True):
    """One file of code. Its lines are counted from 1."""

    lines: list[str]  # As HTML.
    left_out: int  # How many more lines it has.
    own: dict[int, str]  # The lines that the student added or changed, each with the function that it is in.
    blocks: dict[str, list[Block]]  # By task.


class Work(msgspec.Struct, frozen=True):
    sources: dict[str, Source]
    comment: str  # For the task that asks for one.
    comment_line: int
    comments: list[str]  # All that the student added to the tasks' code.
    help: str
    signature: str
    markers: list[str]  # The files that hold the reference solution's markers.
    hashes: dict[str, str]  # Of the files that no two students should share.


def examine(submission: Submission, assignment: Assignment) -> Work:
    files, sources, markers = submission.files, {}, []
    comments: dict[tuple[str, int], str] = {}  # By file and line, since two tasks may call one helper.
    asked_for: dict[int, str] = {}
    for name, given in assignment.skeletons.items():
        if name not in files:
            continue
        text, tasks = decode(files[name]), [task for task in assignment.tasks if task.file == name]
        code = _Code(text, given, tasks)
        blocks = {task.name: code.blocks(task) for task in tasks}
        sources[name] = Source(coloured(code.lines), code.left_out, code.own, blocks)
        markers += [name] * any(marker in text for marker in MARKERS)
        for task in tasks:
            in_task = {line: code.comments[line] for line in code.own_lines(task) if line in code.comments}
            comments |= {(name, line): comment for line, comment in in_task.items()}
            if task.name == assignment.commented_task:
                asked_for = in_task
    honor_code = decode(files.get(assignment.honor_code, b""))
    return Work(
        sources,
        "\n\n".join(asked_for.values()),
        min(asked_for, default=0),
        list(comments.values()),
        _help(honor_code, assignment.student / assignment.honor_code) if honor_code else "",
        "".join(SIGNATURE.findall(honor_code)[-1:]).strip(),
        markers,
        {name: hashlib.sha256(files[name]).hexdigest() for name in assignment.unique_files if files.get(name)},
    )


def short_name(function: str) -> str:
    return function.rpartition(".")[2]


def letters(text: str) -> str:
    """Drop all that rewrapping or retyping a comment may change."""
    return re.sub(r"[\W_]+", "", text.casefold())


def _help(honor_code: str, blank: Path) -> str:
    """Return what the student added to the honor code, apart from their signature. An answer keeps its question."""
    text = SIGNATURE.sub("\0\0", honor_code.replace("\0", ""))  # Each question is put between two null characters.
    for given in filter(None, map(str.strip, decode(blank.read_bytes()).split("\n"))):
        question = f"\0{given}\0" if given.endswith(":") else ""
        text = re.sub(r"\s+".join(map(re.escape, given.split())), question.replace("\\", r"\\"), text, count=1)
    pieces = ["", *text.split("\0")]
    answers = (
        f"{question}\n{answer}" for question, answer in zip(pieces[::2], pieces[1::2], strict=True) if answer.strip()
    )
    return "\n".join(line.strip() for answer in answers for line in answer.split("\n") if line.strip())


class _Code:
    """One of the student's files, beside the skeleton that they were given."""

    def __init__(self, text: str, given: str, tasks: Sequence[Task]) -> None:
        every = [line.rstrip() for line in text.rstrip().split("\n")]
        self.lines, self.left_out = every[:MAX_LINES], len(every[MAX_LINES:])
        self._given, self._outline = given, _outline(tuple(self.lines))
        self._given_outline = _outline(tuple(given.split("\n")))
        self._defined = set(self._outline.functions.values())
        before, after = ([line.strip() for line in lines] for lines in (given.split("\n"), self.lines))
        changes = difflib.SequenceMatcher(lambda line: not line, before, after, autojunk=False).get_opcodes()
        added = (index + 1 for kind, _, _, start, end in changes if kind != "equal" for index in range(start, end))
        self.own = {line: self._outline.functions.get(line, "") for line in added if self.lines[line - 1]}
        self.comments = self._comments()
        self._openings = {task: self._opening(task) for task in tasks if task.block}

    def _comments(self) -> dict[int, str]:
        """Return each run of comment lines that the student added, by its first line."""
        given_comments = list(filter(None, self._given_outline.prose.values()))
        given_lines, all_given = _letters_of(self._given, tuple(given_comments))
        added = {}
        for number, text in sorted(self._outline.prose.items()):
            if number in self.own and letters(text) not in given_lines:
                for given in given_comments:  # Students type on at the end of a given comment.
                    text = text.removeprefix(given)
                added[number] = text.strip()
        runs = (list(run) for _, run in itertools.groupby(enumerate(added), lambda pair: pair[1] - pair[0]))
        comments = {run[0][1]: "\n".join(added[number] for _, number in run).strip() for run in runs}
        return {number: text for number, text in comments.items() if letters(text) not in all_given}

    def _lines_of(self, function: str) -> list[int]:
        """A method that has slipped out of its class is found by its own name."""
        name = function if function in self._defined else short_name(function)
        return [line for line, owner in self._outline.functions.items() if owner == name and self.lines[line - 1]]

    def _opening(self, task: Task) -> int:
        lines = self._lines_of(task.functions[0])
        return next((line for line in lines if self.lines[line - 1].strip().startswith(task.block)), 0)

    def own_lines(self, task: Task) -> list[int]:
        """Return the student's lines in the task's functions, and in the helpers of their own that those call."""
        lines = {line for function in task.functions for line in self._lines_of(function)}
        if task.block:  # Tasks share this function. The first of them also has the lines above its block.
            opening = self._openings[task]
            others = [line for other, line in self._openings.items() if other.functions[0] == task.functions[0]]
            start = opening if any(0 < line < opening for line in others) else 0
            end = min((line for line in others if line > opening), default=MAX_LINES + 1)
            lines -= {line for line in self._lines_of(task.functions[0]) if not start <= line < end}
        lines &= self.own.keys()
        called = {name for line in lines for name in self._outline.names.get(line, ())}
        helpers = called - set(map(short_name, self._given_outline.functions.values()))
        return sorted(lines | {line for line, function in self.own.items() if short_name(function) in helpers})

    def blocks(self, task: Task) -> list[Block]:
        """In each function, take the student's first line to their last. If they wrote none, take the given code."""
        groups = [list(lines) for _, lines in itertools.groupby(self.own_lines(task), self.own.__getitem__)]
        if not groups and self._openings.get(task):
            groups = [[self._openings[task]]]
        groups = groups or list(filter(None, map(self._lines_of, task.functions)))
        return [Block(self._outline.functions[lines[0]], lines[0], lines[-1]) for lines in groups]


@lru_cache(maxsize=16)
def _outline(lines: tuple[str, ...]) -> Outline:
    """The skeletons are needed for every student, so they stay in this cache."""
    return outline(lines)


@cache
def _letters_of(given: str, comments: tuple[str, ...]) -> tuple[set[str], str]:
    """Return the letters of each of a skeleton's lines and comments, and the letters of all of it."""
    return set(map(letters, [*given.split("\n"), *comments])), letters(given)
