"""Adds repairs, syntax errors and second mistakes to what the fake grader finds."""

from msgspec.structs import replace

from autograder import paths
from autograder.grading import pool
from autograder.harness import diagnoses
from autograder.harness.result import Edit, Finding, Outcome, Repair

GIVEN = (paths.STUDENT / "cluster.py").read_text("utf-8")
BODY = ["best = 0", "for index in range(self.k):", "    best = min(best, indx)", "return best"]


def with_map(words):
    """A cluster.py with a map of four lines. The words tell the grader what to find in it."""
    [placeholder] = (line.strip() for line in GIVEN.split("\n") if "NotImplementedError" in line and "task 2" in line)
    return GIVEN.replace(placeholder, "\n        ".join(BODY)) + f"# {words}\n"


def _with_more(result):
    code = result.sources.get("cluster.py", "")
    if BODY[2] not in code:
        return result
    line = code[: code.index(BODY[2])].count("\n") + 1
    verdicts, repairs = list(result.verdicts), ()
    first = next(place for place, verdict in enumerate(verdicts) if verdict.task == "map")
    if "with a slip" in code:
        edit = Edit("cluster.py", line, "changing one name", "min(best, indx)", "min(best, index)")
        repairs = (Repair("map", (edit,), ("map.works", "map.works.hidden")),)
    if "with a syntax error" in code:
        finding = diagnoses.SYNTAX_ERROR.finding(f"Line {line} is {len(code)} wrong.", file="cluster.py", line=line)
        verdicts = [replace(verdict, finding=finding) if verdict.finding else verdict for verdict in verdicts]
    if "with a tie" in code:
        tie = replace(verdicts[first], id="map.ties", title="Ties", finding=Finding("tie", title="The last of a tie"))
        unseen = replace(tie, id="map.pure", title="It changes nothing", outcome=Outcome.NOT_JUDGED, finding=None)
        verdicts[first + 1 : first + 1] = [tie, unseen]
    return replace(result, verdicts=tuple(verdicts), repairs=repairs, written={"map": (line,)})


def install(classroom, monkeypatch):
    def grade_all(*arguments, **options):
        return ((key, _with_more(result)) for key, result in classroom.grade_all(*arguments, **options))

    monkeypatch.setattr(pool, "grade_all", grade_all)
