"""A lab of four functions and 20 cases, written for the kit and for Otter, with model-written submissions."""

import textwrap

from uploads import as_folder

# Each function's right body, a slip in it as the old and the new text, and a wrong idea.
FUNCTIONS = {
    "add": (
        "result = 0\nfor item in items:\n    result += item\nreturn result",
        ("result += item", "result =+ item"),
        "result = 0\nfor item in set(items):\n    if item > 0:\n        result += item\nreturn result",
    ),
    "largest": (
        "best = items[0]\nfor item in items:\n    if item > best:\n        best = item\nreturn best",
        ("\nreturn best", "\n    return best"),
        "best = 0\nfor place in range(1, len(items)):\n    if items[place] > items[place - 1]:\n"
        "        best = items[place]\nreturn best",
    ),
    "evens": (
        "found = []\nfor item in items:\n    if item % 2 == 0:\n        found.append(item)\nreturn found",
        ("found.append", "fuond.append"),
        "found = []\nfor place in range(0, len(items), 2):\n    found.append(items[place])\nreturn found",
    ),
    "distinct": (
        "seen = []\nfor item in items:\n    if item not in seen:\n        seen.append(item)\nreturn seen",
        ("not in seen:", "not in seen"),
        "seen = []\nfor item in items:\n    if items.count(item) == 1:\n        seen.append(item)\nreturn seen",
    ),
}
INPUTS = [[1], [2, 1], [3, 4, 3], [5, -2, 8, 8], list(range(9, 0, -1))]


def source(form="{}", **bodies):
    own = {name: form.format(bodies.get(name, right)) for name, (right, _, _) in FUNCTIONS.items()}
    return "".join(f"def {name}(items):\n{textwrap.indent(body, '    ')}\n\n\n" for name, body in own.items())


def write(ours, otter):
    exec(source(), solved := {})
    files = {"lab.toml": 'lab = "."', "student/README.md": "# Lists", "right/lists.py": source()}
    files["solution/lists.py"] = source("# BEGIN SOLUTION\n{}\n# END SOLUTION")
    for name in FUNCTIONS:
        calls = [(f"{name}({items})", solved[name](items)) for items in INPUTS]
        checks = (f"def test_{n}(lists): assert lists.{call} == {want}\n" for n, (call, want) in enumerate(calls))
        files[f"checks/public/test_{name}.py"] = "".join(checks)
        cases = [{"code": f">>> {call}\n{want}", "hidden": False} for call, want in calls]
        test = {"name": name, "points": 10, "suites": [{"type": "doctest", "cases": cases}]}
        as_folder(otter, {f"tests/{name}.py": f"OK_FORMAT = True\ntest = {test!r}\n".encode()})
    as_folder(ours, {name: text.encode() for name, text in files.items()})
    as_folder(otter, {"lists.py": source().encode()})


def submissions(size):
    """A third are right, a third have a slip, and a third a wrong idea. No two files are the same."""
    for number in range(size):
        name, (right, slip, idea) = list(FUNCTIONS.items())[number % len(FUNCTIONS)]
        body = [right, right.replace(*slip), idea][number % 3]
        yield {"lists.py": f"{source(**{name: body})}# Sample {number}\n".encode()}
