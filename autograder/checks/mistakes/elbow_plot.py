"""Known mistakes in extra 3. The checks tell them apart from the runs that were made and the figure that was saved."""

from autograder.harness.failure import Diagnosis
from autograder.harness.result import Flag

ONE_TRY = Diagnosis(
    "elbow-one-try",
    "One try for each k",
    "A single run can land badly. Make a new Clustering for each try, and keep the lowest variance.",
)

# Trying edits on code that draws is slow. These mistakes cost less than an edit would, so no repair is looked for.
NOT_SAVED = Diagnosis(
    "elbow-not-saved",
    "The plot is not saved under path",
    "Save the figure, under the path that you are given.",
    repairable=False,
)
SHOWN_FIRST = Diagnosis(
    "elbow-shown-first",
    "The plot is shown before it is saved",
    "show() ran first. Closing the window that it opens throws the figure away, so save first.",
    repairable=False,
)
NO_X = Diagnosis(
    "elbow-no-x",
    "The points sit at 0, 1, 2 and not at the ks",
    "The points sit at 0, 1, 2 and so on, where matplotlib puts them if it is given no x values.",
    repairable=False,
)
NO_LABELS = Diagnosis(
    "elbow-no-labels",
    "An axis has no label",
    "A reader must be able to tell what each axis shows. Label both, before you save.",
    repairable=False,
)

PDF_MISSING = Diagnosis("pdf-missing", "elbow.pdf is missing", "`python elbow.py` writes elbow.pdf. Hand it in too.")
PDF_PICTURE = Diagnosis(
    "pdf-picture",
    "elbow.pdf is only a picture",
    "It is flagged for a person to look at. To get the points at once, hand in the PDF that `python elbow.py` writes.",
    Flag("elbow.pdf is only a picture", "Look at the plot, and give any points with --adjust."),
)
PDF_UNREADABLE = Diagnosis(
    "pdf-unreadable",
    "elbow.pdf is not a PDF",
    "Run `python elbow.py` again, and hand in the very file that it writes.",
    Flag("elbow.pdf unreadable", "Open the file yourself, and give any points with --adjust."),
)
