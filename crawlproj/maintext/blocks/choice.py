"""From scores to a text that a reader would accept."""

import numpy as np

from crawlproj.maintext.blocks.arrays import (
    Flags,
    Floats,
    amid,
    group_mean,
    last_where,
    next_where,
    shifted,
)
from crawlproj.maintext.blocks.continuation import continuation, unfolded
from crawlproj.maintext.blocks.features import overlap
from crawlproj.maintext.blocks.hints import HINTS
from crawlproj.maintext.blocks.measures import Measures
from crawlproj.maintext.blocks.phrases import stock_phrases
from crawlproj.maintext.blocks.words import DIGIT

_FURNITURE = "menu side footer advert overlay hidden share".split()
# For a page that the model is sure of. In theory a half is best.
_THRESHOLD = {"page": 0.46, "article": 0.5}
# A simple page has few blocks and means what its markup says. A short one has little text too.
_SIMPLE_PAGE = 40
_SHORT_PAGE = 400
_LITTLE_TEXT = 1000
_SHORTEST_REPEAT = 50
_LONGEST_HOLE = 3
_LONGEST_OPENING = 4
_LONGEST_DATE, _FEWEST_ENTRIES = 30, 3


def choose(page: Measures, scores: Floats, focus: str) -> Flags:
    furniture = page.within("nav_tag", "aside_tag", "footer_tag")
    furniture |= page.within(*_FURNITURE, below=0.5)
    repeats = _repeats(page, scores)
    # The less sure the model is of a page, the more is kept.
    kept = (scores >= _THRESHOLD[focus] * _expected_f1(page, scores) ** 1.5) & ~repeats
    kept |= continuation(page, kept, furniture | repeats, focus)
    kept |= unfolded(page, kept, furniture | repeats, focus)
    kept |= _rest_of_lists(page, kept) & ~furniture
    kept |= _holes(page, kept, scores, focus) & ~furniture
    if focus == "page":
        kept |= _dated_links(page, kept) & ~furniture
        kept |= _headings(page, kept) & ~furniture
    if page.size <= _SIMPLE_PAGE:
        kept = _by_markup(page, kept, kept & (scores > 0.7 * scores.max()), furniture, focus)
    elif page.unlinked[kept].sum() < _LITTLE_TEXT:
        kept = _without(kept, _beside_headline(page))
    kept = _without(kept, stock_phrases(page, kept, focus))
    return kept if focus == "page" else _without(kept, around_body(page))


def _expected_f1(page: Measures, scores: Floats) -> float:
    """That of the best selection, if the scores are true probabilities."""
    order = (-scores).argsort()
    length = page.length[order]
    right = (scores[order] * length).cumsum()
    return float((2 * right / (length.cumsum() + right[-1])).max())


def _without(kept: Flags, unwanted: Flags) -> Flags:
    rest = kept & ~unwanted
    return rest if np.count_nonzero(rest) else kept


def _by_markup(page: Measures, kept: Flags, is_sure: Flags, furniture: Flags, focus: str) -> Flags:
    # Beside a line or two of text, a sidebar or a notice may well be most of the page.
    furniture = furniture | _beside_headline(page)
    plain: Flags = ~(furniture | page.within("advert", "footer", below=0.9)) & (page.linked < 0.8)
    if focus == "page":
        # What the page calls its main part is that, even if it is all links.
        in_main = (
            page.within("main_tag")
            & ~furniture
            & ~page.within("related", "comments", "promotion", "tags", "form_tag")
        )
        plain, kept = plain | in_main, kept | in_main
    # A footnote or a list of ingredients is an <aside> too, but within the text.
    is_inset = amid(kept & ~furniture) & ~page.within("advert")
    if focus == "page":
        is_note = page.within("article_tag") & page.within("aside_tag") & (page.linked < 0.5)
        is_note &= is_inset & ~page.within("related", "promotion", "share", "hidden")
        plain, kept = plain | is_note, kept | is_note
    if 0 < page.unlinked[plain].sum() < _SHORT_PAGE:
        return (plain | (kept & ~furniture & is_inset)) & _around_text(page, is_sure & plain)
    kept = _without(kept, page.within("hidden", "noscript_tag", below=0.2) & ~page.within("answer"))
    is_menu = (page.linked > 0.95) & (page.links >= 3) & (last_where(kept & plain) < 0)
    kept = _without(kept, is_menu)
    return _without(kept, furniture & ~is_inset)


def _beside_headline(page: Measures) -> Flags:
    """Boxes of any size that are named as furniture, if the page's top heading is elsewhere."""
    hints = page.hints
    is_named = (hints[HINTS["side"]] | hints[HINTS["menu"]]) & ~hints[HINTS["content"]]
    is_named |= hints[HINTS["overlay"]]
    if not np.count_nonzero(is_named):
        return np.zeros(page.size, bool)
    rank = np.where(page.tagged("h1", "h6") & (page.linked < 0.5), page.tag, np.inf)
    rank[page.within("header", "header_tag") & ~page.within("article_tag", "main_tag")] = np.inf
    if rank[headline := rank.argmin()] == np.inf:
        return np.zeros(page.size, bool)
    is_beside = (page.start > headline) | (page.stop <= headline)
    return page.inherited(is_named & is_beside) > 0


def _around_text(page: Measures, sure: Flags) -> Flags:
    """The outermost box that is named as content and has all the sure text, or else the page."""
    is_named = page.hints[HINTS["content"]] | page.hints[HINTS["main_tag"]]
    has_all = page.box_sums(sure) == np.count_nonzero(sure)
    box = int((is_named & has_all).argmax()) if np.count_nonzero(sure) else 0
    found: Flags = (page.start[box] <= page.places) & (page.places < page.stop[box])
    return found | page.tagged("h1")


def _dated_links(page: Measures, kept: Flags) -> Flags:
    """In an index of news, the title beside each date that is kept, and the other way round."""
    is_date = (page.counts[DIGIT] >= 4) & (page.length <= _LONGEST_DATE) & (page.linked < 0.5)
    dates = (is_date[:-1] & (page.linked[1:] > 0.5)).nonzero()[0]
    found = np.zeros(page.size, bool)
    if len(dates) >= _FEWEST_ENTRIES:
        dates = dates[np.bincount(page.style[dates])[page.style[dates]] >= _FEWEST_ENTRIES]
        dates = dates[kept[dates] | kept[dates + 1]]
        found[dates] = found[dates + 1] = True
    return found


def around_body(page: Measures) -> Flags:
    """Headlines, captions, bylines and date lines."""
    of_block, of_title = overlap(page, page.title)
    is_first_h1: Flags = page.tagged("h1") & (np.cumsum(page.tagged("h1")) == 1)
    is_title: Flags = (of_block > 0.85) & (of_title > 0.4) & ~page.tagged("p", "pre")
    is_byline: Flags = page.within("byline", below=0.03) & (page.length < 100)
    return is_first_h1 | is_title | is_byline | page.within("caption", below=0.2)


def _repeats(page: Measures, scores: Floats) -> Flags:
    """All but the best copy of a text that the page has twice, as for two screen sizes."""
    if not np.count_nonzero(page.length[page.original != page.places] >= _SHORTEST_REPEAT):
        return np.zeros(page.size, bool)
    rank = scores - page.places * 1e-9
    best = np.full(page.size, -1.0)
    np.maximum.at(best, page.original, rank)
    # Reference manuals repeat themselves on purpose.
    may_repeat = page.tagged("dd", "pre") | page.within("definition_tag")
    return (rank < best[page.original]) & (page.length >= _SHORTEST_REPEAT) & ~may_repeat


def _rest_of_lists(page: Measures, kept: Flags) -> Flags:
    """A list or a table of data that is mostly kept is kept whole."""
    if not np.count_nonzero(page.tagged("li", "th") & ~kept):
        return kept
    is_list = page.hints[HINTS["list_tag"]] | page.hints[HINTS["table_tag"]]
    lists = page.nearest(is_list)[page.box]
    longest = np.zeros(len(is_list))
    np.maximum.at(longest, lists, page.length)
    # A table that lays the page out has cells of several paragraphs, or of long ones.
    is_whole_cell = (page.stop - page.start)[page.box] == 1
    is_cell: Flags = page.tagged("td", "th") & (longest[lists] < 300)
    is_cell &= group_mean(lists, is_whole_cell, page.length) > 0.9
    is_item: Flags = page.tagged("li", "dt") & (lists > 0)
    is_mostly_kept: Flags = group_mean(lists, kept, page.length) > 0.6
    return (is_cell | is_item) & is_mostly_kept


def _holes(page: Measures, kept: Flags, scores: Floats, focus: str) -> Flags:
    """Code and tables amid the text, and short gaps that look like the text around them."""
    gaps = amid(kept) & ~kept
    if not np.count_nonzero(gaps):
        return gaps
    before, after = last_where(kept), next_where(kept)
    in_text = group_mean(page.nearest(page.share >= 0.35)[page.box], kept, page.length) > 0.5
    table = page.nearest(page.hints[HINTS["table_tag"]])[page.box]
    has_headers = page.box_sums(page.tagged("th"))[table] > 0
    is_data = (table > 0) & has_headers & (page.share[table] < 0.35)
    is_data &= group_mean(table, page.linked, page.length) < 0.6
    is_like_text = (group_mean(page.style, kept, page.length) > 0.8) & (page.linked < 0.5)
    is_short = (after - before <= _LONGEST_HOLE + 1) & (scores > _THRESHOLD[focus] / 3)
    belongs: Flags = page.tagged("pre") | (is_data & in_text) | (is_like_text & is_short)
    return gaps & belongs


def _headings(page: Measures, kept: Flags) -> Flags:
    """Those of kept sections, and the headline with the few plain lines below it."""
    is_heading = page.tagged("h1", "h6") & (page.linked < 0.5)
    # A question that unfolds its answer is a button, which counts as a link.
    is_heading |= page.tagged("h2", "h6") & (last_where(kept) >= 0) & page.within("answer", "fold")
    found: Flags = is_heading & (shifted(kept, 1) > 0)
    first = int(kept.argmax())
    for place in reversed(range(max(first - _LONGEST_OPENING, 0), first)):
        if page.tagged("h1")[place]:
            found[place:first] |= (is_heading | page.tagged("p"))[place:first]
            found[place] = True
            break
    return found
