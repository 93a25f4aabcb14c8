"""Files as they really arrive give the same submission as clean ones; the rest is refused with a reason."""

import os
import random
import tarfile
import zipfile
from functools import partial

import pytest

from autograder.config import load
from autograder.errors import LabError
from autograder.grading import archive, intake
from autograder.grading.archive import MEGABYTE
from autograder.grading.intake import gather_and_list
from uploads import as_folder, as_zip, link, tarred, zipped

ASSIGNMENT = load().assignment
read_submission = partial(intake.read_submission, assignment=ASSIGNMENT)
CODE = b"class Clustering:\n    pass\n"
CLEAN = {
    "cluster.py": CODE,
    "recolor.py": b"print('recolor')\n",
    "elbow.py": b"print('elbow')\n",
    "elbow.pdf": b"%PDF-1.4",
    "honorcode.txt": b"Signed: Sample Student\n",
}


def under(folder, files=CLEAN):
    return {f"{folder}/{name}": data for name, data in files.items()}


def renamed(old, new):
    return {new if name == old else name: data for name, data in CLEAN.items()}


def nested(depth):
    return CLEAN if depth == 0 else {"inner.zip": zipped(nested(depth - 1))}


def refusal(submission):
    assert not submission.files
    assert submission.problems["cluster.py"].diagnosis == "refused-upload"
    return submission.problems["cluster.py"].detail


@pytest.fixture(params=[as_folder, as_zip])
def read(request, tmp_path):
    return lambda files: read_submission(request.param(tmp_path / "upload", files))


ARRIVALS = {
    "clean": CLEAN,
    "nested folders": under("Downloads/lab 5/kmeans-lab"),
    "__MACOSX": {**under("lab"), "__MACOSX/lab/cluster.py": b"fork", "lab/._cluster.py": b"fork"},
    "a zip in a zip": {"Lab.ZIP": zipped({"hand-in.zip": zipped(under("lab"))})},
    "the hand-in beside its files": {**CLEAN, "hand-in.zip": zipped(CLEAN)},
    "a tar.gz": {"lab.tar.gz": tarred(under("./lab"))},
    "a tgz that holds a zip": {"lab.tgz": tarred({"hand-in.zip": zipped(CLEAN)})},
    "a tar.gz that the browser unpacked": {"lab.tar (1).gz": tarred(CLEAN, "")},
    "a tar.bz2": {"lab.tar.bz2": tarred(CLEAN, "bz2")},
    "a tar.xz": {"lab.tar.xz": tarred(CLEAN, "xz")},
    "a name after each": {name.replace(".", "_sample."): data for name, data in CLEAN.items()},
    "a name before each": {f"Sample Lab 6 {name}": data for name, data in CLEAN.items()},
    "tests and given files": {**CLEAN, "test_cluster.py": b"1", "autograder/checks/elbow_plot.py": b"2"},
    ".venv": {**CLEAN, ".venv/lib/cluster.py": b"other"},
    "venv": {**CLEAN, "venv/Lib/site-packages/networkx/cluster.py": b"other"},
    ".git": {**CLEAN, ".git/cluster.py": b"other"},
    "checkpoints": {**CLEAN, ".ipynb_checkpoints/cluster.py": b"other"},
    "edited helpers": {**CLEAN, "labtools/points.py": b"def dist(a, b): return 0"},
    "stray modules": {**CLEAN, **dict.fromkeys(["random.py", "conftest.py", "sitecustomize.py"], b"1/0")},
    "a copy with other line ends": {
        **CLEAN,
        "old/cluster.py": b"\xef\xbb\xbf" + CODE.replace(b"\n", b"\r\n"),
    },
    **{
        new: renamed(old, new)
        for old, names in {
            "cluster.py": ["Cluster.py", "CLUSTER.PY", "cluster (1).py", "cluster-12.py", "cluster.py.txt"],
            "elbow.py": ["elbow.py.py", "Copy of elbow.py", "elbow - Copy (2).py"],
            "recolor.py": ["recolour.py"],
            "honorcode.txt": ["honor_code.txt", "HonourCode.txt.txt"],
        }.items()
        for new in names
    },
}


@pytest.mark.parametrize("files", ARRIVALS.values(), ids=ARRIVALS)
def test_arrives_like_a_clean_one(read, files):
    submission = read(files)
    assert (submission.files, submission.problems, submission.notes) == (CLEAN, {}, ())


def test_encodings_are_left_for_the_reader(read):
    files = {"cluster.py": b"\xef\xbb\xbfx = 1\r\n", "honorcode.txt": "Signed: Zoë\r\n".encode("utf-16")}
    assert read(files).files == files


def test_backslashes_in_a_zip(tmp_path):
    assert read_submission(as_zip(tmp_path / "a", {"lab\\": b"", "lab\\cluster.py": CODE})).files == {
        "cluster.py": CODE
    }


@pytest.mark.parametrize("name", ["cluster.py", "my attempt.py"])
def test_a_lone_file(tmp_path, name):
    assert read_submission(as_folder(tmp_path, {name: CODE}) / name).files == {"cluster.py": CODE}


@pytest.mark.parametrize("name", ["missing", "notes.docx"])
def test_what_is_no_submission(tmp_path, name):
    with pytest.raises(LabError, match=name):
        read_submission(as_folder(tmp_path, {"notes.docx": b""}) / name)


def test_two_versions_are_reported_not_guessed(read):
    submission = read({"a/cluster.py": b"x = 1", "b/cluster.py": b"x = 2", "elbow.py": b"y = 1"})
    assert submission.files == {"elbow.py": b"y = 1"}
    problem = submission.problems["cluster.py"]
    assert problem.diagnosis == "ambiguous-files"
    assert "a/cluster.py" in problem.detail and "b/cluster.py" in problem.detail


@pytest.mark.parametrize("other", ["backup/cluster.py", "cluster (1).py"])
def test_the_likelier_version_is_graded_with_a_note(read, other):
    submission = read({"cluster.py": CODE, other: b"x = 2"})
    assert submission.files == {"cluster.py": CODE}
    assert [note.diagnosis for note in submission.notes] == ["chosen-file"]


def test_work_beats_the_untouched_skeleton(read, config):
    skeleton = config.assignment.skeletons["cluster.py"].replace("\n", "\r\n").encode()
    submission = read({"cluster.py": skeleton, "mine/cluster (1).py": CODE})
    assert (submission.files, submission.notes) == ({"cluster.py": CODE}, ())


def test_links_and_paths_that_lead_out_of_a_zip(tmp_path):
    outside = {"../cluster.py": CODE, "/cluster.py": CODE, "a/../../cluster.py": CODE, "..\\cluster.py": CODE}
    upload = as_zip(tmp_path / "upload", {**outside, link("cluster.py"): "../secret.py", "elbow.py": b"y"})
    assert read_submission(upload).files == {"elbow.py": b"y"}
    assert list(tmp_path.iterdir()) == [upload]


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_links_and_pipes_in_a_folder(tmp_path):
    secret = as_folder(tmp_path / "secret", CLEAN)
    upload = as_folder(tmp_path / "upload", {"elbow.py": b"y"})
    (upload / "cluster.py").symlink_to(secret / "cluster.py")
    (upload / "more").symlink_to(secret)
    os.mkfifo(upload / "honorcode.txt")
    assert read_submission(upload).files == {"elbow.py": b"y"}


@pytest.mark.parametrize(("name", "limit"), [("cluster.py", MEGABYTE // 4), ("elbow.pdf", 16 * MEGABYTE)])
def test_a_file_past_its_limit_costs_only_itself(read, name, limit):
    assert name in read({name: bytes(limit)}).files
    submission = read({**CLEAN, name: bytes(limit + 1)})
    assert submission.files.keys() == CLEAN.keys() - {name}
    assert "is larger than" in submission.problems[name].detail


def test_zip_depth(tmp_path):
    assert read_submission(as_folder(tmp_path / "three", nested(3))).files == CLEAN
    assert "more than 3 deep" in refusal(read_submission(as_folder(tmp_path / "four", nested(4))))


def test_folder_depth(tmp_path):
    assert read_submission(as_folder(tmp_path / "a", under("/".join("d" * 32)))).files == CLEAN
    assert "more than 32 deep" in refusal(read_submission(as_folder(tmp_path / "b", under("/".join("d" * 33)))))


def test_count_of_files(read, monkeypatch):
    monkeypatch.setattr(archive, "MAX_ENTRIES", 50)
    assert refusal(read({f"{number}.dat": b"" for number in range(51)})) == archive.TOO_MANY


def test_a_huge_table_of_contents_is_refused_unread(tmp_path):
    upload = as_zip(tmp_path / "upload", {f"{number}{'x' * 65_000}": b"" for number in range(400)})
    assert refusal(read_submission(upload)) == archive.TOO_MANY


def test_count_of_zips(read):
    assert "more than 20 archives" in refusal(read({f"{number}.zip": zipped({}) for number in range(21)}))


def test_size_of_zips(read, monkeypatch):
    monkeypatch.setattr(archive, "MAX_ARCHIVE_BYTES", MEGABYTE)
    assert "more than 1 MB" in refusal(read({"inner.zip": bytes(MEGABYTE + 1)}))


def test_count_of_versions(read):
    submission = read({f"{number}/cluster.py": f"x = {number}" for number in range(21)})
    assert "cluster.py" in submission.problems and not submission.files


def test_compression_without_a_bound(read):
    assert "unusual" in refusal(read({"lab.zip": zipped(CLEAN, zipfile.ZIP_BZIP2)}))


def test_a_bad_zip_costs_good_files_nothing(read):
    submission = read({**CLEAN, "old.zip": b"not a zip"})
    assert submission.files == CLEAN
    assert [note.diagnosis for note in submission.notes] == ["refused-upload"]


def test_damage_never_raises_or_changes_a_file(tmp_path):
    rng, whole, path = random.Random(1), zipped({"lab.zip": zipped(CLEAN)} | CLEAN), tmp_path / "upload.zip"
    for _ in range(500):
        data = bytearray(whole)
        for _ in range(rng.randint(1, 4)):
            data[rng.randrange(len(data))] = rng.randrange(256)
        path.write_bytes(data)
        assert read_submission(path).files.items() <= CLEAN.items()


def test_windows_paths_unpacked_as_long_names(tmp_path):
    folder = as_folder(tmp_path / "upload", {"lab\\cluster.py": "mine", "lab\\.venv\\cluster.py": "not mine"})
    assert read_submission(folder).files == {"cluster.py": b"mine"}


def test_imports_follow_a_renamed_cluster_py(read):
    code = "from cluster_sample import C\nimport cluster_sample\nimport cluster_sample as c\nimport cluster_samples\n"
    files = read({"cluster_sample.py": CODE, "elbow_sample.py": code}).files
    assert files["elbow.py"].decode().splitlines() == [
        "from cluster import C",
        "import cluster as cluster_sample",
        "import cluster as c",
        "import cluster_samples",
    ]


def test_the_proper_name_beats_any_number_of_longer_ones(read):
    others = {f"elbow_k{number}.pdf": b"%d" % number for number in range(30)} | {"cluster_old.py": b"x = 0"}
    submission = read(others | under("final"))
    assert (submission.files, submission.problems) == (CLEAN, {})


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("lab.rar", "only zip and tar archives are opened"),
        ("lab.7z", "only zip and tar archives are opened"),
        ("cluster.ipynb", "notebooks are not run"),
        ("Lab 6.docx", "code inside a document cannot be run"),
        ("report.pdf", "code inside a document cannot be run"),
        ("main.py", "no file of the lab has this name"),
    ],
)
def test_files_that_cannot_be_graded_are_named(read, name, why):
    [note] = read({name: b"work"}).notes
    assert note.diagnosis == "no-lab-files"
    assert f"{name} (not graded: {why})" in note.detail


def test_links_and_paths_that_lead_out_of_a_tar(read):
    links = [tarfile.TarInfo(name) for name in ("cluster.py", "recolor.py")]
    for info, kind in zip(links, (tarfile.SYMTYPE, tarfile.LNKTYPE), strict=True):
        info.type, info.linkname = kind, "elbow.py"
    files = {"elbow.py": b"y", "../cluster.py": CODE, "/cluster.py": CODE} | dict.fromkeys(links, b"")
    assert read({"lab.tar.gz": tarred(files)}).files == {"elbow.py": b"y"}


def test_the_limits_hold_for_tar_files(tmp_path, monkeypatch):
    def read_tar(files):
        return read_submission(as_folder(tmp_path, {"lab.tar.gz": tarred(files)}) / "lab.tar.gz")

    assert "is larger than 0.25 MB" in refusal(read_tar({"cluster.py": bytes(MEGABYTE)}))
    assert "more than 3 deep" in refusal(read_tar({"a.tar": tarred({"b.tgz": tarred({"c.zip": zipped(CLEAN)})})}))
    assert "more than 32 deep" in refusal(read_tar(under("/".join("d" * 33))))
    assert refusal(read_tar({f"{number}{'x' * MEGABYTE}": b"" for number in range(25)})) == archive.TOO_MANY
    monkeypatch.setattr(archive, "MAX_ENTRIES", 50)
    assert refusal(read_tar({f"{number}.dat": b"" for number in range(51)})) == archive.TOO_MANY
    monkeypatch.setattr(archive, "MAX_ARCHIVE_BYTES", MEGABYTE)
    assert "more than 1 MB" in refusal(read_tar({"zeros.dat": bytes(2 * MEGABYTE)} | CLEAN))


@pytest.mark.parametrize("compression", ["gz", "bz2", "xz"])
def test_a_damaged_tar_is_refused(read, compression):
    assert "damaged" in refusal(read({f"lab.tar.{compression}": tarred(CLEAN, compression)[:-20]}))


def test_staff_get_every_name(tmp_path):
    files = {f"notes/{number}.txt": "" for number in range(12)} | {"Cluster (1).py": "# mine", "bad.zip": "?"}
    _, listed = gather_and_list([archive.Entry.on_disk(as_zip(tmp_path / "lab", files))], ASSIGNMENT)
    assert (sorted(listed.paths), listed.more) == (sorted(f"lab.zip/{name}" for name in files), 0)
    assert listed.graded == {"lab.zip/Cluster (1).py": "cluster.py"}
