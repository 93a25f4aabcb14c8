"""Known mistakes in task 1."""

from autograder.harness.failure import Diagnosis

FIRST_K = Diagnosis(
    "start-first-k",
    "The labels are always the first k values",
    "The labels are always the first k values. Task 1 is to draw them at random.",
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
