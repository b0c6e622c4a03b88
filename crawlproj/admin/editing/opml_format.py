"""Edits of an OPML file. Only the attributes that change are written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

from crawlproj.admin.editing.model import Item
from crawlproj.admin.editing.splicing import Edit, newline_of
from crawlproj.antenna.formats.opml import read_outlines
from crawlproj.utils.errors import InputError

EMPTY_OPML = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<opml version="2.0">\n'
    "  <head><title>Antenna</title></head>\n  <body>\n  </body>\n</opml>\n"
)

_MARKUP = re.compile(
    r"<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>"
    r"""|<(?P<closes>/?)(?P<name>[^\s/>!]+)(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
_ADDRESSES = ("htmlUrl", "url", "xmlUrl")


@dataclass
class _Element:
    tag: re.Match[str]
    closing: re.Match[str]
    """The tag itself if the element is empty."""
    attributes: dict[str, str]
    is_commented: bool


class OpmlFormat:
    def __init__(self, text: str) -> None:
        self._text = text
        self._elements = _elements(text)
        self._outlines = [each for each in self._elements if _is_watched(each)]
        self.items = [_item(each.attributes) for each in self._outlines]

    def add(self, items: Sequence[Item]) -> Iterator[list[Edit]]:
        text, newline = self._text, newline_of(self._text)
        lines = "".join(f"    {_outline(item)}{newline}" for item in items)
        if not text.strip():
            yield [Edit(0, len(text), EMPTY_OPML.replace("  </body>", f"{lines}  </body>"))]
        bodies = [each for each in self._elements if each.tag["name"].lower() == "body"]
        for parent in bodies[:1] or self._elements[:1]:
            if parent.closing is parent.tag:
                end = parent.tag.end()
                yield [Edit(end - 2, end, f">{newline}{lines}</{parent.tag['name']}>")]
            else:
                at = len(text[: parent.closing.start()].rstrip(" \t"))
                yield [Edit(at, at, lines if text[at - 1] in "\r\n" else newline + lines)]

    def update(self, index: int, item: Item) -> Iterator[list[Edit]]:
        outline, old, new = self._outlines[index], self.items[index].fields, item.fields
        has, changed = outline.attributes, {k for k in old | new if old.get(k) != new.get(k)}
        values = {}
        if changed & {"URI", "VIRTUAL"}:
            page = next((name for name in _ADDRESSES if has.get(name.lower())), "url")
            if page == "xmlUrl" and "VIRTUAL" in new:
                page = "htmlUrl"
            values = {"xmlUrl": new.get("VIRTUAL", ""), page: new["URI"]}
        if "TITLE" in changed:
            values["text"] = new.get("TITLE", "")
            if "title" in has:
                values["title"] = values["text"]
        for key, name in (("AUTHOR", "author"), ("COMMENT", "description")):
            if key in changed:
                values[name] = new.get(key, "")
        yield _set(outline, values)

    def delete(self, index: int) -> Iterator[list[Edit]]:
        outline, text = self._outlines[index], self._text
        if text[outline.tag.end() : outline.closing.start()].strip():
            # The outline has children, so it stays as their folder.
            yield _set(outline, dict.fromkeys(_ADDRESSES, ""))
            return
        start, end = outline.tag.start(), outline.closing.end()
        margin = len(text[:start].rstrip(" \t"))
        rest = re.match(r"[ \t]*(?:\r\n?|\n)", text[end:])
        is_alone = text[margin - 1] in "\r\n"
        yield [Edit(margin, end + rest.end()) if rest and is_alone else Edit(start, end)]


def _elements(text: str) -> list[_Element]:
    try:
        read_outlines(text, "")
    except InputError:
        return []
    elements: list[_Element] = []
    parents: list[_Element] = []
    for tag in _MARKUP.finditer(text):
        if tag["closes"]:
            parents.pop().closing = tag
        elif tag["name"]:
            given = "".join(each[0] for each in _ATTRIBUTE.finditer(tag[0]))
            # The antenna's own reader, so that both see the same values. It skips a comment.
            read = read_outlines(f"<opml><outline{given}/></opml>", "")
            is_commented = not read or any(each.is_commented for each in parents[-1:])
            elements.append(_Element(tag, tag, read[0][1] if read else {}, is_commented))
            if not tag[0].endswith("/>"):
                parents.append(elements[-1])
    return elements


def _is_watched(element: _Element) -> bool:
    return (
        element.tag["name"].lower() == "outline"
        and not element.is_commented
        and element.attributes.get("type") != "include"
        and any(element.attributes.get(name.lower()) for name in _ADDRESSES)
    )


def _item(attributes: dict[str, str]) -> Item:
    page, feed = attributes.get("htmlurl") or attributes.get("url"), attributes.get("xmlurl")
    fields = {
        "URI": page or feed,
        "TITLE": " ".join((attributes.get("text") or attributes.get("title", "")).split()),
        "AUTHOR": attributes.get("author"),
        "VIRTUAL": page and feed,
        "COMMENT": " ".join(attributes.get("description", "").split()),
    }
    return Item("PAGE", "", {key: value for key, value in fields.items() if value})


def _outline(item: Item) -> str:
    fields = item.fields
    if "VIRTUAL" in fields:
        address = {"type": "rss", "xmlUrl": fields["VIRTUAL"], "htmlUrl": fields["URI"]}
    else:
        address = {"type": "link", "url": fields["URI"]}
    values = address | {"author": fields.get("AUTHOR"), "description": fields.get("COMMENT")}
    rest = "".join(f' {name}="{escape(value)}"' for name, value in values.items() if value)
    return f'<outline text="{escape(fields.get("TITLE", ""))}"{rest}/>'


def _set(outline: _Element, values: dict[str, str]) -> list[Edit]:
    tag = outline.tag
    found = list(_ATTRIBUTE.finditer(tag.string, tag.start(), tag.end()))
    by_name = {each[1].lower(): each for each in found}
    edits = []
    for name, value in values.items():
        if value == outline.attributes.get(name.lower(), ""):
            continue
        if (old := by_name.get(name.lower())) is None:
            edits.append(Edit(found[-1].end(), found[-1].end(), f' {name}="{escape(value)}"'))
        elif value or name == "text":  # OPML demands a text
            edits.append(Edit(old.start(2) + 1, old.end(2) - 1, escape(value)))
        else:
            edits.append(Edit(*old.span()))
    return edits
