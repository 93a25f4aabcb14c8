"""A Canvas download: loose files named name[_LATE]_userid_fileid_cluster-1.py."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial

from autograder.classroom.downloads.tree import Node, entries
from autograder.classroom.roster import Roster, Student, Upload, one_line

LAYOUT = "Canvas download"

NAME = re.compile(
    r"""(?P<name>.*?(?:_\d\d?(?=_\d+_\d+_))?)  # A group's name may end in a small number: team_2.
        (?P<late>(?:^|_)LATE)?
        (?:_(?P<id>\d+)|(?:^|(?<=^LATE)_)(?P<anonymous>anon_[^\W_]{5}))
        _(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)""",
    re.VERBOSE | re.DOTALL,
)
REUPLOAD = re.compile(r"-\d+(?=\.\w+$)")


def read(nodes: list[Node]) -> Roster | None:
    by_user, others = defaultdict(list), []
    for node in nodes:
        if (node.file or node.children) and (match := NAME.fullmatch(node.name)):
            by_user[match["id"] or match["anonymous"]].append((match, node))
        else:
            others.append(node)
    named = [node for files in by_user.values() for _, node in files]
    if not any(node.file for node in named) or len(named) < sum(node.is_container for node in others):
        return None
    shared_ids = any(len({match["name"] for match, _ in files}) > 1 for files in by_user.values())
    if shared_ids and all(node.is_container for node in named):
        return None  # Zips that were named by hand, such as alice_2027_01_lab.zip and bob_2027_01_lab.zip.
    uploads = [_upload(user, files) for user, files in by_user.items()]
    return Roster(LAYOUT, uploads, [node.stray() for node in others])


def _upload(user: str, files: list[tuple[re.Match[str], Node]]) -> Upload:
    """The newest upload of each name gets that name. Older ones lie deeper, so that they rank lower."""
    files.sort(key=lambda file: int(file[0]["upload"] or 0), reverse=True)
    renamed: dict[str, Node] = {}
    for match, node in files:
        name = REUPLOAD.sub("", match["file"] or node.name)
        name = f"earlier upload {match['upload']}/{name}" if name in renamed else name
        renamed[name] = replace(node, name=name)
    newest = files[0][0]
    flags = ("late",) if any(match["late"] for match, _ in files) else ()
    student = Student(f"canvas:{user}", one_line(newest["name"]) or user, newest["id"] or "", flags=flags)
    return Upload((student,), partial(entries, list(renamed.values())))
