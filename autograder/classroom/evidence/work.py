"""What staff read of a submission: the student's own lines, their comments, and the help that they declare."""

import difflib
import hashlib
import itertools
import re
from collections.abc import Sequence
from functools import cache

import msgspec

from autograder import paths, skeleton
from autograder.classroom.evidence.listing import MAX_LINES, coloured
from autograder.harness.assignment import Assignment, Task
from autograder.harness.submission import Submission
from autograder.harness.text import decode

HONOR_CODE, PLOT = "honorcode.txt", "elbow.pdf"
COMMENTED_TASK = "start"  # The task that asks for a comment.

# This finds strings and comments even in code that does not parse. Each closing quote is optional, to keep it linear.
STRING_OR_COMMENT = re.compile(r"""(?P<long>"{3}|'{3})(?s:.*?)(?:(?P=long)|\Z)|(["'])(?:\\.|(?!\2).)*\2?|#.*""")
DEFINITION = re.compile(r"\s*def\s+(\w+)")
SIGNATURE = re.compile(r"\bsigned\s*:\s*(.*)", re.IGNORECASE)


class Source(msgspec.Struct, frozen=True):
    """One file of code. Its lines are counted from 1."""

    lines: list[str]  # As HTML.
    left_out: int  # How many more lines it has.
    own: dict[int, str]  # The lines that the student added or changed, each with the function that it is in.
    starts: dict[str, int]  # The student's first line in each function, and in each task's block.


class Work(msgspec.Struct, frozen=True):
    sources: dict[str, Source]
    comment: str  # For task 1.
    comment_line: int
    comments: list[str]  # All that the student added to the tasks' functions.
    help: str
    signature: str
    markers: list[str]  # The files that hold the reference solution's markers.
    plot_hash: str


def examine(submission: Submission, lab: Assignment) -> Work:
    sources, comments, markers = {}, [], []
    for_task_1: dict[int, str] = {}
    for name, given in lab.skeletons.items():
        if name not in submission.files:
            continue
        text, tasks = decode(submission.files[name]), [task for task in lab.tasks if task.file == name]
        code = _Code(text, given)
        sources[name] = Source(coloured(code.lines), code.left_out, code.own, code.starts(tasks))
        functions = {short_name(function) for task in tasks for function in task.functions}
        comments += [comment for line, comment in code.comments.items() if code.own[line] in functions]
        markers += [name] * any(marker in text for marker in (skeleton.BEGIN, skeleton.END, skeleton.PLACEHOLDER))
        for task in tasks:
            if task.name == COMMENTED_TASK:
                for_task_1 = code.comments_for(task, tasks)
    honor_code, plot = decode(submission.files.get(HONOR_CODE, b"")), submission.files.get(PLOT, b"")
    plot_hash = hashlib.sha256(plot).hexdigest() if plot.startswith(b"%PDF") else ""
    comment, line = "\n\n".join(for_task_1.values()), min(for_task_1, default=0)
    return Work(sources, comment, line, comments, _help(honor_code), signature(honor_code), markers, plot_hash)


def short_name(function: str) -> str:
    return function.rpartition(".")[2]


def letters(text: str) -> str:
    """Drop all that rewrapping or retyping a comment may change."""
    return re.sub(r"[\W_]+", "", text.casefold())


def signature(honor_code: str) -> str:
    return "".join(SIGNATURE.findall(honor_code)[-1:]).strip()


def _help(honor_code: str) -> str:
    """Return all that the student added to the honor code, apart from their signature."""
    text = SIGNATURE.sub("", honor_code)
    for given in filter(str.strip, decode((paths.STUDENT / HONOR_CODE).read_bytes()).split("\n")):
        text = re.sub(r"\s+".join(map(re.escape, given.split())), "", text, count=1)
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


class _Code:
    def __init__(self, text: str, given: str) -> None:
        every = [line.rstrip() for line in text.rstrip().split("\n")]
        self.lines, self.left_out = every[:MAX_LINES], len(every[MAX_LINES:])
        self._given = given
        self._prose = _prose("\n".join(self.lines))
        self._functions = self._function_of_each_line()
        before, after = ([line.strip() for line in lines] for lines in (given.split("\n"), self.lines))
        changes = difflib.SequenceMatcher(lambda line: not line, before, after, autojunk=False).get_opcodes()
        added = (index for kind, _, _, start, end in changes if kind != "equal" for index in range(start, end))
        self.own = {index + 1: self._functions[index + 1] for index in added if self.lines[index]}
        self.comments = self._comments()

    def _function_of_each_line(self) -> dict[int, str]:
        functions, name, depth = {}, "", 0
        for number, line in enumerate(self.lines, 1):
            indent, code = len(line) - len(line.lstrip()), line.strip()
            if (match := DEFINITION.match(line)) and (not name or indent <= depth):
                name, depth, above = match[1], indent, number - 1
                while above and self.lines[above - 1].startswith((f"{line[:indent]}#", f"{line[:indent]}@")):
                    functions[above], above = name, above - 1
            elif code and indent <= depth and number not in self._prose and not code.startswith(")"):
                name = ""
            functions[number] = name
        return functions

    def _comments(self) -> dict[int, str]:
        """Return each run of comment lines that the student added, by its first line."""
        given_comments, given_lines, all_given = _given_text(self._given)
        added = {}
        for number, text in self._prose.items():
            if number in self.own and letters(text) not in given_lines:
                for given in given_comments:  # Students type on at the end of a given comment.
                    text = text.removeprefix(given)
                added[number] = text.strip()
        runs = (list(run) for _, run in itertools.groupby(enumerate(added), lambda pair: pair[1] - pair[0]))
        comments = {run[0][1]: "\n".join(added[number] for _, number in run).strip() for run in runs}
        return {number: text for number, text in comments.items() if letters(text) not in all_given}

    def _block_line(self, task: Task) -> int:
        lines = (number for number, line in enumerate(self.lines, 1) if line.strip().startswith(task.block))
        return next((number for number in lines if self._functions[number] == short_name(task.functions[0])), 0)

    def starts(self, tasks: Sequence[Task]) -> dict[str, int]:
        starts = {name: number for lines in (self._functions, self.own) for number, name in reversed(lines.items())}
        for task in tasks:
            if task.block and (opening := self._block_line(task)):
                own = (line for line, name in self.own.items() if line >= opening and name == self._functions[opening])
                starts[task.block] = next(own, opening)
        return starts

    def comments_for(self, task: Task, tasks: Sequence[Task]) -> dict[int, str]:
        """Return the comments in the task's function, down to the next task's block, and in helpers that it calls."""
        function, opening = short_name(task.functions[0]), self._block_line(task)
        later = (line for other in tasks if other.block and other is not task if (line := self._block_line(other)))
        end = min((line for line in later if line > opening), default=MAX_LINES + 1)
        lines = {line for line, name in self.own.items() if name == function and line < end}
        called = {name for line in lines for name in re.findall(r"\w+", self.lines[line - 1].partition("#")[0])}
        helpers = called - set(DEFINITION.findall(self._given))
        return {line: text for line, text in self.comments.items() if line in lines or self.own[line] in helpers}


def _prose(code: str) -> dict[int, str]:
    """Return the text of the comments and of the strings in triple quotes, by line."""
    found: dict[int, str] = {}
    line, counted = 1, 0
    for match in STRING_OR_COMMENT.finditer(code):
        line, counted = line + code.count("\n", counted, match.start()), match.start()
        if match["long"] or match[0].startswith("#"):
            lines = match[0].strip(match["long"] or "").lstrip("#").split("\n")
            found |= {number: text.strip() for number, text in enumerate(lines, line)}
    return found


@cache
def _given_text(given: str) -> tuple[list[str], set[str], str]:
    """Return a skeleton's comments, the letters of each of its lines, and the letters of all of it."""
    comments = [match[0].lstrip("# ") for match in STRING_OR_COMMENT.finditer(given) if match[0].startswith("#")]
    return comments, set(map(letters, [*given.split("\n"), *comments])), letters(given)
