"""Tells the kinds of body apart and puts the readers together."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from crawlproj.antenna.content.feeds import Feed, json_feed, xml_feed
from crawlproj.antenna.content.grouping import grouped
from crawlproj.antenna.content.ignoring import without_ignored
from crawlproj.antenna.content.images import image_size
from crawlproj.antenna.content.model import Content, ContentError, key_of
from crawlproj.antenna.content.noise import without_noise
from crawlproj.antenna.content.outage import is_outage_notice
from crawlproj.antenna.content.page import PageText, read_page
from crawlproj.antenna.content.stated import stated_time
from crawlproj.antenna.dates.finding import find_time
from crawlproj.documents.document import Document
from crawlproj.documents.readers import BUILT_IN, ReadError, Readers, read
from crawlproj.web.decoding import looks_binary
from crawlproj.web.visible import needs_javascript, slices

_JSON_START = re.compile(r"\s*+[\[{]")
_XML_START = re.compile(r"\s*+<\?xml\b")
_EMBED = re.compile(r"<(?:script|i?frame|img|video|audio|embed|object|svg|canvas|meta http)", re.I)
_LONGEST_DATE = 80
_LONGEST_PATH = 200
_MOST_DATED_ENTRIES = 2000
# JSON or a feed with more values or tags than this takes too much memory, and is read as text.
_MOST_VALUES, _MOST_FEED_TAGS = 1_000_000, 400_000


def read_content(
    body: bytes,
    content_type: str,
    *,
    now: datetime,
    zone: ZoneInfo,
    select: str = "",
    ignore: str = "",
) -> Content:
    document = Document.from_bytes(body, content_type)
    return content_of(document, BUILT_IN, now, zone, select, ignore)


def content_of(
    document: Document, readers: Readers, now: datetime, zone: ZoneInfo, select: str, ignore: str
) -> Content:
    if document.media_type in readers.added and not (select and document.is_html):
        page = PageText(_lines_by_reader(document, readers))
        return _page_content("text", page, "", now, zone, select, ignore)
    size = image_size(body := document.body)
    if size or looks_binary(body):
        return Content("binary", [f"{len(body):,} bytes"], [key_of(body)], image_size=size)
    text = document.text
    if not text or text.isspace():
        return Content("text", [], [], looks_like_outage=True)
    data = _json(text)
    if feed := (_xml_feed(text) if data is None else json_feed(data)):
        return _feed_content(feed, now, zone, ignore)
    if data is None and (document.is_html or (select and "<" in text)):
        return _page_content("html", read_page(text, select), text, now, zone, select, ignore)
    page = PageText(_text_lines(text, data))
    return _page_content("text", page, "", now, zone, select, ignore)


def _lines_by_reader(document: Document, readers: Readers) -> list[str]:
    try:
        blocks = read(document, readers)
    except ReadError as error:
        raise ContentError(str(error)) from error
    return _text_lines("\n".join(each.text for each in blocks if each.region != "frame"), None)


def _page_content(
    kind: str, page: PageText, html: str, now: datetime, zone: ZoneInfo, select: str, ignore: str
) -> Content:
    scripted = needs_javascript(html)
    is_blank = not page.lines and not page.title and not _EMBED.search(html)
    outage = not page.selected and (is_blank or is_outage_notice(page.title, page.lines))
    # An outage is the truer cause of a SELECT that finds nothing.
    if select and not page.selected and not outage:
        hint = "; the page needs JavaScript" if scripted else ""
        raise ContentError(f"SELECT {select!r} matches nothing{hint}")
    kept = without_noise(without_ignored(page.lines, ignore), now, zone)
    lines = [line for line, _ in kept]
    return Content(
        kind,
        lines,
        [key_of(masked) for _, masked in kept],
        title=page.title,
        author=page.author,
        stated_time=stated_time(page.modified, lines, now, zone),
        needs_javascript=scripted,
        looks_like_outage=outage,
    )


def _feed_content(feed: Feed, now: datetime, zone: ZoneInfo, ignore: str) -> Content:
    titles = without_ignored([entry.title for entry in feed.entries], ignore)
    ids = without_ignored([entry.id for entry in feed.entries], ignore)
    kept = [
        (title, id_ or title, entry.time)
        for title, id_, entry in zip(titles, ids, feed.entries, strict=True)
        if title
    ]
    dates = [date[:_LONGEST_DATE] for _, _, date in kept[:_MOST_DATED_ENTRIES] if date]
    times = filter(None, (find_time(date, now, zone) for date in dates))
    return Content(
        "feed",
        [title for title, _, _ in kept],
        [key_of(id_) for _, id_, _ in kept],
        title=feed.title,
        author=feed.author,
        stated_time=max(times, key=lambda found: found.instant, default=None),
    )


def _xml_feed(text: str) -> Feed | None:
    return xml_feed(text) if text.count("<") <= _MOST_FEED_TAGS else None


def _json(text: str) -> object:
    if not _JSON_START.match(text) or sum(map(text.count, ",[{")) > _MOST_VALUES:
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _text_lines(text: str, data: object) -> list[str]:
    lines: Iterable[str] = [] if data is None else _json_lines(data)
    if not lines:
        parts = slices(text, 0, len(text))
        if _XML_START.match(text):
            # The tags stay, since XML keeps data in attributes too.
            parts = (re.sub(r">\s*+<", ">\n<", part) for part in parts)
        lines = (line for part in parts for line in part.splitlines())
    pieces = (piece for line in lines for piece in slices(line, 0, len(line)))
    return grouped(filter(None, (" ".join(piece.split()) for piece in pieces)))


def _json_lines(data: object) -> list[str]:
    try:
        return [line.encode(errors="replace").decode() for line in _flattened(data, "")]
    except RecursionError:
        return []


def _flattened(data: object, path: str) -> Iterator[str]:
    """A line for each value, named by its path, so that values that trade places show."""
    if isinstance(data, dict) and data:
        for name in sorted(data):
            yield from _flattened(data[name], f"{path}.{name}"[-_LONGEST_PATH:].lstrip("."))
    elif isinstance(data, list) and data:
        # An item is one line, like a table's row, and has no number: reordering is no change.
        for item in data:
            yield _named(path, item)
    else:
        yield _named(path, data)


def _named(path: str, value: object) -> str:
    written = json.dumps(value, ensure_ascii=False, sort_keys=True)
    return f"{path}: {written}" if path else written
