"""Reads the entries of RSS, Atom and JSON Feed."""

import io
import re
from html import unescape
from typing import Any, NamedTuple

from crawlproj.antenna.content.model import ContentError
from crawlproj.utils.cpu_limit import CpuLimitError, cpu_limit
from crawlproj.utils.text import xml_safe

_FEED_START = re.compile(
    r"(?:\s++|<\?[^>]*+>|<!--(?:[^-]++|-(?!->))*+-->|<!DOCTYPE[^>\[]*+(?:\[[^\]]*+\]\s*+)?>)*+"
    r"(?=<(?:\w{1,20}:)?(?P<root>rss|feed|RDF)[\s>])"
)
_CHANNEL = re.compile(r"<(?:\w{1,20}:)?channel[\s/>]")
# feedparser would resolve ids against xml:base and repair the references in a link. Either would
# change the keys that are stored for a feed's entries. So it gets no base, and each reference
# that XML does not define is hidden from it behind a noncharacter.
_AMPERSAND = "\ufdd0"
_BASE = re.compile(r"\sxml:base(?=\s*=)")
_CDATA_OR_AMPERSAND = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:lt|gt|quot|apos);)(amp;)?", re.S
)
# It knows a prefixed element only by its namespace, which many feeds misspell or leave out.
_KNOWN_PREFIX = re.compile(r"""\sxmlns:(?:dc|rdf)\s*=\s*(?:"[^"<]*+"|'[^'<]*+')""")
_NAMESPACES = (
    ' xmlns:dc="http://purl.org/dc/elements/1.1/"'
    ' xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'
)
_TIME_LIMIT = 30  # feedparser takes quadratic time on some input
_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")
_LONG_NUMBER_REFERENCE = re.compile(r"&#\d{10,}")
_ADVERTISEMENT = re.compile(r"(?:PR|AD)\s?[:：]|[\[【](?:PR|AD)[\]】]")
_LONGEST_STAND_IN_TITLE = 200


class FeedEntry(NamedTuple):
    id: str
    title: str
    time: str


class Feed(NamedTuple):
    title: str
    author: str
    entries: list[FeedEntry]


def xml_feed(text: str) -> Feed | None:
    if not (prolog := _FEED_START.match(text)):
        return None
    is_atom = prolog["root"] == "feed"
    if not is_atom and not _CHANNEL.search(text):
        return None
    # With the prolog go the encoding declaration and every entity that the feed defines.
    parsed = _parse(text[prolog.end() :])
    about = parsed.feed
    author = about.get("author_detail") if is_atom else None
    return Feed(
        _field(about, "title"),
        _field(author, "name") or _field(about, "author"),
        _without_advertisements([_xml_entry(item, is_atom) for item in parsed.entries]),
    )


def json_feed(data: object) -> Feed | None:
    if not isinstance(data, dict) or "jsonfeed.org" not in _field(data, "version"):
        return None
    items, authors = data.get("items"), data.get("authors")
    if not isinstance(items, list):
        return None
    entries = [
        _entry(
            _field(item, "id", "url"),
            _field(item, "title"),
            _field(item, "summary", "content_text", "content_html"),
            _field(item, "date_modified", "date_published"),
        )
        for item in items
    ]
    author = authors[0] if isinstance(authors, list) and authors else data.get("author")
    return Feed(_field(data, "title"), _field(author, "name"), _without_advertisements(entries))


def _parse(xml: str) -> Any:
    import feedparser

    xml = _CDATA_OR_AMPERSAND.sub(_hide_ampersands, _BASE.sub(" xml-base", xml_safe(xml)))
    xml = re.sub(r"<[\w:]+", rf"\g<0>{_NAMESPACES}", _KNOWN_PREFIX.sub("", xml), count=1)
    try:
        with cpu_limit(_TIME_LIMIT):
            # Only a stream is safe: it would take a string or bytes for a URL or a file's name.
            stream = io.BytesIO(xml.encode())
            return feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False)
    except CpuLimitError:
        raise ContentError(f"reading the feed took more than {_TIME_LIMIT:g} s") from None
    except (ValueError, LookupError, TypeError, AttributeError, AssertionError) as error:
        raise ContentError(f"the feed is malformed: {error}") from error


def _hide_ampersands(found: re.Match[str]) -> str:
    return found[0].replace("&", _AMPERSAND) if found[0][0] == "<" else _AMPERSAND


def _xml_entry(item: Any, is_atom: bool) -> FeedEntry:
    links = [link for link in item.get("links", ()) if is_atom or link["rel"] != "enclosure"]
    prefixed_ids = [name for name in item if name.endswith("_id")]  # a shop's <g:id>
    return _entry(
        _field(item, "id", *prefixed_ids) or _field(links[0] if links else None, "href"),
        _field(item, "title"),
        _field(item, "summary"),
        _field(dict(item), "updated", "published"),
    )


def _entry(id_: str, title: str, summary: str, time: str) -> FeedEntry:
    return FeedEntry(
        id_ or title or summary, title or summary[:_LONGEST_STAND_IN_TITLE] or id_, time
    )


def _without_advertisements(entries: list[FeedEntry]) -> list[FeedEntry]:
    # Blog hosts slip an entry such as "PR: ..." into their feeds, with a new id every time.
    return [entry for entry in entries if not _ADVERTISEMENT.match(entry.title)]


def _field(data: object, *names: str) -> str:
    values = [data.get(name) for name in names] if isinstance(data, dict) else []
    texts = (_plain(str(value)) for value in values if isinstance(value, str | int))
    return next(filter(None, texts), "").encode(errors="replace").decode()


def _plain(text: str) -> str:
    text = text.replace(_AMPERSAND, "&")
    # `unescape` raises on a number of thousands of digits.
    return " ".join(unescape(_LONG_NUMBER_REFERENCE.sub("", _TAG.sub("", text))).split())
