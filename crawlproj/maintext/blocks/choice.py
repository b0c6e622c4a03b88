"""From scores to a text that a reader would accept."""

import numpy as np

from crawlproj.maintext.blocks.arrays import Flags, Floats, last_where, next_where
from crawlproj.maintext.blocks.features import title_match
from crawlproj.maintext.blocks.page import Page

_FURNITURE = "nav_tag aside_tag footer_tag menu side footer advert overlay hidden share".split()
_THRESHOLD = {"page": 0.45, "article": 0.5}
# The model was trained on no page with as little text as this.
_SHORT_PAGE = 500
_LONGEST_HOLE = 12


def choose(page: Page, scores: Floats, focus: str) -> Flags:
    furniture = page.within(*_FURNITURE, below=0.5) | page.within("nav_tag", "footer_tag")
    plain = ~furniture & (page.linked < 0.8)
    if page.length.sum() < 4 * _SHORT_PAGE and 0 < page.unlinked[plain].sum() < _SHORT_PAGE:
        kept = plain
    else:
        kept = scores >= _THRESHOLD[focus] * scores.max()
        kept |= _holes(page, kept) & ~furniture
    if focus == "page":
        return kept
    body = kept & ~around_body(page)
    return body if body.any() else kept


def around_body(page: Page) -> Flags:
    """Headlines, captions, bylines and date lines."""
    of_block, of_title = title_match(page)
    is_first_h1 = page.tagged("h1") & (np.cumsum(page.tagged("h1")) == 1)
    is_title = (of_block > 0.85) & (of_title > 0.4) & ~page.tagged("p", "pre")
    is_byline = page.within("byline", below=0.03) & (page.length < 100)
    return is_first_h1 | is_title | is_byline | page.within("caption", below=0.2)


def _holes(page: Page, kept: Flags) -> Flags:
    before, after = last_where(kept), next_where(kept)
    is_gap = (before >= 0) & (after < page.size) & (after - before <= _LONGEST_HOLE)
    return is_gap & page.tagged("pre")
