"""Describes a parsed page by places and lines, in the same way for learning and for applying."""

import re
from collections import defaultdict
from collections.abc import Container
from functools import lru_cache
from urllib.parse import unquote_plus

from selectolax.lexbor import LexborHTMLParser

from crawlproj.documents.kinds import HEADINGS
from crawlproj.documents.outline import HtmlBlock, outline, tidy
from crawlproj.maintext.template.pieces import pieces_of
from crawlproj.maintext.template.sample import (
    ACTIVE,
    DATA,
    FILE,
    HEADING,
    LINKED,
    POINTER,
    STAMP,
    TITLED,
    Line,
    Sample,
    TreePlace,
    hash_of,
)
from crawlproj.maintext.template.targets import files_of, link_of, targets_of
from crawlproj.maintext.template.titles import affixes_of, splits

_LANDMARKS = frozenset("article aside footer form header main nav".split())
_DATA_TAGS = frozenset("caption dd dt pre td th".split())
# Their ids are made of their words, and their classes tell odd from even or mark the current one.
_NAMELESS = frozenset("dd dt li tr tbody".split())
_NAMED_BY_ID = _LANDMARKS | {"div", "p", "table", "td", "ul"}
_STATE = re.compile(
    r"\d{3}|^(?:is|has|js|no)[-_]|active|current|selected|^(?:odd|even|first|last|open|clearfix)$"
)
_COLUMN = re.compile(r"(?:col|span|grid|large|medium|small)\D*\d\d?")
# Other ids may be made of a section's title, and then differ on every page.
_LAYOUT_ID = re.compile(
    r"(?:main|contents?|side(?:bar)?|navi?|menu|header|footer|left|right|primary|secondary)", re.I
)
_NEIGHBOURS = "[rel], [accesskey]"
_NEIGHBOUR_RELATIONS = frozenset({"prev", "next", "up"})
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_MONTH_OR_DAY = re.compile(
    r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6}\b"
    r"|(?<=[(（])[月火水木金土日](?=[)）])"
)
PRICE = re.compile(r"[$¥￥€£]|\d ?(?:円|yen|USD|EUR|JPY)")
_STAMP = re.compile(
    r"last (?:updated?|modified|edited|changed?)|updated:|generated|page \d|\d views|views:"
    r"|最終更新|更新日|閲覧数|アクセス数|ページ(?:番号|id)|回(?:閲覧|表示|アクセス)"
)
_KANA = re.compile("[ぁ-ん]")
_LETTERS = re.compile(r"[^\W\d年月日]+")
_LONGEST_SHAPE = 200
_FEWEST_LETTERS = 8

_MOST_PLACES, _MOST_LINES, _MOST_PIECES = 400, 800, 60
_LINES_AT_EACH_END = 12


class PlacedPage:
    """A page's blocks, with a line for each and the place of each box.

    A sample needs the shape of every line. A template needs only those in its `shaped_zones`.
    """

    def __init__(
        self,
        tree: LexborHTMLParser,
        title: str,
        url: str,
        *,
        has_files: bool,
        shaped_zones: Container[int] | None = None,
    ) -> None:
        self._url = url
        found = outline(tree)
        self.blocks, self.boxes, self.title = found.blocks, found.boxes, tidy(title)
        self._declared_language = tree.root.attrs.get("lang") if tree.root is not None else ""
        self.places: list[TreePlace] = []
        self.place_of: list[int] = []
        self._place_boxes()
        self._own_names = {self.title, *(rest for _, _, rest in splits(self.title))} - {""}
        self._names = self._own_names | _neighbours_names(tree)
        self.lines = self._describe(shaped_zones)
        if has_files:
            self._mark_files()
        self._mark_ids()

    def is_heading(self, block: HtmlBlock) -> bool:
        return self.boxes[block.box].tag in HEADINGS

    def targets_of(self, block: HtmlBlock) -> list[str]:
        return list(targets_of(block, self._url)) if _is_short_link(block) else []

    def _place_boxes(self) -> None:
        if not self.boxes:
            return
        places, place_of = self.places, self.place_of
        places.append(TreePlace(0, 0, 0, 0))
        place_of.append(0)
        known: dict[tuple[int, str], int] = {}
        columns: dict[int, int] = {}
        for box in self.boxes[1:]:
            parent, step, name = place_of[box.parent], box.tag, ""
            if step not in _NAMELESS and (attributes := box.element.attributes):
                name = _name(step, attributes.get("class"), attributes.get("id"))
            if name:
                step += name
            elif step == "td":
                # The columns of a layout table often have nothing else to tell them apart.
                columns[box.parent] = column = columns.get(box.parent, 0) + 1
                step += str(min(column, 4))
            if (index := known.get((parent, step))) is None:
                index = known[parent, step] = len(places)
                outer = places[parent]
                is_named = int(bool(name) or box.tag in _LANDMARKS)
                zone = hash_of(name or step) if is_named else outer.zone
                places.append(TreePlace(hash_of(f">{step}", outer.path), parent, zone, is_named))
            place_of.append(index)

    def _describe(self, shaped_zones: Container[int] | None) -> list[Line]:
        boxes, place_of, names = self.boxes, self.place_of, self._names
        is_shaped = [shaped_zones is None or each.zone in shaped_zones for each in self.places]
        own_name = self._url.partition("#")[0].rpartition("/")[2]
        lines = []
        for block in self.blocks:
            text, box, place = block.text, boxes[block.box], place_of[block.box]
            flags = shape = 0
            if block.linked or block.controls:
                flags = ACTIVE | LINKED if block.linked >= 0.6 else ACTIVE
            if box.tag in _DATA_TAGS or boxes[box.parent].tag in _DATA_TAGS:
                flags |= DATA
            if box.tag in HEADINGS:
                flags |= HEADING | TITLED if self._is_titled(text, box.tag) else HEADING
            if len(text) <= _LONGEST_SHAPE and not flags & TITLED:
                if text in names or (
                    flags & (LINKED | HEADING) == LINKED and _is_anchor(block, own_name)
                ):
                    flags |= POINTER
                if _DIGIT.search(text) and _STAMP.search(text.lower()):
                    flags |= STAMP
                if is_shaped[place]:
                    shape = _shape(block, flags)
            # The bare constructor takes half the time, and this runs for every block of a crawl.
            lines.append(tuple.__new__(Line, (place, hash_of(text), shape, len(text), flags, 0)))
        return lines

    def _mark_files(self) -> None:
        for index, block in enumerate(self.blocks):
            if _is_short_link(block) and (files := " ".join(files_of(block, self._url))):
                line = self.lines[index]
                self.lines[index] = line._replace(flags=line.flags | FILE, target=hash_of(files))

    def _mark_ids(self) -> None:
        """Some wikis show a page's id, as its URL's query has it, above the headline."""
        query = self._url.partition("#")[0].partition("?")[2]
        if not query:
            return
        ids = {unquote_plus(field.partition("=")[2]) for field in query.split("&")}
        titled = (index for index, line in enumerate(self.lines) if line.flags & TITLED)
        for index in range(max(titled, default=0)):
            if self.blocks[index].text in ids:
                line = self.lines[index]
                self.lines[index] = line._replace(flags=line.flags | POINTER)

    def _is_titled(self, text: str, tag: str) -> bool:
        if text in self._names:
            return True
        is_part = text in self.title and (tag == "h1" or 2 * len(text) > len(self.title))
        return is_part or (tag == "h1" and any(part in text for part in self._own_names))

    def sample(self) -> Sample:
        kept_places = self._outermost_places()
        by_place: defaultdict[int, list[int]] = defaultdict(list)
        # The lines of a place that is left out go to the nearest one above it.
        nearest: list[int] = []
        for old, each in enumerate(self.places):
            nearest.append(kept_places[old] if old in kept_places else nearest[each.parent])
        for index, line in enumerate(self.lines):
            by_place[nearest[line.place]].append(index)
        count = _LINES_AT_EACH_END
        while count > 1 and sum(min(len(e), 2 * count) for e in by_place.values()) > _MOST_LINES:
            count -= 1
        lines = {}
        for place, indexes in by_place.items():
            ends = {*indexes[:count], *indexes[-count:]}
            # The blocks at the ends stand for those between them, in length too.
            whole = sum(self.lines[each].length for each in indexes)
            scale = whole / sum(self.lines[each].length for each in ends)
            for index in ends:
                line = self.lines[index]
                length = round(line.length * scale)
                target = line.target or hash_of(" ".join(self.targets_of(self.blocks[index])))
                lines[index] = Line(place, line.text, line.shape, length, line.flags, target)
        pieces = {
            piece: None
            for block in self.blocks
            for piece, _ in pieces_of(block, self.is_heading(block))
        }
        has_kana = any(_KANA.search(block.text) for block in self.blocks)
        return Sample(
            hash_of(self.title),
            hash_of(f"{(self._declared_language or '')[:2].lower()} {has_kana}"),
            affixes_of(self.title, [each.text for each in self.blocks if self.is_heading(each)]),
            tuple(
                TreePlace(each.path, kept_places[each.parent], each.zone, each.is_named)
                for each in map(self.places.__getitem__, kept_places)
            ),
            tuple(line for _, line in sorted(lines.items())),
            tuple(pieces)[:_MOST_PIECES],
        )

    def _outermost_places(self) -> dict[int, int]:
        """The outermost places, each with its index in the sample."""
        depths = [0]
        for place in self.places[1:]:
            depths.append(depths[place.parent] + 1)
        chosen = sorted(range(len(depths)), key=depths.__getitem__)[:_MOST_PLACES]
        return {old: new for new, old in enumerate(sorted(chosen))}


def _neighbours_names(tree: LexborHTMLParser) -> set[str]:
    """What the page calls the pages before, after and above it."""
    names = set()
    for element in tree.css(_NEIGHBOURS):
        attributes, is_link = element.attributes, element.tag == "a"
        if "title" in attributes and (is_link or (element.tag == "link" and "rel" in attributes)):
            names.add(tidy(attributes["title"] or ""))
        relations = (attributes.get("rel") or "").lower().split()
        if is_link and not _NEIGHBOUR_RELATIONS.isdisjoint(relations):
            names.add(tidy(element.text()))
    return names


def _name(tag: str, classes: str | None, element_id: str | None) -> str:
    name = _first_class(classes[:300]) if classes else ""
    if not element_id or tag not in _NAMED_BY_ID or _DIGIT.search(element_id):
        return name
    return f"#{element_id}" if not name or _LAYOUT_ID.fullmatch(element_id) else name


@lru_cache(maxsize=4096)
def _first_class(classes: str) -> str:
    """Later classes tend to name a page's category or tags, and numbered ones the page itself."""
    names = [name for name in classes.split() if not _STATE.search(name)]
    names.sort(key=lambda name: bool(_NUMBER.search(name)) and not _COLUMN.fullmatch(name))
    return f".{names[0]}" if names else ""


def _shape(block: HtmlBlock, flags: int) -> int:
    text = block.text
    is_partly_linked = 0 < block.linked < 1
    if block.preformatted or not (is_partly_linked or _DIGIT.search(text)) or PRICE.search(text):
        return 0
    if is_partly_linked:
        text = _without_link_texts(block)
    text = _NUMBER.sub("0", _MONTH_OR_DAY.sub("0", text))
    letters = len(words := "".join(_LETTERS.findall(text)))
    # "Seats: 30" is a fact, however many pages have such a line.
    is_fact = not flags & (STAMP | ACTIVE) and (
        letters < _FEWEST_LETTERS or flags & (DATA | HEADING)
    )
    return 0 if is_fact or letters < 2 else hash_of(words, 1)


def _without_link_texts(block: HtmlBlock) -> str:
    return tidy(" ".join(node.text_content or "" for node in block.nodes if not link_of(node)))


def _is_short_link(block: HtmlBlock) -> bool:
    return bool(block.linked) and len(block.text) <= _LONGEST_SHAPE


def _is_anchor(block: HtmlBlock, own_name: str) -> bool:
    """Whether it is nothing but a link into this page, with or without the page's file name."""
    if block.linked < 0.9:
        return False
    for node in reversed(block.nodes):
        if (node.text_content or "").strip():
            link = link_of(node)
            href = "" if link is None else link.attrs.get("href") or ""
            name, _, fragment = href.partition("#")
            return bool(fragment) and name in ("", own_name)
    return False
