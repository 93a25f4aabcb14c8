"""One submission's code: which of its statements can run, and how they get into a worker."""

import copy
import re
from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from autograder.harness import borrowing, crashes, diagnoses, text
from autograder.harness.connection import Connection
from autograder.harness.crashes import Crash
from autograder.harness.failure import Failure
from autograder.harness.launcher import Launcher
from autograder.harness.result import Finding
from autograder.harness.submission import Submission
from autograder.harness.worker.loader import Patch

IMPORT_TIME = 8  # As a multiple of a check's time.
# The time for one top-level statement. A call or a loop there is a forgotten experiment, and every check would pay.
STATEMENT_TIME = {"Import": IMPORT_TIME, "ImportFrom": IMPORT_TIME, "Expr": 0.2, "For": 0.2, "While": 0.2}
MAX_RESTARTS = 8
MAX_NOTES = 3


class _Statement(msgspec.Struct):
    line: int
    end: int
    kind: str
    code: bytes


class Problem(msgspec.Struct):
    """A place that the grader's Python cannot read."""

    line: int
    message: str
    function: str
    block: str
    too_new: bool = False


class _Prepared(msgspec.Struct):
    """What worker/source.py makes of a file."""

    problems: list[Problem]
    statements: list[_Statement] = []
    imports: list[str] = []
    written: dict[str, dict[str, list[int]]] = {}  # By task and then by function, the student's own lines.
    readable: str = ""  # If it has problems, its text with those parts replaced.


@dataclass
class Module:
    prepared: _Prepared
    unusable: Finding | None = None  # If set, the skeleton was taken in the file's place.
    codes: list[bytes] | None = None  # The top-level statements that work, once they have been tried.
    left_out: list[tuple[str, Finding]] = field(default_factory=list)  # The others: their text, and what went wrong.
    headers: dict[str, str] = field(default_factory=dict)
    missing_classes: dict[str, Finding] = field(default_factory=dict)  # Each costs only the tasks of its methods.
    copied: set[int] = field(default_factory=set)  # The lines that come from the checker.


class Program:
    def __init__(self, submission: Submission, launcher: Launcher) -> None:
        self.submission, self.assignment = submission, launcher.assignment
        self.sources = {
            name: text.decode(submission.files[name]) for name in self.assignment.skeletons if name in submission.files
        }
        self.notes = list(submission.notes)
        self.connection = Connection(launcher, self.sources)
        self.unseeded: dict[object, Failure | None] = {}  # How each run of a check that uses no seed has ended.
        self._modules: dict[str, Module] = {}
        self._patch: Patch | None = None

    def with_source(self, file: str, source: str) -> "Program":
        """The same submission with another text for one file. The two share their worker and their time."""
        other = copy.copy(self)
        other.sources, other.notes, other.unseeded = self.sources | {file: source}, [], {}
        other._modules = {name: module for name, module in self._modules.items() if name != file}
        return other

    def patched(self, patch: Patch) -> "Program":
        """The same with another text for one function. That is far quicker, as the file is not read again."""
        other = copy.copy(self)
        other._patch = patch
        return other

    def file(self, name: str) -> bytes:
        """A handed-in file, or a Failure that says why there is none."""
        if name not in self.submission.files:
            missing = diagnoses.MISSING_FILE.finding(f"{name} is missing.")
            raise Failure(self.submission.problems.get(name, missing))
        return self.submission.files[name]

    def readable(self, file: str) -> str:
        """The file's text, with any part that cannot be read replaced."""
        return self.module(file).prepared.readable or self.sources[file]

    def load(self, file: str, lines: Sequence[str], support: Mapping[str, bytes]) -> None:
        """Make the student's files importable anew, and run these lines of set-up."""
        for name in self.assignment.skeletons:
            if name == file or not self._plots(name):
                self.module(name)
        self._install(file, lines, support)

    def explained(self, crash: Crash) -> Crash:
        """Give a crash a better diagnosis, if the file itself shows its cause."""
        if crash.unwritten and self._is_among_own_code(crash.finding):
            crash.finding, crash.unwritten = diagnoses.PLACEHOLDER_LEFT.as_cause_of(crash.finding), False
        # A name is often undefined because the statement that defines it was left out.
        undefined = re.match(r"name '(\w+)' is not defined", crash.message)
        if undefined and (module := self._modules.get(crash.finding.file)):
            for statement, cause in module.left_out:
                if re.search(rf"\bimport\b[^#]*\b{undefined[1]}\b|^{undefined[1]} *=", statement):
                    detail = f"{crash.finding.detail}\nThat is because of this: {cause.detail}"
                    crash.finding = replace(cause, detail=detail, crashed=True)
        return crash

    def _is_among_own_code(self, finding: Finding) -> bool:
        """Whether the student has written code in the function, or the task's block, that holds the finding's line."""
        if finding.file not in self._modules:
            return False
        openings = ("def ", *(task.block for task in self.assignment.tasks if task.block))
        lines = enumerate(self.sources[finding.file].split("\n"), 1)
        bounds = [number for number, line in lines if line.strip().startswith(openings)]
        written = self._modules[finding.file].prepared.written.values()
        own = (number for functions in written for numbers in functions.values() for number in numbers)
        return any(bisect(bounds, number) == bisect(bounds, finding.line) for number in own)

    def _install(self, file: str, lines: Sequence[str] = (), support: Mapping[str, bytes] | None = None) -> None:
        self.connection.use_worker(self._plots(file))
        student = {name.removesuffix(".py"): module.codes or [] for name, module in self._modules.items()}
        allowed = [*self.assignment.libraries.allowed, *self.assignment.given_modules]
        data = [str(self.assignment.helpers / name) for name in self.assignment.given_data]
        step = "\n".join(["loader.install(*arguments)", *lines])
        self.connection.call(step, IMPORT_TIME, arguments=(student, dict(support or {}), allowed, data, self._patch))

    def _plots(self, file: str) -> bool:
        """Whether the file needs a worker that has the plotting libraries loaded."""
        imports = {name for each in self._needed_by(file) for name in self._prepared(each).prepared.imports}
        prefixes = tuple(f"{library}." for library in self.assignment.libraries.plotting)
        return any(f"{name}.".startswith(prefixes) for name in imports)

    def _needed_by(self, file: str) -> list[str]:
        """The student's files that this one imports, directly or not, and then this one."""
        needed = [file]
        for name in needed:
            imported = {f"{each.partition('.')[0]}.py" for each in self._prepared(name).prepared.imports}
            needed += [other for other in self.assignment.skeletons if other in imported and other not in needed]
        return needed[::-1]

    def _prepared(self, file: str) -> Module:
        """All the files are read together, before any of their code has run in the worker."""
        if file not in self._modules:
            self._modules |= {
                name: self._prepare(name) for name in self.assignment.skeletons if name not in self._modules
            }
        return self._modules[file]

    def module(self, file: str) -> Module:
        """The file, once its top-level statements have been tried."""
        if self._prepared(file).codes is None:
            for name in self._needed_by(file):
                if self._modules[name].codes is None:
                    self._try_out(name)
        return self._modules[file]

    def _prepare(self, file: str) -> Module:
        """Compile a file, and note the problems that belong to no task."""
        try:
            self.file(file)
            prepared = self._compile(file, self.sources[file])
        except Failure as failure:
            return self._skeleton(file, failure.finding)
        if prepared.problems and not prepared.statements:
            return self._skeleton(file, self.problem_finding(file, prepared.problems[0]))
        copied = borrowing.copied_lines(self.sources[file], self.assignment.skeletons[file], self.assignment.checks)
        module = Module(prepared, copied=copied)
        if copied:
            self.notes.append(diagnoses.BORROWED.finding(f"{len(copied)} long lines of {file} are the checker's."))
        owned = {name for task in self.assignment.tasks if task.file == file for name in task.functions}
        for problem in prepared.problems:
            if problem.function not in owned:
                statement = crashes.source_line(self.sources, file, problem.line)
                self._leave_out(module, statement, self.problem_finding(file, problem))
        return module

    def _compile(self, file: str, source: str) -> _Prepared:
        self.connection.use_worker(plotting=False)
        tasks = [(task.name, task.functions, task.block) for task in self.assignment.tasks if task.file == file]
        arguments = [file, source, self.assignment.skeletons[file], tasks, self.assignment.settings.python]
        step = "__import__('autograder.harness.worker.source').harness.worker.source.prepare(*arguments)"
        try:
            return msgspec.convert(self.connection.call(step, IMPORT_TIME, arguments=arguments), _Prepared)
        except (Crash, msgspec.ValidationError) as error:
            raise Failure(diagnoses.SYNTAX_ERROR.finding(f"{file} is too large or too deeply nested.")) from error

    def _skeleton(self, file: str, reason: Finding) -> Module:
        """Take the skeleton in place of a file that is of no use, so that the files that import it still work."""
        try:
            return Module(self._compile(file, self.assignment.skeletons[file]), reason)
        except Failure:  # The submission has used up its time, so nothing more will run.
            return Module(_Prepared([]), reason)

    def _try_out(self, file: str) -> None:
        """Run the top-level statements one at a time, keep those that work, and then read the headers."""
        module, name = self._modules[file], file.removesuffix(".py")
        module.codes, restarts = [], 0
        try:
            self._install(file)
            for statement in module.prepared.statements:
                try:
                    step, time_factor = f"loader.try_statement({name!r}, code)", STATEMENT_TIME.get(statement.kind, 1)
                    self.connection.call(step, time_factor, code=statement.code)
                    module.codes.append(statement.code)
                except Crash as crash:
                    self._leave_out_crash(file, statement, crash)
                    if not self.connection.has_worker:
                        self._install(file)
                        if (restarts := restarts + 1) == MAX_RESTARTS:
                            break
            functions = [function for task in self.assignment.tasks if task.file == file for function in task.functions]
            for function in functions:
                module.headers[function] = str(self.connection.call(f"loader.header({name!r}, {function!r})", 1))
            owners = dict.fromkeys(function.rpartition(".")[0] for function in functions)
            for owner in filter(None, owners):
                if not self.connection.call(f"loader.header({name!r}, {owner!r})", 1):
                    causes = [cause for statement, cause in module.left_out if f"class {owner}" in statement]
                    missing = diagnoses.MISSING_DEFINITION.finding(f"{file} has no class called {owner}.")
                    module.missing_classes[owner] = causes[0] if causes else missing
            if owners and module.missing_classes.keys() == owners.keys():  # Then nothing in the file is of use.
                raise Failure(next(iter(module.missing_classes.values())))
        except Failure as failure:
            self.connection.end_worker()
            if not module.unusable:
                self._modules[file] = self._skeleton(file, failure.finding)
                self._try_out(file)

    def _leave_out_crash(self, file: str, statement: _Statement, crash: Crash) -> None:
        if self._modules[file].unusable:
            return
        finding = crash.finding
        if not statement.kind.startswith(("Import", "Class")):
            finding = diagnoses.WORK_AT_IMPORT.finding(finding.detail)
        if not crash.finding.file:
            finding = replace(finding, detail=f"{finding.detail}\n{crashes.place(self.sources, file, statement.line)}")
        lines = self.sources[file].split("\n")[statement.line - 1 : statement.end]
        self._leave_out(self._modules[file], "\n".join(lines), replace(finding, file=file, line=statement.line))

    def _leave_out(self, module: Module, statement: str, cause: Finding) -> None:
        module.left_out.append((statement, cause))
        if len(module.left_out) <= MAX_NOTES:
            detail = f"{cause.detail}\nThat was left out, and the rest of {cause.file} was checked."
            self.notes.append(replace(cause, detail=text.printable(detail)))

    def problem_finding(self, file: str, problem: Problem) -> Finding:
        diagnosis = diagnoses.TOO_NEW if problem.too_new else diagnoses.SYNTAX_ERROR
        if problem.message.startswith("TabError"):
            diagnosis = diagnoses.MIXED_TABS
        detail = f"{problem.message}\n{crashes.place(self.sources, file, problem.line)}"
        return diagnosis.finding(detail, file=file, line=problem.line)
