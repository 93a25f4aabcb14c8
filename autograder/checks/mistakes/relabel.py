"""Known mistakes in task 3."""

from collections.abc import Callable, Sequence
from typing import Any

from autograder.checks import mistakes, model
from autograder.checks.calls import Call
from autograder.checks.mistakes import Mistake, always, only_when
from autograder.harness.failure import same


def means(call: Call) -> model.Values:
    return model.means(call.space, *call.before)


def _each_wrong(test: Callable[[Call, int], Any]) -> Callable[[Call], bool]:
    """Whether there are still k labels, and the test holds at each index whose label is wrong."""

    def holds(call: Call) -> bool:
        if not call.after or len(call.labels) != len(call.before.labels):
            return False
        return all(same(call.labels[index], mean) or test(call, index) for index, mean in enumerate(means(call)))

    return holds


def _is_kept(call: Call, index: int) -> bool:
    return same(call.labels[index], call.before.labels[index])


def _is_rounded(call: Call, index: int) -> bool:
    label, mean = call.labels[index], means(call)[index]
    pairs = zip(label, mean, strict=True) if isinstance(mean, tuple) else [(label, mean)]
    return all(abs(got - want) < 1 and got == round(got, 8) for got, want in pairs)


def _is_mean_with_others(call: Call, index: int) -> bool:
    labels, clusters = call.before
    choices = ((*clusters[index], labels[index]), model.flat(clusters[: index + 1]), model.flat(clusters))
    return any(same(call.labels[index], model.middle(call.space, values)) for values in choices if values)


def _never_stores(calls: Sequence[Call]) -> bool:
    """No label changes, though the code returns the means or at least works them out."""
    if not always(lambda call: same(call.labels, call.before.labels))(calls):
        return False
    last = calls[-1]
    return same(last.result, means(last)) or mistakes.times_called(last, "mean") >= len(last.before.labels)


def _appends_means(call: Call) -> bool:
    added = [model.middle(call.space, cluster) for cluster in call.before.clusters if cluster]
    return same(call.labels, (*call.before.labels, *added)) or same(call.labels, call.before.labels + means(call))


MISTAKES = (
    mistakes.only_for_numbers("(c.relabel(), c.labels)[1]", (1.5, 9)),
    Mistake(
        "relabel-not-stored",
        "relabel works out means, but stores none",
        "The means are worked out, but no label of the object ever changes.",
        keeps=0.5,
        explains=_never_stores,
    ),
    Mistake(
        "relabel-piles-up",
        "relabel adds labels instead of replacing them",
        "The means are added after the old labels. They should take their place.",
        keeps=0.5,
        explains=always(_appends_means),
    ),
    only_when(
        "relabel-empty",
        "a cluster is empty",
        lambda call: not all(call.before.clusters),
        "It has no mean, so it keeps its label and its place. Each other cluster still gets its mean.",
    ),
    mistakes.ONLY_AT_FIRST,
    mistakes.WITH_EQUALS,
    mistakes.WITH_REPEATS,
    mistakes.ONLY_POINTS,
    Mistake(
        "relabel-leaves-some",
        "relabel leaves some labels as they were",
        "Some labels become their means, and others stay as they were though their clusters hold values.",
        keeps=0.5,
        explains=lambda calls: (
            always(_each_wrong(_is_kept))(calls) and sum(call.labels != call.before.labels for call in calls) > 2
        ),
    ),
    Mistake(
        "relabel-snaps",
        "relabel uses a member, not the mean",
        "Each new label is one of the cluster's values. A label need not be: use the mean itself.",
        keeps=0.3,
        explains=always(_each_wrong(lambda call, index: call.labels[index] in call.before.clusters[index])),
    ),
    Mistake(
        "relabel-rounds",
        "relabel rounds the mean",
        "Each label is a rounded mean. Keep the mean exactly as it comes.",
        keeps=0.7,
        explains=always(_each_wrong(_is_rounded)),
    ),
    Mistake(
        "relabel-mixes",
        "relabel takes the mean of more than the cluster",
        "That mean takes in more than the cluster's own values: the old label, or the values of other clusters.",
        keeps=0.5,
        explains=always(_each_wrong(_is_mean_with_others)),
    ),
)
