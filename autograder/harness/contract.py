"""The lab's fixed shape: its files, its topics and the headers that students must keep."""

from dataclasses import dataclass

HANDED_IN = ("cluster.py", "recolor.py", "elbow.py", "elbow.pdf", "honorcode.txt")
EXTRAS = ("variance", "elbow", "recolor")

# What student code may import, beside the standard library.
LIBRARIES = ("numpy", "PIL", "matplotlib", "mpl_toolkits")
OWN_MODULES = ("labtools", "cluster")


@dataclass(frozen=True)
class Topic:
    """The subject of one file of checks, test_<topic>.py."""

    part: str
    task: str
    file: str = "cluster.py"
    needs: tuple[str, ...] = ()  # The parts that this one is expected to call.


# In report order, which is the order of the handout.
TOPICS = {
    "start": Topic("init", "task 1"),
    "map": Topic("map", "task 2"),
    "relabel": Topic("relabel", "task 3"),
    "recluster": Topic("recluster", "task 4", needs=("map",)),
    "settle": Topic("init", "task 5", needs=("map", "relabel", "recluster")),
    "recolor": Topic("recolor", "extra 1", "recolor.py", needs=("init", "map", "relabel", "recluster")),
    "variance": Topic("variance", "extra 2", needs=("map", "relabel", "recluster")),
    "elbow": Topic("elbow", "extra 3", "elbow.py"),
    "honor": Topic("honor", "task 8", "honorcode.txt"),
}
PARTS = ("init", "map", "relabel", "recluster", "variance", "elbow", "recolor", "honor")
CLASS_PARTS = PARTS[:5]

PROPERTY = "a property"

# For each part, the names that belong to it and their headers, without annotations.
HEADERS = {
    "init": {
        "cluster.Clustering.__init__": "(self, values, k, dist, mean, *, labels=None, settle=True)",
        "cluster.Clustering.k": PROPERTY,
        "cluster.Clustering.labels": PROPERTY,
        "cluster.Clustering.clusters": PROPERTY,
        "cluster.Clustering.assign": "(self, value, index=None)",
        "cluster.Clustering.classify": "(self, value)",
    },
    "map": {"cluster.Clustering.map": "(self, value)"},
    "relabel": {"cluster.Clustering.relabel": "(self)"},
    "recluster": {"cluster.Clustering.recluster": "(self)"},
    "variance": {"cluster.Clustering.variance": PROPERTY},
    "elbow": {
        "elbow.variance_by_k": "(values, ks, dist, mean, tries=10)",
        "elbow.plot_elbow": "(ks, variances, path)",
    },
}
