"""Ties each name in a download to a person on the class list: by id, then email, then name, and never by a guess."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from autograder.classroom import flags
from autograder.classroom.roster import names
from autograder.classroom.roster.class_list import ClassList, Person
from autograder.classroom.roster.names import squashed
from autograder.classroom.students import Site, Student

# These sites put their own number for a student in the download. It is not the institution's id.
OWN_NUMBERS = (Site.CANVAS, Site.MOODLE, Site.BRIGHTSPACE)


class MatchedBy(IntEnum):
    """When two submissions point to one person, the one with the lower value wins."""

    ID = 0
    EMAIL = 1
    NAME = 2
    GROUP = 3


@dataclass(frozen=True)
class Match:
    people: dict[Person, MatchedBy]
    doubtful: frozenset[Person] = frozenset()  # The work may be from any of these.
    group: str = ""  # The group's name, if the work is a group's.


class Matcher:
    """Looks people up by everything that one site's downloads may say about them."""

    def __init__(self, class_list: ClassList, site: Site | None, senders: Sequence[Student]) -> None:
        self.site, self.plain, self.same_site = site, class_list.site is None, class_list.site is site
        self.site_ids, self.ids, self.usernames, self.exact_names, self.names, self.groups = lookups = [
            defaultdict[str, set[Person]](set) for _ in range(6)
        ]
        on_github = any(person.github for person in class_list.people)
        for person in class_list.people:
            if site is class_list.id_site:
                self.site_ids[_id(person.site_id)].add(person)
            for id in (*person.ids, person.email, person.name):  # A list of one column may hold ids or addresses.
                self.ids[_id(id)].add(person)
            for username in [person.github] if on_github else (*person.ids, person.email, person.name):
                self.usernames[username.casefold()].add(person)
            self.exact_names[person.name.casefold()].add(person)
            for spelling in names.spellings(person):
                self.names[spelling].add(person)
            self.groups[squashed(person.group)].add(person)
        self.ungrouped = self.groups.pop("", set()) if any(self.groups) else set()
        for lookup in lookups:
            lookup.pop("", None)
        unknown = [each.name for each in senders if not (self.ids[_id(each.name)] or self.names[squashed(each.name)])]
        self.prefix = "" if site else names.clone_prefix([name.casefold() for name in unknown], self.usernames)
        sent = {each.id for each in senders} | {squashed(each.name) for each in senders}
        self.without_upload = [
            person for person in class_list.people if sent.isdisjoint({person.site_id, *names.spellings(person)} - {""})
        ]

    def match(self, student: Student) -> Match:
        by_name = self.names[squashed(student.name)]
        group = self.groups[squashed(student.name)]
        by_number = self._by_number(student, group)
        if len(by_number) == 1:
            [person] = by_number
            # Canvas gives a group's work under the group's name and the id of one member.
            if self.site is Site.CANVAS and (person in group or self._may_be_group(student.name, person)):
                return self._group(group if person in group else set(), student.name, person)
            return Match({person: MatchedBy.ID})
        if self.site is Site.MOODLE and not student.id:
            group = group or self.ungrouped
        if group and not by_name:
            return self._group(group, student.name)
        by_id = by_number if self.site in OWN_NUMBERS else self.ids[_id(student.id)]
        if student.id and (self.site_ids or (self.same_site and self.site is Site.BLACKBOARD)):
            by_name = by_name if by_id else set()  # If the site's own list lacks this id, a namesake is someone else.
        if not by_name:
            by_id = by_id or self._by_id_in_name(student.name)
        by_email = self.ids[_id(student.email)]
        if by_name and not by_id and not by_email:  # The exact spelling decides only when nothing better does.
            by_name = self.exact_names.get(student.name.casefold()) or by_name
            if any(self._disagrees(student, person) for person in by_name):
                return Match({}, frozenset(by_name))
        evidence = {MatchedBy.ID: by_id, MatchedBy.EMAIL: by_email, MatchedBy.NAME: by_name}
        return _agreed({kind: people for kind, people in evidence.items() if people})

    def _may_be_group(self, name: str, person: Person) -> bool:
        if not person.name or person in self.names[squashed(name)]:
            return False
        # The other members of a group have no upload of their own.
        return bool(self.without_upload) and not names.is_another_name_of(name, person, self.without_upload)

    def _disagrees(self, student: Student, person: Person) -> bool:
        """Whether both have an address, or an id of the same kind. It is already known that none of them is equal."""
        ids = () if self.site in OWN_NUMBERS or not student.id else person.ids
        return bool(student.email and person.email) or any(id.isdigit() == student.id.isdigit() for id in ids)

    def _by_id_in_name(self, name: str) -> set[Person]:
        """A folder may be named by a username, or PREFIX-USERNAME. Brightspace may put an id before the name."""
        if self.site is None:
            is_clone = self.prefix and name.casefold().startswith(self.prefix)
            return self.ids[_id(name)] or (self.usernames[name.casefold()[len(self.prefix) :]] if is_clone else set())
        first = name.partition(" ")[0]
        return self.ids[_id(first)] if self.site is Site.BRIGHTSPACE and any(map(str.isdigit, first)) else set()

    def _by_number(self, student: Student, group: set[Person]) -> set[Person]:
        """Return whom the site's own number for this student stands for."""
        if self.site not in OWN_NUMBERS:
            return set()
        name = squashed(student.name)
        people, named = self.site_ids.get(_id(student.id), set()), self.names[name]
        if self.site is Site.MOODLE and (group or flags.GROUP_UNKNOWN in student.flags):
            people = people & named  # A group's id can equal a participant's.
        elif self.site is Site.MOODLE and name != "participant":  # Another assignment's worksheet has other numbers.
            renamed = {person for person in people if not named and names.is_another_name_of(student.name, person)}
            people = renamed | {person for person in people if person in named or name.endswith(squashed(person.name))}
        if not people and self.plain:  # A plain list's ids may be the site's, which the name has to confirm.
            people = {
                person
                for person in self.ids[_id(student.id)]
                if person in named
                or (self.site is Site.CANVAS and person in group)
                or (self.site is Site.CANVAS and not named and names.is_another_name_of(student.name, person))
            }
        return people

    @staticmethod
    def _group(members: set[Person], name: str, submitter: Person | None = None) -> Match:
        """Match work to a group's members, and to the one who sent it if the download names them."""
        people = dict.fromkeys(sorted(members, key=lambda person: person.row), MatchedBy.GROUP)
        if len({person.group for person in people}) > 1:  # Two groups' names differ only in case or punctuation.
            own = submitter.group if submitter else name
            people = {person: evidence for person, evidence in people.items() if person.group == own}
        name = next((person.group for person in people), "") or name
        return Match(people | ({submitter: MatchedBy.ID} if submitter else {}), frozenset(members), name)


def _agreed(evidence: dict[MatchedBy, set[Person]]) -> Match:
    """Return the one person whom all the evidence fits. A name cannot overrule an id and an email that agree."""
    if not evidence:
        return Match({})
    if len(evidence) == 3 and len(evidence[MatchedBy.ID] & evidence[MatchedBy.EMAIL]) == 1:
        del evidence[MatchedBy.NAME]
    if len(people := set.intersection(*evidence.values())) == 1:
        return Match({people.pop(): min(evidence)})
    return Match({}, frozenset(people or set.union(*evidence.values())))


def _id(text: str) -> str:
    return text.casefold().lstrip("0")
