"""Finds what a page's JSON-LD says of the page itself, and not of its publisher or comments."""

import json
from collections.abc import Iterable, Iterator
from html import unescape
from itertools import islice
from typing import Any

Thing = dict[str, Any]

_MOST_CHARACTERS = 500_000
_MOST_THINGS = 200
_LONGEST_VALUE = 4000
# Three or more of one type are the entries of a list, and none of them is the page.
_FEWEST_IN_LISTING = 3

# Endings of schema.org's type names, the likeliest to be the page's subject first.
_SUBJECTS = (
    ("Article", "Posting", "Report"),
    ("Product", "ProductGroup", "Recipe", "HowTo", "Question", "Event", "Course", "Book", "Movie"),
    ("Page",),
)


class LinkedData:
    def __init__(self, scripts: Iterable[str]) -> None:
        things = list(islice(_things(_documents(scripts)), _MOST_THINGS))
        self._by_id: dict[str, Thing] = {}
        for thing in things:
            if isinstance(identifier := thing.get("@id"), str):
                self._by_id.setdefault(identifier, {}).update(thing)
        typed = [(_types(thing), thing) for thing in things]
        self._sites = [thing for types, thing in typed if "WebSite" in types]
        self._subjects: list[Thing] = []
        for endings in _SUBJECTS:
            alike = [thing for types, thing in typed if any(t.endswith(endings) for t in types)]
            if len({_title(thing) for thing in alike} - {""}) < _FEWEST_IN_LISTING:
                self._subjects += alike

    def titles(self) -> Iterator[str]:
        return map(_title, self._subjects)

    def site_names(self) -> Iterator[str]:
        return (_string(site.get("name")) for site in self._sites)

    def values(self, key: str) -> Iterator[str]:
        return (_string(subject.get(key)) for subject in self._subjects)

    def authors(self) -> Iterator[list[str]]:
        """The names of each subject's authors."""
        for subject in self._subjects:
            authors = _listed(subject.get("author") or subject.get("creator"))
            yield [self._name(author) for author in authors]

    def _name(self, author: object) -> str:
        if not isinstance(author, dict):
            written = _string(author)
            return _own_name(self._by_id[written]) if written in self._by_id else written
        return _own_name(author) or _own_name(self._by_id.get(_string(author.get("@id")), {}))


def _documents(scripts: Iterable[str]) -> Iterator[object]:
    allowance = _MOST_CHARACTERS
    for script in scripts:
        if len(script) > allowance:
            continue
        allowance -= len(script)
        # Templates wrap the JSON in CDATA or a comment, and leave line breaks in its strings.
        source = script.replace("<![CDATA[", "", 1)
        start = min((at for at in map(source.find, "[{") if at >= 0), default=0)
        try:
            yield json.JSONDecoder(strict=False).raw_decode(source, start)[0]
        except (ValueError, RecursionError):
            continue


def _things(documents: Iterable[object]) -> Iterator[Thing]:
    for document in documents:
        for top in _dictionaries(document):
            for thing in (top, *_dictionaries(top.get("@graph"))):
                yield thing
                # An FAQ's main entities are many, and are parts of the page.
                if isinstance(subject := thing.get("mainEntity"), dict):
                    yield subject


def _listed(value: object) -> list[object]:
    return value[:_MOST_THINGS] if isinstance(value, list) else [value]


def _dictionaries(value: object) -> list[Thing]:
    return [each for each in _listed(value) if isinstance(each, dict)]


def _types(thing: Thing) -> list[str]:
    names = _listed(thing.get("@type"))
    return [name.rpartition("/")[2] for name in names if isinstance(name, str)]


def _title(thing: Thing) -> str:
    return _string(thing.get("headline")) or _string(thing.get("name"))


def _own_name(person: Thing) -> str:
    parts = _string(person.get("givenName")), _string(person.get("familyName"))
    return _string(person.get("name")) or " ".join(filter(None, parts))


def _string(value: object) -> str:
    if isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, dict):
        value = value.get("@value")
    if not isinstance(value, str):
        return ""
    # Templates escape for HTML even inside a script, where the parser does not undo it.
    # The cut also keeps a numeric reference within what int() reads.
    return unescape(value[:_LONGEST_VALUE]) if ";" in value else value[:_LONGEST_VALUE]
