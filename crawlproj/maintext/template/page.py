"""Describes a parsed page by places and lines, in the same way for learning and for applying."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from urllib.parse import unquote_plus

from selectolax.lexbor import LexborHTMLParser

from crawlproj.documents.outline import Box, HtmlBlock, outline, tidy
from crawlproj.maintext.template import sample
from crawlproj.maintext.template.pieces import pieces_of
from crawlproj.maintext.template.sample import Line, Sample, TreePlace, hash_of
from crawlproj.maintext.template.targets import is_file, link_of, targets_of
from crawlproj.maintext.template.titles import affixes_of, splits

HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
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
_NEIGHBOURS = "link[rel][title], a[rel][title], a[accesskey][title]"
_NEIGHBOUR_LINKS = "a[rel~=prev], a[rel~=next], a[rel~=up]"
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_MONTH_OR_DAY = re.compile(
    r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6}\b"
    r"|(?<=[(（])[月火水木金土日](?=[)）])"
)
PRICE = re.compile(r"[$¥￥€£]|\d ?(?:円|yen|USD|EUR|JPY)")
_STAMP = re.compile(
    r"last (?:updated?|modified|edited|changed?)|updated:|generated|page \d|\d views|views:"
    r"|最終更新|更新日|閲覧数|アクセス数|ページ(?:番号|id)|回(?:閲覧|表示|アクセス)",
    re.I,
)
_KANA = re.compile("[ぁ-ん]")
_LETTER = re.compile(r"[^\W\d年月日]")
_LONGEST_SHAPE = 200
_FEWEST_LETTERS = 8

_MOST_PLACES, _MOST_LINES, _MOST_PIECES = 400, 800, 60
_LINES_AT_EACH_END = 12


class PlacedPage:
    """A page's blocks, with a line for each and the place of each box."""

    def __init__(
        self, tree: LexborHTMLParser, title: str, url: str, *, for_sample: bool = False
    ) -> None:
        # Following every link is costly, and only a sample needs the targets that are no files.
        hrefs = (each.attrs.get("href") or "" for each in tree.css("a[href]"))
        self._reads_targets = for_sample or any(is_file(href.strip()) for href in hrefs)
        self._url = url
        found = outline(tree)
        self.blocks, self.boxes, self.title = found.blocks, found.boxes, tidy(title)
        self.places: list[TreePlace] = []
        self.place_of: list[int] = []
        self._place_boxes()
        self.headings = [each.text for each in self.blocks if self.is_heading(each)]
        self._own_names = {self.title, *(rest for _, _, rest in splits(self.title))} - {""}
        self._names = set(self._own_names)
        self._names |= {tidy(each.attrs.get("title") or "") for each in tree.css(_NEIGHBOURS)}
        self._names |= {tidy(each.text()) for each in tree.css(_NEIGHBOUR_LINKS)}
        self.lines = [self._line(block) for block in self.blocks]
        self._mark_ids(url)
        declared = tree.root.attrs.get("lang") if tree.root is not None else ""
        has_kana = any(_KANA.search(block.text) for block in self.blocks)
        self.language = hash_of(f"{(declared or '')[:2].lower()} {has_kana}")

    def is_heading(self, block: HtmlBlock) -> bool:
        return self.boxes[block.box].tag in HEADING_TAGS

    def targets_of(self, block: HtmlBlock) -> list[str]:
        is_short_link = block.linked and len(block.text) <= _LONGEST_SHAPE
        return list(targets_of(block, self._url)) if is_short_link else []

    def _place_boxes(self) -> None:
        if not self.boxes:
            return
        self.places.append(TreePlace(0, 0, 0, 0))
        self.place_of.append(0)
        known: dict[tuple[int, str], int] = {}
        columns: Counter[int] = Counter()
        for box in self.boxes[1:]:
            parent = self.place_of[box.parent]
            name = _name(box)
            step = box.tag + name
            if box.tag == "td" and not name:
                # The columns of a layout table often have nothing else to tell them apart.
                columns[box.parent] += 1
                step += str(min(columns[box.parent], 4))
            if (index := known.get((parent, step))) is None:
                index = known[parent, step] = len(self.places)
                outer = self.places[parent]
                is_named = int(bool(name) or box.tag in _LANDMARKS)
                zone = hash_of(name or step) if is_named else outer.zone
                self.places.append(
                    TreePlace(hash_of(f">{step}", outer.path), parent, zone, is_named)
                )
            self.place_of.append(index)

    def _line(self, block: HtmlBlock) -> Line:
        text, box = block.text, self.boxes[block.box]
        flags = shape = 0
        if block.linked >= 0.6:
            flags |= sample.LINKED
        if block.linked or block.controls:
            flags |= sample.ACTIVE
        if box.tag in _DATA_TAGS or self.boxes[box.parent].tag in _DATA_TAGS:
            flags |= sample.DATA
        if box.tag in HEADING_TAGS:
            flags |= sample.HEADING | (sample.TITLED if self._is_titled(text, box.tag) else 0)
        if len(text) <= _LONGEST_SHAPE and not flags & sample.TITLED:
            if text in self._names or (not flags & sample.HEADING and _is_anchor(block)):
                flags |= sample.POINTER
            if _NUMBER.search(text) and _STAMP.search(text):
                flags |= sample.STAMP
            shape = _shape(block, flags)
        targets = self.targets_of(block) if self._reads_targets else []
        if files := list(filter(is_file, targets)):
            flags |= sample.FILE
        target = hash_of(" ".join(files or targets))
        return Line(self.place_of[block.box], hash_of(text), shape, len(text), flags, target)

    def _mark_ids(self, url: str) -> None:
        """Some wikis show a page's id, as its URL's query has it, above the headline."""
        query = url.partition("#")[0].partition("?")[2]
        ids = {unquote_plus(field.partition("=")[2]) for field in query.split("&")}
        titled = (index for index, line in enumerate(self.lines) if line.flags & sample.TITLED)
        for index in range(max(titled, default=0)):
            if self.blocks[index].text in ids:
                line = self.lines[index]
                self.lines[index] = line._replace(flags=line.flags | sample.POINTER)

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
                lines[index] = line._replace(place=place, length=round(line.length * scale))
        pieces = {
            piece: None
            for block in self.blocks
            for piece, _ in pieces_of(block, self.is_heading(block))
        }
        return Sample(
            hash_of(self.title),
            self.language,
            affixes_of(self.title, self.headings),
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


def _name(box: Box) -> str:
    if box.tag in _NAMELESS:
        return ""
    attributes = box.element.attributes
    if not attributes:
        return ""
    name = _first_class((attributes.get("class") or "")[:300])
    written = attributes.get("id")
    if not written or box.tag not in _NAMED_BY_ID or _NUMBER.search(written):
        return name
    return f"#{written}" if not name or _LAYOUT_ID.fullmatch(written) else name


@lru_cache(maxsize=4096)
def _first_class(classes: str) -> str:
    """Later classes tend to name a page's category or tags, and numbered ones the page itself."""
    names = [name for name in classes.split() if not _STATE.search(name)]
    names.sort(key=lambda name: bool(_NUMBER.search(name)) and not _COLUMN.fullmatch(name))
    return f".{names[0]}" if names else ""


def _shape(block: HtmlBlock, flags: int) -> int:
    text = block.text
    if block.preformatted or PRICE.search(text):
        return 0
    if 0 < block.linked < 1:
        text = _without_link_texts(block)
    elif not _NUMBER.search(text):
        return 0
    text = _NUMBER.sub("0", _MONTH_OR_DAY.sub("0", text))
    letters = len(words := _LETTER.findall(text))
    # "Seats: 30" is a fact, however many pages have such a line.
    is_fact = not flags & (sample.STAMP | sample.ACTIVE) and (
        letters < _FEWEST_LETTERS or flags & (sample.DATA | sample.HEADING)
    )
    return 0 if is_fact or letters < 2 else hash_of("".join(words), 1)


def _without_link_texts(block: HtmlBlock) -> str:
    return tidy(" ".join(node.text_content or "" for node in block.nodes if not link_of(node)))


def _is_anchor(block: HtmlBlock) -> bool:
    """Whether it is nothing but a link into this page."""
    if block.linked < 0.9:
        return False
    last = next((each for each in reversed(block.nodes) if (each.text_content or "").strip()), None)
    link = link_of(last) if last is not None else None
    href = (link.attrs.get("href") or "") if link is not None else ""
    return href.startswith("#") and len(href) > 1
