from itertools import accumulate

import pytest


@pytest.mark.weight(2)
def test_totals(sums, rng):
    """Each item is the sum of the numbers up to its position."""
    for length in range(9):
        numbers = [rng.randint(-50, 50) for _ in range(length)]
        expected = list(accumulate(numbers))
        assert sums.running_totals(numbers) == expected


def test_new_list(sums):
    """The totals are a new list, and the numbers stay as they were."""
    numbers = [1, 2, 3]
    assert sums.running_totals(numbers) == [1, 3, 6]
    assert numbers == [1, 2, 3], "running_totals changed its argument"
