from autograder.checks.rules.elbow_plot import verify_figure, verify_table


def test_other_tables(lab, rng):
    """variance_by_k is right for other ks and other numbers of tries."""
    for tries in (None, 1, 3, 12):
        ks = rng.sample(range(2, 15), 4)
        runs = [[rng.uniform(50, 99) for _ in range(tries or 10)] for _ in ks]
        runs[0][-1] /= 2  # The last try counts, and so does the first.
        runs[1][0] *= 0.5
        runs[2] = [variance * 1e12 for variance in runs[2]]
        want = list(map(min, runs))
        # One run too many does no harm, but a number of tries that is not the given one does.
        verify_table(lab, ks, [[*run, run[0], 1.0] for run in runs], want, tries)


def test_other_figure(lab, rng):
    """plot_elbow draws other numbers, and saves them under another name."""
    ks = sorted(rng.sample(range(2, 12), 4))
    variances = sorted((rng.uniform(20, 80) for _ in ks), reverse=True)
    verify_figure(lab, ks, variances, f"figure{rng.randrange(1000)}.pdf")
