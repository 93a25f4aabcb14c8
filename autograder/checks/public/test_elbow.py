from autograder.checks.rules.elbow_plot import verify_figure, verify_pdf, verify_table
from autograder.harness.failure import suspecting


def test_table(lab):
    """variance_by_k gives, for each k, the lowest variance of its tries."""
    runs = [[9, 8, 9, 7, 9, 8, 6, 9, 8, 9], [5, 4, 5, 4, 5, 4, 5, 4, 5, 2], [3, 6, 5, 4, 6, 5, 4, 6, 5, 4]]
    verify_table(lab, [2, 3, 5], runs, want=[6, 2, 3])
    verify_table(lab, [2, 3, 5], runs, want=[8, 4, 3], tries=2)
    with suspecting("elbow-zero"):
        verify_table(lab, [4], [[3, 0, 2]], want=[0], tries=3)


def test_figure(lab):
    """plot_elbow saves each variance above its k, with both axes labelled."""
    verify_figure(lab, [1, 2, 3, 4, 6], [90.0, 35.0, 20.0, 16.0, 12.5], "plot.pdf")


def test_pdf(lab):
    """elbow.pdf is handed in, and holds a plot."""
    verify_pdf(lab)
