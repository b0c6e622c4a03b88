"""Applies a target's SELECT and DROP to a feed."""

import re
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from crawlproj.antenna.content.feed.entries import feed_content
from crawlproj.antenna.content.feed.parsing import Feed, json_feed, xml_feed
from crawlproj.antenna.content.model import Content, Reason
from crawlproj.antenna.content.selectors.syntax import Selector, SelectorKind, selector_of
from crawlproj.antenna.content.structured.json_lines import JsonDocument, Path, jsonpath_matches
from crawlproj.antenna.content.structured.reading import left_out
from crawlproj.documents.parse import MOST_TAGS

# A filter on entries may match none today, and the first that it does match is news.
_FILTERS_ENTRIES = re.compile(r"(?:(?:.*/)?(?:item|entry)\[.*\]|\$\.items\[\?.*\])\Z")


def read_feed(
    text: str, data: object, now: datetime, zone: ZoneInfo, select: str, ignore: str, drop: str
) -> Content | None:
    """None if the body is no feed, or SELECT picks more than entries. It is then read as data."""
    if data is not None:
        whole = json_feed(data)
    else:
        # A feed with more tags than this takes too much memory, and is read as text.
        whole = xml_feed(text) if text.count("<") <= MOST_TAGS else None
    selecting, dropping = selector_of("SELECT", select), selector_of("DROP", drop)
    if whole is None or not (either := selecting or dropping):
        return whole and feed_content(whole, now, zone, ignore)
    if data is None:
        feed = _narrowed_xml(text, either, selecting, dropping)
    else:
        feed = _narrowed_json(data, selecting, dropping)
    if feed is None:
        return None
    content = feed_content(feed, now, zone, ignore)
    kept = {entry.title for entry in feed.entries}
    content.set_aside += left_out(
        (entry.title for entry in whole.entries if entry.title not in kept),
        Reason.NOT_SELECTED if selecting else Reason.DROP,
    )
    if whole.entries and not feed.entries:
        content.warning = f"{either.key} leaves none of the feed's entries"
    return content


def _narrowed_xml(
    text: str, either: Selector, select: Selector | None, drop: Selector | None
) -> Feed | None:
    from lxml import etree

    from crawlproj.antenna.content.structured.xml_lines import (
        local_name,
        parse_xml,
        remove,
        xml_matches,
    )

    root = parse_xml(text, either)
    matches, unwanted = xml_matches(root, select), xml_matches(root, drop)
    if select:
        entries = {each for each in root.iter("*") if local_name(each) in ("item", "entry")}
        if not _picks_entries(select, set(matches), entries):
            return None
        unwanted += entries - set(matches)
    for each in unwanted:
        remove(each)
    return xml_feed(etree.tostring(root, encoding="unicode"))


def _narrowed_json(data: Any, select: Selector | None, drop: Selector | None) -> Feed | None:
    if any(each and each.kind is not SelectorKind.JSONPATH for each in (select, drop)):
        return None
    unwanted = jsonpath_matches(data, drop)
    if select:
        matches = set(jsonpath_matches(data, select))
        entries: set[Path] = {("items", number) for number in range(len(data["items"]))}
        if not _picks_entries(select, matches, entries):
            return None
        unwanted |= dict.fromkeys(entries - matches)
    return json_feed(JsonDocument(data, unwanted).pruned(data))


def _picks_entries(select: Selector, matches: set[Any], entries: set[Any]) -> bool:
    return matches <= entries if matches else bool(_FILTERS_ENTRIES.match(select.text))
