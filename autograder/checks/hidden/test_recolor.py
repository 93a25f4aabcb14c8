from autograder.checks.rules.printed_labels import verify


def test_other_picture(lab, rng):
    """The labels of another picture are printed."""
    # So little blue shows up hex that lacks its leading zeros.
    colours = [bytes([*rng.sample(range(32, 256), 2), rng.randrange(4, 16)]) for _ in range(20)]
    pixels = b"".join(colours + rng.choices(colours, k=12 * 10 - len(colours)))
    verify(lab, "noise.ppm", b"P6 12 10 255\n" + pixels, (12, 10), k=rng.randint(3, 4))
