"""What each course site does with an uploaded file, by its documented rules. It imports nothing of the kit.

Each function asserts that the site would accept the file, and returns what the site would then hold or deliver.
"""

import csv
import io
import re
import zipfile


def rows(data):
    text = data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8-sig")
    table = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t" if "\t" in text else ","))
    assert len({len(row) for row in table}) == 1
    return table


def only_column_changed(export, upload, heading):
    """Each uploaded cell outside the lab's column is as it was exported."""
    (old_headings, before), (headings, after) = _records(export), _records(upload)
    assert headings == [name for name in old_headings if name in headings]
    others = [name for name in headings if name != heading]
    exported = [[record[name] for name in others] for record in before]
    assert all([record[name] for name in others] in exported for record in after)


def _records(data):
    headings, *others = rows(data)
    return headings, [dict(zip(headings, row, strict=True)) for row in others]


def canvas_import(data, assignment_id):
    """An empty cell counts as a change, so every row's cell is returned."""
    headings, records = _records(data)
    assert headings[:2] == ["Student", "ID"] and "Section" in headings[2:5]
    # The import applies every assignment's column that the file has.
    [column] = [heading for heading in headings if heading.endswith(")")]
    assert column.endswith(f" ({assignment_id})")
    assert records[0]["Student"].strip() == "Points Possible"
    assert all(re.fullmatch(r"|EX|\d+(\.\d+)?", record[column]) for record in records)
    return {record["ID"]: record[column] for record in records[1:]}


def moodle_import(data):
    """Grades that are empty, negative or above the maximum are skipped."""
    data.decode("utf-8")
    headings, records = _records(data)
    assert {"Identifier", "Grade", "Last modified (grade)"} <= set(headings) and "Feedback comments" not in headings
    return {
        re.fullmatch(r"Participant (\d+)", record["Identifier"])[1]: record["Grade"]
        for record in records
        if record["Grade"] and 0 <= float(record["Grade"]) <= float(record["Maximum Grade"])
    }


def blackboard_import(data, column_id):
    headings, records = _records(data)
    [column] = [heading for heading in headings if heading.endswith(f"|{column_id}")]
    return {record["Username"]: record[column] for record in records}


def brightspace_import(data, item):
    headings, records = _records(data)
    assert headings[0] in ("OrgDefinedId", "Username") and headings[-1] == "End-of-Line Indicator"
    assert {record[headings[-1]] for record in records} == {"#"}
    [column] = [heading for heading in headings if heading.startswith(f"{item} Points Grade")]
    return {record[headings[0]].lstrip("#"): record[column] for record in records}


def canvas_reupload(files, attachments):
    """attachments maps (user id, file id) to that file's name. Return the text that each user can open."""
    received = {}
    for name, data in files.items():
        assert "/" not in name
        user, file = [piece for piece in name.split("_") if piece.isdigit()][:2]
        assert user not in received
        own_name = attachments[user, file]
        if own_name.endswith(".zip"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                assert archive.namelist() == ["feedback.html"]
                data = archive.read("feedback.html")
        else:
            assert own_name.endswith((".py", ".txt")) and b"<html" not in data
        received[user] = data.decode()
    return received


def moodle_feedback(files):
    """Return the page that each participant or group id receives."""
    ids = [re.fullmatch(r"[^_/]+_(\d+)_assignsubmission_file_/feedback\.html", name)[1] for name in files]
    assert len(set(ids)) == len(ids)
    return {id: data.decode() for id, data in zip(ids, files.values(), strict=True)}
