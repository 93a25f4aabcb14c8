import re

import pytest

from autograder import paths
from autograder.config import load
from autograder.errors import LabError
from autograder.release import contents, handout

TEMPLATE = (paths.STUDENT / "README.md").read_text("utf-8")
COURSE = """
course = "CS <b>1</b> *"
python = "3.11"
extras = "bonus"
slip_percent = 10
out_of = 20
timezone = "America/New_York"
due = 2027-03-04T23:59:00
attempt = "best"
points = { init = 50, map = 1 }
limits = { seconds = 2, megabytes = 99 }
late = { percent_per_day = 10, grace_minutes = 15, max_percent = 50, cutoff_days = 5 }

[manual]
comment = 3
style.points = 5
style.rubric.names = { points = -2, text = "Names such as a|b or <i>x</i> say nothing." }
"""


def made(tmp_path, settings):
    """The handout on one line, and its page."""
    (tmp_path / "lab.toml").write_text(settings)
    files = contents.student(load(tmp_path / "lab.toml"))
    return " ".join(files["README.md"].decode().split()), files["handout.html"].decode()


def from_text(config, text):
    return handout.markdown(config, {"README.md": text.encode()})


def test_the_handout_follows_lab_toml(tmp_path):
    text, page = made(tmp_path, COURSE)
    assert re.findall(r"([\d.]+ points?)\. Check", text)[:3] == ["20 points", "1 point", "15 points"]
    for phrase in (
        *("extras are a bonus", "2 CPU seconds, or 10", "99 MB", "Python 3.11", "less 10% of the task's points"),
        *(
            "| Task 5: `settle`, in the part `init` | 30 |",
            "| Marked by hand: style | 5 | | **Total** | **94** |",
            "a bonus | +5 |",
        ),
        *("Due: Thursday 4 March 2027", "15 minutes", "10% of its score, up to 50%", "5 days late", "best attempt"),
        *("**comment** by hand, out of 3.", "**style** by hand, out of 5.", "and so does `check.py`"),
    ):
        assert phrase in text
    assert text.count("out of 20") == 1
    assert "<td>Names such as a|b or &lt;i&gt;x&lt;/i&gt; say nothing.</td>" in page
    assert "Course: CS &lt;b&gt;1&lt;/b&gt; *" in page and 'src="data:image/png;base64,' in page
    assert all(f'id="{target}"' in page for target in re.findall(r'href="#(.*?)"', page))


def test_it_promises_nothing_that_the_course_does_not_give(tmp_path):
    text, _ = made(tmp_path, "slip_percent = 100")
    assert not re.search("small slip|Due|Deadline|scaled|teaching staff", text) and "**100**" in text


def test_the_contents_come_first_and_name_every_section(config):
    top, *sections = from_text(config, TEMPLATE).split("\n## ")
    assert re.findall(r"(?m)^- \[(.*?)\]", top) == [section.partition("\n")[0] for section in sections]
    assert "[Task 2: map](#task-2-map)" in top


def test_the_kits_own_handout_takes_its_figures_from_the_settings():
    assert not re.findall(r"\d\s*(?:points?|CPU seconds?|MB)\b|Python\s+3\.\d+", TEMPLATE)


def test_an_instructors_own_figures_stay(config):
    sentence = "The distance between 2 points needs Python 3.8 and 1 MB."
    assert sentence in from_text(config, f"{TEMPLATE}\n{sentence}")


def test_plain_markdown_keeps_its_braces_and_gets_the_sections_that_it_lacks(config):
    text = from_text(
        config, "# Sets\n\nReturn `{{1, 2}}` or f'{{x}} {#'.\n\n## Setting Up\n\nAsk us.\n\n## A\n\n## A\n"
    )
    assert "Return `{{1, 2}}` or f'{{x}} {#'." in text and "- [A](#a)\n- [A](#a-1)\n" in text
    assert re.findall(r"(?m)^## (\w+)", text) == ["Setting", "A", "A", "Finding", "Rules", "How", "Handing"]


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('{{ task("map") }}', "", "has no section for map"),
        ('task("map")', 'task("mop")', "describes 'mop'"),
        ("{{ course }}", "{{ corse }}", "'corse' is undefined"),
        ("{{ course }}", "{{1: 2}: 3}", "line 3: .* go between {% raw %}"),
    ],
)
def test_a_mistake_in_the_template_stops_the_build(config, old, new, problem):
    with pytest.raises(LabError, match=problem):
        from_text(config, TEMPLATE.replace(old, new))
