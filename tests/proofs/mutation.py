"""Has cosmic-ray mutate the solution's blocks, with the grader as the test.

The reference is so terse that it offers few mutations, so a solution in a beginner's style is mutated too.
"""

import sys

from cosmic_ray import plugins
from cosmic_ray.mutating import mutate_code

from autograder import config, paths, skeleton
from autograder.audit.catalogue import changed
from autograder.grading.pool import grade_all
from autograder.harness.submission import Submission
from slips import STYLES

# Why each survivor survives, by a piece of its mutated line.
REASONS = {
    "strict=False": "There are always as many labels as clusters.",
    "len(self._clusters[i]) != 0": "A length is never negative.",
    "self.recluster() != 0": "A count is never negative.",
    "self.recluster() <= 0": "A count is never negative.",
    "best = 1": "The first label replaces it, since any real distance is less than infinity.",
    "best = -1": "The first label replaces it, since any real distance is less than infinity.",
    "len(labels) != k": "The length reaches k in steps of one.",
    "randint( -1,": "The last value is favoured, but each keeps more than half of its fair chance.",
    # Only in the beginner's style, and not equivalent.
    "len(labels) is not k": "Wrong for k above 256, which no check draws: a right k-means++ would run out of time.",
}


def mutants(files):
    """Each mutation of a line that the skeleton does not have."""
    operators = [plugins.get_operator(name) for name in plugins.operator_names()]
    for name, blank in skeleton.skeletons(paths.SOLUTION).items():
        source, given = files[name].decode(), set(blank.splitlines())
        for operator in (operator() for operator in operators if not operator.arguments()):
            occurrence = 0
            while (mutated := mutate_code(source, operator, occurrence)) is not None:
                occurrence += 1
                pairs = zip(source.splitlines(), mutated.splitlines(), strict=False)
                old, new = next(((old, new) for old, new in pairs if old != new), ("", ""))
                if old not in given:
                    yield (name, new.strip()), Submission({**files, name: mutated.encode()})


def is_repaired(result):
    passed = {id for repair in result.repairs for id in repair.passes}
    return all(verdict.passed or verdict.id in passed for verdict in result.verdicts)


def main():
    jobs = dict(mutants(changed().files))
    in_reference = len(jobs)
    jobs = dict(mutants(changed(**STYLES["beginner"]).files)) | jobs
    results = dict(grade_all(jobs.items(), config.load(), trust=False))
    survivors = sorted(
        key for key, result in results.items() if all(v.passed for v in result.verdicts) or result.faulty
    )
    unexplained = 0
    for name, line in survivors:
        reason = next((why for piece, why in REASONS.items() if piece in line), None)
        unexplained += not reason
        print(f"{name}: {line}\n    {reason or 'NOT EXPLAINED'}")
    print(f"{len(jobs)} mutants, {in_reference} of the reference: {len(survivors)} survive, {unexplained} unexplained.")
    caught = [result for key, result in results.items() if key not in survivors]
    print(f"Of the {len(caught)} that fail a check, {sum(map(is_repaired, caught))} get a repair that passes them all.")
    sys.exit(unexplained > 0)


if __name__ == "__main__":
    main()
