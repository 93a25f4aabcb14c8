"""Known mistakes in task 5. Most are told apart by the round in which settling stopped."""

from collections import Counter
from collections.abc import Callable, Sequence

from autograder.checks import mistakes, model
from autograder.checks.calls import Call, observe
from autograder.checks.mistakes import Condition, Mistake, always
from autograder.harness.failure import same

# Makes the first recluster report a move, to see whether the loop is right but for the order of its steps.
REPORTS_A_MOVE = """import cluster
class Clustering(cluster.Clustering):
    called = False
    def recluster(self):
        moved, self.called = super().recluster() or int(not self.called), True
        return moved"""


def history(call: Call) -> Sequence[tuple[model.Values, model.Clusters, int]]:
    return model.history(call.space, call.scenario.values, call.scenario.labels)


def is_settled(call: Call) -> bool:
    """Whether the clusters hold the values, and one more round would change nothing."""
    if not call.after or not len(call.scenario.labels) == len(call.labels) == len(call.clusters):
        return False
    labels, clusters = call.after
    if Counter(model.flat(clusters)) != Counter(call.scenario.values):
        return False
    rows = zip(model.distances(call.space, model.flat(clusters), labels), model.places(clusters), strict=True)
    nearest = all(row[own] <= min(row) * (1 + 1e-9) for row, own in rows)
    return nearest and same(labels, model.means(call.space, labels, clusters))


def _ends_after(rounds: int) -> Callable[[Call], bool]:
    """Whether a call ended with the labels of this round, or of the last if there are fewer."""
    return lambda call: same(call.labels, history(call)[: rounds + 1][-1][0])


def _ends_after_some_round(call: Call) -> bool:
    return any(same(call.labels, labels) for labels, _, _ in history(call)[1:])


def _stops_early(*tests: Callable[[Call], bool]) -> Condition:
    """Only a scenario with given labels has one right history, so only those are asked, and one must end early."""

    def holds(calls: Sequence[Call]) -> bool:
        given = [call for call in calls if not call.scenario.drawn]
        return always(*tests)(given) and not all(same(call.labels, history(call)[-1][0]) for call in given)

    return holds


def _settles_if_a_move_is_reported(calls: Sequence[Call]) -> bool:
    lab = calls[0].lab
    repeated = observe(lab, "settle", [call.scenario for call in calls[-3:]], REPORTS_A_MOVE)
    lab.restart(lab.stand_ins, lab.lines)  # Later cases must get the student's own class again.
    return always(is_settled)(repeated)


MISTAKES = (
    Mistake(
        "settle-reclusters-first",
        "Settling reclusters first, and so stops at once",
        "It stops because the first recluster moves nothing: each value starts with its nearest label already. "
        "Which step of a round must come first?",
        keeps=0.65,
        explains=lambda calls: (
            _stops_early(_ends_after(0), _ends_after(1))(calls) and _settles_if_a_move_is_reported(calls)
        ),
    ),
    Mistake(
        "settle-unchanged",
        "Settling leaves the labels as they were",
        "In every run, the labels are still the starting ones.",
        explains=_stops_early(_ends_after(0)),
    ),
    Mistake(
        "settle-one-round",
        "Settling changes the labels only once",
        "Every run ends with the labels of the first round. New labels move values, and moved values change the means.",
        keeps=0.4,
        explains=_stops_early(_ends_after(1)),
    ),
    Mistake(
        "settle-fixed-rounds",
        "Settling stops after a fixed number of rounds",
        "It stops after so many rounds, though values would still move. Go on until none does. If you want a limit on "
        "the rounds, make it 100 or more.",
        keeps=0.6,
        explains=_stops_early(*map(_ends_after, range(2, 100))),
    ),
    Mistake(
        "settle-stops-early",
        "Settling stops while values still move",
        "The rounds are right, but they stop while values would still move. Stop only when none does.",
        keeps=0.6,
        explains=_stops_early(_ends_after_some_round),
    ),
    Mistake(
        "settle-other-start",
        "Settling does not start from the given labels",
        "These clusters are settled, but the given labels do not lead to them.",
        keeps=0.7,
        explains=always(is_settled),
    ),
    mistakes.ONLY_POINTS,
)
