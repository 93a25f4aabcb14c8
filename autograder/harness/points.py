"""Shares each part's points out among its checks."""

from collections import Counter
from collections.abc import Mapping, Sequence

# The checks of one part that are public (False) or hidden (True).
Group = tuple[str, bool]
STEPS = (50, 25, 1)  # In hundredths of a point, roundest first.


def share_out(groups: Sequence[Group], points: Mapping[str, float]) -> list[float]:
    """The points of each check, given its group: half a part's are public, in near-equal, round shares."""
    sizes = Counter(groups)
    shares = {}
    for part, hidden in sizes:
        total = round(points[part] * 100)
        if (part, not hidden) in sizes:
            total = total // 2 if hidden else total - total // 2
        size = sizes[part, hidden]
        step = next(step for step in STEPS if step == 1 or (total % step == 0 and total >= 2 * step * size))
        each, spare = divmod(total // step, size)
        shares[part, hidden] = iter([(each + (place < spare)) * step / 100 for place in range(size)])
    return [next(shares[group]) for group in groups]
