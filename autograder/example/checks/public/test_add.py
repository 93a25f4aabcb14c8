"""The checks of add. The fixture `sums` is the student's sums.py, and students read each docstring."""


def test_example(sums):
    """add gives the sum of a few numbers."""
    assert sums.add([1, 2, 3]) == 6


def test_empty(sums):
    """The sum of an empty list is 0."""
    assert sums.add([]) == 0


def test_any_numbers(sums, rng):
    """add works for any numbers, also negative ones."""
    for length in range(1, 9):
        numbers = [rng.randint(-50, 50) for _ in range(length)]  # The hidden twin of this check gets other numbers.
        expected = sum(numbers)
        assert sums.add(numbers) == expected
