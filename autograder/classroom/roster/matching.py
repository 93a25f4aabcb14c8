"""Ties each submission to a person on the class list: by id, then email, then name, and never by a guess."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

from autograder.classroom import flags
from autograder.classroom.roster.class_list import ClassList, Person
from autograder.classroom.students import Download, Site, Student, Upload
from autograder.errors import LabError

# These sites put their own number for a student in the download. It is not the institution's id.
OWN_NUMBERS = (Site.CANVAS, Site.MOODLE, Site.BRIGHTSPACE)


class _Evidence(IntEnum):
    """When two submissions point to one person, the one with the lower value wins."""

    ID = 0
    EMAIL = 1
    NAME = 2
    GROUP = 3


@dataclass(frozen=True)
class _Match:
    people: dict[Person, _Evidence]
    doubtful: frozenset[Person] = frozenset()  # The work may be from any of these.
    group: str = ""  # The group's name, if the work is a group's.


def match(download: Download, class_list: ClassList) -> Download:
    """Return the download with true names, with groups' members, and with the people who have no upload."""
    index = _Index(class_list, download.site)
    matches = {student: index.match(student) for student in download.submitters}
    claims = defaultdict(list)
    for student, found in matches.items():
        for person, evidence in found.people.items():
            claims[person].append((evidence, student))
    owners = {}
    for person, rivals in claims.items():
        best = min(evidence for evidence, _ in rivals)
        if len(winners := [student for evidence, student in rivals if evidence == best]) == 1:
            owners[person] = winners[0]
    doubtful = {*claims, *(person for found in matches.values() for person in found.doubtful)}
    if not doubtful:
        raise LabError(f"{class_list.table.path}: nobody in the download is on this class list. Is it the right one?")

    labels = download.labels()

    def members(student: Student) -> Iterator[Student]:
        found = matches[student]
        people = [person for person in found.people if owners.get(person) is student]
        if not people:
            yield student.flagged(flags.UNCERTAIN_MATCH if found.people or found.doubtful else flags.NOT_ON_LIST)
        for person in people:
            yield _named(student, labels[student], person, found, download.site)

    def matched(upload: Upload) -> Upload:
        students = tuple(member for student in upload.students for member in members(student))
        return replace(upload, students=students, group=upload.group or matches[upload.students[0]].group)

    has_canvas_ids = any(student.canvas_id for student in download.submitters)  # The id column keeps to one kind.
    absent = [
        replace(_from_list(person), id=(has_canvas_ids and person.site_id) or person.id).flagged(
            flags.UNCERTAIN_MATCH if person in doubtful else flags.NOTHING_HANDED_IN
        )
        for person in class_list.people
        if person not in owners
    ]
    return replace(download, uploads=list(map(matched, download.uploads)), absent=absent)


def _from_list(person: Person) -> Student:
    name = person.name or person.email or person.id
    given, _, family = person.name.rpartition(" ")
    aliases = (*person.ids, person.site_id, f"{family}, {given}")
    key = f"list:{person.key}:{person.name}"
    return Student(key, name, person.id, person.email, aliases=aliases, row=person.row, group=person.group)


def _named(student: Student, label: str, person: Person, found: _Match, site: Site | None) -> Student:
    """Combine what the download and the list know. The download's key stays, so the student keeps their folder."""
    listed = _from_list(person)
    by_group = found.people[person] is _Evidence.GROUP
    other_member = by_group and _Evidence.ID in found.people.values()
    own_id = "" if by_group or site is Site.BRIGHTSPACE else student.id
    named = replace(
        student,
        key=f"{student.key}/{listed.key}" if by_group else student.key,
        name=person.name or (listed.name if by_group else student.name),
        id=own_id or listed.id,
        email=student.email or listed.email,
        flags=tuple(flag for flag in student.flags if flag not in (flags.GROUP_UNKNOWN, flags.UNCERTAIN_MATCH)),
        aliases=(*listed.aliases, listed.email, student.name, *(() if by_group else (label, student.id))),
        row=person.row,
        group=person.group or student.group,
        canvas_id=student.canvas_id and (person.site_id if other_member else student.canvas_id),
    )
    members_unknown = found.group and found.group != person.group and not by_group
    return named.flagged(flags.GROUP_UNKNOWN) if members_unknown else named


class _Index:
    """Looks people up by everything that a download may say about them."""

    def __init__(self, class_list: ClassList, site: Site | None) -> None:
        self.site, self.plain, self.same_site = site, class_list.site is None, class_list.site is site
        self.site_ids, self.ids, self.exact_names, self.names, self.groups = (
            defaultdict[str, set[Person]](set) for _ in range(5)
        )
        for person in class_list.people:
            if site is class_list.id_site:
                self.site_ids[_id(person.site_id)].add(person)
            for id in (*person.ids, person.email, person.name):  # A list of one column may hold ids or addresses.
                self.ids[_id(id)].add(person)
            self.exact_names[person.name.casefold()].add(person)
            for spelling in _spellings(person):
                self.names[spelling].add(person)
            self.groups[_squashed(person.group)].add(person)
        self.ungrouped = self.groups.pop("", set()) if any(self.groups) else set()
        for lookup in (self.site_ids, self.ids, self.exact_names, self.names, self.groups):
            lookup.pop("", None)

    def match(self, student: Student) -> _Match:
        by_name = self.names[_squashed(student.name)]
        group = self.groups[_squashed(student.name)]
        by_number = self._by_number(student, group)
        if len(by_number) == 1:
            [person] = by_number
            # Canvas gives a group's work under the group's name and the id of one member.
            if self.site is Site.CANVAS and person.name and person not in self.names[_squashed(student.name)]:
                return self._group(group if person in group else set(), student.name, person)
            return _Match({person: _Evidence.ID})
        if self.site is Site.MOODLE and not student.id:
            group = group or self.ungrouped
        if group and not by_name:
            return self._group(group, student.name)
        by_id = by_number if self.site in OWN_NUMBERS else self.ids[_id(student.id)]
        if student.id and (self.site_ids or (self.same_site and self.site is Site.BLACKBOARD)):
            by_name = by_name if by_id else set()  # If the site's own list lacks this id, a namesake is someone else.
        if self.site is None and not by_name:  # A folder may be named by a username or an address.
            by_id = self.ids[_id(student.name)]
        by_email = self.ids[_id(student.email)]
        if by_name and not by_id and not by_email:  # The exact spelling decides only when nothing better does.
            by_name = self.exact_names.get(student.name.casefold()) or by_name
        evidence = {_Evidence.ID: by_id, _Evidence.EMAIL: by_email, _Evidence.NAME: by_name}
        return _agreed({kind: people for kind, people in evidence.items() if people})

    def _by_number(self, student: Student, group: set[Person]) -> set[Person]:
        """Return whom the site's own number for this student stands for."""
        if self.site not in OWN_NUMBERS:
            return set()
        name = _squashed(student.name)
        people, named = self.site_ids.get(_id(student.id), set()), self.names[name]
        if self.site is Site.MOODLE and (group or flags.GROUP_UNKNOWN in student.flags):
            people = people & named  # A group's id can equal a participant's.
        elif self.site is Site.MOODLE and name != "participant":
            people = {person for person in people if person in named or name.endswith(_squashed(person.name))}
        if not people and self.plain:  # A plain list's ids may be the site's, which the name has to confirm.
            people = self.ids[_id(student.id)] & (named | group if self.site is Site.CANVAS else named)
        return people

    @staticmethod
    def _group(members: set[Person], name: str, submitter: Person | None = None) -> _Match:
        """Match work to a group's members, and to the one who sent it if the download names them."""
        people = dict.fromkeys(sorted(members, key=lambda person: person.row), _Evidence.GROUP)
        if len({person.group for person in people}) > 1:  # Two groups' names differ only in case or punctuation.
            own = submitter.group if submitter else name
            people = {person: evidence for person, evidence in people.items() if person.group == own}
        name = next((person.group for person in people), "") or name
        return _Match(people | ({submitter: _Evidence.ID} if submitter else {}), frozenset(members), name)


def _agreed(evidence: dict[_Evidence, set[Person]]) -> _Match:
    """Return the one person whom all the evidence fits. A name cannot overrule an id and an email that agree."""
    if not evidence:
        return _Match({})
    if len(evidence) == 3 and len(evidence[_Evidence.ID] & evidence[_Evidence.EMAIL]) == 1:
        del evidence[_Evidence.NAME]
    if len(people := set.intersection(*evidence.values())) == 1:
        return _Match({people.pop(): min(evidence)})
    return _Match({}, frozenset(people or set.union(*evidence.values())))


def _id(text: str) -> str:
    return text.casefold().lstrip("0")


def _squashed(name: str) -> str:
    """Keep only the letters and digits, without case or accents."""
    return "".join(_words(name))


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name).casefold()
    return re.findall(r"[^\W_]+", "".join(letter for letter in letters if not unicodedata.combining(letter)))


def _spellings(person: Person) -> Iterator[str]:
    """Yield the squashed forms of a name that a download may have."""
    # The family name may come first, and Canvas may drop the letters that are not ASCII.
    ascii_only = re.sub(r"[^\x00-\x7f]", "", person.name)
    for words in (_words(person.name), _words(ascii_only)):
        yield from ("".join(words[start:] + words[:start]) for start in range(len(words)))
    # Brightspace may put the username before the name, and Moodle the group.
    yield from (_squashed(f"{prefix} {person.name}") for prefix in (*person.ids, person.group) if person.name)
