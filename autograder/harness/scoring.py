"""Gives checks their points, and tasks their credit. No verdict depends on these, so saved results are rescored."""

import math
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from autograder.harness import diagnoses
from autograder.harness.assignment import Assignment, Task
from autograder.harness.result import Credit, Outcome, Repair, Result, Verdict


def scored(result: Result, assignment: Assignment) -> Result:
    """A task earns the most of what its checks, a repair or a known mistake give it, in each of its two halves."""
    verdicts: list[Verdict] = []
    credits: list[Credit] = []
    for task in assignment.tasks:
        own = _with_points([verdict for verdict in result.verdicts if verdict.task == task.name], task, assignment)
        repairs = [repair for repair in result.repairs if repair.task == task.name]
        earned = list(_rounded(_credits(own, repairs, assignment.settings.slip_percent)))
        verdicts += _flagged_if_below_half(own, earned) if result.written.get(task.name) else own
        credits += earned
    return replace(result, verdicts=tuple(verdicts), credits=tuple(credits))


def is_named(verdict: Verdict, name: str) -> bool:
    """Whether an id means this check. It also means the check's hidden twin and its parametrized forms."""
    return verdict.id == name or verdict.id.startswith((f"{name}.hidden", f"{name}["))


def task_points(task: Task, assignment: Assignment) -> float:
    """The task's share of the points that the settings give its part."""
    tasks = [other for other in assignment.tasks if other.part == task.part]
    total = round(100 * assignment.settings.points[task.part])
    return _share(total, [other.points for other in tasks])[tasks.index(task)] / 100


def _with_points(verdicts: Sequence[Verdict], task: Task, assignment: Assignment) -> list[Verdict]:
    """Share a task's points equally between its public and its hidden checks, and among those by weight."""
    settings, found = assignment.settings, []
    halves = _share(round(100 * task_points(task, assignment)), [1, 1 if task.hidden else 0])
    for group, half in zip(_halves(verdicts), halves, strict=True):
        for verdict, hundredths in zip(group, _share(half, [v.weight for v in group]), strict=True):
            verdict = replace(verdict, points=hundredths / 100, bonus=settings.bonus and task.extra)
            if any(is_named(verdict, name) for name in settings.waive):
                verdict = replace(verdict, outcome=Outcome.PASSED, finding=None, waived=True)
            found.append(verdict)
    return found


def _halves(verdicts: Sequence[Verdict]) -> list[list[Verdict]]:
    return [[verdict for verdict in verdicts if verdict.hidden is hidden] for hidden in (False, True)]


def _share(total: int, weights: Sequence[float]) -> list[int]:
    """Whole shares that add up to the total. Rounding the running sum loses nothing."""
    weights = weights if any(weights) else [1] * len(weights)
    bounds = [round(total * sum(weights[:end]) / sum(weights)) for end in range(1, len(weights) + 1)]
    return [high - low for low, high in zip([0, *bounds], bounds, strict=False)]


def _credits(verdicts: Sequence[Verdict], repairs: Sequence[Repair], slip_percent: float) -> Iterator[Credit]:
    public, hidden = _halves(verdicts)
    # The public checks alone choose among repairs, so that home and the grader choose the same one.
    repair = max(repairs, key=lambda repair: _after_repair(public, repair, slip_percent), default=None)
    for half in (public, hidden):
        if all(verdict.passed for verdict in half):
            continue
        options = [_for_known_mistakes(half)]
        if repair:
            options.append(_for_repair(half, repair, slip_percent))
        if (best := max(options, key=lambda credit: credit.points)).points:
            yield best
        if half is public and (not best.points or best is options[0]):
            yield from _only_to_show(public, repairs, slip_percent)


def _only_to_show(public: Sequence[Verdict], repairs: Sequence[Repair], slip_percent: float) -> Iterator[Credit]:
    """A repair that passes every check is shown even if it earns nothing more, unless a hint is the better guide."""
    has_hint = any(verdict.finding and verdict.finding.hint and not verdict.finding.crashed for verdict in public)
    for repair in repairs:
        if repair.edits and _passes_all(public, repair) and (not has_hint or all(e.is_sure for e in repair.edits)):
            yield replace(_for_repair(public, repair, slip_percent), points=0.0)


def _rounded(credits: Iterable[Credit]) -> Iterator[Credit]:
    """Round the running sum, so that the two halves add up to what the task earns."""
    before = 0.0
    for credit in credits:
        yield replace(credit, points=round(round(before + credit.points, 2) - round(before, 2), 2))
        before += credit.points


def _credit(half: Sequence[Verdict], total: float, reason: str) -> Credit:
    """What it takes to bring these checks up to a total."""
    points = max(0.0, round(total - sum(verdict.score for verdict in half), 6))
    return Credit(half[0].task, half[0].part, half[0].hidden, points, reason)


def _for_known_mistakes(half: Sequence[Verdict]) -> Credit:
    """Known mistakes keep their share of the points that are not lost to anything else."""
    shares = {v.finding.diagnosis: v.finding.keeps for v in half if v.finding and v.finding.keeps}
    share = math.prod(shares.values()) if shares else 0.0
    explained = [v for v in half if not v.finding or v.finding.keeps or v.outcome is Outcome.NOT_JUDGED]
    subject = "this mistake keeps" if len(shares) == 1 else "these mistakes together keep"
    reason = f"Partly right: {subject} {share:.0%} of the points."
    return _credit(half, share * sum(verdict.points for verdict in explained), reason)


def _for_repair(half: Sequence[Verdict], repair: Repair, slip_percent: float) -> Credit:
    changes = " and ".join(f"{edit.kind} on line {edit.line}" for edit in repair.edits)
    kind = "hidden" if half[0].hidden else "public"
    reason = f"Partly right: {changes} makes more {kind} checks pass, but not all. The mistake may be elsewhere."
    if _passes_all(half, repair):
        reason = f"Nearly right: {changes} makes every {kind} check pass."
    if not repair.edits:
        reason = f"A slip in an earlier task is not charged again: once it is mended, more {kind} checks pass here."
    credit = _credit(half, _after_repair(half, repair, slip_percent), reason)
    return replace(credit, edits=repair.edits, complete=_passes_all(half, repair))


def _after_repair(half: Sequence[Verdict], repair: Repair, slip_percent: float) -> float:
    passed = sum(verdict.points for verdict in half if verdict.waived or verdict.id in repair.passes)
    return passed - len(repair.edits) * slip_percent / 100 * sum(verdict.points for verdict in half)


def _passes_all(half: Sequence[Verdict], repair: Repair) -> bool:
    return all(verdict.waived or verdict.id in repair.passes for verdict in half)


def _flagged_if_below_half(verdicts: list[Verdict], credits: Sequence[Credit]) -> list[Verdict]:
    """Put the flag on the first failure that has none, so that the marking page knows which task it is about."""
    earned = sum(verdict.score for verdict in verdicts) + sum(credit.points for credit in credits)
    if round(2 * earned, 2) < round(sum(verdict.points for verdict in verdicts), 2):
        for index, verdict in enumerate(verdicts):
            if verdict.finding and not verdict.finding.flag:
                verdicts[index] = replace(verdict, finding=replace(verdict.finding, flag=diagnoses.BELOW_HALF))
                break
    return verdicts
