"""Random keys, clicks, corrections, reloads and links in marking.html, checked against a plain model."""

import copy
import random
import shutil

import pytest

from classroom import browsers

SETTINGS = """
[manual.style]
points = 5
rubric.names = { points = -2, text = "Names do not say what they hold." }
rubric.prints = { points = -4, text = "Debugging prints are left in." }
[manual.design]
points = 40
"""
RUBRIC = {"names": ("q", 2), "prints": ("w", 4)}
NAMES = ["ann", "bo", "cy", "di"]
BOXES = {
    "style": '[data-subject="part style"] [name=mark]',
    "design": '[data-subject="part design"] [name=mark]',
    "points": '[data-subject="points"] [name=mark]',
    "map": '[data-subject="task map"] [name=mark]',
    "reason": '[data-subject="task map"] [name=text]',
    "comment": '[data-subject="comment"] [name=text]',
}
SHOWN = f"""({{
    student: document.querySelector("h1").textContent,
    broken: !document.querySelector("#problem").hidden,
    items: [...document.querySelectorAll("[data-item][aria-pressed=true]")].map(button => button.dataset.item),
    ...Object.fromEntries(Object.entries({BOXES}).map(([key, box]) => [key, document.querySelector(box).value.trim()])),
}})"""
# Each has the keys, and the text that they leave in the box.
TYPED = {
    "style": [("2.5", "2.5"), (".5", ".5"), ("0", "0"), ("3,25", "3,25"), (["1", "Backspace", "2"], "2")],
    "design": [("34", "34"), ("7", "7"), (["3", "ArrowLeft", "2"], "23"), (["4", "Backspace"], "")],
    "points": [("+8", "+8"), ("-1.5", "-1.5"), (["-", "Backspace"], "")],
}


def number(text):
    return float(text.replace(",", ".")) if text else None


class Marker:
    """Each step does something in the browser, and does to the model what a marker would expect of it."""

    def __init__(self, tab, classroom, seed):
        self.tab, self.classroom, self.rng = tab, classroom, random.Random(seed)
        self.marks = {name: dict.fromkeys(BOXES, "") | {"items": []} for name in NAMES}
        self.student, self.undoable, self.files, self.kept = NAMES[0], [], [], False
        classroom.run({f"{name}/cluster.py": f"# fail map {name}" for name in NAMES}, toml=SETTINGS)
        self.url = (classroom.out / "marking.html").as_uri()
        tab.goto(self.url)

    def give(self, **values):
        self.undoable.append((self.student, copy.deepcopy(self.marks)))
        self.marks[self.student] |= values

    def leave_box(self):
        self.tab.click("h1")

    def type_a_mark(self):
        box = self.rng.choice(list(TYPED))
        keys, text = self.rng.choice(TYPED[box])
        self.leave_box()
        self.tab.press(*["ArrowDown"] * 3, *["ArrowUp"] * (box == "style"), *keys)
        self.give(**{box: text}, **({"items": []} if box == "style" else {}))
        if self.rng.random() < 0.5:  # Or the cursor stays in the box, whatever comes next.
            self.tab.press("Enter")

    def mistype_a_mark(self):
        self.leave_box()
        self.tab.press(*["ArrowDown"] * 3, *self.rng.choice(["44", "3x", "1.."]), "Enter")
        self.tab.click(self.rng.choice(["#next", "#previous", "#save"]))
        assert self.tab.evaluate(SHOWN)["student"] == self.student
        self.tab.reload()
        assert "from 0 to 40" in self.tab.evaluate("document.querySelector('.invalid .problem').textContent")
        self.tab.press(*["ArrowDown"] * 3, "9", "Enter")
        self.marks[self.student]["design"], self.undoable = "9", []

    def think_again(self):
        self.leave_box()
        self.tab.press(*["ArrowDown"] * 3, "1", "2", "Escape")

    def click_a_mark(self):
        self.tab.click('[data-subject="part design"] [data-mark="40"]')
        self.tab.press("Enter")  # This must not press the button again.
        self.give(design="40")

    def switch_an_item(self):
        item = self.rng.choice(list(RUBRIC))
        if self.rng.random() < 0.5:
            self.tab.click(f"[data-item={item}]")
        else:
            self.leave_box()
            self.tab.press(RUBRIC[item][0])
        items = sorted({item} ^ set(self.marks[self.student]["items"]))
        self.give(items=items, style=str(max(0, 5 - sum(RUBRIC[each][1] for each in items))) if items else "")

    def comment(self):
        self.leave_box()
        self.tab.press(*(["e"] if self.kept else ["c", *"Say 2", "Enter"]))
        self.kept = True
        self.give(comment="" if self.marks[self.student]["comment"] else "Say 2")

    def set_a_task(self):
        if self.marks[self.student]["map"]:
            return
        if self.tab.evaluate("!document.querySelector('#other-tasks').hidden"):
            self.tab.click("#other-tasks")
        self.tab.click(BOXES["map"])
        self.tab.press(*"30", "Enter", *"Near", "Enter")
        self.give(map="30", reason="Near")
        self.undoable = []  # The points and the reason are undone one after the other.
        self.tab.reload()

    def undo(self):
        if self.undoable:
            self.tab.click("#undo")
            self.student, self.marks = self.undoable.pop()

    def move(self):
        distance = self.rng.choice([-1, 1])
        if self.rng.random() < 0.5:
            self.tab.click("#next" if distance > 0 else "#previous")
        else:
            self.leave_box()
            self.tab.press("ArrowRight" if distance > 0 else "ArrowLeft")
        self.student = NAMES[min(len(NAMES) - 1, max(0, NAMES.index(self.student) + distance))]

    def reload(self):
        self.tab.reload()
        self.undoable = []

    def follow_a_link(self):
        self.student, self.undoable = self.rng.choice(NAMES), []
        self.tab.goto(self.classroom.staff_page(self.student).as_uri())
        self.tab.goto(self.tab.evaluate("document.querySelector('nav a[href*=marking]').href"))

    def save_and_run(self):
        """Every file that was ever saved is passed, and the page is sometimes left as it was."""
        self.files.append(self.tab.save())
        self.undoable = []
        self.classroom.run(adjust=self.files, toml=SETTINGS)
        for name, row in self.classroom.gradebook.items():
            marks = self.marks[name]
            assert [number(row[part]) for part in ("style", "design")] == [
                number(marks[p]) for p in ("style", "design")
            ]
            assert (number(row["adjustment"]), row["comment"]) == (number(marks["points"]), marks["comment"])
            assert row["map"] == (marks["map"] or "0")
        if self.rng.random() < 0.7:
            self.tab.reload()

    def check(self):
        expected = self.marks[self.student] | {"student": self.student, "broken": False}
        shown = self.tab.evaluate(SHOWN)
        for values in (expected, shown):
            values |= {box: number(values[box]) for box in TYPED}
        assert shown == expected

    def play(self, steps):
        common = [self.type_a_mark, self.type_a_mark, self.switch_an_item, self.move, self.undo, self.comment]
        rare = [self.mistype_a_mark, self.think_again, self.click_a_mark, self.set_a_task]
        rare += [self.reload, self.follow_a_link, self.save_and_run]
        for step in [*self.rng.choices(common * 2 + rare, k=steps), self.save_and_run]:
            print(step.__name__)
            step()
            self.check()


@pytest.fixture(params=["chromium", "firefox"])
def any_tab(request, tmp_path):
    if request.param == "chromium":
        yield browsers.Chromium(request.getfixturevalue("tab"), tmp_path)
    elif program := shutil.which("firefox-esr") or shutil.which("firefox"):
        with browsers.firefox(program, tmp_path) as tab:
            yield tab
    else:
        pytest.skip("there is no firefox on PATH")


def test_the_saved_file_holds_what_the_page_showed(any_tab, classroom):
    Marker(any_tab, classroom, seed=type(any_tab).__name__).play(steps=70)
