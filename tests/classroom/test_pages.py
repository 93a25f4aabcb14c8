"""The report, the feedback and the staff's page in a real browser, opened from disk as people open them."""

import shutil

import pypdfium2
import pytest

from autograder.classroom.pages.overview import bands
from autograder.classroom.pages.tally import Tally
from autograder.classroom.students import Student
from autograder.classroom.totals.grades import Grade
from autograder.harness.result import Finding, Outcome, Result, Verdict
from classroom import browsers, weak_work
from uploads import as_zip

MARKUP = "<img src=x onerror=document.title=1>\"'&amp;"
CODE = f'\n\ndef map(self):\n    # Task 1: fail map, fail relabel\n    return """\n</code></ol>{MARKUP}\n"""\n'
CLASS = {
    "ann/cluster.py": "# right",
    "bo/cluster.py": "# fail map",
    "cy/cluster.py": "# fault",
    "Dée/a/cluster.py": "# one",
    "Dée/b/cluster.py": "# another",
    f"{MARKUP}/cluster.py": CODE,
    f"{MARKUP}.txt": "",
}


@pytest.fixture
def tab(window):
    """These tests leave nothing in a tab but its size and medium, so they share one, which is much quicker."""
    with browsers.without_complaints(window.pages[0]) as shared:
        size = shared.viewport_size
        yield shared
    shared.set_viewport_size(size)
    shared.emulate_media(media="null")


@pytest.fixture
def page(tab, classroom, tmp_path):
    """A tab with the report of a graded class."""
    classroom.download = as_zip(tmp_path / "download", CLASS)
    (marks := tmp_path / "marks.csv").write_text(f"{MARKUP},2,<b>Clear</b>")
    classroom.run(adjust=marks)
    tab.goto((classroom.out / "index.html").as_uri())
    return tab


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def test_the_report(page):
    assert texts(page, "#figures .big") == ["5", "41", "45.5", "2"]
    assert texts(page, "#scores b") == ["1", "", "1", "", "", "1", "", "", "", "1"]
    assert texts(page, ".mistake h3") == ["A wrong map map", "A wrong relabel relabel"]
    assert texts(page, ".mistake:first-child a") == [MARKUP, "bo"]
    assert texts(page, "#people h3") == ["grader fault 1", "ambiguous files 1", "not graded 1"]
    assert texts(page, "#people ul a") == ["cy", "Dée"]
    assert texts(page, "#strays code") == [f"{MARKUP}.txt"]
    assert page.locator("img").count() == 0


def test_the_table_sorts_and_filters(page):
    total = page.get_by_role("button", name="total")
    total.click()
    assert texts(page, "td.total") == ["0", "27", "55", "100", ""]
    total.press("Enter")
    assert texts(page, "td.total") == ["100", "55", "27", "0", ""]
    for words, found in {"55": [], "files, AMBIGUOUS dee": ["Dée"]}.items():
        page.get_by_role("searchbox").fill(words)
        assert texts(page, "tbody tr:visible th") == found
    page.click("tbody tr:visible a")
    assert texts(page, "h1") == ["Dée"]
    assert "different versions of cluster.py" in page.inner_text("section.notice")
    assert texts(page, "#files li") == ["a/cluster.py not graded", "b/cluster.py not graded"]
    page.go_back()
    assert texts(page, "tbody tr:visible th") == ["Dée"]
    page.get_by_role("searchbox").fill("")
    assert texts(page, "td.total") == ["100", "55", "27", "0", ""]


def test_feedback_stands_alone(page, classroom, tmp_path):
    sent = shutil.copy(classroom.feedback(MARKUP), tmp_path / "sent.html")
    shutil.rmtree(classroom.out)
    page.goto(sent.as_uri())
    assert texts(page, "h1, #total") == [MARKUP, "27 / 100"]
    assert texts(page, "#staff .spread") == ["<b>Clear</b> +2"]
    assert texts(page, ".hint") == ["Hint: Think about the public map.", "Hint: Think about the public relabel."]
    assert MARKUP in page.inner_text("pre")
    assert page.locator(".code li").all_text_contents() == CODE.splitlines()
    assert texts(page, "#first h3") == ["A wrong map"] and "`" not in page.inner_text("body")
    page.click("#first >> text=cluster.py, lines 3 to")
    assert texts(page, ":target") == ["def map(self):"]
    colour = "element => getComputedStyle(element).color"
    assert page.locator(".code .k").first.evaluate(colour) != page.locator("h1").evaluate(colour)
    assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [40, 40]


def test_pages_fit_a_phone(page, classroom):
    page.set_viewport_size({"width": 360, "height": 700})
    for path in (*classroom.out.glob("*.html"), classroom.feedback(MARKUP), classroom.staff_page(MARKUP)):
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.evaluate("[...document.querySelectorAll('.code')].every(c => c.scrollWidth <= c.clientWidth)")


def test_only_staff_see_hidden_messages(tab, classroom):
    classroom.run({"ann/Cluster.py": "# fail relabel", f"ann/{MARKUP}": ""})
    tab.goto((classroom.out / "index.html").as_uri())
    tab.click("tbody a")
    assert texts(tab, "pre") == [f"The {kind} relabel printed # fail relabel" for kind in ("public", "hidden")]
    assert texts(tab, "#files li") == ["Cluster.py graded as cluster.py", f"{MARKUP} not graded"]
    assert (classroom.out / "staff/ann/cluster.py").read_text() == "# fail relabel"
    tab.click("text=What the student sees")
    assert texts(tab, "pre") == ["The public relabel printed # fail relabel"]
    sent = [path.read_bytes() for path in classroom.out.glob("students/*/*")] + list(classroom.feedback_zip.values())
    assert len(sent) == 3 and not any(b"hidden relabel" in data or b"For staff" in data for data in sent)


def test_a_flag_says_what_was_done_and_namesakes_differ(tab, classroom):
    files = {"twin_LATE_11_1_cluster.py": "# one", "twin_LATE_12_2_cluster.py": "# two"}
    classroom.run(files, adjust="student,points,dealt with,marker\n11,-5,late,Marker A\n12,-5,,")
    tab.goto((classroom.out / "index.html").as_uri())
    assert texts(tab, "#people li li") == ["twin (11) Action taken: Marker A has dealt with it.", "twin (12)"]
    tab.goto(classroom.feedback("twin (12)").as_uri())
    assert texts(tab, "h1, .flag") == ["twin (12)", "late"]


def test_failures_with_one_cause_say_so(tab, classroom):
    for release, said in {"true": "For the same reason as “map works”", "false": "The same rule fails above."}.items():
        classroom.run({"ann/cluster.py": "# fail map"}, toml=f"hidden.release = {release}")
        tab.goto(classroom.feedback("ann").as_uri())
        assert texts(tab, "#task-map .check:last-child .more") == [said]


WEAK = {"ann": "fail map with a slip", "bo": "fail map with a tie", "cy": "fail map with a tie"}
WEAK |= {"di": "fail map with a syntax error", "ed": "fail map, fail relabel with a syntax error with a slip"}


@pytest.fixture
def weak_class(classroom, monkeypatch):
    weak_work.install(classroom, monkeypatch)
    classroom.run({f"{name}/cluster.py": weak_work.with_map(words) for name, words in WEAK.items()})
    return classroom


def test_every_mistake_is_counted(tab, weak_class):
    tab.goto((weak_class.out / "index.html").as_uri())
    assert texts(tab, "#mistakes h3") == ["A wrong map map", "A syntax error", "The last of a tie map"]
    assert texts(tab, "#mistakes .names") == ["ann bo cy", "di ed", "bo cy"]
    assert texts(tab, "#slips .mistake") == ["Mended by changing one name ann 1 student 11.2 points lost each"]


def test_a_repair_shows_its_line_and_only_staff_see_its_edit(tab, weak_class):
    edit = ["- min(best, indx)", "+ min(best, index)"]
    for page, shown in {weak_class.staff_page("ann"): edit, weak_class.feedback("ann"): []}.items():
        tab.goto(page.as_uri())
        assert texts(tab, "#task-map summary b, .credit .number") == ["33.75 / 45", "+16.88", "+16.87"]
        assert "changing one name on line" in tab.inner_text(".credit")
        assert (texts(tab, ".highlighted"), texts(tab, "del, ins")) == ([weak_work.BODY[2].strip()], shown)
    assert "index)" not in weak_class.feedback("ann").read_text("utf-8").partition('id="cluster.py"')[0]
    weak_class.run(toml="hidden.release = true")
    tab.reload()
    assert texts(tab, "del, ins") == edit


def test_without_a_repair_the_whole_block_is_highlighted(tab, weak_class):
    tab.goto(weak_class.feedback("bo").as_uri())
    assert texts(tab, ".highlighted") == [line.strip() for line in weak_work.BODY]
    assert texts(tab, ".not_judged .mark, .not_judged .tag") == ["?", "not judged"]


def test_the_report_on_paper(page):
    page.set_viewport_size({"width": 680, "height": 900})
    page.emulate_media(media="print")
    right_edges = page.evaluate(
        "[...document.querySelectorAll('thead th')].map(th => th.getBoundingClientRect().right)"
    )
    assert right_edges == sorted(set(right_edges)) and right_edges[-1] <= 680
    page.evaluate("document.querySelector('tbody tr:last-child').style.breakBefore = 'page'")
    last_page = list(pypdfium2.PdfDocument(page.pdf()))[-1].get_textpage().get_text_range().replace("\r\n", "")
    assert "adjustment" in last_page and "flags" in last_page and "ann" not in last_page


@pytest.mark.parametrize("media", ["print", "screen"])
def test_the_marks_panel_covers_nothing_on_paper_or_at_double_size(tab, classroom, media):
    classroom.run({"ann/cluster.py": "# fail map"}, toml="[manual]\na = 3\nb = 3\nc = 3\nd = 3")
    tab.set_viewport_size({"width": 640, "height": 360})
    tab.goto((classroom.out / "marking.html").as_uri())
    tab.emulate_media(media=media)
    plot, panel = (tab.locator(each).bounding_box() for each in ("figure", "aside"))
    assert plot["y"] + plot["height"] <= panel["y"]
    for _ in range(3):
        tab.keyboard.press("ArrowDown")
        part = tab.locator(".current").bounding_box()
        assert 0 <= part["y"] <= 360 - part["height"]


def test_search_finds_logins_and_says_when_nothing_matches(tab, classroom):
    roster = "Student,ID,SIS User ID,SIS Login ID,Section,k-means lab (7)\n"
    roster += '"Lee, Ann",11,A0042,alee7,1,\n"Chan, Bo",12,A0043,bchan,1,'
    classroom.run({"leeann_11_1_cluster.py": "# one", "chanbo_12_2_cluster.py": "# two"}, roster=roster)
    tab.goto((classroom.out / "index.html").as_uri())
    for words, found in {"ALEE7": 1, "a0043": 1, "a004": 2, "nobody": 0}.items():
        tab.get_by_role("searchbox").fill(words)
        assert (tab.locator("tbody tr:visible").count(), tab.is_visible("#no-match")) == (found, not found)
    assert tab.inner_text("#no-match") == "No student matches “nobody”."


def test_feedback_has_the_times_and_both_totals_under_the_labs_title(tab, classroom):
    toml = 'assignment = "Lab 6"\nout_of = 20\ndue = 2027-03-04T17:00:00Z\nlate.percent_per_day = 10'
    marks = "student,submitted,final,comment\nann,2027-03-05 18:00 UTC,,\nbo,2027-03-04 12:00 UTC,50,Agreed by email."
    classroom.run({"ann/cluster.py": "# one", "bo/cluster.py": "# two"}, adjust=marks, toml=toml)
    tab.goto(classroom.feedback("ann").as_uri())
    assert texts(tab, "#total, #timing b") == ["80 / 100 16 / 20 in the gradebook", "-20"]
    assert all(time in tab.inner_text("#timing") for time in ("18:00", "17:00", "20%"))
    tab.goto(classroom.feedback("bo").as_uri())
    assert texts(tab, "#total, #staff .sentence") == ["50 / 100 10 / 20 in the gradebook", "Agreed by email."]
    for path in (*classroom.out.glob("*.html"), classroom.feedback("ann"), classroom.staff_page("ann")):
        assert "<title>Lab 6: " in (html := path.read_text("utf-8")) and "k-means lab" not in html


def test_crashes_are_told_apart_by_their_messages(config):
    def failed(task, finding):
        return Verdict(f"{task}.works", task, task, "It works.", False, 1, Outcome.FAILED, finding, points=2)

    def crash(message):
        return Finding("crash-TypeError", f"Your code raised TypeError: {message}\nat line 3", crashed=True)

    tally = Tally(config)
    for name, verdicts in {
        "Ann": (failed("start", Finding("a", title="Sets a seed")), failed("start", crash("x"))),
        "Bo": (failed("start", crash("x")), failed("start", crash("x")), failed("settle", crash("x"))),
        "Cy": (failed("start", crash("y")), failed("settle", crash("x")), failed("map", Finding("map.ties"))),
    }.items():
        tally.add(Grade(Student(name, name), name), Result(verdicts, sources={"cluster.py": ""}))
    assert [(m.where, m.title, len(m.grades), m.lost) for m in tally.mistakes] == [
        ("start", "Raises TypeError: x", 2, 6),
        ("settle", "Raises TypeError: x", 2, 4),
        ("map", "Fails “It works.”", 1, 2),
        ("start", "Raises TypeError: y", 1, 2),
        ("start", "Sets a seed", 1, 2),
    ]


def test_bands_cover_the_scores_that_occur():
    assert bands([0, 9.99, 10, 20], 20)[::3] == [(0, 2, 1), (6, 8, 0), (12, 14, 0), (18, 20, 1)]
    assert bands([75, 80, 99.5, 100], 75)[7:] == [(70, 80, 1), (80, 90, 1), (90, 100, 2)]
    assert bands([], 0) == [(0, 1, 0)]
