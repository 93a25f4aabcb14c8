"""Manual parts, and marking.html in a real browser."""

import json
import re

import pytest

from autograder.errors import LabError
from classroom import weak_work
from uploads import as_zip

MANUAL = "[manual]\ncomment = 3\nstyle = 5\n"
RUBRIC = """
[manual.comment]
points = 3
rubric.missing = { points = -3, text = "There is no comment." }
rubric.why = { points = -2, text = "It does not say why." }
rubric.repeats = { points = -1, text = "It does not mention repeats." }
"""
NAMES = [f"sample{number:02}" for number in range(30)]
MARKUP = "=1+1;@x<!--<script><img src=x onerror=alert(1)>\"'"


def open_marking(tab, classroom):
    tab.goto((classroom.out / "marking.html").as_uri())


def saved(tab, folder):
    """Save under a new name, as a browser does."""
    with tab.expect_download() as download:
        tab.click("#save")
    download.value.save_as(path := folder / f"{len(list(folder.iterdir()))} {download.value.suggested_filename}")
    return path


def field(tab, subject):
    return tab.locator(f'[data-subject="{subject}"]')


def words(path):
    return " ".join(re.sub(r"<style>.*</style>|<[^>]+>", " ", path.read_text("utf-8"), flags=re.DOTALL).split())


@pytest.fixture(scope="module")
def other_window(browser):
    """Another marker's browser."""
    with browser.new_context() as context:
        context.new_page()  # This keeps the window open.
        yield context


@pytest.fixture
def other_tab(other_window):
    with other_window.new_page() as page:
        yield page


def test_nobody_unmarked_gets_a_total(classroom, capsys):
    files = {"ann_11_1_cluster.py": "# fail map", "bo_12_2_cluster.py": "# right"}
    classroom.run(files, adjust="student,comment,style\nann,0,4\nbo,3,", toml=MANUAL)
    columns = [classroom.column(name) for name in ("total", "comment mark", "style")]
    assert columns == [{"ann": "59", "bo": ""}, {"ann": "0", "bo": "3"}, {"ann": "4", "bo": ""}]
    assert (classroom.out / "canvas.csv").read_text().splitlines()[1:] == ["ann,11,,59"]
    [text] = classroom.feedback_zip.values()
    assert b"Total: 59 / 108\n# comment: 0 / 3\n# style: 4 / 5" in text
    assert "103 so far, of 108" in classroom.feedback("bo").read_text("utf-8")
    assert "until they are marked in marking.html: bo." in capsys.readouterr().out
    classroom.run(adjust=(classroom.out / "gradebook.csv").read_bytes(), toml=MANUAL)
    assert classroom.column("total") == columns[0]


def test_a_waiver_before_marking_says_whose_scores_changed(classroom):
    classroom.run({"ann/cluster.py": "# fail map", "bo/cluster.py": "# right"}, toml=MANUAL)
    classroom.run(toml=f'waive = ["map.works"]\n{MANUAL}')
    [change] = classroom.table("changes.csv").values()
    assert change["student"] == "ann" and "map.works was waived; map went from 0 to 45" in change["why"]


def test_a_groups_page_has_no_single_members_mark(classroom):
    roster = "name,id,group\nAnn,11,Team\nBo,12,Team"
    files = {"Team_7_assignsubmission_file/cluster.py": "# right"}
    classroom.run(files, roster=roster, adjust="student,comment,style\nAnn,2,4\nBo,2,1", toml=MANUAL)
    assert classroom.column("total") == {"Ann": "106", "Bo": "103"}
    [page] = classroom.feedback_zip.values()
    assert b"2 / 3" in page and b"4 / 5" not in page and b"1 / 5" not in page and b"leaves out" in page


def test_two_markers_mark_a_class_clear_the_queue_and_regrade(tab, other_tab, classroom, tmp_path, monkeypatch):
    weak_work.install(classroom, monkeypatch)
    toml, weak = RUBRIC, NAMES[4:8]
    files = {f"{name}/cluster.py": weak_work.with_map("fail map") if name in weak else "# right" for name in NAMES}
    classroom.run(files | {f"{name}/elbow.pdf": "%PDF" for name in (weak[0], NAMES[9])}, toml=toml)
    keys = {0: "f", 1: "w", 2: "we"}  # Full marks, the second item, and the second and third.
    for share, (page, marker) in enumerate({tab: "Marker A", other_tab: "Marker B"}.items(), 1):
        open_marking(page, classroom)
        for name, text in {"marker": marker, "of": "2", "share": str(share)}.items():
            page.fill(f"[name={name}]", text)
            page.keyboard.press("Enter")
        for name in NAMES[share - 1 :: 2]:
            assert page.inner_text("h1") == name
            page.keyboard.type(keys[NAMES.index(name) % 3] + "n")
        page.keyboard.press("x")
        for name in weak[share - 1 :: 2]:
            assert page.inner_text("h1") == name
            assert [line.strip() for line in page.locator("#card > details .highlighted").all_inner_texts()] == [
                line.strip() for line in weak_work.BODY
            ]
            page.keyboard.type(f"30\nThe loop of {name} is right.\nn")
    assert (tab.inner_text("#progress"), other_tab.inner_text("h1")) == (
        "1 of 2 dealt with, 15 not saved to a file",
        NAMES[9],
    )
    other_tab.keyboard.press("d")
    classroom.run(adjust=[saved(tab, tmp_path), saved(other_tab, tmp_path)], toml=toml)

    def totals(marks):
        return {name: f"{100 - 15 * (name in weak) + marks[number % 3]:g}" for number, name in enumerate(NAMES)}

    assert classroom.column("total") == totals([3, 1, 0])
    report = words(classroom.out / "index.html")
    assert "1 still need a person" in report and "Marker A 1.3 / 3 15 students Marker B 1.3 / 3 15 students" in report
    assert f"Action taken: Marker A set map to 30. The loop of {weak[0]} is right." in report
    assert re.findall(r"(sample..) Handed in by [^.]*\. (Action taken: Marker B has)?", report) == [
        (weak[0], ""),
        (NAMES[9], "Action taken: Marker B has"),
    ]

    toml = toml.replace("why = { points = -2", "why = { points = -1.5")
    classroom.run(toml=toml)
    assert classroom.column("total") == totals([3, 1.5, 0.5])
    assert list(classroom.table("changes.csv")) == [name for number, name in enumerate(NAMES) if number % 3]

    tab.goto(classroom.staff_page("sample01").as_uri())  # The other marker marked this student.
    tab.click("nav >> text=Mark")
    assert "From Marker B" in field(tab, "part comment").inner_text()
    assert [tab.input_value(f"[name={name}]") for name in ("share", "of")] == ["1", "2"]
    tab.keyboard.press("w")
    tab.keyboard.press("e")
    classroom.run(adjust=[saved(tab, tmp_path), saved(other_tab, tmp_path)], toml=toml)
    expected = totals([3, 1.5, 0.5]) | {"sample01": "102"}
    assert classroom.column("total") == expected
    [change] = classroom.table("changes.csv").values()
    assert list(change.values()) == ["sample01", "101.5", "102", "comment went from 1.5 to 2"]
    why, third = re.findall(r'text = "(.*)"', toml)[1:3]
    for number, name in enumerate(NAMES):
        page = words(classroom.feedback(name))
        assert f"{expected[name]} / 103" in page and "Marker" not in page
        items = (False, True) if number == 1 else (number % 3 > 0, number % 3 == 2)
        assert (f"{why} (-1.5)" in page, f"{third} (-1)" in page) == items
        assert set(re.findall(r"The loop of (\w+)", page)) == {name} & set(weak)
    assert "map task 2 30 / 45" in words(classroom.feedback(weak[0]))


def test_two_markers_who_disagree_unawares(tab, other_tab, classroom, tmp_path):
    classroom.run({"ann/cluster.py": "# right"}, toml=MANUAL)
    for page, marks in {tab: "3\n4\n", other_tab: "3\n2\n"}.items():
        page.on("dialog", lambda dialog: dialog.accept())
        open_marking(page, classroom)
        page.keyboard.type(marks)
    classroom.run(adjust=saved(tab, tmp_path), toml=MANUAL)
    with pytest.raises(LabError, match=r"gives ann 2 for style, but row 2 of .* gives 4"):
        classroom.run(adjust=saved(other_tab, tmp_path), toml=MANUAL)
    other_tab.reload()
    other_tab.click("#save")
    assert other_tab.inner_text("#status") == "Correct this first, or clear it."
    assert "gave 4, which you had not seen" in field(other_tab, "part style").inner_text()
    field(other_tab, "part style").get_by_text("Keep mine").click()
    classroom.run(adjust=saved(other_tab, tmp_path), toml=MANUAL)
    tab.reload()
    assert (classroom.column("total"), field(tab, "part style").locator("input").input_value()) == ({"ann": "105"}, "2")


def test_a_stray_key_changes_nothing_and_an_old_page_cannot_save(tab, classroom, tmp_path):
    classroom.run({"ann/cluster.py": "# one", "bo/cluster.py": "# two"}, toml=MANUAL)
    open_marking(tab, classroom)
    tab.keyboard.type("2.5\n.5\n1cLate\n")
    classroom.run({"cy/cluster.py": "# three"}, adjust=saved(tab, tmp_path), toml=MANUAL)
    assert [classroom.gradebook["ann"][name] for name in ("comment mark", "style", "comment")] == ["2.5", "0.5", "Late"]
    assert classroom.column("comment mark")["bo"] == ""
    with tab.expect_popup():
        tab.evaluate("void open(location.href)")
    tab.wait_for_function("() => isOutOfDate()")
    tab.click("#save")
    assert tab.inner_text("#status").startswith("Not saved: this page lacks some students.")


def test_kept_comments_are_reworded_and_deleted_and_stay_apart_from_reasons(tab, classroom, tmp_path):
    classroom.run({f"{name}/cluster.py": "# right" for name in NAMES[:3]})
    open_marking(tab, classroom)
    tab.on("dialog", lambda dialog: dialog.accept("Well named."))
    tab.keyboard.type("cWell nammed.\ncNeat.\n+2\nAn extra.\n")
    tab.click("#next")
    tab.keyboard.type("q")
    tab.get_by_label("Reword this comment").first.click()
    tab.get_by_label("Delete this kept comment").first.click()
    tab.click("#next")
    tab.keyboard.type("qw")
    classroom.run(adjust=saved(tab, tmp_path))
    assert list(classroom.column("comment").values()) == ["An extra. | Well named. Neat.", "Well named.", "Neat."]
    assert "An extra. +2 Well named. Neat. Checks" in words(classroom.feedback(NAMES[0]))


def test_marks_that_the_last_release_kept_in_the_browser(tab, classroom, tmp_path):
    old_file = '\ufeffstudent,id,comment mark,style,points,comment\r\n"ann","",2,4.5,8,"Good\nNeat"\r\n'
    classroom.run({"ann/cluster.py": "# one", "bo/cluster.py": "# two"}, adjust=old_file, toml=MANUAL)
    open_marking(tab, classroom)
    kept = {
        "student/ann": {
            "marks": {"comment": 2, "style": 4.5},
            "comments": ["Good", "Neat"],
            "points": 8,
            "saved": True,
        },
        "student/bo": {"marks": {"comment": 0, "style": 1}, "comments": ["Neat"], "points": None, "saved": False},
        "comments": ["Good", "Neat"],
    }
    works = tab.evaluate("Object.fromEntries(entries.map(entry => [`student/${entry.key}`, { work: entry.work }]))")
    for name, value in kept.items():
        text = json.dumps(value | works[name] if name in works else value)
        tab.evaluate("([name, text]) => localStorage.setItem(`kmeans-lab/${data.class}/${name}`, text)", [name, text])
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.reload()
    assert tab.inner_text("#progress") == "2 of 2 marked, 1 not saved to a file"
    assert tab.locator("#comments .option span").all_inner_texts() == ["Good", "Neat"]
    classroom.run(adjust=saved(tab, tmp_path), toml=MANUAL)
    assert (classroom.column("total"), classroom.column("comment")["bo"]) == ({"ann": "114.5", "bo": "101"}, "Neat")


def test_text_stays_text(tab, classroom, tmp_path):
    code = f"def __init__():\n    # {MARKUP}</script>\n    x = '</ol><img>'"
    files = {f"{MARKUP}/cluster.py": code, f"{MARKUP}/honorcode.txt": f"{MARKUP}\nSigned: Me", "bo/elbow.py": "x"}
    classroom.download, toml = as_zip(tmp_path / "class", files), "[manual]\nstyle = 5"
    classroom.run(toml=toml)
    open_marking(tab, classroom)
    assert [tab.inner_text(each) for each in ("h1", "#comment", "#help")] == [MARKUP, f"{MARKUP}</script>", MARKUP]
    assert tab.locator("#own-code .code li").all_text_contents() == code.split("\n")
    assert tab.evaluate("[...document.images].map(image => image.alt)") == ["Your elbow plot"]
    tab.keyboard.type('c- Say "why" ✓, <b>\n-1.5\n\nnqf')
    tab.click("#previous")
    tab.keyboard.type("2,5")
    file = saved(tab, tmp_path)
    assert "\"'=1+1;'@x" in file.read_text("utf-8")
    classroom.run(adjust=file, toml=toml)
    assert list(classroom.column("total").values()) == ["101", "5"]
    assert '<p class="said">- Say &#34;why&#34; ✓, &lt;b&gt;</p>' in classroom.feedback("bo").read_text("utf-8")
    assert next(iter(classroom.table("changes.csv"))).startswith("'=1+1;'@x")

    tab.keyboard.type("xh")
    assert tab.inner_text("#position") == "1 of 1" and "no cluster.py" in tab.inner_text("#card")
    assert tab.inner_text("h1").startswith("Submission ")


def test_a_group_is_marked_once_and_new_files_are_flagged(tab, classroom, tmp_path):
    metadata = "submission_1:\n  :submitters:\n  - :name: Ann\n  - :name: Bo\n"
    files = {"submission_metadata.yml": metadata, "submission_1/cluster.py": "# one"}
    classroom.run(files, adjust="student,points,comment\nBo,-2,Missed the demo.", toml=MANUAL)
    open_marking(tab, classroom)
    assert "Bo: points -2 Missed the demo." in tab.inner_text("#fixed")
    tab.keyboard.type("2\n4\n+1\n")
    classroom.run({"submission_1/cluster.py": "# two"}, adjust=saved(tab, tmp_path), toml=MANUAL)
    assert classroom.column("total") == {"Ann": "107", "Bo": "105"}
    assert all("changed since marking" in flags for flags in classroom.column("flags").values())
    tab.reload()
    assert tab.inner_text("h1") == "Ann, Bo" and "changed since marking" in tab.inner_text("#card")
    tab.keyboard.press("d")
    classroom.run(adjust=saved(tab, tmp_path), toml=MANUAL)
    assert classroom.column("total") == {"Ann": "107", "Bo": "105"}
    assert not any("changed since marking" in flags for flags in classroom.column("flags").values())
