"""Finds the lines of a page's content that are its own, though they look like the template."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from crawlproj.documents.regions import Role, role_of
from crawlproj.maintext.template import rules
from crawlproj.maintext.template.page import PRICE, PlacedPage
from crawlproj.maintext.template.rules import Template
from crawlproj.maintext.template.sample import (
    FILE,
    HEADING,
    LINKED,
    POINTER,
    STAMP,
    TITLED,
)
from crawlproj.maintext.template.targets import link_of

_FRAME_ROLES = (Role.SIDE, Role.LIKELY_SIDE, Role.RANKING)
_FOOTER = re.compile(r"footer|(?<![a-z])foot(?![a-z])", re.I)
_SENTENCE_END = re.compile(r"[。!！]|\.(?:\s|$)")
_LONGEST_PRICE, _LONGEST_LABEL = 40, 20


class OwnContent:
    """The data, links and sections in a page's content that stay however many pages have them.

    It looks only where lines were dropped, since the others stay anyway.
    """

    def __init__(
        self,
        page: PlacedPage,
        template: Template,
        keys: Sequence[tuple[int, ...]],
        own: Sequence[float],
        is_dropped: Sequence[bool],
        container: int,
    ) -> None:
        self.page, self.template, self.keys, self.own = page, template, keys, own
        self.is_dropped, self.container = is_dropped, container
        self.inside = rules.within(page.places, {container})
        self._own_sums = [0.0, *accumulate(own)]
        self._apart = {0: False}

    def _is_apart(self, number: int) -> bool:
        """Whether a box is, or is in, one that calls itself a side block or the page's footer."""
        unknown = []
        while number not in self._apart:
            unknown.append(number)
            number = self.page.boxes[number].parent
        is_apart = self._apart[number]
        for inner in reversed(unknown):
            is_apart = self._apart[inner] = is_apart or self._calls_itself_apart(inner)
        return is_apart

    def _calls_itself_apart(self, number: int) -> bool:
        box, sums = self.page.boxes[number], self._own_sums
        is_named = self.page.places[self.page.place_of[number]].is_named
        if not is_named or sums[box.stop] - sums[box.start] > 0.5 * sums[-1]:
            return False
        attributes = box.element.attributes
        role = role_of(box.tag, attributes)
        if role in _FRAME_ROLES or (role is Role.HEADER and not self.container):
            return True
        return bool(_FOOTER.search(f"{box.tag} {attributes.get('class')} {attributes.get('id')}"))

    def _is_content(self, index: int) -> bool:
        is_apart = self._is_apart(self.page.blocks[index].box)
        return not (is_apart or self.page.lines[index].flags & (POINTER | STAMP))

    def data(self, span: range) -> Iterator[int]:
        """The lines of tables and definition lists of data, and prices with their labels."""
        page = self.page
        for number, box in enumerate(page.boxes):
            if box.tag not in ("table", "dl") or not any(self.is_dropped[box.start : box.stop]):
                continue
            if box.start in span and box.stop - 1 in span and self._is_data(number):
                yield from range(box.start, box.stop)
        for index in span:
            if (self.is_dropped[index] or self.is_dropped[index - 1]) and self._is_price(index):
                yield index
                if index - 1 in span and self._is_label(index - 1):
                    yield index - 1

    def _is_data(self, number: int) -> bool:
        """Whether it pairs labels with values, and is no menu, form or layout of the page."""
        box = self.page.boxes[number]
        lines = self.page.lines[box.start : box.stop]
        if self._is_apart(number) or len(lines) < 2:
            return False
        pointers = [line.flags & LINKED for line in lines if line.flags & POINTER]
        if any(pointers) or any(line.flags & TITLED for line in lines):
            return False
        links = sum(bool(line.flags & (LINKED | STAMP)) for line in lines)
        fields = len(box.element.css("input:not([type=hidden]), select, textarea"))
        if 2 * (links + fields) >= len(lines):
            return False
        if box.element.css_first("th, dt") is not None:
            return True
        # Without headers, a row of links or of other pages' names may well be a pager.
        has_pairs = box.element.css_first("td + td") is not None
        return has_pairs and 4 * (links + len(pointers)) <= len(lines)

    def _is_price(self, index: int) -> bool:
        line, text = self.page.lines[index], self.page.blocks[index].text
        if line.length > _LONGEST_PRICE or line.flags & LINKED or not self._is_content(index):
            return False
        has_amount = PRICE.search(text) and any(map(str.isdigit, text))
        return bool(has_amount) and not _SENTENCE_END.search(text)

    def _is_label(self, index: int) -> bool:
        line = self.page.lines[index]
        is_short = line.length <= _LONGEST_LABEL and not line.flags & (LINKED | HEADING | POINTER)
        return is_short and self._parent(index) == self._parent(index + 1)

    def _parent(self, index: int) -> int:
        return self.page.boxes[self.page.blocks[index].box].parent

    def links(self, span: range, fixed: Sequence[bool]) -> Iterator[int]:
        """Links of this page's own, by their target, or by their words in a `fixed` place."""
        template = self.template
        for index in filter(self.is_dropped.__getitem__, span):
            line, keys = self.page.lines[index], self.keys[index]
            if line.flags & FILE:
                if line.target not in template.shared_files and not line.flags & POINTER:
                    yield index
            elif self._has_link(index) and self._is_content(index):
                is_new = fixed[line.place] and template.common.isdisjoint(keys)
                # A shape leaves out the link texts of a line that has other words: "Category:".
                named = keys if self.page.blocks[index].linked == 1 else keys[:1]
                varies = not template.varying_links.isdisjoint(named) and self.page.targets_of(
                    self.page.blocks[index]
                )
                if is_new or (varies and self.inside[line.place]):
                    yield index

    def _has_link(self, index: int) -> bool:
        block = self.page.blocks[index]
        return bool(block.linked) and any(link_of(node) is not None for node in block.nodes)

    def sections(self, span: range) -> Iterator[int]:
        """Repeated text under a subheading that is this page's own, or that has no other text."""
        page, is_dropped = self.page, self.is_dropped
        headings = [index for index in span if page.lines[index].flags & HEADING]
        for heading, stop in zip(headings, [*headings[1:], span.stop], strict=False):
            if is_dropped[heading] or page.lines[heading].flags & (TITLED | LINKED):
                continue
            stop = min(stop, self._section_stop(heading))
            if not any(is_dropped[heading + 1 : stop]):
                continue
            section = range(heading + 1, stop)
            text = [
                index
                for index in section
                if self._is_content(index) and not page.lines[index].flags & LINKED
            ]
            if text and text[0] == section.start and all(is_dropped[index] for index in section):
                yield from (each for each in text if self._parent(each) == self._parent(text[0]))
            elif self.own[heading]:
                yield from (
                    index
                    for index in text
                    if self._parent(index) == self._parent(heading)
                    and self.template.closings.isdisjoint(self.keys[index])
                )

    def _section_stop(self, heading: int) -> int:
        """The end of the nearest box that has the heading and something after it."""
        box = self.page.boxes[self.page.blocks[heading].box]
        while box.stop <= heading + 1 and box is not self.page.boxes[0]:
            box = self.page.boxes[box.parent]
        return box.stop
