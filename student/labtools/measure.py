"""How well a clustering of points fits."""

from typing import Any

import numpy as np


def squared_error(clustering: Any) -> float:
    """Return the sum of the squared distances from each point to its cluster's label."""
    sizes = [len(cluster) for cluster in clustering.clusters]
    offsets = np.array(sum(clustering.clusters, ())) - np.repeat(clustering.labels, sizes, axis=0)
    return float(np.vdot(offsets, offsets))
