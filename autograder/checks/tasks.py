"""The lab's tasks, and all else that the engine is told about it."""

from pathlib import Path

from autograder.harness.assignment import Description, Libraries, Task

GIVEN = tuple(f"Clustering.{name}" for name in ("__init__", "k", "labels", "clusters", "assign", "classify"))
ROUND = ("start", "map", "relabel", "recluster")

# A row begins with the task's name, its heading, its part, its points, its file and its functions.
# fmt: off
TASKS = (
    Task("start", "task 1", "init", 10, "cluster.py", GIVEN,
         needs=("map", "relabel", "recluster"), block="if labels is None:"),
    Task("map", "task 2", "map", 15, "cluster.py", ("Clustering.map",), needs=("start", "relabel")),
    Task("relabel", "task 3", "relabel", 15, "cluster.py", ("Clustering.relabel",),
         needs=("start", "map", "recluster")),
    Task("recluster", "task 4", "recluster", 20, "cluster.py", ("Clustering.recluster",),
         needs=("start", "map", "relabel")),
    Task("settle", "task 5", "init", 15, "cluster.py", ("Clustering.__init__",), needs=ROUND, block="if settle:"),
    Task("variance", "extra 2", "variance", 10, "cluster.py", ("Clustering.variance",), needs=ROUND, extra=True),
    Task("elbow", "extra 3", "elbow", 10, "elbow.py", ("variance_by_k", "plot_elbow"),
         builds_on=("variance",), other_files=("elbow.pdf",), extra=True),
    Task("recolor", "extra 1", "recolor", 5, "recolor.py", ("print_labels",), needs=(*ROUND, "settle"), extra=True),
    Task("honor", "task 8", "honor", 0, "honorcode.txt", hidden=False),
)
# fmt: on

DESCRIPTION = Description(
    name="kmeans-lab",
    title="k-means lab",
    tasks=TASKS,
    libraries=Libraries(
        allowed=("numpy", "PIL", "matplotlib", "mpl_toolkits"),
        dependencies=(
            *("contourpy", "cycler", "dateutil", "fontTools", "kiwisolver", "packaging", "pyparsing", "six"),
            *("pypdfium2", "pypdfium2_raw", "pypdfium2_cfg"),
        ),
        preload=("copy", "numpy.random", "labtools.points", "autograder.checks.probes.spaces"),
        plotting=("matplotlib", "mpl_toolkits", "PIL", "labtools.pictures"),
        plotting_preload=("autograder.checks.probes.warm_up",),
        environment={
            "MPLBACKEND": "module://autograder.checks.probes.backend",
            "MPLCONFIGDIR": "~/.cache/kmeans-lab",  # So that no matplotlibrc can change a grade.
        },
    ),
    given=("labtools",),
    fixture="autograder.checks.lab:KMeansLab",
    reminders="autograder.checks.tasks:reminders",
    always_given=("recolor.py",),  # Task 7 runs it.
    fixed_headers=True,
    honor_code="honorcode.txt",
    commented_task="start",
    marked_pictures=("Your elbow plot",),
    unique_files=("elbow.pdf",),
)


def reminders(folder: Path) -> list[str]:
    from labtools.script.elbow_pdf import is_stale

    stale = "elbow.pdf is older than your last change to the code. Run `python elbow.py`, and then this again."
    return [stale] if (folder / "elbow.pdf").is_file() and is_stale(folder) else []
