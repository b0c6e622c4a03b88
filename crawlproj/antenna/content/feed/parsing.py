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
_NAMED_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*+)(\s[^<>]*+|/)?>")
_EMPTY_TAGS = frozenset({"br", "hr", "img", "wbr"})
# Most of a feed's bytes and tags are in these, and feedparser is slow over each.
_UNUSED = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
    r"|(?P<unused><(category|comments|dc:subject|(?:media|itunes|slash|wfw):(?!title|desc|summ)\w++)"
    r"(?:\s[^<>]*+)?(?:(?<=/)>|>(?:[^<]*+|<!\[CDATA\[[^\]<]*+\]\]>)</\2>))",
    re.S,
)
_LONGEST_FALLBACK_TITLE = 200


class FeedEntry(NamedTuple):
    id: str
    title: str
    # The latest time that it gives, as written.
    time: str
    link: str = ""
    # When it first appeared, if it says so.
    published: str = ""
    summary: str = ""


class Feed(NamedTuple):
    title: str
    author: str
    entries: list[FeedEntry]
    # The site's address.
    link: str = ""


def xml_feed(text: str) -> Feed | None:
    if not (prolog := _FEED_START.match(text)):
        return None
    is_atom = prolog["root"] == "feed"
    if not is_atom and not _CHANNEL.search(text):
        return None
    # Dropping the prolog drops the encoding declaration and the feed's own entities.
    parsed = _parse(text[prolog.end() :])
    about = parsed.feed
    author = about.get("author_detail") if is_atom else None
    return Feed(
        _title(about, is_atom),
        _field(author, "name") or _field(about, "author"),
        [_xml_entry(item, is_atom) for item in parsed.entries],
        _field(about, "link"),
    )


def json_feed(data: object) -> Feed | None:
    if not isinstance(data, dict) or "jsonfeed.org" not in _field(data, "version"):
        return None
    items, authors = data.get("items"), data.get("authors")
    if not isinstance(items, list):
        return None
    entries = [
        _entry(
            _field(item, "id", "url", "title"),
            " ".join(_raw(item, "title").split()),
            _field(item, "summary", "content_text", "content_html"),
            _field(item, "date_modified", "date_published"),
            _field(item, "url", "external_url"),
            _field(item, "date_published"),
        )
        for item in items
    ]
    author = authors[0] if isinstance(authors, list) and authors else data.get("author")
    return Feed(
        _field(data, "title"), _field(author, "name"), entries, _field(data, "home_page_url")
    )


def _parse(xml: str) -> Any:
    import feedparser

    xml = _UNUSED.sub(lambda found: "" if found["unused"] else found[0], xml)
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
    first_link = _field(links[0] if links else None, "href")
    fields = dict(item)
    # feedparser takes a guid for the link when there is none.
    link = _field(fields, "link") if links else ""
    enclosure = next((each for each in item.get("links", ()) if each["rel"] == "enclosure"), None)
    return _entry(
        _field(fields, "id", *prefixed_ids) or first_link or _field(fields, "title"),
        _title(fields, is_atom),
        _field(fields, "summary"),
        _field(fields, "updated", "published"),
        link or _field(enclosure, "href"),
        _field(fields, "published"),
    )


def _entry(id_: str, title: str, summary: str, time: str, link: str, published: str) -> FeedEntry:
    shown = title or summary[:_LONGEST_FALLBACK_TITLE] or link or id_ or time
    return FeedEntry(id_ or summary, shown, time, link, published, summary)


def _title(fields: Any, is_atom: bool) -> str:
    text = _raw(fields, "title").replace(_AMPERSAND, "&")
    # Atom says whether a title is HTML. RSS does not.
    if not is_atom or "html" in _raw(fields.get("title_detail"), "type"):
        text = _without_markup(text)
    return _unescaped(text)


def _without_markup(text: str) -> str:
    """Takes out the tags that are closed, or need no closing. `Vec<T>` is neither."""
    tags = _NAMED_TAG.findall(text)
    closed = {name.lower() for closing, name, _ in tags if closing}

    def replacement(tag: re.Match[str]) -> str:
        name, rest = tag[2].lower(), tag[3] or ""
        if name == "br":
            return " "
        is_markup = name in closed or name in _EMPTY_TAGS or '="' in rest or rest.endswith("/")
        return "" if is_markup else tag[0]

    return _NAMED_TAG.sub(replacement, text)


def _raw(data: object, name: str) -> str:
    value = data.get(name) if isinstance(data, dict) else None
    return str(value).encode(errors="replace").decode() if isinstance(value, str | int) else ""


def _field(data: object, *names: str) -> str:
    texts = (_TAG.sub("", _raw(data, name)).replace(_AMPERSAND, "&") for name in names)
    return next(filter(None, map(_unescaped, texts)), "")


def _unescaped(text: str) -> str:
    # `unescape` raises on a number of thousands of digits.
    return " ".join(unescape(_LONG_NUMBER_REFERENCE.sub("", text)).split())
