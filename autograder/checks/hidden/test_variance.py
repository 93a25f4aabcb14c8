from autograder.checks.hidden import data
from autograder.checks.rules.variance import verify
from autograder.harness.spaces import BLOCKS, NUMBERS, POINTS, SEALED


def variance(labels, clusters, space):
    total = sum(space.dist(v, labels[place]) ** 2 for place, members in enumerate(clusters) for v in members)
    return total / sum(map(len, clusters))


def test_states(lab, rng):
    """variance is right for uneven and empty clusters of any kind of value."""
    for number, space in enumerate([POINTS, POINTS, BLOCKS, SEALED]):
        labels, clusters = data.state(rng, space, empty=number % 2, repeats=True)
        clustering = lab.clustering(labels=labels, clusters=clusters, space=space)
        verify(lab, clustering, variance(labels, clusters, space), space)


def test_changes(lab, rng):
    """variance is right again after assign and relabel."""
    labels, clusters = data.state(rng, NUMBERS)
    clustering = lab.clustering(labels=labels, clusters=clusters, space=NUMBERS)
    verify(lab, clustering, first := variance(labels, clusters, NUMBERS), NUMBERS)
    clusters[0].append(rng.randint(100, 200))
    clustering.assign(clusters[0][-1], 0)
    verify(lab, clustering, second := variance(labels, clusters, NUMBERS), NUMBERS, earlier=first)
    clustering.relabel()
    verify(lab, clustering, variance(list(map(NUMBERS.mean, clusters)), clusters, NUMBERS), NUMBERS, second)
