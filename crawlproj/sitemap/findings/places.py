"""Gives the faulty links of one page their places in its source."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from crawlproj.sitemap.findings.collection import FaultyLink, Place
from crawlproj.sitemap.findings.occurrences import (
    Lines,
    Occurrence,
    at_only_mentions,
    in_css,
    in_html,
    text_of,
)
from crawlproj.sitemap.survey import Survey
from crawlproj.sitemap.walk.resource import anchor_name
from crawlproj.utils.text import hide_credentials
from crawlproj.web.decoding import decode
from crawlproj.web.resolver import Resolver
from crawlproj.web.urls import MalformedUrlError

_PLAIN_WORD = re.compile(r"%[0-9A-F]{2}|([\w.-]+)", re.ASCII)
# With more words to look for, it is quicker to read every tag.
_MOST_WORDS = 30
_MOST_INCLUDES = 100
# Unlike these, data-target="#menu" is a selector for a script.
_MAY_HOLD_FRAGMENT = ("href", "src", "value", "content", "data")


class _Found(NamedTuple):
    occurrence: Occurrence
    source: str
    lines: Lines
    file: str | None


class PlaceFinder:
    """Reads a page a second time, and as little of it as will show where its faulty links are."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._included = lru_cache(maxsize=64)(self._read_included)

    def read_file(self, links: list[FaultyLink]) -> None:
        """A page that cannot be read again keeps its findings, without lines."""
        disk, answer = self._survey.disk, links[0].page.answer
        if disk and answer.path:
            with suppress(OSError):
                is_css = answer.extension == "css"
                body = disk.server.read(answer.path)
                self.read(links, *decode(body, "text/css" if is_css else ""), is_css=is_css)

    def read(self, links: list[FaultyLink], source: str, encoding: str, *, is_css: bool) -> None:
        source, page = source.removeprefix("\ufeff"), links[0].page
        resolver = Resolver(page.answer.base or page.url, encoding)
        if is_css:
            self._match(links, _found_in(source, in_css(source)), resolver)
            return
        # Most links spell out the name of their target, so most tags need no closer look.
        words = {_telling_word(link.named, link.fragment) for link in links}
        if "" not in words and len(words) <= _MOST_WORDS:
            # A link such as "./" or "?page=2" takes its name from the base, and spells nothing.
            if not page.answer.has_includes and not any(word in resolver.base for word in words):
                self._match(links, _found_in(source, at_only_mentions(source, words)), resolver)
            if links := [link for link in links if not link.places]:
                near = {*words, "#include"}
                self._match(links, self._in_page(source, page.url, near, None, set()), resolver)
        if links := [link for link in links if not link.places]:
            self._match(links, self._in_page(source, page.url, None, None, set()), resolver)

    def _in_page(
        self, source: str, url: str, words: set[str] | None, file: str | None, seen: set[str]
    ) -> Iterator[_Found]:
        lines = Lines(source)
        for occurrence in in_html(source, words):
            yield _Found(occurrence, source, lines, file)
            if occurrence.element == "#include" and len(seen) < _MOST_INCLUDES:
                named, _ = _locate(Resolver(url, "UTF-8"), occurrence.value)
                part = self._survey.address.inside(named)
                if part and part not in seen and (included := self._included(part)):
                    seen.add(part)
                    yield from self._in_page(included[1], part, words, included[0], seen)

    def _read_included(self, url: str) -> tuple[str, str] | None:
        """Its path and its source."""
        disk, path = self._survey.disk, self._survey.address.path_of(url)
        if disk is None or ".." in path.split("/") or path.startswith("/"):
            return None
        with suppress(OSError, ValueError):
            file = disk.server.file_of(path)
            if file.is_file() and file.stat().st_size <= self._survey.options.max_html_size:
                return path, decode(file.read_bytes(), "").text.removeprefix("\ufeff")
        return None

    def _match(self, links: list[FaultyLink], found: Iterable[_Found], resolver: Resolver) -> None:
        wanted = {(link.named, link.fragment): link for link in links}
        # A long page repeats its links.
        meant: dict[tuple[str, str], list[FaultyLink]] = {}
        for occurrence, source, lines, file in found:
            if occurrence.element == "base":
                continue
            if (key := (occurrence.value, occurrence.attribute)) not in meant:
                meant[key] = self._meant_by(occurrence, wanted, resolver)
            for link in meant[key]:
                line, column = lines.place_of(occurrence.offset)
                text = text_of(source, occurrence)
                link.places.append(Place(file, line, column, occurrence.written, text))

    def _meant_by(
        self,
        occurrence: Occurrence,
        wanted: dict[tuple[str, str | None], FaultyLink],
        resolver: Resolver,
    ) -> list[FaultyLink]:
        listing = self._survey.listing
        url, fragment = _locate(resolver, occurrence.value)
        known = listing.find(url)
        whole = wanted.get((known.url if known else url, None))
        if whole is None:  # a malformed link is known by how it is written
            written = hide_credentials(occurrence.value)
            whole = wanted.get((written, None)) or wanted.get((written.strip(), None))
        part = None
        if fragment and occurrence.attribute.endswith(_MAY_HOLD_FRAGMENT):
            end = listing.final(url)
            part = wanted.get((end.url if end else url, anchor_name(fragment)))
        return [link for link in (whole, part) if link]


def _found_in(source: str, occurrences: Iterable[Occurrence]) -> list[_Found]:
    lines = Lines(source)
    return [_Found(each, source, lines, None) for each in occurrences]


def _locate(resolver: Resolver, href: str) -> tuple[str, str]:
    try:
        return resolver.locate(href)
    except MalformedUrlError:
        return "", ""


@lru_cache(maxsize=1024)
def _telling_word(url: str, fragment: str | None) -> str:
    """A part of a link that needs no escape, or "" if it has none."""
    name = fragment or url.partition("?")[0].rstrip("/").rpartition("/")[2]
    return max(_PLAIN_WORD.findall(name), key=len, default="")
