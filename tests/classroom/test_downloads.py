"""Each layout of download, as a folder and as a zip: who is in it, and which files are theirs."""

import os
import zipfile

import pytest

from autograder import config
from autograder.classroom import flags, students, times
from autograder.classroom.downloads.detect import opened_download
from autograder.classroom.folder import output, results
from autograder.classroom.folder.inputs import Inputs
from autograder.classroom.roster import members
from autograder.errors import LabError
from uploads import as_folder, as_zip, link, tarred, zipped

CONFIG = config.load()


class Found:
    """What the output folder keeps of a download, by the students' labels."""

    def __init__(self, path):
        out = path.parent / "out"
        with output.opened(out, path, []) as folder:
            with opened_download(path, out, CONFIG.assignment) as download:
                Inputs(folder).add_download(path, download, CONFIG.assignment)
            everyone = members.assemble(folder.state.downloads, None)
            labels, kept = students.labels([member.student for member in everyone]), results.Results(folder, CONFIG)
            self.attempts = {labels[member.student]: member.attempts for member in everyone}
            self.work = {label: kept.gather(results.uploads_of(own)[-1])[0] for label, own in self.attempts.items()}
        self.layout = students.layout(download.site)
        self.strays = {stray.name: stray.reason for stray in download.strays}
        self.students = {label: student for student, label in labels.items()}
        self.code = {label: work.files.get("cluster.py", b"").decode() for label, work in self.work.items()}

    def times(self, label):
        return [times.shown(times.parse(attempt.time, CONFIG)) for attempt in self.attempts[label]]


@pytest.fixture(params=[as_folder, as_zip])
def read(request, tmp_path):
    return lambda files: Found(request.param(tmp_path / "download", files))


METADATA = """\
---
submission_11:
  :submitters:
  - :name: Zoë Sample
    :sid: 00123
    :email: zoe@example.edu
  - :name: 'No'
    :sid:
    :email: no@example.edu
  :created_at: 2027-01-10 23:59:01.123456000 -08:00
  :results:
    output: 'a student printed \x07 and

      submission_99:
      :submitters: [

'
  :history:
  - :submitters:
    - :name: Former Partner
    :created_at: 2027-01-09 10:00:00.000000000 -08:00
...
submission_12:
  :submitters:
  - :name: Twice Over
    :email: twice@example.edu
  :created_at: 2027-01-12 08:00:00.000000000 Z
submission_13:
  :submitters:
  - :name: Twice Over
    :email: Twice@example.edu
  :created_at: 2027-01-12 08:30:00.000000000 +01:00
submission_14:
  :submitters:
  - :name: Zoë Sample
    :sid: '456'
    :email: zoe2@example.edu
submission_15:
  :submitters: []
"""


def test_gradescope(read):
    files = {f"submission_{number}/cluster.py": f"# {number}" for number in (11, 12, 13, 15, 16)}
    files["submission_metadata.yml"] = METADATA
    found = read({f"assignment_7_export/{name}": content for name, content in files.items()})
    assert found.layout == "Gradescope export"
    assert found.code == {
        "Zoë Sample (00123)": "# 11",
        "No": "# 11",
        "Twice Over": "# 12",
        "Zoë Sample (456)": "",
    }
    assert found.times("Twice Over") == ["2027-01-12 08:30+01:00", "2027-01-12 08:00+00:00"]
    assert found.times("No") == ["2027-01-10 23:59-08:00"]
    assert found.strays == {
        "submission_15": "belongs to no student",
        "submission_16": "belongs to no student",
    }


@pytest.mark.parametrize("text", ["", "submission_1:\n  :submitters: [", "submission_1:\n  :submitters: 3"])
def test_damaged_metadata(read, text):
    with pytest.raises(LabError, match=r"submission_metadata\.yml"):
        read({"submission_metadata.yml": text, "submission_1/cluster.py": "# 1"})


def test_canvas(read):
    found = read(
        {
            "samplezoë_1001_5001_cluster-1.py": "# zoë",
            "samplezoë_1001_5002_honorcode-12.txt": "signed",
            "de_la_sample_LATE_1002_5003_cluster.py.txt": "# late",
            "twin_1003_5004_20270001_lab-2.zip": zipped({"lab/cluster.py": "# one"}),
            "twin_1004_5005_cluster.py-1.txt": "# other",
            "team_2_1005_5006_cluster.py": "# team",
            "team_3_LATE_1006_5007_cluster.py": "# late team",
            "typist_1007_text.html": "<p>See my mail.</p>",
            "notes.txt": "",
        }
    )
    assert found.layout == "Canvas download"
    assert found.code == {
        "samplezoë": "# zoë",
        "de_la_sample": "# late",
        "twin (1003)": "# one",
        "twin (1004)": "# other",
        "team_2": "# team",
        "team_3": "# late team",
        "typist": "",
    }
    assert found.work["samplezoë"].files["honorcode.txt"] == b"signed"
    assert {label for label, [attempt] in found.attempts.items() if attempt.flags} == {"de_la_sample", "team_3"}
    assert list(found.strays) == ["notes.txt"]


@pytest.mark.parametrize(
    ("name", "pack"), [("cluster{}.py", str), ("lab{}.zip", lambda code: zipped({"cluster.py": code}))]
)
def test_canvas_grades_the_newest_upload_and_says_so(read, name, pack):
    found = read({f"a_7_999_{name.format('')}": pack("# old"), f"a_7_1000_{name.format('-1')}": pack("# new")})
    assert found.code == {"a": "# new"}
    assert [note.diagnosis for note in found.work["a"].notes] == ["chosen-file"]


def test_canvas_with_names_hidden(read):
    found = read({"anon_Ab3dE_51_cluster.py": "# 1", "LATE_anon_12345_52_cluster.py": "# 2"})
    assert found.code == {"anon_Ab3dE": "# 1", "anon_12345": "# 2"}
    assert [(each.students[0].id, each.flags) for [each] in found.attempts.values()] == [("", ("late",)), ("", ())]


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(read, joint):
    found = read(
        {
            f"Zoë Sample_21_assignsubmission_file{joint}cluster.py": "# 21",
            f"Zoë Sample_21_assignsubmission_onlinetext{joint}onlinetext.html": "",
            f"Zoë Sample_22_assignsubmission_file{joint}lab.zip": zipped({"cluster.py": "# 22"}),
            f". Mononym_23_assignsubmission_file{joint}cluster.py": "# 23",
            f"Only Text_24_assignsubmission_onlinetext{joint}onlinetext.html": "",
            "cluster.py": "# whose?",
        }
    )
    assert found.layout == "Moodle download"
    assert found.code == {
        "Zoë Sample (21)": "# 21",
        "Zoë Sample (22)": "# 22",
        ". Mononym": "# 23",
        "Only Text": "",
    }
    assert list(found.strays) == ["cluster.py"]


@pytest.mark.parametrize("wrapper", ["", "download/", "term 1/lab/"])
def test_clones_folders_and_zips(read, wrapper):
    files = {
        "clone/.git/HEAD": "ref",
        "clone/cluster.py": "# clone",
        "packed.v2.ZIP": zipped({"kmeans-lab/cluster.py": "# packed"}),
        "both.zip": zipped({"cluster.py": "# both"}),
        "both/cluster.py": "# both",
        "broken.zip": "no zip",
        "empty/": "",
        "cluster.py": "# whose?",
        "other.rar": "",
        ".DS_Store": "",
        "__MACOSX/clone/._cluster.py": "",
    }
    found = read({wrapper + name: content for name, content in files.items()})
    assert found.code == {
        "clone": "# clone",
        "packed.v2": "# packed",
        "both": "# both",
        "broken": "",
        "empty": "",
        "other": "",
    }
    assert found.work["broken"].problems["cluster.py"].diagnosis == "refused-upload"
    assert list(found.strays) == ["cluster.py"]


def test_a_class_of_one_keeps_its_name(read):
    assert read({"solo/kmeans-lab/cluster.py": "# 1", "solo/notes/a.txt": ""}).code == {"solo": "# 1"}


def test_a_download_inside_a_folder(read):
    found = read({"submissions.zip": zipped({"a_1_2_cluster.py": "# a"}), "marks.csv": ""})
    assert (found.layout, found.code, list(found.strays)) == ("Canvas download", {"a": "# a"}, ["marks.csv"])


def test_a_download_unzipped_beside_itself(read):
    found = read({"submissions.zip": zipped({"a_1_2_cluster.py": "# a"}), "submissions/a_1_2_cluster.py": "# a"})
    assert (found.code, list(found.strays)) == ({"a": "# a"}, ["submissions.zip"])


def test_names_that_only_look_like_canvas(read):
    found = read({f"{name}_2027_01_lab.zip": zipped({"cluster.py": name}) for name in "ab"})
    assert found.code == {"a_2027_01_lab": "a", "b_2027_01_lab": "b"}


def test_names_that_look_alike_stay_apart(tmp_path):
    names = ["Zoe\u0308", "Zo\u00eb", "zoë", "a b", "a  b"]
    found = Found(as_zip(tmp_path / "download", {f"{name}/cluster.py": name for name in names}))
    assert sorted(found.code.values()) == sorted(names)


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_zip_names_with_no_declared_encoding(tmp_path, encoding):
    name = "Zoë".encode(encoding)
    data = zipped({f"{'?' * len(name)}/cluster.py": "# 1"}).replace(b"?" * len(name) + b"/", name + b"/")
    assert Found(as_folder(tmp_path, {"download.zip": data}) / "download.zip").code == {"Zoë": "# 1"}


def test_what_leads_outside_is_reported(tmp_path):
    files = {"a/cluster.py": "# a", "../b/cluster.py": "# b", "/c/cluster.py": "# c", link("d"): "a"}
    found = Found(as_zip(tmp_path / "download", files))
    assert found.code == {"a": "# a"}
    assert list(found.strays) == ["../b/cluster.py", "/c/cluster.py", "d"]


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_linked_folder_is_reported(tmp_path):
    download = as_folder(tmp_path / "download", {"a/cluster.py": "# a"})
    (download / "b").symlink_to(download / "a")
    assert "is a link" in Found(download).strays["b"]


@pytest.mark.parametrize(
    ("files", "message"),
    [({}, "found no student"), ({"cluster.py": "", "labtools/points.py": ""}, "one submission, not a class")],
)
def test_what_is_no_class(read, files, message):
    with pytest.raises(LabError, match=message):
        read(files)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped({"a/cluster.py": "# a"})[:-30], "not a folder or a whole zip"),
        (zipped({"a/cluster.py": "# a"}, zipfile.ZIP_BZIP2), "Unzip it"),
    ],
    ids=["cut short", "bzip2"],
)
def test_an_unreadable_download_is_no_students_zero(tmp_path, data, message):
    with pytest.raises(LabError, match=message):
        Found(as_folder(tmp_path, {"download.zip": data}) / "download.zip")


def test_canvas_names_with_a_uuid(read):
    found = read({"a_7_90_cluster-7.py": "# old", "a_7_91_cluster-3f2a9c1e-7b4d-4e0a-9c55-0d1f2e3a4b5c.py": "# new"})
    assert found.code == {"a": "# new"}


@pytest.mark.parametrize(
    ("names", "users"),
    [
        (["group_101_5001_90010_hand-in.zip"], {"group_101": "5001"}),
        (["means_2027_5001_90010_hand-in.zip", "other_5002_90011_a.zip"], {"means_2027": "5001", "other": "5002"}),
        (["means_2027_5001_90010_cluster.py", "means_2027_5001_90011_elbow.py"], {"means_2027": "5001"}),
        (["ann_101_90010_20270001_lab.zip", "other_5002_90011_a.zip"], {"ann": "101", "other": "5002"}),
        (["ann_LATE_101_90010_20270001_lab.zip"], {"ann": "101"}),
        (["means_2027_5001_90010_hand-in.zip"], {"means": ""}),
    ],
)
def test_canvas_names_with_more_than_two_numbers(read, names, users):
    found = read({name: zipped({"cluster.py": "# 1"}) if name.endswith(".zip") else "# 1" for name in names})
    assert {label: student.id for label, student in found.students.items()} == users
    assert all((flags.UNCERTAIN_MATCH in student.flags) == (not student.id) for student in found.students.values())


@pytest.mark.parametrize("receipts", [True, False])
def test_blackboard(read, receipts):
    attempts = {
        "20241049_attempt_2027-03-01-10-00-00": {"hand-in.zip": zipped({"cluster.py": "# 49"})},
        "20241050_attempt_2027-03-01-10-00-00": {"cluster.py": "# old", "elbow.py": "# only once"},
        "20241050_attempt_2027-03-02-10-00-00": {"lab.tar.gz": tarred({"a/b/cluster (1).py": "# new"})},
        "20241050_attempt_2027-03-09-10-00-00": {"sorry.docx": ""},
        "de_sample_attempt_2027-03-01-10-00-00": {"cluster.py": "# loose"},
    }
    files = {f"Lab_3_{stem}_{name}": data for stem, own in attempts.items() for name, data in own.items()}
    usernames = {stem: stem.partition("_attempt")[0] for stem in attempts}
    files |= {f"Lab_3_{stem}.txt": f"Name: Sample {who} ({who})\r\n" for stem, who in usernames.items() if receipts}
    found, prefix = read(files), "Sample " * receipts
    assert (found.layout, found.strays) == ("Blackboard download", {})
    assert found.code == {f"{prefix}20241049": "# 49", f"{prefix}20241050": "# new", f"{prefix}de_sample": "# loose"}
    twice = found.students[f"{prefix}20241050"]
    assert (twice.id, found.times(twice.name)) == ("20241050", ["2027-03-01 10:00", "2027-03-02 10:00"])
    assert found.work[twice.name].files["elbow.py"] == b"# only once"


def test_blackboards_receipt_is_trusted_over_the_names(read):
    stem = "Lab_ann_attempt_2027-03-01-10-00-00"
    receipt = (
        "Name: Ann (Annie) Sample (ann)\nDate Submitted: Monday, March 1, 2027 1:00:00 PM EST\n\n"
        f"Files:\n\tOriginal filename: cluster.py\n\tFilename: {stem}_a1b2.py\n"
    )
    found = read({f"{stem}.txt": receipt, f"{stem}_a1b2.py": "# ann"})
    assert found.code == {"Ann (Annie) Sample": "# ann"}
    assert found.times("Ann (Annie) Sample") == ["2027-03-01 13:00-05:00"]


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace(read, joint):
    found = read(
        {
            f"11-900 - Zoë Sample - Oct 5, 2026 905 AM{joint}cluster.py": "# old",
            f"11-900 - Zoë Sample - Oct 5, 2026 1205 AM{joint}elbow.py": "# only once",
            f"11-900 - Zoë Sample - Oct 5, 2026 1100 PM{joint}cluster - Copy.py": "# new",
            f"12-900 - Zoë Sample - Oct 5, 2026 1100 PM{joint}lab.zip": zipped({"cluster.py": "# namesake"}),
            "index.html": "",
        }
    )
    assert (found.layout, found.strays) == ("Brightspace download", {})
    assert found.code == {"Zoë Sample (11-900)": "# new", "Zoë Sample (12-900)": "# namesake"}
    assert found.work["Zoë Sample (11-900)"].files["elbow.py"] == b"# only once"
    assert found.times("Zoë Sample (11-900)") == ["2026-10-05 00:05", "2026-10-05 09:05", "2026-10-05 23:00"]


def test_brightspace_names_joined_with_underscores(read):
    name = "12-5 - A007_Ann_Lee_Mar {}_hand_in.zip"
    versions = {"3, 2027 1100 AM": "# old", "4, 2027 459 PM": "# new"}
    found = read({name.format(time): zipped({"cluster.py": code}) for time, code in versions.items()})
    assert found.code == {"A007 Ann Lee": "# new"}
    assert found.times("A007 Ann Lee") == ["2027-03-03 11:00", "2027-03-04 16:59"]


def test_files_named_by_an_email_address(read):
    found = read(
        {
            "ann@example.edu.py": "# ann",
            "bo.b@cs.example.edu_cluster.py": "# bo",
            "bo.b@cs.example.edu_honorcode.txt": "signed",
            "cy_c@example.edu - lab 6.zip": zipped({"cluster.py": "# cy"}),
            "di@example.edu/cluster.py": "# di",
        }
    )
    assert {found.students[label].email.split("@")[0]: code for label, code in found.code.items()} == {
        **{"ann": "# ann", "bo.b": "# bo", "cy_c": "# cy", "di": "# di"}
    }
    assert found.work["bo.b@cs.example.edu"].files["honorcode.txt"] == b"signed"


def test_an_unreadable_folder_beside_the_code_costs_nothing(tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    download = as_folder(tmp_path / "download", {"a/cluster.py": "# a", "a/locked/x": "", "b/locked/cluster.py": ""})
    monkeypatch.setattr(os, "scandir", scandir)
    found = Found(download)
    assert (found.code["a"], found.work["a"].notes) == ("# a", ())
    assert "locked/(this folder cannot be read)" in found.work["b"].notes[0].detail


def test_many_attempts_do_not_reach_a_limit(read):
    files = {f"1-9 - Ann - Oct {day}, 2026 100 PM/a.zip": zipped({"cluster.py": f"# {day}"}) for day in range(1, 26)}
    assert read(files).code == {"Ann": "# 25"}


def test_moodles_groups_are_flagged(read):
    found = read(
        {"Blue_4_assignsubmission_file/cluster.py": "# 4", "Default group_assignsubmission_file/cluster.py": "# 0"}
    )
    assert found.code == {"Blue": "# 4", "Default group": "# 0"}
    assert {student.flags for student in found.students.values()} == {(flags.GROUP_UNKNOWN,)}


@pytest.mark.parametrize(
    ("names", "reason"),
    [
        (["Lab_3_1_poging_2027-03-01-10-00-00_cluster.py"], "language other than English"),
        ([f"{title}_a_attempt_2027-03-01-10-00-00_cluster.py" for title in "AB"], "more than one assignment"),
        ([f"{n}-9 - Ann Sample - 5 oct. 2026 23h00/cluster.py" for n in "12"], "its date is not like"),
        (["a_1_2_cluster.py", "B_3_assignsubmission_file/cluster.py"], "looks like Moodle, but a_1_2"),
        (["lab_3_20241049_cluster.py", "lab_3_20241050_cluster.py"], "the other names do not agree"),
        (["cluster - Ann.py", "cluster - Bo.py", "a/cluster.py", "b/cluster.py"], "lie loose"),
        ([f"section{n}/{who}_{n}{who}_9{n}_cluster.py" for n in "12" for who in "34"], "is a whole Canvas download"),
    ],
)
def test_a_doubtful_layout_is_refused(read, names, reason):
    with pytest.raises(LabError, match=f"layout is not recognised: .*{reason}"):
        read(dict.fromkeys(names, "# work"))
