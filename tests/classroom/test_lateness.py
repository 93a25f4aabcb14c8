"""Late work is flagged wherever the download gives times, and charged only if lab.toml says so."""

import pytest

from autograder import config, late_policy
from autograder.classroom import times
from autograder.classroom.roster import moodle_times
from autograder.errors import LabError
from uploads import as_folder

DUE = "due = 2027-03-04T17:00:00-05:00\n"
NEW_YORK, PENALTY = 'timezone = "America/New_York"\n', "late.percent_per_day = 10"
CHARGED = DUE + PENALTY
TIMES = {"Ann": "04 22:00:59", "Bo": "04 22:01:00", "Cy": "06 21:00:00", "Di": "20 10:00:00"}
GRADESCOPE = {f"submission_{name}/cluster.py": "# right" for name in TIMES} | {
    "submission_metadata.yml": "".join(
        f"submission_{name}:\n  :submitters:\n  - :name: {name}\n  :created_at: 2027-03-{time}.000000000 Z\n"
        for name, time in TIMES.items()
    )
}


def test_nothing_is_charged_by_default(classroom):
    classroom.run(GRADESCOPE, toml=DUE)
    assert list(classroom.column("flags").values()) == ["", "late", "late", "late"]
    assert list(classroom.column("days late").values()) == ["", "1", "2", "16"]
    assert set(classroom.column("total").values()) == {"100"}


def test_the_charge_follows_the_score(classroom):
    classroom.run(GRADESCOPE, toml=CHARGED)
    assert classroom.column("total") == {"Ann": "100", "Bo": "90", "Cy": "80", "Di": "0"}
    classroom.run({"submission_Cy/cluster.py": "# fail map"}, toml=CHARGED, adjust="Cy,2,")
    assert [classroom.gradebook["Cy"][name] for name in ("total", "late penalty", "adjustment")] == ["46", "11", "2"]
    assert "2 days late: 20% of the score is taken off." in classroom.feedback("Cy").read_text("utf-8")


@pytest.mark.parametrize(
    ("due", "total"),
    [
        ("2027-03-06", "100"),
        ("2027-03-06 15:59", "90"),
        ("2027-03-06T21:00Z", "100"),
        ("March 5, 2027 5pm", "90"),
        *((f"2027-03-06 {time}", "100") for time in ("16:00 UTC-5", "16:00 (GMT−05:00)", "16:00 EST", "22:00 CET")),
        *((f"2027-03-07 {time}", total) for time, total in (("04:59 GMT+08:00", "90"), ("05:00 GMT+08:00", "100"))),
    ],
)
def test_an_extension(classroom, due, total):
    classroom.run(GRADESCOPE, toml=CHARGED, adjust=f'student,due\nCy,"{due}"')
    assert (classroom.column("total")["Cy"], classroom.column("flags")["Cy"]) == (total, "late" * (total != "100"))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Cy,3/6/2027", "row 2: '3/6/2027' does not name exactly one day"),
        ("Cy,Friday", "row 2: 'Friday' does not name exactly one day"),
        ("Cy,2", "row 2: '2' does not name exactly one day"),
        ("Cy,2027-03-06 17:00 IST", "row 2: IST in .* does not name exactly one time zone"),
        ("Cy,2027-03-06 17:00 EST-5", "row 2: .* does not name exactly one day"),
        ("Cy,2027-03-06 17:00-18:00", "row 2: .* does not name exactly one day"),
        ("Cy,2026-03-06", "before the lab is due"),
        ("Cy,2027-03-06\nCy,2027-03-07", "row 3: this gives Cy 2027-03-07 23:59 for due, but row 2"),
    ],
)
def test_a_doubtful_extension_is_refused(classroom, rows, message):
    with pytest.raises(LabError, match=message):
        classroom.run(GRADESCOPE, toml=CHARGED, adjust=f"student,due\n{rows}")


def changes(classroom):
    return {name: (row["after"], row["why"]) for name, row in classroom.table("changes.csv").items()}


def brightspace(*attempts):
    return {f"1-9 - Ann - {time}/cluster.py": code for time, code in attempts}


@pytest.mark.parametrize(
    ("due", "extension", "submitted", "days"),
    [
        ("2027-03-04T17:00:00", "", "2027-03-04 21:00:00", ""),
        ("2026-10-31T20:00:00-04:00", "", "2026-11-02 00:30:00", "1"),
        ("2026-10-28T18:00:00-04:00", "2026-11-04 18:00", "2026-11-04 22:30:00", ""),
    ],
)
def test_a_time_zone_is_asked_for_where_it_matters(classroom, due, extension, submitted, days):
    record = f"submission_1:\n  :submitters:\n  - :name: Ann\n  :created_at: {submitted} Z\n"
    files, toml = {"submission_metadata.yml": record, "submission_1/cluster.py": "#"}, f"due = {due}\n{PENALTY}"
    with pytest.raises(LabError, match=r'Ann: .* depends on the time zone.* timezone = "America/New_York"'):
        classroom.run(files, toml=toml, adjust=f"student,due\nAnn,{extension}")
    classroom.run(toml=NEW_YORK + toml, adjust=f"student,due\nAnn,{extension}")
    assert classroom.column("days late") == {"Ann": days}


def test_a_due_date_in_utc_says_nothing_about_a_sites_clocks(classroom):
    files = brightspace(("Mar 4, 2027 501 PM", "# right"))
    with pytest.raises(LabError, match="depends on the time zone"):
        classroom.run(files, toml=f"due = 2027-03-04T22:00:00Z\n{PENALTY}")
    for toml in (CHARGED, f"due = 2027-03-04T17:00:00\n{PENALTY}"):
        classroom.run(toml=toml)
        assert classroom.column("total") == {"Ann": "90"}


@pytest.mark.parametrize(("zone", "total"), [("GMT+08:00", "100"), ("UTC-5", "90"), ("CST", "90"), ("XYZ", "90")])
def test_the_zone_in_a_blackboard_receipt(classroom, zone, total):
    stem = "Lab_ann_attempt_2027-03-04-18-00-00"
    receipt = f"Name: Ann (ann)\nDate Submitted: Thursday, March 4, 2027 6:00:00 PM {zone}\n"
    classroom.run({f"{stem}.txt": receipt, f"{stem}_cluster.py": "#"}, toml='timezone = "America/Chicago"\n' + CHARGED)
    assert classroom.column("total") == {"Ann": total}


def test_changing_the_policy_runs_no_check_and_says_who_moved(classroom):
    attempts = brightspace(("Mar 4, 2027 510 PM", "# fail relabel"), ("Mar 12, 2027 100 PM", "# right"))
    classroom.run(attempts, toml=CHARGED)
    assert (classroom.column("total"), len(classroom.graded)) == ({"Ann": "20"}, 2)
    toml = CHARGED
    for line, total, why in [
        ('attempt = "best"', "63", "attempt in lab.toml changed; attempt 1 counts in place of attempt 2; "),
        ("late.grace_minutes = 10", "70", "grace_minutes in lab.toml changed; late penalty went from 7 to 0"),
        ("late.max_percent = 25", "75", "max_percent in lab.toml changed; attempt 2 counts in place of attempt 1; "),
        ("late.cutoff_days = 7", "70", "cutoff_days in lab.toml changed; attempt 1 counts in place of attempt 2; "),
        ("out_of = 20", "70", "out_of in lab.toml changed; the grade to upload went from 70 to 14"),
    ]:
        classroom.run(toml=(toml := f"{line}\n{toml}"))
        assert classroom.graded == [] and changes(classroom)["Ann"][0] == total
        assert changes(classroom)["Ann"][1].startswith(why)
    page = classroom.feedback("Ann").read_text("utf-8")
    assert "Attempt 1 of 2 counts, because it gives the best total of those that came before the cut-off." in page
    assert "came on Thursday 4 March 2027, 17:10 UTC-05:00" in page and "due on Thursday 4 March 2027, 17:00" in page


def test_work_past_the_cut_off_earns_0_and_needs_no_marking(classroom):
    classroom.run(GRADESCOPE, toml=DUE + "late.cutoff_days = 2\nmanual.style = 5", adjust="student,style\nCy,5")
    assert classroom.column("total") == {"Ann": "", "Bo": "", "Cy": "105", "Di": "0"}
    assert classroom.column("flags")["Di"] == "past the cut-off; late"
    assert "past the cut-off of 2 days, so it earns nothing" in classroom.feedback("Di").read_text("utf-8")


def test_late_work_without_a_time_is_named_until_it_has_one(classroom, capsys, tmp_path):
    classroom.run({"ann_LATE_1_2_cluster.py": "# fail map", "bo_3_4_cluster.py": "# right"}, toml=CHARGED)
    assert (classroom.column("total"), classroom.column("flags")["ann"]) == ({"ann": "55", "bo": "100"}, "late")
    assert (
        "under submitted in a marks file, or leave it to the course site's own late policy: ann."
        in capsys.readouterr().out
    )
    with pytest.raises(LabError, match="row 2: '2027-03-05' has no time of day"):
        classroom.run(toml=CHARGED, adjust="student,submitted\nann,2027-03-05")
    with pytest.raises(LabError, match="row 2: '27-03-05 9:00' would be 2005-03-27, long before the lab"):
        classroom.run(toml=CHARGED, adjust="student,submitted\nann,27-03-05 9:00")
    classroom.run(toml=CHARGED, adjust="student,submitted\nann,2027-03-05 9:00")
    assert classroom.column("total")["ann"] == "49.5" and "has no time" not in capsys.readouterr().out
    # That time was for the first attempt, and stays with it when the cell is changed for the second.
    classroom.download = as_folder(tmp_path / "later", {"ann_LATE_1_9_cluster.py": "# right"})
    with pytest.raises(LabError, match=r"under submitted was already taken for their earlier work: ann. Change it"):
        classroom.run(toml=CHARGED)
    classroom.run(toml='attempt = "best"\n' + CHARGED, adjust="student,submitted\nann,2027-03-12 9:00")
    assert classroom.column("total")["ann"] == "49.5"


def test_a_late_time_that_is_given_before_its_download(classroom, tmp_path):
    toml, marks = CHARGED + "\nlate.cutoff_days = 3", "student,submitted\nbo,2027-03-10 10:05"
    classroom.run({"bo_3_4_cluster.py": "# fail map"}, toml=toml)
    with pytest.raises(LabError, match=r"Canvas does not mark these students' newest work as late: bo. Add the"):
        classroom.run(toml=toml, adjust=marks)
    classroom.download = tmp_path / "later"
    classroom.run({"bo_LATE_3_9_cluster.py": "# right"}, toml=toml, adjust=marks)
    assert classroom.column("total") == {"bo": "55"}


def test_a_time_that_went_to_the_wrong_attempt_can_be_moved(classroom, capsys):
    toml, marks = CHARGED + "\nlate.cutoff_days = 3", "student,submitted\nbo,2027-03-10 10:05"
    classroom.run({"bo/cluster.py": "# fail map"}, toml=toml, adjust=marks)
    with pytest.raises(LabError, match="run once with the cell empty"):
        classroom.run({"bo/cluster.py": "# right"}, toml=toml)
    classroom.run(toml=toml, adjust="student,submitted\nbo,")
    classroom.run(toml=toml, adjust=marks)
    assert classroom.column("total") == {"bo": "55"} and "Moodle" not in capsys.readouterr().out


def worksheet(time, status="Submitted for grading"):
    headings = "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission),Last modified (grade)\n"
    return headings + f'Participant 1,Ann,"{status}",,100,"{time}",-\n'


def test_a_worksheets_time_belongs_to_the_work_that_it_came_with(classroom, capsys):
    name, on_time, late = (
        "Ann_1_assignsubmission_file/cluster.py",
        "Thursday, 4 March 2027, 4:00 PM",
        "Saturday, 6 March 2027, 9:00 AM",
    )
    classroom.run({name: "# fail map"}, roster=worksheet(on_time), toml=CHARGED)
    classroom.run(roster=worksheet(late), toml=CHARGED)
    assert classroom.column("total") == {"Ann": "55"} and "Download their work" in capsys.readouterr().out
    with pytest.raises(LabError, match=r"worksheet's time was already taken for their earlier work: Ann. Export"):
        classroom.run({name: "# right"}, roster=worksheet(on_time), toml=CHARGED)
    classroom.run(roster=worksheet(late), toml=CHARGED)
    assert classroom.column("total") == {"Ann": "80"}
    extended = "Submitted for grading - Extension granted until: Friday, 5 March 2027, 5:00 PM"
    classroom.run(roster=worksheet(late, extended), toml=CHARGED)
    assert classroom.column("total") == {"Ann": "90"}
    classroom.run(roster=worksheet(late, "Submitted for grading - 1 day 16 hours late"))
    assert (classroom.column("total"), classroom.column("flags")["Ann"]) == (
        {"Ann": "100"},
        "several submissions; late",
    )


@pytest.fixture
def moodle(tmp_path):
    """Downloads of Ann's two versions, and worksheets from 4, 6 and 7 March."""
    for number, code in ((1, "# fail map"), (2, "# right")):
        as_folder(tmp_path / f"d{number}", {"Ann_1_assignsubmission_file/cluster.py": code})
    days = {"w1": "Thursday, 4", "w2": "Saturday, 6", "w2-again": "Saturday, 6", "w3": "Sunday, 7"}
    sheets = {f"{name}.csv": worksheet(f"{day} March 2027, 9:00 AM") for name, day in days.items()}
    return as_folder(tmp_path, sheets | {"lab.toml": CHARGED, "t.csv": "student,submitted\nAnn,2027-03-06 9:00"})


@pytest.mark.parametrize("remedy", ["worksheet", "marks file"])
def test_a_worksheet_that_is_newer_than_its_download(classroom, moodle, remedy):
    classroom.again(download=moodle / "d1", roster=moodle / "w2.csv", settings=moodle / "lab.toml")
    with pytest.raises(LabError, match="pass it to --roster under a new name, or give the time under submitted"):
        classroom.again(download=moodle / "d2", roster=moodle / "w2.csv")
    given = {"roster": moodle / "w2-again.csv"} if remedy == "worksheet" else {"adjust": [moodle / "t.csv"]}
    classroom.again(download=moodle / "d2", **given)
    assert classroom.column("total") == {"Ann": "80"}
    classroom.settings.write_text(CHARGED + "\nlate.cutoff_days = 1")
    classroom.again()
    assert classroom.column("total") == {"Ann": "55"}


def test_moodle_downloads_in_the_wrong_order(classroom, moodle):
    classroom.again(download=moodle / "d2", roster=moodle / "w2.csv", settings=moodle / "lab.toml")
    for download in (None, moodle / "d1"):
        with pytest.raises(LabError, match=r"worksheet is older .*: Ann. .* add --forget for the newer download"):
            classroom.again(download=download, roster=moodle / "w1.csv")
    classroom.again(download=moodle / "d1", roster=moodle / "w1.csv", forget=[moodle / "d2"])
    classroom.again(download=moodle / "d2", roster=moodle / "w2.csv")
    assert classroom.column("total") == {"Ann": "80"}


def test_earlier_files_that_are_uploaded_again_are_a_new_attempt(classroom, moodle, capsys):
    for number, code in enumerate(["# fail map", "# right", "# fail map"], 1):
        files = {
            "Ann_1_assignsubmission_file/cluster.py": code,
            "Bo_2_assignsubmission_file/cluster.py": f"# {number}",
        }
        download = as_folder(moodle / f"d{number}", files)
        classroom.again(download=download, roster=moodle / f"w{number}.csv", settings=moodle / "lab.toml")
    classroom.again(download=moodle / "d1")
    assert classroom.column("total")["Ann"] == "38.5" and "Download their work" not in capsys.readouterr().out
    classroom.settings.write_text(CHARGED + "\nlate.cutoff_days = 0")
    classroom.again()
    assert classroom.column("total")["Ann"] == "55"


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Sunday, June 14, 2026, 12:05 AM", "2026-06-14 00:05"),
        ("Sonntag, 14. Juni 2026, 18:00", "2026-06-14 18:00"),
        ("domingo, 14 de junio de 2026, 18:00", "2026-06-14 18:00"),
        ("mardi 3 mars 2026, 08:30", "2026-03-03 08:30"),
        ("sobota, 14 listopada 2026, 18:00", "2026-11-14 18:00"),
        ("srijeda, 14. listopada 2026., 18:00", "2026-10-14 18:00"),
        ("2026年 06月 14日(日曜日) 18:00", "2026-06-14 18:00"),
        *((text, "") for text in ("-", "14/06/2026 18:00", "Monday, 14 June 2026, 6:00 PM", "2026年6月14日 下午6:00")),
    ],
)
def test_moodles_times_in_any_language(text, time):
    assert times.shown(moodle_times.read(text)) == time


def test_the_handout_states_the_whole_policy(tmp_path):
    toml = (
        f'{NEW_YORK}attempt = "best"\n{CHARGED}\nlate.grace_minutes = 15\nlate.max_percent = 30\nlate.cutoff_days = 5'
    )
    stated = " ".join(late_policy.sentences(config.load(as_folder(tmp_path, {"lab.toml": toml}) / "lab.toml")))
    for fact in (
        "4 March 2027, 17:00 EST",
        "15 minutes",
        "10% of its score, up to 30%",
        "more than 5 days",
        "best attempt",
    ):
        assert fact in stated
    assert list(late_policy.sentences(config.load())) == []


def test_the_time_of_a_forgotten_resubmission_does_not_move_to_the_earlier_work(classroom, tmp_path):
    marks = "student,submitted\nann,2027-03-{} 12:00"
    classroom.run({"ann/cluster.py": "# right"}, toml=NEW_YORK + CHARGED, adjust=marks.format("05"))
    as_folder(tmp_path, {"late/ann/cluster.py": "# again", "marks.csv": marks.format("09")})
    classroom.again(download=tmp_path / "late")
    assert classroom.column("total") == {"ann": "50"}
    for forget in ([tmp_path / "late"], []):
        classroom.again(forget=forget)
        assert classroom.column("total") == {"ann": "90"}
    for day, total in (("06", "80"), ("05", "90")):
        as_folder(tmp_path, {"marks.csv": marks.format(day)})
        classroom.again()
        assert classroom.column("total") == {"ann": total}
