"""The lines of JSON, XML and plain text."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from crawlproj.antenna.content.grouping import grouped
from crawlproj.antenna.content.model import ContentError, Reason, SetAside
from crawlproj.antenna.content.selectors.syntax import Selector, SelectorKind, selector_of
from crawlproj.antenna.content.structured.json_lines import JsonDocument, JsonLine, jsonpath_matches
from crawlproj.antenna.content.structured.xml_records import with_records
from crawlproj.web.visible import slices

_JSON_START = re.compile(r"\s*+[\[{]")
_XML_START = re.compile(r"\s*+<\?xml\b")
# JSON with more values than this takes too much memory, and is read as text.
_MOST_VALUES = 1_000_000
# Lines beyond these are joined in groups.
_MOST_PLACES = 100_000
_MOST_LEFT_OUT, _LONGEST_LEFT_OUT = 1000, 500


@dataclass
class DataText:
    lines: list[str]
    # One for each line: a JSONPath or the line's number.
    places: list[str]
    set_aside: list[SetAside] = field(default_factory=list)
    # Whether there is a SELECT and it matched.
    selected: bool = False


def parse_json(text: str) -> object:
    if not _JSON_START.match(text) or sum(map(text.count, ",[{")) > _MOST_VALUES:
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def data_content(text: str, data: object, select: str = "", drop: str = "") -> DataText:
    """`data` is what `parse_json` gives for the text. Raises ContentError for a bad selector."""
    selecting, dropping = selector_of("SELECT", select), selector_of("DROP", drop)
    either = selecting or dropping
    if data is not None:
        try:
            return json_content(data, selecting, dropping)
        except RecursionError:
            if either:
                raise ContentError("the JSON is nested too deeply for a selector") from None
    elif either:
        return _xml_content(text, either, selecting, dropping)
    return _placed(_numbered(_plain_lines(text, bool(_XML_START.match(text)))))


def bounded(texts: Iterable[str]) -> list[str]:
    """As much of what a selector left out as is worth keeping."""
    tidied = (" ".join(text[: 4 * _LONGEST_LEFT_OUT].split()) for text in texts)
    return [text[:_LONGEST_LEFT_OUT] for text in islice(filter(None, tidied), _MOST_LEFT_OUT)]


def left_out(texts: Iterable[str], reason: Reason) -> list[SetAside]:
    return [SetAside(text, reason) for text in bounded(texts)]


def json_content(data: object, select: Selector | None, drop: Selector | None) -> DataText:
    for selector in (select, drop):
        if selector and selector.kind is not SelectorKind.JSONPATH:
            raise selector.misfit("JSON, which needs a JSONPath such as $.price")
    matches, dropped = jsonpath_matches(data, select), jsonpath_matches(data, drop)
    content = _placed(JsonDocument(data, dropped).lines(matches if select else None))
    content.selected = bool(matches)
    content.set_aside = left_out(_texts(JsonDocument(data).lines(dropped)), Reason.DROP)
    if matches:
        others = JsonDocument(data, matches | dropped).lines()
        content.set_aside += left_out(_texts(others), Reason.NOT_SELECTED)
    return content


def _texts(lines: Iterable[JsonLine]) -> Iterator[str]:
    return (line.text for line in lines)


def _xml_content(
    text: str, either: Selector, select: Selector | None, drop: Selector | None
) -> DataText:
    from crawlproj.antenna.content.structured.xml_lines import (
        holders,
        parse_xml,
        remove,
        source_of,
        xml_matches,
    )

    def lines_of(matches: list[object]) -> Iterator[str]:
        return (line for each in matches for line in _plain_lines(source_of(each), True))

    root = parse_xml(text, either)
    matches, dropped = xml_matches(root, select), xml_matches(root, drop)
    set_aside = left_out(lines_of(dropped), Reason.DROP)
    gone = {_identity(each) for each in dropped}
    kept = [each for each in matches if gone.isdisjoint([_identity(each), *holders(each)])]
    for each in dropped:
        remove(each)
    source = "\n".join(map(source_of, kept if select else [root]))
    content = _placed(_numbered(_plain_lines(source, True)))
    if matches:
        for each in kept:
            remove(each)
        set_aside += left_out(lines_of([root]), Reason.NOT_SELECTED)
    content.selected, content.set_aside = bool(matches), set_aside
    return content


def _identity(match: object) -> object:
    """lxml's texts and attributes compare as strings, wherever they stand."""
    if isinstance(match, str) and hasattr(match, "getparent"):
        return match.getparent(), getattr(match, "attrname", ""), getattr(match, "is_tail", False)
    return match


def _plain_lines(text: str, is_xml: bool) -> Iterator[str]:
    parts = slices(text, 0, len(text))
    if is_xml:
        # The tags stay, since XML keeps data in attributes too.
        parts = (re.sub(r">\s*+<", ">\n<", part) for part in parts)
    lines = (line for part in parts for line in part.splitlines() if line.strip())
    return with_records(lines, text) if is_xml else lines


def _numbered(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    return ((line, f"line {number}") for number, line in enumerate(lines, 1))


def _placed(lines: Iterable[tuple[str, str]]) -> DataText:
    places: list[str] = []

    def pieces() -> Iterator[str]:
        for line, place in lines:
            for piece in slices(line, 0, len(line)):
                if tidied := " ".join(piece.split()):
                    if len(places) < _MOST_PLACES:
                        places.append(place)
                    yield tidied

    kept = grouped(pieces())
    return DataText(kept, places + [f"line {n + 1}" for n in range(len(places), len(kept))])
