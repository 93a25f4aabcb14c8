"""Works out who is in the class, and which attempts are theirs, from every download and the class list."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from autograder.classroom import flags, students
from autograder.classroom.folder.state import Attempt, KeptDownload
from autograder.classroom.roster.class_list import ClassList, Person
from autograder.classroom.roster.matching import Match, MatchedBy, Matcher
from autograder.classroom.students import IN_GROUP, Site, Student
from autograder.errors import LabError

SAME_FILES = "same files:"


@dataclass(frozen=True)
class Member:
    """A student of the class, with all that they have handed in."""

    student: Student
    attempts: list[Attempt]  # The earliest comes first.
    group_name: str = ""  # It is set if a download has their work under a group's name.
    key_without_work: str = ""  # The key that they had while they were only on the class list.

    @property
    def shares_files(self) -> bool:
        """Whether Canvas lists their files under other students' names too."""
        return self.student.group.startswith(SAME_FILES)


@dataclass(eq=False)
class _Sender:
    """A student or a group, as one site's downloads name them."""

    student: Student
    site: Site | None
    attempts: list[Attempt] = field(default_factory=list)
    downloads: set[int] = field(default_factory=set)
    match: Match = field(default_factory=lambda: Match({}))


def assemble(downloads: Sequence[KeptDownload], class_list: ClassList | None) -> list[Member]:
    senders = _senders(downloads)
    if class_list:
        return list(_with_class_list(senders, class_list))
    if unclear := [each[0].student.name for each in _under_several_ids(senders)]:
        raise LabError(
            f"These names have another id in each download, so they may be groups or namesakes: "
            f"{students.first_few(unclear)}. Pass Canvas's gradebook export with --roster, which tells them apart."
        )
    return [Member(sender.student, in_order(sender.attempts)) for sender in senders]


def in_order(attempts: Iterable[Attempt]) -> list[Attempt]:
    """Return one student's distinct attempts, the earliest first. Drop any without lab files, unless all lack them."""
    by_arrival = sorted(attempts, key=lambda attempt: (attempt.arrival, attempt.order))
    distinct = list({attempt.key: attempt for attempt in by_arrival}.values())
    distinct = [attempt for attempt in distinct if attempt.has_work] or distinct
    one_site = len({attempt.site for attempt in distinct}) == 1
    return sorted(distinct, key=lambda attempt: (attempt.order * one_site, attempt.arrival, attempt.order))


def _senders(downloads: Sequence[KeptDownload]) -> list[_Sender]:
    senders: dict[str, _Sender] = {}
    with_files = defaultdict(set)
    for number, download in enumerate(downloads):
        for attempt in download.attempts:
            for student in attempt.students:
                sender = senders.setdefault(student.key, _Sender(student, attempt.site))
                raised = {*sender.student.flags, *map(flags.named, attempt.flags)} - {flags.LATE}
                sender.student = replace(student, flags=tuple(sorted(raised)))
                sender.attempts.append(attempt)
                sender.downloads.add(number)
                if attempt.site is Site.CANVAS and attempt.order:
                    with_files[attempt.id].add(student.key)
    # Where Canvas grades a group's members singly, it lists the same files with the same ids under each member's name.
    for id, keys in with_files.items():
        for key in keys if len(keys) > 1 else ():
            senders[key].student = replace(senders[key].student, group=SAME_FILES + id)
    return list(senders.values())


def _under_several_ids(senders: Iterable[_Sender]) -> Iterator[list[_Sender]]:
    """Yield the senders who may be one group. Canvas lists a group once, under the id of whoever handed in last."""
    by_name = defaultdict(list)
    for sender in senders:
        if sender.site is Site.CANVAS:
            by_name[sender.student.name].append(sender)
    for same in by_name.values():
        downloads = [number for sender in same for number in sender.downloads]
        if len(same) > 1 and len(set(downloads)) == len(downloads):
            yield same


def _with_class_list(senders: list[_Sender], class_list: ClassList) -> Iterator[Member]:
    class_list = _with_groups(class_list, [sender.student.name for sender in senders if sender.site is Site.MOODLE])
    claims = defaultdict(list)
    for site in dict.fromkeys(sender.site for sender in senders):
        own = [sender for sender in senders if sender.site is site]
        matcher = Matcher(class_list, site, [sender.student for sender in own])
        for sender in own:
            sender.match = matcher.match(sender.student)
    for group in _under_several_ids(sender for sender in senders if sender.match.group):
        attempts = [attempt for sender in group for attempt in sender.attempts]
        for sender in group:
            sender.student, sender.attempts = replace(sender.student, group=sender.match.group), attempts
    for sender in senders:
        for person in sender.match.people:
            claims[person].append(sender)
    doubtful = {*claims, *(person for sender in senders for person in sender.match.doubtful)}
    if senders and not doubtful:
        raise LabError(
            f"{class_list.table.path}: nobody in the download is on this class list. Is it the right one? "
            'For work that is named after groups, it needs a column "Group".'
        )

    labels, matched = students.labels([sender.student for sender in senders]), set()
    # Students with work are shown with Canvas's id if it gave one, so those without work are too.
    has_canvas_ids = any(sender.student.canvas_id for sender in senders)
    for person in class_list.people:
        if own := [sender for sender in claims[person] if _wins(sender, claims[person], person)]:
            matched.update(own)
            yield _member(person, own, [labels[sender.student] for sender in own])
        else:
            absent = replace(_from_list(person), id=(has_canvas_ids and person.site_id) or person.id)
            yield Member(absent.flagged(flags.UNCERTAIN_MATCH if person in doubtful else flags.NOTHING_HANDED_IN), [])
    for sender in senders:
        if sender not in matched:
            flag = flags.UNCERTAIN_MATCH if sender.match.people or sender.match.doubtful else flags.NOT_ON_LIST
            yield Member(sender.student.flagged(flag), in_order(sender.attempts))


def _with_groups(class_list: ClassList, names: Sequence[str]) -> ClassList:
    """In a Moodle worksheet whose heading for groups is not known, find that column by the download's names."""
    if not class_list.worksheet or any(person.group for person in class_list.people):
        return class_list
    groups = class_list.worksheet.groups(set(names) - {person.name for person in class_list.people})
    return replace(class_list, people=[replace(each, group=groups.get(each.row, "")) for each in class_list.people])


def _wins(sender: _Sender, claimants: Sequence[_Sender], person: Person) -> bool:
    """Whether work is this person's. They may go by another name in each download, but by only one in any of them."""
    evidence = sender.match.people[person]
    return not any(
        other.downloads & sender.downloads or (sender.site and other.site is sender.site and evidence is MatchedBy.NAME)
        for other in claimants
        if other is not sender and other.match.people[person] <= evidence
    )


def _member(person: Person, senders: Sequence[_Sender], labels: Sequence[str]) -> Member:
    """The student keeps the key of their first download, and so their folder."""
    versions = [_named(sender, label, person) for sender, label in zip(senders, labels, strict=True)]
    student = replace(
        versions[0],
        flags=tuple(dict.fromkeys(flag for each in versions for flag in each.flags)),
        aliases=tuple(dict.fromkeys(alias for each in versions for alias in each.aliases)),
        canvas_id=next((each.canvas_id for each in versions if each.canvas_id), ""),
        group=next((each.group for each in versions if each.group), ""),
    )
    attempts = in_order(attempt for sender in senders for attempt in sender.attempts)
    group_name = next((sender.match.group for sender in senders if sender.match.group), "")
    return Member(student, attempts, group_name, _from_list(person).key)


def _from_list(person: Person) -> Student:
    name = person.name or person.email or person.id
    given, _, family = person.name.rpartition(" ")
    aliases = (*person.ids, person.site_id, f"{family}, {given}")
    key = f"list:{person.key}:{person.name}"
    return Student(key, name, person.id, person.email, aliases=aliases, row=person.row, group=person.group)


def _named(sender: _Sender, label: str, person: Person) -> Student:
    """Combine what the download and the list know."""
    student, found, listed = sender.student, sender.match, _from_list(person)
    by_group = found.people[person] is MatchedBy.GROUP
    other_member = by_group and MatchedBy.ID in found.people.values()
    own_id = "" if by_group or sender.site is Site.BRIGHTSPACE else student.id
    named = replace(
        student,
        key=f"{IN_GROUP}{listed.key}" if by_group else student.key,
        name=person.name or (listed.name if by_group else student.name),
        id=own_id or listed.id,
        email=student.email or listed.email,
        flags=(),
        aliases=(*listed.aliases, listed.email, student.name, *(() if by_group else (label, student.id))),
        row=person.row,
        group=student.group or person.group,
        canvas_id=student.canvas_id and (person.site_id if other_member else student.canvas_id),
    )
    members_unknown = found.group and found.group != person.group and not by_group
    return named.flagged(flags.GROUP_UNKNOWN) if members_unknown else named
