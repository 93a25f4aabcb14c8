"""Sums. README.md says what to do, and `python check.py` checks your work."""


def add(numbers: list[int]) -> int:
    """Return the sum of the numbers.

    >>> add([1, 2, 3])
    6
    """
    # BEGIN SOLUTION
    total = 0
    for number in numbers:
        total += number
    return total
    # END SOLUTION


def running_totals(numbers: list[int]) -> list[int]:
    """Return a new list with the sum so far at each position.

    >>> running_totals([1, 2, 3])
    [1, 3, 6]
    """
    # BEGIN SOLUTION
    totals = []
    total = 0
    for number in numbers:
        total += number
        totals.append(total)
    return totals
    # END SOLUTION
