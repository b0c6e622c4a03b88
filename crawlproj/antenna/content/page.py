"""Reads an HTML page: its lines and what it says of itself."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser

from crawlproj.antenna.content.grouping import grouped
from crawlproj.antenna.content.lines import lines_of
from crawlproj.antenna.content.selecting import outermost_matches
from crawlproj.documents.outline import tidy
from crawlproj.documents.parse import TooCostlyError, parse
from crawlproj.documents.regions import Regions
from crawlproj.web.visible import text_pieces

_MODIFIED_NAMES = frozenset(
    """article:modified_time og:updated_time last-modified datemodified dcterms.modified
    dc.date.modified revised""".split()
)
_LINKED_DATA_MODIFIED = re.compile(r'"dateModified"\s*+:\s*+"([^"]{1,60})"')
# With so little left of so much, what looked like side blocks was the content.
_NEXT_TO_NOTHING, _MUCH = 40, 1000


@dataclass
class PageText:
    lines: list[str]
    title: str = ""
    author: str = ""
    # Modification times in the metadata, as written.
    modified: list[str] = field(default_factory=list)
    # Whether `lines` are those of a SELECT.
    selected: bool = False


def read_page(html: str, select: str) -> PageText:
    try:
        tree = parse(html)
    except TooCostlyError:
        return PageText(grouped(filter(None, map(tidy, text_pieces(html)))))
    page = _described(tree, html)
    if select and (matches := outermost_matches(tree, html, select)):
        page.lines = [line for match in matches for line in lines_of(match, None)]
        page.selected = True
        # The metadata dates the whole page, not the part that is watched.
        page.modified = []
    elif tree.body:
        regions = Regions(tree, page.title)
        page.lines = lines_of(tree.body, regions)
        kept = sum(map(len, page.lines))
        if not kept or (kept < _NEXT_TO_NOTHING and not regions.has_main):
            everything = lines_of(tree.body, None)
            if not kept or sum(map(len, everything)) > _MUCH:
                page.lines = everything
    return page


def _described(tree: LexborHTMLParser, html: str) -> PageText:
    title = tree.css_first("title:not(svg title)")
    page = PageText([], title=tidy(title.text()) if title else "")
    for node in tree.css('meta[content], time[itemprop="dateModified"], time.updated'):
        attributes = node.attributes
        names = map(attributes.get, ("name", "property", "itemprop", "http-equiv"))
        name = next(filter(None, names), "").lower()
        value = tidy(attributes.get("content") or attributes.get("datetime") or "")
        if name == "title":
            page.title = value or page.title
        elif name == "author":
            page.author = page.author or value
        elif name in _MODIFIED_NAMES or node.tag == "time":
            page.modified.append(value)
    page.modified += _LINKED_DATA_MODIFIED.findall(html)
    return page
