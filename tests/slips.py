"""Makes slips in right code. Each is the reverse of an edit that a repair may make, but none uses the repair's code."""

import ast
import difflib
import keyword
import re

from autograder.audit.catalogue import changed
from autograder.harness.submission import Submission
from autograder.harness.worker.edits import Kind, words

# Right solutions, by the blocks in which they differ from the reference.
STYLES = {
    "reference": {},
    "beginner": {
        "start": """
pool = list(values)
labels = []
while len(labels) < k:
    labels.append(pool.pop(random.randint(0, len(pool) - 1)))""",
        "map": """
best = 0
least = float("inf")
for i in range(len(self._labels)):
    gap = self._dist(value, self._labels[i])
    if gap < least:
        least = gap
        best = i
return best""",
        "relabel": """
for i in range(self.k):
    if len(self._clusters[i]) > 0:
        self._labels[i] = self._mean(self._clusters[i])""",
        "settle": """
done = False
while not done:
    self.relabel()
    if self.recluster() == 0:
        done = True""",
        "variance": """
total = 0
count = 0
for i in range(self.k):
    for value in self._clusters[i]:
        total = total + self._dist(value, self._labels[i]) ** 2
        count += 1
return total / count""",
        "variance_by_k": """
table = []
for k in ks:
    found = []
    for _ in range(tries):
        found += [Clustering(values, k, dist, mean).variance]
    table.append(min(found))
return table""",
    },
    "helpers": {
        "top": "import math",
        "slots": {"_moves": "0"},
        "methods": """
def _gaps(self, value):
    return [self._dist(label, value) for label in self.labels]""",
        "map": """
gaps = self._gaps(value)
return min(range(self.k), key=lambda index: gaps[index])""",
        "relabel": """
for index, cluster in enumerate(self._clusters):
    if not cluster:
        continue
    self._labels[index] = self._mean(cluster)""",
        "recluster": """
self._moves = 0
for index, cluster in enumerate(self.clusters):
    for value in cluster:
        target = self.map(value)
        if target != index:
            self._clusters[index].remove(value)
            self._clusters[target].append(value)
            self._moves += 1
return self._moves""",
        "settle": """
while True:
    self.relabel()
    if self.recluster() == 0:
        break""",
        "variance": """
pairs = [(value, index) for index in range(self.k) for value in self._clusters[index]]
return math.fsum(self._gaps(value)[index] ** 2 for value, index in pairs) / len(pairs)""",
    },
}

NAME = r"(?<![\w.\"'])[a-z_]\w*\b(?![\"'])"
# Each kind of edit, with patterns in right code and the slips that they become.
REWRITES = {
    Kind.SPELLING: [
        (NAME, r"\g<0>z"),
        (r"(?<=\.)[a-z_]\w+", r"\g<0>z"),
        (r"self\._?(?=\w+)", ""),
        (r"(?<=self\.)_", ""),
    ],
    Kind.PUNCTUATION: [(r"(?<== 0)$", ","), (r":$", ""), (r"[)\]]", ""), (r"[(\[]", ""), (r",", ""), (r'"', "")],
    Kind.SPACING: [(r'"inf"', '"in f"')],
    Kind.ARGUMENT: [(r"self\.\w+\((?!\))", r"\g<0>self, ")],
    Kind.STRING: [(r'\bf"', '"')],
    Kind.PRINT: [(r"return (.*)", r"print(\1)"), (r"^(\s*)print\((.*)\)$", r"\1return \2")],
    Kind.RESULT: [(r"return (.*)", r"\1")],
    Kind.OPERATOR: [(r"\bnot ", ""), (r"\b(if|while) (?!not)", r"\1 not "), (r" \+= 1$", "++"), (r"\+=", "=+")],
    Kind.KEYWORD: [(r"\breturn\b", "retrun"), (r"\bfor\b", "For")],
    Kind.VALUE: [
        (r'float\("inf"\)', "9999"),
        (r'float\("inf"\)', "0"),
        (r"(?<![\w.:])\d+(?![\w.])", lambda match: str(int(match[0]) + 1)),
        (r"(?<![\w.:])[1-9]\d*(?![\w.])", lambda match: str(int(match[0]) - 1)),
    ],
    Kind.SWAP: [(r"(?<=\()([\w.]+), ([\w.]+)(?=[,)])", r"\2, \1"), (r"for (\w+), (\w+)", r"for \2, \1")],
    Kind.BRACKETS: [(r"(?<=\w)\(\)", ""), (r"self\.(k|labels|clusters)\b", r"\g<0>()"), (r"(?<=\w)\[(\w+)\]", r"(\1)")],
    Kind.OFFSET: [
        (r"range\(([\w.]+|len\([\w.]+\))\)", r"range(\1 - 1)"),
        (r" - 1\b", ""),
        (r"\[(i|index)\]", r"[\1 + 1]"),
    ],
    Kind.CALL: [(r"\b(?:enumerate|list|range)\(([\w.]+)\)", r"\1"), (r"range\(len\(([\w.]+)\)\)", r"range(\1)")],
}
NEIGHBOURS = {Kind.OPERATOR: words.OPERATORS, Kind.KEYWORD: words.KEYWORDS, Kind.NAME: words.NAMES}


def slips(style, written):
    """Yield each slip's task, kind, changed lines and submission. `written` has each task's file and lines."""
    files, seen = changed(**STYLES[style]).files, set()
    for task, (file, numbers) in written.items():
        lines = files[file].decode().split("\n")
        for kind, new in _in_task(lines, numbers):
            if (source := "\n".join(new).encode()) not in seen and new != lines:
                seen.add(source)
                difference = [
                    line for line in difflib.unified_diff(lines, new, n=0) if re.match(r"[-+](?![-+]{2})", line)
                ]
                yield task, kind, "\n".join(difference), Submission({**files, file: source})


def _in_task(lines, numbers):
    tree = ast.parse("\n".join(lines))
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        own = [number for number in numbers if function.lineno <= number <= function.end_lineno]
        for number in own:
            for kind, line in _in_line(lines[number - 1], function):
                yield kind, [*lines[: number - 1], line, *lines[number:]]
        if own:
            yield from _in_function(lines, function, own)


def _in_line(line, function):
    def each(pattern, new):
        for match in re.finditer(pattern, line):
            if not (pattern == NAME and keyword.iskeyword(match[0])):
                yield line[: match.start()] + (new(match) if callable(new) else match.expand(new)) + line[match.end() :]

    for kind, rewrites in REWRITES.items():
        yield from ((kind, slip) for rewrite in rewrites for slip in each(*rewrite))
    for kind, groups in NEIGHBOURS.items():
        for group in map(str.split, groups):
            for word in group:
                pattern = rf"\b{word}\b" if word.isalnum() else rf"(?<= ){re.escape(word)}(?= )"
                yield from ((kind, slip) for other in group for slip in each(pattern, other))
    variables = sorted(
        {
            node.id
            for node in ast.walk(function)
            if isinstance(getattr(node, "ctx", None), ast.Store) and isinstance(node, ast.Name)
        }
    )
    for name, other in zip(variables, variables[1:] + variables[:1], strict=True):
        yield from ((Kind.NAME, slip) for slip in each(rf"(?<![\w.]){name}\b", other))
    yield from ((Kind.NAME, slip) for slip in each(r"self\._labels", "self._clusters"))
    yield from ((Kind.INDENTATION, slip) for slip in (f" {line}", line.lstrip()))


def _in_function(lines, function, own):
    def span(node):
        return slice(node.lineno - 1, node.end_lineno)

    def replaced(where, new):
        return [*lines[: where.start], *new, *lines[where.stop :]]

    if function.name != "__init__" and "self" in (header := lines[function.lineno - 1]):
        yield Kind.HEADER, replaced(slice(function.lineno - 1, function.lineno), [re.sub(r"self(, )?", "", header)])
    if function.name[0] != "_" and function.col_offset:
        yield (
            Kind.INDENTATION,
            replaced(
                whole := slice(span(function).start - len(function.decorator_list), function.end_lineno),
                [line[4:] for line in lines[whole]],
            ),
        )
    if any("self._moves" in lines[number - 1] for number in own):
        without = [line.replace('"_moves", ', "") for line in lines]
        yield Kind.SLOT, [line for number, line in enumerate(without, 1) if number in own or "self._moves" not in line]
    for old, hiding in (("distances", "min"), ("squares", "sum")):
        if any(f"{old} =" in lines[number - 1] for number in own):
            yield Kind.RENAMING, [line.replace(old, hiding) if n in own else line for n, line in enumerate(lines, 1)]
    for module in ("math", "random"):
        if any(f"{module}." in lines[number - 1] for number in own):
            yield Kind.IMPORT, [line for line in lines if line != f"import {module}"]
    for parent in (
        node for node in ast.walk(function) if isinstance(node, (ast.FunctionDef, ast.For, ast.While, ast.If))
    ):
        block = [node for node in parent.body if node.lineno in own]
        for earlier, node in zip([None, *block], block, strict=False):
            text, margin = lines[span(node)], " " * node.col_offset
            if earlier:
                both = slice(earlier.lineno - 1, node.end_lineno)
                yield Kind.ORDER, replaced(both, text + lines[span(earlier)])
            if isinstance(earlier, (ast.For, ast.While, ast.If)):
                yield Kind.INDENTATION, replaced(span(node), [f"    {line}" for line in text])
            if earlier and node is parent.body[-1] and parent is not function:
                yield Kind.INDENTATION, replaced(span(node), [line[4:] for line in text])
            if isinstance(node, ast.AugAssign):
                yield Kind.CONDITION, replaced(span(node), [f"{margin}if self.k > 2:", f"    {text[0]}"])
            if isinstance(node, (ast.Expr, ast.AugAssign)):
                yield Kind.REMOVAL, replaced(span(node), text * 2)
            if node is parent.body[-1] and isinstance(parent, (ast.For, ast.While)):
                yield Kind.REMOVAL, replaced(span(node), [*text, f"{margin}break"])
            if re.fullmatch(r"\s*\w+ = (0|\[\]|False)", text[0]):
                yield Kind.FIRST_VALUE, replaced(span(node), [])
            if re.fullmatch(r"\s*return \w+", text[0]) and earlier:
                yield Kind.RETURN, replaced(span(node), [])
