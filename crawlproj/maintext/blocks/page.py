"""A page's blocks and boxes as arrays."""

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from crawlproj.maintext.blocks.arrays import Column, Flags, Floats, Ints, running
from crawlproj.maintext.blocks.hints import HINTS, describe, describe_inline, hints_of
from crawlproj.maintext.blocks.words import Strings, fair_length
from crawlproj.maintext.segment import Outline

_TAG_ORDER = "p li dd dt td th pre blockquote div figcaption h1 h2 h3 h4 h5 h6 summary body"
TAGS = {tag: code for code, tag in enumerate(_TAG_ORDER.split())}
# Enough to judge a block by, and a bound on the memory that a huge one takes.
_LONGEST_SAMPLE = 1500


class Page:
    def __init__(self, outline: Outline, tree: LexborHTMLParser) -> None:
        self.title, self.description = (
            Strings([text[:_LONGEST_SAMPLE]]).words() for text in _head_texts(tree)
        )
        self._read_blocks(outline)
        self._read_boxes(outline)
        self._find_ancestors()

    def _read_blocks(self, outline: Outline) -> None:
        texts = [block.text for block in outline.blocks]
        self.texts = texts
        self.size = len(texts)
        rows = [(b.box, b.linked, b.strong, b.links, b.images, b.controls) for b in outline.blocks]
        box, self.linked, self.strong, self.links, self.images, self.controls = np.array(rows).T
        self.box: Ints = box.astype(np.intp)
        strings = Strings([text[-_LONGEST_SAMPLE:] for text in texts])
        self.counts = strings.counts()
        self.first_kind, self.last_kind = strings.edge_kinds()
        self.words = strings.words()
        self.inline_names = Strings(list(map(describe_inline, outline.blocks))).words()
        characters = np.fromiter(map(len, texts), float, self.size)
        self.sampled = fair_length(self.counts)
        self.length: Floats = self.sampled * np.maximum(characters / _LONGEST_SAMPLE, 1)
        self.unlinked: Floats = self.length * (1 - self.linked)
        # The first block with the same text.
        self.original = _first_places(texts)

    def _read_boxes(self, outline: Outline) -> None:
        other = TAGS["div"]
        rows = [(b.parent, b.start, b.stop, TAGS.get(b.tag, other)) for b in outline.boxes]
        self.parent, self.start, self.stop, tags = np.array(rows).T.copy()
        self.tag: Ints = tags[self.box]
        descriptions = list(map(describe, outline.boxes))
        # The classes of <body> name the whole page's layout, such as "has-sidebar".
        descriptions[0] = "xbody", ""
        self.names = Strings([kind + name for kind, name in descriptions]).words()
        self.hints = hints_of(self.names, len(rows))
        # The first box with the same tag and classes.
        self.kind = _first_places([kind for kind, _ in descriptions])
        self.share: Floats = self.box_sums(self.length) / self.length.sum()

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
        kinds = self.kind[[self.box, above, self.parent[above]]]
        keys = (kinds[0] * len(blocks) + kinds[1]) * len(blocks) + kinds[2]
        self.style: Ints = np.unique(keys, return_inverse=True)[1]

    def nearest(self, flags: Flags) -> Ints:
        """For each box, the first flagged one from itself outwards, or else the body."""
        found = np.where(flags, np.arange(len(flags)), self.parent)
        while ((further := found[found]) != found).any():
            found = further
        return found

    def box_sums(self, values: Column) -> Floats:
        """For each box, the sum over the blocks in it."""
        totals = running(values)
        return totals[..., self.stop] - totals[..., self.start]

    def inherited(self, values: Column) -> Floats:
        """For each block, the sum over the boxes around it."""
        steps = np.bincount(self.start, values, self.size + 1) - np.bincount(self.stop, values)
        return np.cumsum(steps[:-1], dtype=np.float64)

    def within(self, *hints: str, below: float = 1.1) -> Flags:
        """Blocks in a box with one of the hints and less than a share of the page's text."""
        flags = self.hints[[HINTS[hint] for hint in hints]].any(axis=0)
        return self.inherited(flags & (self.share < below)) > 0

    def tagged(self, first: str, last: str = "") -> Flags:
        return (self.tag >= TAGS[first]) & (self.tag <= TAGS[last or first])


def _first_places(keys: list[str]) -> Ints:
    seen: dict[str, int] = {}
    return np.fromiter(map(seen.setdefault, keys, range(len(keys))), np.intp, len(keys))


def _head_texts(tree: LexborHTMLParser) -> tuple[str, str]:
    if (head := tree.head) is None:
        return "", ""
    title = head.css_first("title")
    meta = head.css_first('meta[name="description"], meta[property="og:description"]')
    description = "" if meta is None else meta.attrs.get("content") or ""
    return "" if title is None else title.text(), description
