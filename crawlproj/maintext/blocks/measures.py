"""A page's blocks and boxes as arrays."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import reduce
from itertools import count
from operator import or_
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborHTMLParser

from crawlproj.documents.outline import Outline
from crawlproj.maintext.blocks.arrays import Column, Flags, Floats, Ints, last_where, running
from crawlproj.maintext.blocks.folds import Folds
from crawlproj.maintext.blocks.hints import HINTS, describe, describe_inline, hints_of
from crawlproj.maintext.blocks.words import Strings, fair_length, words_of_each

_Key = TypeVar("_Key")

_TAG_ORDER = "p li dd dt td th pre blockquote div figcaption h1 h2 h3 h4 h5 h6 summary body"
TAGS = {tag: code for code, tag in enumerate(_TAG_ORDER.split())}
# Enough to judge a block by, and a bound on the memory that a huge one takes.
_LONGEST_SAMPLE = 1500
_MOST_SAMPLED = 2_000_000  # in the whole page, at some 40 bytes a character
_DESCRIPTION = 'meta[name="description"], meta[property="og:description"]'


class Measures:
    """A page as arrays, with a place for each block or for each box.

    The features and the rules of the choice read only these, never the tree.
    """

    def __init__(self, outline: Outline, tree: LexborHTMLParser) -> None:
        self._tagged: dict[tuple[str, str], Flags] = {}
        self._read_blocks(outline)
        self._read_boxes(outline)
        self._read_names(outline, tree)
        self._find_folds(outline, tree)
        self._find_ancestors()

    def _read_blocks(self, outline: Outline) -> None:
        blocks = outline.blocks
        texts = [block.text for block in blocks]
        self.texts = texts
        self.size = len(texts)
        self.places = np.arange(self.size)
        self.box: Ints = _array([block.box for block in blocks], np.intp)
        self.linked: Floats = _array([block.linked for block in blocks])
        self.strong = _array([block.strong for block in blocks])
        self.links = _array([block.links for block in blocks])
        self.images = _array([block.images for block in blocks])
        self.controls = _array([block.controls for block in blocks])
        characters = np.fromiter(map(len, texts), float, self.size)
        sample = _LONGEST_SAMPLE
        if characters.sum() > _MOST_SAMPLED:
            sample = min(sample, _MOST_SAMPLED // self.size)
        is_cut = characters.max() > sample
        strings = Strings([text[-sample:] for text in texts] if is_cut else texts)
        self.counts = strings.counts()
        self.first_kind, self.last_kind = strings.edge_kinds()
        self.words = strings.words()
        # At least 1, to divide by.
        self.word_count = np.maximum(np.bincount(self.words.owners, minlength=self.size), 1)
        self.sampled = fair_length(self.counts)
        self.length: Floats = self.sampled * np.maximum(characters / sample, 1)
        self.total = self.length.sum()
        self.unlinked: Floats = self.length * (1 - self.linked)
        # The first block with the same text.
        self.original = first_places(texts)

    def _read_boxes(self, outline: Outline) -> None:
        boxes, other = outline.boxes, TAGS["div"]
        self.parent: Ints = _array([box.parent for box in boxes], np.intp)
        self.start: Ints = _array([box.start for box in boxes], np.intp)
        self.stop: Ints = _array([box.stop for box in boxes], np.intp)
        self.box_places = np.arange(len(boxes))
        tag_of = TAGS.get
        tags = [tag_of(boxes[block.box].tag, other) for block in outline.blocks]
        self.tag: Ints = _array(tags, np.intp)
        # The nearest heading at or above each block, or -1.
        self.heading = last_where(self.tagged("h1", "h6"))
        self.box_length = self.box_sums(self.length)
        self.share: Floats = self.box_length / self.total
        self.depth = self.inherited(np.ones(len(boxes)))
        self._doublings = int(self.depth.max()).bit_length()

    def _read_names(self, outline: Outline, tree: LexborHTMLParser) -> None:
        descriptions = list(map(describe, outline.boxes))
        # The classes of <body> name the whole page's layout, such as "has-sidebar".
        page_class = descriptions[0][0]
        descriptions[0] = "xbody", ""
        # Most names recur, so each is cut into words once, and owns them by its number.
        descriptions, self.name_of = _numbered(descriptions)
        names = [kind + name for kind, name in descriptions]
        inline_names, self.inline_name_of = _numbered(list(map(describe_inline, outline.blocks)))
        self.name_count, self.inline_name_count = len(names), len(inline_names)
        title, description, page_type = _head_texts(tree)
        self.names, self.inline_names, self.title, self.description, self.declared = words_of_each(
            _sampled(names),
            _sampled(inline_names),
            *(
                [text[:_LONGEST_SAMPLE]]
                for text in (title, description, f"{page_class} og{page_type}")
            ),
        )
        self.hints = hints_of(self.names, len(names)).take(self.name_of, axis=1)
        self._has_hint = np.logical_or.reduce(self.hints, axis=1).tolist()
        # The same number for boxes with the same tag and classes.
        self.kind = first_places([kind for kind, _ in descriptions])[self.name_of]
        # The first box of the same kind with the same parent.
        self.twin = first_places((self.parent * len(self.parent) + self.kind).tolist())

    def _find_folds(self, outline: Outline, tree: LexborHTMLParser) -> None:
        """Sets `folded`, the boxes that a reader can open. Those do not count as hidden."""
        hidden, folds = self.hints[HINTS["hidden"]], Folds(tree)
        self.folded: Flags = self.hints[HINTS["fold"]].copy()
        if np.count_nonzero(hidden):
            # Most hidden boxes are menus.
            is_text = self.box_sums(self.unlinked) > self.box_length / 2
            for place in (hidden & is_text & ~self.folded).nonzero()[0].tolist():
                self.folded[place] = folds.can_open(outline.boxes[place].element)
            hidden &= ~self.folded

    def _find_ancestors(self) -> None:
        """Wrappers that add no text are passed over, as themes differ most in those."""
        blocks = self.stop - self.start
        outermost = self.nearest(blocks != blocks[self.parent])
        wider = self.parent[outermost]
        first = np.where(blocks[self.box] > 1, self.box, wider[self.box])
        # For each block, ever wider boxes around it.
        self.rings: list[Ints] = [first, wider[first], wider[wider[first]]]
        self.rings += [self.nearest(self.share >= least)[first] for least in (0.1, 0.35)]
        self.outermost: Ints = outermost
        # Blocks of one style have the same kinds of box, parent and grandparent.
        above = self.parent[self.box]
        kinds = [self.kind[each] for each in (self.box, above, self.parent[above])]
        keys = (kinds[0] * len(blocks) + kinds[1]) * len(blocks) + kinds[2]
        self.style = first_places(keys.tolist())

    def for_all(self, *figures: float | np.floating) -> Floats:
        """A row for each figure of the whole page."""
        return np.array(figures).repeat(self.size).reshape(-1, self.size)

    def nearest(self, flags: Flags) -> Ints:
        """For each box, the first flagged one from itself outwards, or else the body."""
        found = np.where(flags, self.box_places, self.parent)
        for _ in range(self._doublings):
            found = found.take(found)
        return found

    def box_sums(self, values: Column) -> Floats:
        """For each box, the sum over the blocks in it."""
        totals = running(values)
        return np.asarray(totals.take(self.stop, axis=-1) - totals.take(self.start, axis=-1))

    def inherited(self, values: Column) -> Floats:
        """For each block, the sum over the boxes around it."""
        steps = np.bincount(self.start, values, self.size + 1) - np.bincount(self.stop, values)
        return steps[:-1].cumsum(dtype=np.float64)

    def within(self, *hints: str, below: float = 1.1) -> Flags:
        """Blocks in a box with one of the hints and less than a share of the page's text."""
        rows = [self.hints[HINTS[hint]] for hint in hints if self._has_hint[HINTS[hint]]]
        if not rows:
            return np.zeros(self.size, bool)
        flags = reduce(or_, rows)
        return self.inherited(flags if below > 1 else flags & (self.share < below)) > 0

    def tagged(self, first: str, last: str = "") -> Flags:
        if (flags := self._tagged.get((first, last))) is None:
            tag, lowest = self.tag, TAGS[first]
            flags = (tag >= lowest) & (tag <= TAGS[last]) if last else tag == lowest
            flags.flags.writeable = False
            self._tagged[first, last] = flags
        return flags


def _sampled(names: list[str]) -> list[str]:
    if sum(map(len, names)) <= _MOST_SAMPLED // 2:
        return names
    return [name[: _MOST_SAMPLED // 2 // len(names)] for name in names]


def _array(values: Sequence[float], dtype: type = float) -> NDArray[Any]:
    """Quicker than `np.array`, which first looks at every value to find the shape."""
    return np.fromiter(values, dtype, len(values))


def _numbered(keys: list[_Key]) -> tuple[list[_Key], Ints]:
    """The different keys, and the number of each key among them."""
    numbers: dict[_Key, int] = defaultdict(count().__next__)
    found = np.fromiter(map(numbers.__getitem__, keys), np.intp, len(keys))
    return list(numbers), found


def first_places(keys: Sequence[Hashable]) -> Ints:
    """For each key, where it first occurs."""
    seen: dict[Hashable, int] = {}
    return np.fromiter(map(seen.setdefault, keys, range(len(keys))), np.intp, len(keys))


def _head_texts(tree: LexborHTMLParser) -> tuple[str, str, str]:
    """The page's title, its description and its Open Graph type."""
    if (head := tree.head) is None:
        return "", "", ""
    title = head.css_first("title")
    description, page_type = (
        "" if (meta := head.css_first(selector)) is None else meta.attrs.get("content") or ""
        for selector in (_DESCRIPTION, 'meta[property="og:type"]')
    )
    return "" if title is None else title.text(), description, page_type
