"""Judges each block of a page by a template: keep it, drop it, or leave it to the engine."""

import re
from collections import Counter
from enum import Enum, auto
from itertools import accumulate, pairwise

from crawlproj.documents.regions import Role, role_of
from crawlproj.maintext.template import rules, titles
from crawlproj.maintext.template.page import PlacedPage
from crawlproj.maintext.template.rules import Layout, Template
from crawlproj.maintext.template.sample import (
    ACTIVE,
    DATA,
    FILE,
    HEADING,
    LINKED,
    POINTER,
    STAMP,
    TITLED,
    keys_of,
)
from crawlproj.maintext.template.sparing import OwnContent

_SIDE_ROLES = (Role.SIDE, Role.LIKELY_SIDE, Role.RANKING)
_AROUND_ARTICLE = re.compile(
    r"comment(?!ary)|byline|(?<![a-z])(?:author|meta|date|posted|time)(?![a-z])|caption", re.I
)
_POSTING_DATE = re.compile(r"(?:post|entry)[-_]?date|posted|publish", re.I)
_RANKING = re.compile(
    r"most[- ](?:read|viewed|popular)|(?:popular|trending) (?:posts|articles|pages|stories|now)"
    r"|よく(?:読|見ら?)[まれ]+て|人気の?(?:記事|ページ)|(?:アクセス|記事|閲覧)ランキング",
    re.I,
)
_LISTS = frozenset({"dl", "ol", "table", "ul"})
_SHORTEST_PROSE = 60
_LONGEST_LABEL = 20
_LONGEST_LIST = 1000
_WORDS = re.compile(r"[a-z]{3,}|(?=([\u30a1-\u30fc\u3400-\u9fff]{2}))")


class BlockVerdict(Enum):
    KEEP = auto()
    DROP = auto()
    ASK = auto()


class PageVerdicts:
    """One page under a template. Without a known container, nothing is kept for sure."""

    def __init__(self, page: PlacedPage, template: Template, focus: str) -> None:
        self.page, self.template = page, template
        zones = [each.zone if each.zone in template.zones else None for each in page.places]
        self.keys = [
            () if (zone := zones[line.place]) is None else keys_of(line, zone)
            for line in page.lines
        ]
        pairs, common = list(zip(page.lines, self.keys, strict=True)), template.common
        self.own = [rules.own_weight(line, keys, common) for line, keys in pairs]
        # Whether a line is own text where the sampled pages had none.
        self.is_new = [
            bool(own and not line.flags & (LINKED | STAMP))
            and (common.isdisjoint(keys) or bool(line.flags & TITLED))
            for (line, keys), own in zip(pairs, self.own, strict=True)
        ]
        # How many boxes each place has.
        self.counts = Counter(
            {page.places[place].path: n for place, n in Counter(page.place_of).items()}
        )
        self.verdicts = [BlockVerdict.ASK] * len(page.lines)
        layouts = self._layouts()
        self._judge_outside(layouts)
        if layouts:
            self._judge_content(layouts, focus)
        self._keep_labels()

    def _layouts(self) -> list[Layout]:
        """Those whose container holds this page's own text, from the outside in."""
        places = self.page.places
        known = {layout.container: layout for layout in self.template.layouts}
        in_frame = rules.within(places, self.template.frames)
        own = (
            0 if in_frame[line.place] and line.flags & LINKED else weight
            for line, weight in zip(self.page.lines, self.own, strict=True)
        )
        sums = rules.totals(places, self.page.lines, own)
        found = [
            known[place.path]
            for place, held in zip(places, sums, strict=True)
            if place.path in known and rules.holds(held, sums[0])
        ]
        # Every page has a body, so that alone does not show the layout to be a known one.
        if len(found) == 1 and not self._has_usual_body(found[0]):
            return []
        return found

    def _has_usual_body(self, layout: Layout) -> bool:
        """Whether the page has the template that sampled pages had in their body."""
        return any(place.path in layout.frames for place in self.page.places) or any(
            key in layout.head or key in layout.tail for keys in self.keys for key in keys
        )

    def _judge_outside(self, layouts: list[Layout]) -> None:
        # The rules of a wider container hold for what lies around a narrower one.
        frames = self.template.frames.union(*(each.frames for each in layouts))
        texts = self.template.texts.union(*(each.head | each.tail for each in layouts))
        in_frame = rules.within(self.page.places, frames)
        for index, line in enumerate(self.page.lines):
            is_framed = in_frame[line.place] and not self.is_new[index]
            if is_framed or not texts.isdisjoint(self.keys[index]):
                self.verdicts[index] = BlockVerdict.DROP

    def _container(self, layouts: list[Layout], focus: str) -> Layout:
        """The innermost that the page has once, since one of its sections is not its content.

        For the focus `page`, one that has the headline too comes first.
        """
        page = self.page
        single = [each for each in layouts if self.counts[each.container] == 1 and each.container]
        pairs = zip(page.lines, self.own, strict=True)
        titled = (bool(line.flags & TITLED and own) for line, own in pairs)
        sums = zip(page.places, rules.totals(page.places, page.lines, titled), strict=True)
        with_headline = {place.path for place, count in sums if count and focus == "page"}
        whole = [each for each in single if each.container in with_headline]
        return (whole or single or layouts)[-1]

    def _judge_content(self, layouts: list[Layout], focus: str) -> None:
        page, layout = self.page, self._container(layouts, focus)
        inside = rules.within(page.places, {layout.container})
        span = rules.content_span(page.lines, inside, self.own)
        frames = {path for each in layouts for path in each.frames}
        if not layout.container:
            frames |= self.template.frames
        in_frame = rules.within(page.places, frames)
        in_list = rules.within(page.places, {e for e in layout.link_lists if self.counts[e] == 1})
        is_side, is_around = self._marked_boxes(layout.container, focus)
        body = [index for index in span if not page.lines[index].flags & HEADING]
        framed = sum(self.own[index] for index in body if in_frame[page.lines[index].place])
        # On an index page, the links in what is a frame elsewhere are all that there is.
        is_index = framed > 0.5 * sum(self.own[index] for index in body)
        own_text = [index for index in body if self.is_new[index]] or [span.start]
        for index in span:
            line, box = page.lines[index], page.blocks[index].box
            is_spared = self.is_new[index] or (is_index and self._is_entry(index))
            if in_frame[line.place] and not is_spared:
                verdict = BlockVerdict.DROP
            elif line.flags & TITLED and self.own[index]:
                verdict = BlockVerdict.KEEP if focus == "page" else BlockVerdict.ASK
            elif in_list[line.place] and not (is_spared or line.flags & DATA):
                # Links amid the page's own text continue it. At its edge they may be a menu.
                is_amid = own_text[0] < index < own_text[-1] and focus == "page"
                verdict = BlockVerdict.KEEP if is_amid and self.own[index] else BlockVerdict.ASK
                verdict = BlockVerdict.DROP if is_side[box] else verdict
            elif not inside[line.place]:
                verdict = self._below_headline(index, focus)
            else:
                verdict = BlockVerdict.ASK if is_side[box] or is_around[box] else BlockVerdict.KEEP
            self.verdicts[index] = verdict
        self._drop_edges(layouts, span)
        self._spare(layouts, layout.container, span)
        self._drop_rankings(layouts, span)

    def _drop_rankings(self, layouts: list[Layout], span: range) -> None:
        """Drops the links under a heading such as "Most read" that ends the site's pages.

        Under any other repeated heading, such as "See also", the links may be the page's own.
        """
        page, lines = self.page, self.page.lines
        last = next(
            (e for e in span[::-1] if self.is_new[e] and not lines[e].flags & HEADING), None
        )
        if last is None or _RANKING.search(page.title):
            return
        tail = {key for each in layouts for key in each.tail}
        headings = [e for e in range(last, span.stop) if lines[e].flags & HEADING]
        for start, stop in pairwise([*headings, span.stop]):
            if tail.isdisjoint(self.keys[start]) or not _RANKING.search(page.blocks[start].text):
                continue
            kept = [e for e in range(start + 1, stop) if self.verdicts[e] is not BlockVerdict.DROP]
            are_links = all(lines[e].flags & (LINKED | FILE) == LINKED for e in kept)
            if are_links and len({lines[e].place for e in kept}) == 1:
                self.verdicts[start:stop] = [BlockVerdict.DROP] * (stop - start)

    def _spare(self, layouts: list[Layout], container: int, span: range) -> None:
        """Takes back the dropped lines that are the page's own content, with their headings."""
        page = self.page
        dropped = [verdict is BlockVerdict.DROP for verdict in self.verdicts]
        wider = self._to_end_of_article(span)
        if not any(dropped[wider.start : wider.stop]):
            return
        content = OwnContent(page, self.template, self.keys, self.own, dropped, container)
        varying = {path for each in layouts for path in each.varying_frames}
        fixed = {path for each in layouts for path in each.frames} - varying
        pairs = zip(*(rules.within(page.places, each) for each in (fixed, varying)), strict=True)
        is_fixed = [in_fixed and not in_varying for in_fixed, in_varying in pairs]
        found = {*content.data(wider), *content.links(wider, is_fixed), *content.sections(span)}
        spared = sorted(index for index in found if dropped[index])
        for index in spared:
            self.verdicts[index] = BlockVerdict.KEEP
        self._keep_headings([e - 1 for e in spared if e - 1 in wider and dropped[e - 1]], wider)

    def _to_end_of_article(self, span: range) -> range:
        """Data that all pages share is not own text, so the container may well end before it."""
        page = self.page
        for box in reversed(page.boxes):
            if box.start < span.stop <= box.stop and (
                box.tag in ("main", "article")
                or (
                    box.start == span.start and page.lines[span.start].flags & TITLED and box.parent
                )
            ):
                return range(span.start, box.stop)
        return span

    def _is_entry(self, index: int) -> bool:
        line = self.page.lines[index]
        is_like_others = not self.template.common.isdisjoint(self.keys[index])
        return bool(self.own[index]) and not (line.flags & STAMP or is_like_others)

    def _below_headline(self, index: int, focus: str) -> BlockVerdict:
        """For a line between the headline and the container: a lead, a price, or a row of tools."""
        flags = self.page.lines[index].flags
        is_caption = flags & HEADING or self._is_label(index)
        if self.verdicts[index] is BlockVerdict.DROP and not is_caption:
            return BlockVerdict.DROP
        return BlockVerdict.KEEP if focus == "page" and not flags & LINKED else BlockVerdict.ASK

    def _marked_boxes(self, container: int, focus: str) -> tuple[list[bool], list[bool]]:
        """The boxes in the container that call themselves side blocks, or not an article's body."""
        page = self.page
        inside = rules.within(page.places, {container})
        own = [0.0, *accumulate(self.own)]
        lengths = [0, *accumulate(line.length for line in page.lines)]
        is_side, is_around = [False] * len(page.boxes), [False] * len(page.boxes)
        for index, box in enumerate(page.boxes):
            place = page.places[page.place_of[index]]
            is_side[index], is_around[index] = is_side[box.parent], is_around[box.parent]
            if not (index and inside[place.parent] and (place.is_named or focus == "article")):
                continue
            weight = own[box.stop] - own[box.start]
            is_minor = weight < 0.5 * own[-1]
            # An aside of own prose is a part of the text, unless the container is the whole body.
            is_prose = container and weight > 0.5 * (lengths[box.stop] - lengths[box.start])
            if place.is_named and is_minor and not is_prose:
                is_side[index] |= role_of(box.tag, box.element.attributes) in _SIDE_ROLES
            if focus == "article":
                names = box.element.attrs.get("class") or ""
                names += f" {box.element.id}" if box.tag == "div" else ""
                is_named_so = _AROUND_ARTICLE.search(names) and (is_minor or "comments" in names)
                is_around[index] |= box.tag in ("h1", "figcaption") or bool(is_named_so)
        return is_side, is_around

    def _drop_edges(self, layouts: list[Layout], span: range) -> None:
        lines = self.page.lines
        head, tail = rules.edges(lines, span, self.own)
        places = self.page.places
        with_text = {places[lines[index].place].zone for index in span if self.is_new[index]}
        # Comments may follow what ends other pages. In a zone of its own it is template even so.
        apart = {e for e in span if self.keys[e] and places[lines[e].place].zone not in with_text}
        # What lies outside the container on other pages lies at its edge if this one is wider.
        outer = self.template.texts
        found = {index for index in (head | tail) & apart if not outer.isdisjoint(self.keys[index])}
        head, tail = head | apart, tail | apart
        for indexes, known in (
            (sorted(head), {key for each in layouts for key in each.head}),
            (sorted(tail, reverse=True), {key for each in layouts for key in each.tail}),
        ):
            # Of a paragraph that the page has twice, the inner copy is its content.
            taken: set[int] = set()
            for index in indexes:
                is_copy = lines[index].text in taken and self._is_prose(index)
                if not (is_copy or known.isdisjoint(self.keys[index])):
                    found.add(index)
                    taken.add(lines[index].text)
        for index in found - self._own_subject(found, span):
            if not ((lines[index].flags & TITLED and self.own[index]) or self._is_label(index)):
                self.verdicts[index] = BlockVerdict.DROP
        self._keep_headings(sorted(found), span)

    def _is_label(self, index: int) -> bool:
        """Whether it is a short line, such as "Price", with this page's value right beside it."""
        page, value = self.page, index + 1
        if value == len(page.lines) or not self.is_new[value]:
            return False
        if (page.lines[index].flags | page.lines[value].flags) & (HEADING | ACTIVE | POINTER):
            return False
        if _POSTING_DATE.search(page.blocks[value].element.attrs.get("class") or ""):
            return False
        parents = {page.boxes[page.blocks[each].box].parent for each in (index, value)}
        is_short = page.lines[index].length <= _LONGEST_LABEL and not self._is_prose(index)
        return is_short and len(parents) == 1

    def _is_prose(self, index: int) -> bool:
        line = self.page.lines[index]
        return not line.flags & (HEADING | LINKED | POINTER) and (
            len(self.page.blocks[index].text.encode(errors="replace")) >= _SHORTEST_PROSE
        )

    def _own_subject(self, repeated: set[int], span: range) -> set[int]:
        """The repeated paragraphs that this page is about: by its title, or for want of others."""
        page = self.page
        if not (prose := [index for index in repeated if self._is_prose(index)]):
            return set()
        kept = {
            page.lines[index].text
            for index in span
            if index not in repeated and self.verdicts[index] is BlockVerdict.KEEP
        }
        if any(page.lines[index].text in kept for index in prose):
            return set()
        title = _words(titles.without_site_name(page.title, self.template.site_names))
        about = {
            index
            for index in prose
            if len(title & _words(page.blocks[index].text)) >= max(2, 0.6 * len(title))
        }
        if any(self.own[index] and not page.lines[index].flags & HEADING for index in span):
            return about
        return about or {i for i in prose if title & _words(page.blocks[i].text)} or set(prose)

    def _keep_headings(self, repeated: list[int], span: range) -> None:
        """A heading that every page has stays with the text below it."""
        lines = self.page.lines
        kept = (index for index in span if self.verdicts[index] is not BlockVerdict.DROP)
        first_kept = next(kept, None)
        for index in reversed(repeated):
            following = index + 1
            if not lines[index].flags & HEADING or following not in span:
                continue
            if self.verdicts[following] is BlockVerdict.DROP:
                continue
            is_first = first_kept is None or index < first_kept
            if lines[following].flags & HEADING:
                is_frame = not self.template.texts.isdisjoint(self.keys[index])
                is_needed = not (is_first or is_frame) and self._tag(following) > self._tag(index)
            else:
                is_needed = not (
                    is_first and (self._tag(index) == "h1" or lines[index].flags & TITLED)
                )
            if is_needed:
                self.verdicts[index] = self.verdicts[following]

    def _tag(self, index: int) -> str:
        return self.page.boxes[self.page.blocks[index].box].tag

    def _keep_labels(self) -> None:
        """In a table or a list of the page's own facts, the repeated headers and items stay."""
        page = self.page
        for box in page.boxes:
            if box.tag not in _LISTS or box.stop - box.start > _LONGEST_LIST:
                continue
            if BlockVerdict.DROP not in self.verdicts[box.start : box.stop]:
                continue
            indexes = range(box.start, box.stop)
            dropped = [index for index in indexes if self.verdicts[index] is BlockVerdict.DROP]
            facts = [
                i for i in indexes if self.verdicts[i] is not BlockVerdict.DROP and self.is_new[i]
            ]
            if not facts or any(page.lines[i].flags & TITLED for i in facts):
                continue
            # A table that lays the page out has menus in it, and one of data has not.
            if any(page.lines[index].flags & LINKED for index in dropped):
                continue
            for index in dropped:
                self.verdicts[index] = self.verdicts[facts[0]]


def _words(text: str) -> set[str]:
    """Words of spaced scripts, and pairs of kanji or katakana."""
    return {found[1] or found[0] for found in _WORDS.finditer(text.lower())}
