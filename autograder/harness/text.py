"""Text that came from a student."""

import math
import re

from charset_normalizer import from_bytes

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]  # Any bytes fit the last.
# Control characters, halves of surrogate pairs, and the marks that reverse the direction of writing.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def decode(data: bytes) -> str:
    """Read the bytes in the first of ENCODINGS that fits them, so that every machine reads the same text."""
    # The library also scores a sample of the text, and can then misread UTF-8. One character gives it nothing to score.
    text = str(from_bytes(data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=ENCODINGS).best())
    return text.replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def encodable(text: str, encoding: str | None) -> str:
    """Spell out the characters that a console with this encoding cannot show."""
    return text.encode(encoding or "ascii", "backslashreplace").decode(encoding or "ascii")
