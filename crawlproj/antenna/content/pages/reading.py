"""Reads an HTML page: its lines and what it says of itself."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser

from crawlproj.antenna.content.grouping import grouped
from crawlproj.antenna.content.line import Lines, plain_lines
from crawlproj.antenna.content.model import Reason
from crawlproj.antenna.content.pages.elements import ElementTree
from crawlproj.antenna.content.pages.walking import lines_in
from crawlproj.antenna.content.selectors.narrowing import narrow
from crawlproj.antenna.content.structured.reading import left_out
from crawlproj.documents.blanks import tidy
from crawlproj.documents.parse import TooCostlyError, parse
from crawlproj.web.visible import text_pieces

_MODIFIED_NAMES = frozenset(
    """article:modified_time og:updated_time last-modified datemodified dcterms.modified
    dc.date.modified revised""".split()
)
_LINKED_DATA_MODIFIED = re.compile(r'"dateModified"\s*+:\s*+"([^"]{1,60})"')
_NOSCRIPT = re.compile("<noscript", re.I)
_RAW_TEXT = re.compile(r"<(?:!--|(noscript|script|style|textarea|title)(?=[\s>/]))", re.I)


@dataclass
class Page:
    found: Lines
    title: str = ""
    author: str = ""
    # Modification times in the metadata, as written.
    modified: list[str] = field(default_factory=list)
    # Whether the lines are those of a SELECT.
    selected: bool = False


def read_html(html: str, select: str = "", drop: str = "") -> Page:
    selection = narrow(_without_noscript(html), select, drop)
    try:
        tree = parse(selection.html)
    except TooCostlyError:
        texts = grouped(filter(None, map(tidy, text_pieces(selection.html))))
        return Page(plain_lines(texts, ["body"] * len(texts)), selected=selection.is_selected)
    page = _described(tree, html)
    if selection.is_selected:
        # The metadata dates the whole page, not the part that is watched.
        page.selected, page.modified = True, []
    if tree.body:
        elements = ElementTree(tree.body)
        page.found = lines_in(elements, whole=page.selected)
        # A page that is all menu is watched for its menu.
        if not page.found.lines and not page.selected:
            page.found = lines_in(elements, whole=True)
    page.found.set_aside[:0] = left_out(selection.dropped, Reason.DROP)
    page.found.set_aside += left_out(selection.outside, Reason.NOT_SELECTED)
    return page


def _without_noscript(html: str) -> str:
    """To a browser that runs scripts, a noscript holds text. Our parser would obey its tags."""
    if not _NOSCRIPT.search(html):
        return html
    kept, start, position = [], 0, 0
    while opening := _RAW_TEXT.search(html, position):
        name = (opening[1] or "").lower()
        end = re.compile(rf"</{name}\s*+>" if name else "-->", re.I)
        if not (closing := end.search(html, opening.start() + 2)):
            break
        position = closing.end()
        if name == "noscript":
            kept.append(html[start : opening.start()])
            start = position
    return "".join(kept) + html[start:]


def _described(tree: LexborHTMLParser, html: str) -> Page:
    title = tree.css_first("title:not(svg title)")
    page = Page(Lines(), title=tidy(title.text()) if title else "")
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
