"""Walks a page's elements, and makes lines of the text that is the page's own."""

import re
from collections import defaultdict
from itertools import pairwise
from urllib.parse import unquote

from crawlproj.antenna.content import words
from crawlproj.antenna.content.clocks import is_only_a_time
from crawlproj.antenna.content.line import LABEL_RANK, Line, Lines
from crawlproj.antenna.content.model import Reason, SetAside
from crawlproj.antenna.content.pages import states
from crawlproj.antenna.content.pages.elements import (
    BOXES,
    HEADINGS,
    PREFORMATTED,
    Element,
    ElementTree,
)
from crawlproj.antenna.content.pages.links import is_file, target_of
from crawlproj.antenna.content.pages.marks import LONGEST_MARK, noise_in
from crawlproj.antenna.content.pages.places import Places
from crawlproj.antenna.content.pages.tables import is_label, joined, row_lines, spans
from crawlproj.antenna.content.pages.zones import FRAME, Zone, Zones
from crawlproj.documents.blanks import tidy
from crawlproj.documents.kinds import INDEX_SIGNS, SIGNED_DIGIT, STRUCK_OUT
from crawlproj.documents.regions import hides

_REASONS = {
    Zone.CONSENT: Reason.FRAME,
    Zone.ADVERTISING: Reason.ADVERTISING,
    Zone.TRAP: Reason.HIDDEN,
}
_LABELS = ("summary", "caption", "legend", "dt", "optgroup")
_SECTIONS = frozenset("li section article td details table fieldset dl main aside select".split())
_LOOKS_LIKE_A_LABEL = re.compile(r"[■□◆◇▼▽【].{1,40}|.{1,40}[:：]")
_UNSEEN_NAME = re.compile(r"sr-only|visually-?hidden|screen-reader-text")
_WORDS = re.compile(r"[^\W\d]{2}|\d{4}|\d/\d")
_SENTENCE = re.compile(r"[。！]|ます|です|\w[.!]$")
_PICTURE_NAME = re.compile(r"([^/?]*[^\W\d][^/?]*)\.\w{3,4}(?:\?|$)")
# In bytes of UTF-8, which weighs a Japanese character as three letters.
_PROSE, _LONG_LINK = 80, 45
_MOST_CARD_LINES, _LONGEST_CARD = 20, 1000
_NEAR_HEADING = 4

_Range = tuple[Element, int, int]


def lines_in(tree: ElementTree, *, whole: bool) -> Lines:
    """With `whole`, all of the page is its own part."""
    return _Walk(tree, None if whole else Zones(tree)).run()


class _Walk:
    """Gathers text until a box begins or ends, and then keeps the line or sets it aside.

    When a box has ended, its children's lines are joined into rows and grouped into cards.
    """

    def __init__(self, tree: ElementTree, zones: Zones | None) -> None:
        self._root = self._box = tree.root
        self._zones, self._places = zones, Places(tree)
        self._ids = tree.ids
        self._titles = {_bare(each) for each in tree.elements if zones and each.tag in HEADINGS}
        self._found = Lines()
        self._lines = self._found.lines
        self._zone = Zone.OPEN if zones else Zone.OWN
        self._is_hidden = self._in_pre = self._in_control = self._in_bold = False
        self._is_struck = False
        # The line so far: as shown, as compared, and its text outside links and outside bold.
        self._shown: list[str] = []
        self._compared: list[str] = []
        self._plain: list[str] = []
        self._has_light_text = False
        self._targets: list[str] = []
        self._icons: list[str] = []
        self._masked: Reason | None = None
        self._cuts = 0
        self._headings: dict[Element | None, list[str]] = {}

    def run(self) -> Lines:
        self._visit(self._root)
        self._cut()
        return self._found

    def _visit(self, element: Element) -> list[_Range]:
        """Gives the outermost boxes at or in the element, with their ranges of lines."""
        tag, zone = element.tag, self._zone
        if tag in ("br", "hr"):
            self._cut()
            return []
        is_box = tag in BOXES
        if self._zones and (is_box or element.attributes):
            zone = self._zones.of(element, zone)
        if reason := _REASONS.get(zone):
            self._set_aside(element.text(), reason, element)
            return []
        if tag == "a" and self._is_contents_entry(element):
            self._set_aside(element.text(), Reason.FRAME, self._box)
            return []
        is_styled = "style" in element.attributes
        may_be_hidden = is_styled or "hidden" in element.attributes or zone in FRAME
        is_hidden = may_be_hidden and _is_hidden(element, zone)
        if is_hidden and zone in FRAME:
            self._set_aside(element.text(), Reason.HIDDEN, element)
            return []
        is_box = is_box or zone is not self._zone
        if not (is_box or is_hidden or is_styled):
            return self._read(element, is_hidden=False)  # there is no state to set and put back
        if is_box:
            self._cut()
        outer = self._box, self._zone, self._is_hidden, self._in_pre, self._is_struck
        self._box, self._zone = element if is_box else self._box, zone
        self._is_hidden |= is_hidden
        self._in_pre |= tag in PREFORMATTED
        self._is_struck |= is_styled and states.is_struck(element)
        start = len(self._lines)
        boxes = self._read(element, is_hidden=is_hidden)
        if is_box:
            self._cut()
            self._arrange(element, start, boxes)
            boxes = [(element, start, len(self._lines))]
        self._box, self._zone, self._is_hidden, self._in_pre, self._is_struck = outer
        return boxes

    def _read(self, element: Element, *, is_hidden: bool) -> list[_Range]:
        tag, outer = element.tag, (self._in_control, self._in_bold)
        first, cuts, lines = len(self._shown), self._cuts, len(self._lines)
        self._in_control |= element.is_control
        self._in_bold |= tag in ("b", "strong")
        # Striking an item out is how many pages say that it is cancelled or sold.
        edge = "~~" if tag in STRUCK_OUT else " " if tag in ("time", "button") else ""
        if edge:
            self._write(edge)
        elif tag in INDEX_SIGNS and self._continues_a_number(element):
            self._write(INDEX_SIGNS[tag])
        boxes: list[_Range] = []
        for child in element.children:
            if isinstance(child, str):
                self._text(child)
            else:
                boxes += self._visit(child)
        if edge:
            self._write(edge)
        self._in_control, self._in_bold = outer
        if 0 < element.length <= LONGEST_MARK and cuts == self._cuts:
            self._mask(element, first)
        if element.attributes:
            self._describe(element, self._lines[lines:] if boxes else [], is_hidden=is_hidden)
        return boxes

    def _continues_a_number(self, element: Element) -> bool:
        """Whether its digits would join those before it, and so make 103 of a raised 3 after 10."""
        before = next(filter(None, reversed(self._shown)), "")
        return before[-1:].isdecimal() and bool(SIGNED_DIGIT.match(element.text()))

    def _mask(self, element: Element, first: int) -> None:
        if found := noise_in(element, "".join(self._shown[first:]), is_hidden=self._is_hidden):
            self._compared[first:] = [found[0], *[""] * (len(self._shown) - first - 1)]
            self._masked = found[1]

    def _describe(self, element: Element, lines: list[Line], *, is_hidden: bool) -> None:
        """Adds what a visitor learns from an element besides its text."""
        if element.tag in ("a", "area") and (target := self._target(element)):
            if lines:
                lines[0].targets += (target,)
                for line in lines:
                    line.has_link = True
            else:
                self._targets.append(target)
                if is_file(target):
                    self._shown.append(f" <{target}>")
                    self._compared.append("")
        elif element.tag == "img" and not element.length and self._box.tag == "td":
            # A mark in a table, such as maru.gif.
            name = _PICTURE_NAME.search(element.get("src")[-100:])
            if name and not self._box.length and not element.get("src").startswith("data:"):
                self._write(f" [{name[1]}] ")
        elif states.may_show_state(element) and self._is_own():
            self._describe_state(element)
        if element.length and "disabled" in element.attributes:
            self._write(" (disabled) ")
        # A page may hold both "In stock" and "Sold out", and show one of them.
        if is_hidden and element.length:
            if lines and not "".join(self._shown).strip():
                lines[0].text += " (hidden)"
                lines[0].compared += " (hidden)"
            elif "".join(self._compared).strip():
                self._write(" (hidden) ")

    def _is_own(self) -> bool:
        """On a page with no known own part, all that is not the site's frame counts as such."""
        is_unknown = self._zones is not None and not self._zones.has_own_part
        return self._zone is Zone.OWN or (self._zone is Zone.OPEN and is_unknown)

    def _describe_state(self, element: Element) -> None:
        if element.tag in states.EMBEDS:
            self._targets += filter(None, [states.embedded(element)])
        elif state := states.control_state(element):
            self._write(f" ({state}) ")
        elif element.tag in states.ICONS and not element.length:
            cell = states.cell_of(element)
            name = states.icon_name(element) if cell else ""
            if name and cell and cell.length:
                self._icons.append(name)
            elif name:
                self._write(f" [{name}] ")

    def _target(self, link: Element) -> str:
        href = link.get("href")
        return "" if self._stays(link) and not is_file(href.partition("#")[0]) else target_of(href)

    def _stays(self, link: Element) -> bool:
        """Whether it leads to a part of this page, with or without the page's address."""
        return unquote(link.get("href").partition("#")[2]) in self._ids

    def _is_contents_entry(self, link: Element) -> bool:
        """A table of contents only repeats the headings."""
        return (
            self._box.tag not in HEADINGS
            and "".join(self._shown).strip() == ""
            and self._stays(link)
            and _bare(link) in self._titles
            and not any(each.tag in HEADINGS for each in link.descendants())
        )

    def _text(self, text: str) -> None:
        if self._in_pre and "\n" in text:
            *whole, text = text.split("\n")
            for line in whole:
                self._text(line)
                self._cut()
        if not text.isspace():
            self._has_light_text |= not self._in_bold
            if not self._in_control:
                self._plain.append(text)
            if self._is_struck and text:
                text = text.replace(text.strip(), f"~~{text.strip()}~~", 1)
        self._shown.append(text)
        self._compared.append(text)

    def _write(self, text: str) -> None:
        self._shown.append(text)
        self._compared.append(text)

    def _cut(self) -> None:
        self._cuts += 1
        if not self._shown and not self._targets:
            return
        if text := tidy("".join(self._shown)) or " ".join(f"<{each}>" for each in self._targets):
            if self._zone in FRAME and not self._stands_out(text):
                self._set_aside(text, Reason.FRAME, self._box)
            else:
                self._lines.append(self._line(text))
        self._shown, self._compared, self._plain, self._targets = [], [], [], []
        self._icons = []
        self._masked, self._has_light_text = None, False

    def _line(self, text: str) -> Line:
        is_same = self._compared == self._shown and any(map(str.strip, self._shown))
        compared = text if is_same else tidy("".join(self._compared))
        line = Line(text, compared, self._places.of(self._box), self._masked)
        if self._zone not in FRAME or any(map(is_file, self._targets)):
            line.targets = (*self._targets, *self._icons)
        line.has_link, line.is_own = bool(self._targets), self._zone is Zone.OWN
        is_bold = not self._has_light_text and len(text) <= LONGEST_MARK
        if self._box.tag in HEADINGS:
            line.rank = HEADINGS[self._box.tag]
        elif self._box.tag in _LABELS or is_bold or _LOOKS_LIKE_A_LABEL.fullmatch(text):
            line.rank = LABEL_RANK
        return line

    def _stands_out(self, text: str) -> bool:
        """Whether a line in the site's frame is a notice or prose, and so compared after all."""
        lowered, plain = text.lower(), "".join(self._plain)
        if words.NOTICE.search(lowered):
            return True
        if self._zone in (Zone.FOOTER, Zone.MENU):
            is_prose = len(plain.encode(errors="replace")) >= _PROSE and _SENTENCE.search(text)
            return bool(is_prose) and not words.COPYRIGHT.search(lowered)
        if self._zone is Zone.SIDE:
            is_plain = not self._targets and (plain.strip() or self._box.links == 0)
            return bool(is_plain or _WORDS.search(plain) or any(map(is_file, self._targets)))
        # A date by itself in the site's header is today's.
        if _WORDS.search(plain):
            return not is_only_a_time(text)
        is_long = len(text.encode(errors="replace")) >= _LONG_LINK and len(self._targets) == 1
        return is_long or bool(self._targets and _SENTENCE.search(text))

    def _set_aside(self, text: str, reason: Reason, element: Element) -> None:
        if text:
            self._found.set_aside.append(SetAside(text, reason, self._places.of(element)))

    def _arrange(self, box: Element, start: int, boxes: list[_Range]) -> None:
        lines = self._lines
        if len(lines) == start:
            return
        if box.tag == "tr" and self._join_row(box, start, boxes):
            return
        if any(each.tag == "dd" for each, _, _ in boxes):
            self._join_definitions(start, boxes)
        elif len(boxes) > 1:
            self._group(box, [each for each in boxes if each[1] < each[2]])
        if len(lines) - start > 1:
            for line in lines[start:]:
                is_over = box.tag in _SECTIONS or (line.rank == LABEL_RANK and box.tag != "tr")
                if line.rank and is_over and not line.last_line:
                    line.last_line = lines[-1]

    def _join_row(self, row: Element, start: int, boxes: list[_Range]) -> bool:
        cells = [self._lines[first:stop] for _, first, stop in boxes]
        if len(cells) == 1 and boxes[0][0].tag == "th":
            cells[0][0].rank = LABEL_RANK
        # A row that holds other rows lays the page out.
        if len(cells) < 2 or any(line.is_record for cell in cells for line in cell):
            return False
        table = next((each for each in row.ancestors() if each.tag == "table"), None)
        labels = [" ".join(line.text for line in cell).lower() for cell in cells]
        headings = self._headings.setdefault(table, labels)
        if (lines := row_lines(cells, headings, self._places.of(row))) is None:
            return False
        if all(len(cell) <= 1 for cell in cells):
            lines[0].targets += spans([cell for cell, _, _ in boxes])
        if boxes[0][0].get("rowspan") not in ("", "1"):
            lines[0].rank = LABEL_RANK
        self._lines[start:] = lines
        return True

    def _join_definitions(self, start: int, boxes: list[_Range]) -> None:
        """Each line of a definition starts with its term."""
        lines: list[Line] = []
        term, end = None, start
        for box, first, stop in boxes:
            lines += self._lines[end:first]
            own, end = self._lines[first:stop], stop
            if box.tag == "dt":
                term = own[0] if is_label(own) else None
            elif box.tag == "dd" and term and own:
                if lines and lines[-1] is term:
                    lines.pop()
                own = [joined([term, each], each.place) for each in own]
            lines += own
        self._lines[start:end] = lines

    def _is_ranking(self, start: int) -> bool:
        above = reversed(self._lines[max(start - _NEAR_HEADING, 0) : start])
        heading = next((line.text for line in above if line.rank), "")
        return self._is_own() and bool(words.RANKING.search(heading.lower()))

    def _group(self, box: Element, boxes: list[_Range]) -> None:
        lines = self._lines
        if box.tag == "ol" or (box.tag == "ul" and boxes and self._is_ranking(boxes[0][1])):
            for (_, before, _), (_, first, _) in pairwise(boxes):
                lines[first].follows = lines[before]
        alike = defaultdict(list)
        for element, first, stop in boxes:
            if element.length <= _LONGEST_CARD and stop - first <= _MOST_CARD_LINES:
                alike[element.tag].append(lines[first:stop])
        for tag, cards in alike.items():
            if len(cards) < 2 or tag in ("ul", "ol", "pre") or all(len(each) < 2 for each in cards):
                continue
            self._found.cards.append(cards)
            if sum(len(card) > 1 and any(line.rank for line in card) for card in cards) == len(
                cards
            ):
                for card in cards:
                    for line in card:
                        line.last_line = line.last_line or card[-1]


def _bare(element: Element) -> str:
    return element.text().strip("#¶§ ")


def _is_hidden(element: Element, zone: Zone) -> bool:
    if zone in FRAME and (
        element.get("aria-hidden") == "true" or _UNSEEN_NAME.search(element.get("class"))
    ):
        return True
    # Which tab is open is no news.
    return hides(element.attributes) and element.get("role") != "tabpanel"
