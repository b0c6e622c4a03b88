"""Tells the kinds of body apart and puts the readers together."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from crawlproj.antenna.content.comparing import compared
from crawlproj.antenna.content.feed.reading import read_feed
from crawlproj.antenna.content.images import image_size
from crawlproj.antenna.content.line import Lines, plain_lines
from crawlproj.antenna.content.model import Content, ContentError, NoMatchError, key_of
from crawlproj.antenna.content.numbers import amounts_in
from crawlproj.antenna.content.outage import is_announcement, is_outage_notice
from crawlproj.antenna.content.pages.reading import Page, read_html
from crawlproj.antenna.content.stated import stated_time
from crawlproj.antenna.content.structured.reading import data_content, parse_json
from crawlproj.documents.contents import Contents
from crawlproj.documents.document import Document
from crawlproj.documents.readers import BUILT_IN, ReadError, Readers, read
from crawlproj.web.decoding import looks_binary
from crawlproj.web.visible import needs_javascript

_EMBED = re.compile(r"<(?:script|i?frame|img|video|audio|embed|object|svg|canvas|meta http)", re.I)
# With this many characters in its own part, a page need not be scanned for signs of a shell.
_SURELY_NO_SHELL = 3000
_PATH = re.compile(r"^[!-~]+: ")


def read_content(
    body: bytes,
    content_type: str,
    *,
    now: datetime,
    zone: ZoneInfo,
    select: str = "",
    ignore: str = "",
    drop: str = "",
) -> Content:
    document = Document.from_bytes(body, content_type)
    return content_of(document, BUILT_IN, now, zone, select, ignore, drop)


def content_of(
    document: Document,
    readers: Readers,
    now: datetime,
    zone: ZoneInfo,
    select: str,
    ignore: str,
    drop: str = "",
    contents: Contents | None = None,
) -> Content:
    """`contents` is what the caller has had read from a PDF or an Office file."""
    if contents is not None:
        texts = [block.text for block in contents.blocks]
        page = Page(_document_lines(texts), contents.title or "", contents.author or "")
        content = _page_content("text", page, "", now, zone, "", ignore)
        content.warning = content.warning or contents.problem or ""
        return content
    if document.media_type in readers.added and not ((select or drop) and document.is_html):
        page = Page(_document_lines(_texts_by_reader(document, readers)))
        return _page_content("text", page, "", now, zone, select, ignore)
    size = image_size(body := document.body)
    if size or looks_binary(body):
        return Content("binary", [f"{len(body):,} bytes"], [key_of(body)], image_size=size)
    text = document.text
    if not text or text.isspace():
        return Content("text", [], [], looks_like_outage=True)
    data = parse_json(text)
    if feed := read_feed(text, data, now, zone, select, ignore, drop):
        return feed
    if data is None and (document.is_html or ((select or drop) and _is_markup(document))):
        return _page_content("html", read_html(text, select, drop), text, now, zone, select, ignore)
    found = data_content(text, data, select, drop)
    page = Page(plain_lines(found.lines, found.places), selected=found.selected)
    page.found.set_aside = found.set_aside
    return _page_content("text", page, "", now, zone, select, ignore)


def _is_markup(document: Document) -> bool:
    """Whether it is HTML that was sent under another type."""
    is_xml = "xml" in document.media_type or document.text.lstrip().startswith("<?xml")
    return "<" in document.text and not is_xml


def _texts_by_reader(document: Document, readers: Readers) -> list[str]:
    try:
        return [each.text for each in read(document, readers) if each.region != "frame"]
    except ReadError as error:
        raise ContentError(str(error)) from error


def _document_lines(texts: list[str]) -> Lines:
    found = data_content("\n".join(texts), None)
    return plain_lines(found.lines, found.places)


def _page_content(
    kind: str, page: Page, html: str, now: datetime, zone: ZoneInfo, select: str, ignore: str
) -> Content:
    own = sum(len(line.text) for line in page.found.lines if line.is_own and not line.has_link)
    scripted = own < _SURELY_NO_SHELL and needs_javascript(html)
    texts = [line.text for line in page.found.lines]
    is_blank = not texts and not page.title and not page.found.set_aside and not _EMBED.search(html)
    outage = not page.selected and (is_blank or is_outage_notice(page.title, texts))
    # If the site is down, report that and not the SELECT that finds nothing.
    if select and not page.selected and not outage:
        hint = "; the page needs JavaScript" if scripted else ""
        raise NoMatchError(f"SELECT {select!r} matches nothing{hint}")
    content = compared(kind, page.found, ignore, now, zone, selected=page.selected)
    content.title, content.author = page.title, page.author
    content.stated_time = stated_time(page.modified, content.lines, now, zone)
    content.needs_javascript, content.looks_like_outage = scripted, outage
    content.is_announcement = kind == "html" and is_announcement(page.title, texts, html)
    if page.selected:
        content.amounts = amounts_in([_value(line, kind) for line in content.lines])
    return content


def _value(line: str, kind: str) -> str:
    """A line of data starts with its path, which may hold digits."""
    return line if kind == "html" else _PATH.sub("", line)
