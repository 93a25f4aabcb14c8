"""Known mistakes in extra 1, and the reading of printed colours that tells them apart."""

import itertools
import re
from collections.abc import Sequence

from autograder.harness.failure import Diagnosis

NUMBER = re.compile(r"(?<!int)(?<!float)(?<![\d.])\d+(?:\.\d*)?(?:e[-+]?\d+)?")  # Not the 64 of np.float64.
HEX = re.compile(r"(?<![0-9a-f.])[0-9a-f]{6}(?![0-9a-f])|(?<![0-9a-f.])[0-9a-f]{2}(?: [0-9a-f]{2}){2}\b", re.IGNORECASE)
ROUNDING = 1.8  # Levels between a label and its print, which may be cut off, or two decimals on a scale of 0 to 1.

Colour = Sequence[float]

PLACEHOLDER = Diagnosis(
    "recolor-placeholder", "Prints the placeholder's text", "Replace the placeholder in print_labels, in recolor.py."
)
ORDER = Diagnosis(
    "recolor-order",
    "Prints the channels in another order",
    "The numbers are there, in another order. A label is red, then green, then blue.",
)
UNPADDED = Diagnosis(
    "recolor-unpadded",
    "Hex without leading zeros",
    "In hex each channel needs two digits, also when it is below 16. Otherwise nobody can tell where it ends.",
)
PROGRAM_CHANGED = Diagnosis(
    "recolor-program-changed",
    "The rest of recolor.py has changed",
    "Extra 1 only prints. The program must still paint the picture, and call print_labels with its labels.",
    repairable=False,
)


def numbers_in(printed: str) -> list[float]:
    return [float(number) for number in NUMBER.findall(printed)]


def times_printed(labels: Sequence[Colour], printed: str) -> list[int]:
    """How often each label is there, in the form in which it is there most often: as numbers, fractions or hex."""
    numbers = numbers_in(re.sub(r"\x1b\[[\d;]*m", "", printed))  # A coloured swatch is not a print of its own.
    triples = list(zip(numbers, numbers[1:], numbers[2:], strict=False))
    forms: list[Sequence[Colour]] = [triples, [[255 * x for x in triple] for triple in triples if max(triple) <= 1]]
    forms.append(list(map(bytes.fromhex, HEX.findall(printed))))
    return [max(sum(_alike(label, colour) for colour in form) for form in forms) for label in labels]


def why_missing(labels: Sequence[Colour], printed: str) -> Diagnosis | None:
    """The mistake that gives this output for these labels, if there is one."""
    for order in list(itertools.permutations(range(3)))[1:]:
        if all(times_printed([[label[index] for index in order] for label in labels], printed)):
            return ORDER
    for cut in (int, round):
        if all("".join(f"{cut(level):x}" for level in label) in printed.lower() for label in labels):
            return UNPADDED
    return None


def _alike(label: Colour, printed: Colour) -> bool:
    return all(abs(a - b) <= ROUNDING for a, b in zip(label, printed, strict=True))
