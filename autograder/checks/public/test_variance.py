from autograder.checks.rules.variance import verify
from autograder.harness.failure import suspecting
from autograder.harness.spaces import BLOCKS, SEALED


def test_mean_square(lab):
    """variance is the mean of the squared distances to each value's own label."""
    clusters = [[(3, 4), (0, 2), (0, 2), (9, 0)], [(10, 3)]]
    verify(lab, lab.clustering(labels=[(0, 0), (10, 0)], clusters=clusters), (25 + 4 + 4 + 81 + 9) / 5)
    with suspecting("variance-rounds"):
        verify(lab, lab.clustering(labels=[(0,)], clusters=[[(0.00001,), (0.00003,)]]), 5e-10)
    with suspecting("finds-by-value"):
        verify(lab, lab.clustering(labels=[(0,), (0,), (7,)], clusters=[[(1,)], [(3,)], [(3,)]]), (1 + 9 + 16) / 3)


def test_given_dist(lab):
    """variance measures with the given dist, and copes with an empty cluster."""
    clustering = lab.clustering(labels=[(0, 0), (9, 9)], clusters=[[(3, 4), (1, 1)], []], space=BLOCKS)
    verify(lab, clustering, (49 + 4) / 2, BLOCKS)
    verify(lab, lab.clustering(labels=[10, 20], clusters=[[], [17, 24]], space=SEALED), (9 + 16) / 2, SEALED)


def test_up_to_date(lab):
    """variance follows each change to the clustering."""
    clustering = lab.clustering(labels=[(0,), (10,)], clusters=[[(2,), (8,)], []])
    verify(lab, clustering, (4 + 64) / 2)
    clustering.assign((14,), 1)
    verify(lab, clustering, (4 + 64 + 16) / 3, earlier=34)
    clustering.recluster()
    verify(lab, clustering, (4 + 4 + 16) / 3, earlier=28)
    clustering.relabel()
    verify(lab, clustering, (0 + 9 + 9) / 3, earlier=8)
