"""Proves that the checks tell the solution from the skeleton, and that students are not given the solution."""

import re

from autograder import paths, skeleton
from autograder.config import Config
from autograder.errors import LabError
from autograder.grading import solution
from autograder.grading.pool import grade_all
from autograder.harness.assignment import Assignment
from autograder.harness.result import Outcome
from autograder.harness.submission import Submission

LONG_BLOCK = 40  # Characters, without spaces. A shorter block could be in another function by chance.


def prove(blank: Submission, config: Config) -> float:
    """The solution must pass every check, and the skeleton none. Returns the points that the checks hold."""
    _require_own_handout(config.assignment)
    _require_no_solution(config.assignment)
    jobs = {"solution": solution.read(config), "blank": blank}
    results = dict(grade_all(jobs.items(), config, trust=True))
    for verdict in results["solution"].verdicts:
        if verdict.finding and verdict.outcome is Outcome.FAULT:
            raise LabError(f"the check {verdict.id} is broken: {verdict.finding.detail.splitlines()[0]}")
    solution.require_passes(results["solution"].verdicts, config)
    for name, result in results.items():
        if result.faulty:
            raise LabError(f"the grader failed on the {name} files: {result.findings[-1].detail}")
    for verdict in results["blank"].verdicts:
        if verdict.passed:
            raise LabError(f'the untouched skeleton must fail every check, but passes {verdict.id}, "{verdict.title}"')
    return config.scored(results["solution"]).max_score


def _require_own_handout(assignment: Assignment) -> None:
    handout, example = assignment.student / "README.md", (paths.EXAMPLE / "student/README.md").read_bytes()
    is_described = all(f"`{task.name}(".encode() in example for task in assignment.tasks)
    if handout.is_file() and handout.read_bytes() == example and not is_described:
        raise LabError(f"{handout} is still the example's handout; describe your own tasks in it")


def _require_no_solution(assignment: Assignment) -> None:
    """The checks may work out right answers as the solution does, so only a marker counts against them."""
    blocks = [
        (block.function.rpartition(".")[2], _squashed("\n".join(source.split("\n")[block.start : block.end])))
        for file, source in skeleton.solutions(assignment.solution).items()
        for block in skeleton.blocks(file, source)
    ]
    replaced = [assignment.student / name for name in assignment.all_files]
    given = [path for folder in (assignment.student, assignment.assets) for path in paths.files_under(folder)]
    checks = [path for path in paths.files_under(assignment.checks) if assignment.checks / "hidden" not in path.parents]
    for path in (path for path in given + checks if path not in replaced):
        text = path.read_bytes().decode(errors="ignore")
        code = _squashed(text) if path in given else ""
        copied = (_is_in(code, function, block) for function, block in blocks)
        if skeleton.BEGIN in text or any(copied):
            raise LabError(f"{path} holds some of the solution, and students would get it; move it away")


def _is_in(code: str, function: str, block: str) -> bool:
    """A short block counts only beside its function's name, unless many classes have a method of that name."""
    is_named = f"def{function}(" in code and not function.startswith("__")
    return bool(block) and block in code and (len(block) >= LONG_BLOCK or is_named)


def _squashed(code: str) -> str:
    return re.sub(r"#.*|\s", "", code)
