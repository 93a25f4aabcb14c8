"""Text that came from a student."""

import json
import re

# Control characters, halves of surrogate pairs, and the marks that reverse the direction of writing.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def decode(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), "replace").replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def encodable(text: str, encoding: str | None) -> str:
    """Spell out the characters that a console with this encoding cannot show."""
    return text.encode(encoding or "ascii", "backslashreplace").decode(encoding or "ascii")
