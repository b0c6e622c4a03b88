"""Reads the entries of RSS, Atom and JSON Feed."""

import re
from html import unescape
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from lxml.etree import _Element

_FEED_START = re.compile(
    r"(?:\s++|<\?[^>]*+>|<!--(?:[^-]++|-(?!->))*+-->|<!DOCTYPE[^>\[]*+(?:\[[^\]]*+\]\s*+)?>)*+"
    r"(?=<(?:\w{1,20}:)?(?:rss|feed|RDF)[\s>])"
)
_CDATA_OR_LOOSE_AMPERSAND = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos);)", re.S
)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")
_LONG_NUMBER_REFERENCE = re.compile(r"&#\d{10,}")
_ADVERTISEMENT = re.compile(r"(?:PR|AD)\s?[:：]|[\[【](?:PR|AD)[\]】]")
_TIME_NAMES = ("updated", "modified", "pubDate", "date", "published", "issued")
_LONGEST_STAND_IN_TITLE = 200


class Entry(NamedTuple):
    id: str
    title: str
    time: str


class Feed(NamedTuple):
    title: str
    author: str
    entries: list[Entry]


def xml_feed(text: str) -> Feed | None:
    if not (prolog := _FEED_START.match(text)):
        return None
    from lxml import etree

    # With the prolog go the encoding declaration and every entity that the feed defines.
    xml = _CDATA_OR_LOOSE_AMPERSAND.sub(
        lambda found: "&amp;" if found[0] == "&" else found[0], text[prolog.end() :]
    )
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(xml.encode(errors="replace"), parser)
    except etree.XMLSyntaxError:
        return None
    if root is None:
        return None
    channel = _children(root).get("channel")
    if channel is None and _name(root) != "feed":
        return None
    holders = [root] if channel is None else [root, channel]
    items = [item for holder in holders for item in holder if _name(item) in ("item", "entry")]
    about = _children(holders[-1])
    author = _children(about["author"]) if "author" in about else {}
    return Feed(
        _first(about, "title"),
        _first(author, "name") or _first(about, "creator", "author", "managingEditor"),
        _without_advertisements([_xml_entry(item) for item in items]),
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


def _xml_entry(item: "_Element") -> Entry:
    fields = _children(item)
    about = next((value for name, value in item.items() if str(name).endswith("about")), "")
    link = _first(fields, "link") or (fields["link"].get("href", "") if "link" in fields else "")
    title = _first(fields, "title")
    return _entry(
        _first(fields, "guid", "id") or str(about) or link,
        title,
        "" if title else _first(fields, "description", "summary", "content"),
        _first(fields, *_TIME_NAMES),
    )


def _entry(id_: str, title: str, summary: str, time: str) -> Entry:
    return Entry(id_ or title or summary, title or summary[:_LONGEST_STAND_IN_TITLE] or id_, time)


def _without_advertisements(entries: list[Entry]) -> list[Entry]:
    # Blog hosts slip an entry such as "PR: ..." into their feeds, with a new id every time.
    return [entry for entry in entries if not _ADVERTISEMENT.match(entry.title)]


def _name(element: "_Element") -> str:
    tag: object = element.tag
    return tag.rpartition("}")[2].rpartition(":")[2] if isinstance(tag, str) else ""


def _children(element: "_Element") -> dict[str, "_Element"]:
    return {_name(child): child for child in reversed(element)}


def _first(fields: dict[str, "_Element"], *names: str) -> str:
    texts = (_plain("".join(map(str, fields[name].itertext()))) for name in names if name in fields)
    return next(filter(None, texts), "")


def _field(data: object, *names: str) -> str:
    values = [data.get(name) for name in names] if isinstance(data, dict) else []
    texts = (_plain(str(value)) for value in values if isinstance(value, str | int))
    return next(filter(None, texts), "").encode(errors="replace").decode()


def _plain(text: str) -> str:
    # `unescape` raises on a number of thousands of digits.
    return " ".join(unescape(_LONG_NUMBER_REFERENCE.sub("", _TAG.sub("", text))).split())
