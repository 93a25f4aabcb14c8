from pathlib import Path

from autograder.checks.rules.printed_labels import verify


def test_prints_labels(lab):
    """recolor.py prints its k labels, and still paints the picture."""
    # Van Gogh's The Night Café, made smaller and cut to 48 colours.
    verify(lab, "cafe.png", Path(__file__).with_name("cafe.png").read_bytes(), (240, 189), k=5)
