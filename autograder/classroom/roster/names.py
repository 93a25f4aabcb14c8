"""Compares a name in a download with the people on the class list."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator

from autograder.classroom.roster.class_list import Person

GROUP_NAME = re.compile(r"group|team|grup|groep|\d|_")
SHORTEST_NAME = 3  # A shorter one is found inside other words by chance.


def squashed(name: str) -> str:
    """Keep only the letters and digits, without case or accents."""
    return "".join(_words(name))


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name).casefold()
    return re.findall(r"[^\W_]+", "".join(letter for letter in letters if not unicodedata.combining(letter)))


def spellings(person: Person) -> Iterator[str]:
    """Yield the squashed forms of a name that a download may have."""
    # The family name may come first, and Canvas may drop the letters that are not ASCII.
    ascii_only = re.sub(r"[^\x00-\x7f]", "", person.name)
    for words in (_words(person.name), _words(ascii_only)):
        yield from ("".join(words[start:] + words[:start]) for start in range(len(words)))
    # Brightspace may put the username before the name, and Moodle the group.
    yield from (squashed(f"{prefix} {person.name}") for prefix in (*person.ids, person.group) if person.name)


def is_another_name_of(name: str, person: Person, others: Collection[Person] = ()) -> bool:
    """Whether a name is such as smithbob for Robert Smith, and not that of a group with any of the others."""
    whole = squashed(name)
    own = [word for word in _words(person.name) if whole.startswith(word) or whole.endswith(word)]
    if not own or max(map(len, own)) < 2 or GROUP_NAME.search(name.casefold()):
        return False
    rest = whole.replace(max(own, key=len), " ", 1)
    words = (word for other in others for word in _words(other.name))
    return not any(f"and{word}" in rest or (len(word) >= SHORTEST_NAME and word in rest) for word in words)


def clone_prefix(names: Collection[str], usernames: Collection[str]) -> str:
    """Return the PREFIX- of folders named PREFIX-USERNAME, or "" if it is in doubt. All must be in lower case.

    Both parts may hold hyphens. So the prefix is the one that leaves the most usernames, and most folders must have it.
    One folder alone, such as mary-ann, shows a prefix only if that ends in a number, as lab-6- does.
    """
    splits = [(name[: dash.end()], name[dash.end() :]) for name in names for dash in re.finditer("[-_]", name)]
    ranked = Counter(prefix for prefix, rest in splits if rest in usernames).most_common(2)
    (prefix, count), (_, next_best) = [*ranked, ("", 0), ("", 0)][:2]
    shown = count > next_best and (count > 1 or prefix[-2:-1].isdigit())
    return prefix if shown and 2 * sum(name.startswith(prefix) for name in names) > len(names) else ""
