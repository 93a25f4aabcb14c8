"""Known mistakes in task 1. Each follows from the rule that is broken."""

from autograder.harness.failure import Diagnosis

FIRST_K = Diagnosis(
    "start-first-k",
    "The labels are always the first k values",
    "The labels are always the first k values. Task 1 is to draw them at random.",
)
MADE_UP = Diagnosis(
    "start-made-up", "The labels are not values", "Each starting label must be one of the values themselves."
)
SETTLES_ANYWAY = Diagnosis(
    "settles-anyway",
    "Settles although settle is False",
    "The labels are already the means of their clusters. With settle=False, __init__ must do no rounds.",
)
NOT_RANDOM = Diagnosis(
    "start-not-random",
    "Every run draws the same labels",
    "Runs must differ, so the draw needs chance, and your code must not set a seed.",
)
NEVER_DRAWN = Diagnosis(
    "start-never-drawn", "Some values are never drawn", "Every value needs a chance, wherever it is and whatever k is."
)
REPLACEMENT = Diagnosis(
    "start-replacement",
    "The same value can be drawn twice",
    "The same value was drawn twice. Draw as from a hat, without putting a value back.",
)
SOMETIMES_CRASHES = Diagnosis(
    "start-sometimes-crashes",
    "The draw crashes in some runs",
    "With the same values, some runs work and others crash. So it depends on what is drawn.",
    keeps=0.7,
)
SHUFFLE_RESULT = Diagnosis(
    "start-shuffle-result",
    "Uses what shuffle returns",
    "The draw would work if shuffle returned the list. But it changes the list in place, and returns None.",
    keeps=0.65,
)
TOO_FEW_DIFFERENT = Diagnosis(
    "start-too-few-different",
    "The draw needs k different values",
    "It works for different values, and not when fewer than k of them differ. Then equal labels are fine.",
)
LOSES_VALUES = Diagnosis(
    "start-loses-values",
    "Values are missing from the clusters",
    "Every value joins a cluster, also one that is drawn as a label, and each copy of one that repeats.",
)
CHANGES_LIST = Diagnosis(
    "start-changes-list", "__init__ changes its caller's list", "That list belongs to the caller. Change only a copy."
)
IGNORES_LABELS = Diagnosis(
    "start-ignores-labels",
    "Given labels are not used",
    "When labels are given, start from those. Draw only when there are none.",
)
BAD_ARGUMENTS = Diagnosis(
    "start-bad-arguments",
    "Bad arguments are accepted",
    "The lines that were given at the top of __init__ refuse such arguments.",
)
