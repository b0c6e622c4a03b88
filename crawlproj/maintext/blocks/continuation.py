"""Finds the rest of a text that the scores would cut short.

The model knows where a block stands and which words it has, so it may tire of a long page or of
a change of language. These rules know neither. They look only at how the page is built.
"""

import numpy as np

from crawlproj.maintext.blocks.arrays import Flags, Floats, amid, last_where
from crawlproj.maintext.blocks.hints import HINTS
from crawlproj.maintext.blocks.measures import Measures

_PARAGRAPH = 60
# A style is the text's own if this share of the kept paragraphs has it.
_OWN_STYLE = 0.1
# Less than this after an article is usually a note on its author or a plea to subscribe.
_LEAST_LOST = {"page": 500, "article": 1500}
_LONGEST_OPENER = 150
_NOT_FOLDS = "comments", "promotion", "form_tag", "review", "tags", "byline"
_OTHER_MATTER = [HINTS[hint] for hint in (*_NOT_FOLDS, "related")]


def continuation(page: Measures, kept: Flags, unwanted: Flags, focus: str) -> Flags:
    """What lies in the text's container, as far as its paragraphs or its sections go on."""
    if page.unlinked[~(kept | unwanted)].sum() < _LEAST_LOST[focus]:
        return kept
    is_prose = (page.unlinked >= _PARAGRAPH) & (page.linked < 0.5)
    weights = page.length * (kept & is_prose)
    if not (total := weights.sum()):
        return kept
    held = page.box_sums(weights) / total
    container = _container(page, held)
    # A box that is named as something else is no part of the text, unless the text is in it.
    is_other = page.hints[_OTHER_MATTER].any(axis=0) & (held < _OWN_STYLE)
    allowed = ~unwanted & (page.inherited(is_other) == 0) & (page.linked < 0.8)
    allowed[: page.start[container]] = allowed[page.stop[container] :] = False
    if page.length[allowed & ~kept].sum() < _LEAST_LOST[focus]:
        return kept
    style = page.kind[page.box] * len(held) + page.kind[page.parent[page.box]]
    style = np.unique(style, return_inverse=True)[1]
    goes_on = is_prose & (np.bincount(style, weights)[style] >= _OWN_STYLE * total)
    goes_on |= _like_sections(page, container, held)
    if page.length[goes_on & allowed & ~kept].sum() < _LEAST_LOST[focus]:
        return kept
    found: Flags = amid((goes_on | kept) & allowed) & allowed
    return found


def _container(page: Measures, held: Floats) -> int:
    """The smallest box around the text, or the one above if the text is one of its sections."""
    smallest = int((held >= 0.9).nonzero()[0][-1])
    is_section = _is_section(page)
    has_twin = np.bincount(page.twin, is_section)[page.twin] > 1
    is_like_it = (held >= 0.9) & (page.box_length <= 1.2 * page.box_length[smallest])
    sections = (is_like_it & is_section & has_twin).nonzero()[0]
    return int(page.parent[sections[-1]]) if len(sections) else smallest


def _is_section(page: Measures) -> Flags:
    """Boxes that start with a subheading. An <article> is a text of its own."""
    starts_so = page.tagged("h2", "h6")[page.start] & (page.stop - page.start > 1)
    found: Flags = starts_so & ~page.hints[HINTS["article_tag"]]
    return found


def _like_sections(page: Measures, container: int, held: Floats) -> Flags:
    """The container's sections of the kind that holds most of the text."""
    sections = (page.parent == container) & _is_section(page)
    sections[0] = False
    return page.inherited(sections & (np.bincount(page.kind, held * sections)[page.kind] > 0.5)) > 0


def unfolded(page: Measures, kept: Flags, unwanted: Flags, focus: str) -> Flags:
    """What a reader can open within the text, with the line that opens it."""
    if not np.count_nonzero(page.folded):
        return kept
    in_fold = page.inherited(page.folded) > 0
    if not np.count_nonzero(in_fold & ~unwanted):
        return kept
    # A fold is judged by the nearest prose that is open already.
    is_open = ~in_fold & ~unwanted & ((page.unlinked >= _PARAGRAPH) | page.tagged("h1"))
    around, around_kept = page.box_sums(np.array([is_open, is_open & kept]) * page.length)
    box = page.nearest(around > 0)[page.box]
    # The body is around everything, so there the fold must follow the text closely.
    belongs = amid(kept) | (page.inherited(page.folded & _follows(page, kept)) > 0)
    if focus == "page":
        belongs |= (box > 0) & (last_where(kept) >= 0)
    allowed = ~unwanted & ~page.within(*_NOT_FOLDS, below=0.5)
    found: Flags = in_fold & belongs & allowed & (around_kept[box] > 0.6 * around[box])
    found &= (page.linked < 0.8) | page.tagged("h2", "summary") | page.tagged("dt")
    panels = page.folded & (found | kept)[page.start] & (page.start > page.start[page.parent])
    openers = page.start[panels] - 1
    found[openers] |= (allowed & (page.length < _LONGEST_OPENER) & (page.links <= 1))[openers]
    return found


def _follows(page: Measures, kept: Flags) -> Flags:
    """Boxes that start at most a line or two after a kept block."""
    last = last_where(kept)[page.start]
    found: Flags = (last >= 0) & (page.start - last <= 3)
    return found
