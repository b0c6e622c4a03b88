"""Applies a target's SELECT and DROP to a page."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawlproj.antenna.content.model import ContentError, Reason
from crawlproj.antenna.content.selectors.css import css_matches
from crawlproj.antenna.content.selectors.syntax import Selector, SelectorKind, selector_of
from crawlproj.antenna.content.structured.json_lines import check_jsonpath
from crawlproj.antenna.content.structured.reading import bounded, json_content
from crawlproj.documents.parse import TooCostlyError, parse
from crawlproj.web.visible import paragraphs

# Outside a table the parser throws these tags away.
_TABLE_AROUND = {
    **dict.fromkeys(("caption", "tbody", "tfoot", "thead", "tr"), "<table>{}</table>"),
    **dict.fromkeys(("td", "th"), "<table><tr>{}</tr></table>"),
}
# A page's reader skips these, but here the user has asked for them.
_READ_AS_TEXT = frozenset("noscript option rt script style svg textarea title".split())
_VALUE_ATTRIBUTES = {
    "img": ("alt", "src", "data-src"),
    "input": ("value", "checked", "disabled"),
    **dict.fromkeys(("a", "area", "base", "link"), ("href",)),
    **dict.fromkeys(("audio", "embed", "frame", "iframe", "script", "source", "video"), ("src",)),
    **dict.fromkeys(("data", "meter", "option", "param", "progress"), ("value",)),
    "object": ("data",),
    "time": ("datetime",),
}
_GENERAL_VALUE_ATTRIBUTES = ("content", "aria-label", "title", "data-value")
_JSON_TYPE = re.compile(r"\s*application/(?:[\w.-]+\+)?json\b", re.I)
_SCRIPT_WRAPPING = re.compile(r"\A[^\[{]*(?:<!--|<!\[CDATA\[)[\s*/]*")


@dataclass
class Selection:
    # The page to read. With a SELECT, each match is a block of its own.
    html: str
    is_selected: bool = False
    # SELECT matched nothing. `html` is then the whole page, which may explain why.
    is_missing: bool = False
    # The texts that DROP and SELECT left out, bounded in number and length.
    dropped: list[str] = field(default_factory=list)
    outside: list[str] = field(default_factory=list)


class _Match(NamedTuple):
    """An element, a text or a comment; an attribute of `node`; or a computed value."""

    node: LexborNode | None
    attribute: str = ""
    value: str | None = None


def check_selector(text: str) -> None:
    """Raises ValueError, with the cause, unless the text is CSS, XPath or JSONPath."""
    if (selector := selector_of("", text)) is None:
        return
    try:
        if selector.kind is SelectorKind.XPATH:
            from crawlproj.antenna.content.selectors.xpath import check_xpath

            check_xpath(selector)
        elif selector.kind is SelectorKind.JSONPATH:
            check_jsonpath(selector)
        else:
            selector.check_css()
    except ContentError as error:
        raise ValueError(str(error)) from error


def narrow(html: str, select: str, drop: str) -> Selection:
    """Raises ContentError for a selector that is invalid, too slow or of the wrong kind."""
    selecting, dropping = selector_of("SELECT", select), selector_of("DROP", drop)
    if not (either := selecting or dropping):
        return Selection(html)
    try:
        tree = parse(html, copies=2 if either.kind is SelectorKind.XPATH else 1)
    except TooCostlyError as error:
        raise either.error(f"cannot be applied to this page: {error}") from error
    if selecting and selecting.kind is SelectorKind.JSONPATH:
        return _narrow_to_json(tree, html, selecting, dropping)
    # Both see the whole page, so that positions count as they do in a browser.
    matches, dropped = _matches(tree, html, selecting), _matches(tree, html, dropping)
    head = _head(tree)
    kept = _outside_of(matches, dropped)
    selection = Selection("", bool(matches), bool(selecting and not matches))
    selection.dropped = _remove(dropped)
    if not matches:
        selection.html = (tree.html or "") if dropped else html
        return selection
    if dropped and matches[0].node is None:
        kept = _matches(tree, html, selecting)
    selection.html = head + "".join(map(_block, kept))
    _remove(kept, with_texts=False)
    selection.outside = bounded(paragraphs((tree.body and tree.body.html) or ""))
    return selection


def outermost_matches(tree: LexborHTMLParser, html: str, select: str) -> list[LexborNode]:
    matches = _matches(tree, html, selector_of("SELECT", select))
    return [match.node for match in matches if match.node is not None]


def _matches(tree: LexborHTMLParser, html: str, selector: Selector | None) -> list[_Match]:
    if selector is None:
        return []
    if selector.kind is SelectorKind.JSONPATH:
        raise selector.misfit("HTML, and SELECT picks no JSON in it")
    if selector.kind is SelectorKind.XPATH:
        found = list(_xpath_matches(tree, selector))
    else:
        found = [
            _Match(node, name, (node.attributes[name] or "") if name else None)
            for node, name in css_matches(tree, html, selector)
        ]
    covered: set[int] = set()
    outermost = []
    for match in found:
        if match.node is None or match.attribute:
            outermost.append(match)
        elif match.node.mem_id not in covered:
            outermost.append(match)
            covered.update(_ids_within(match.node))
    return outermost


def _xpath_matches(tree: LexborHTMLParser, selector: Selector) -> Iterator[_Match]:
    from crawlproj.antenna.content.selectors.xpath import PageCopy, xpath_results

    if tree.root is None:
        return
    copy = PageCopy(tree.root)
    for found in xpath_results(copy.root, selector):
        if not hasattr(found, "getparent"):
            yield _Match(None, value=found)
        elif not hasattr(found, "is_attribute"):
            node = copy.nodes[found]
            yield _Match(node, value=node.comment_content if node.is_comment_node else None)
        elif found.is_attribute:
            yield _Match(copy.nodes[found.getparent()], found.attrname, str(found))
        else:
            for node in copy.texts[found.getparent(), found.is_tail]:
                yield _Match(node, value=node.text_content or "")


def _ids_within(node: LexborNode) -> list[int]:
    if not node.is_element_node:
        return [node.mem_id]
    return [each.mem_id for each in node.traverse(include_text=True)]


def _outside_of(matches: list[_Match], dropped: list[_Match]) -> list[_Match]:
    gone = {
        (key, each.attribute)
        for each in dropped
        if each.node is not None
        for key in ([each.node.mem_id] if each.attribute else _ids_within(each.node))
    }
    return [
        each
        for each in matches
        if each.node is None
        or gone.isdisjoint([(each.node.mem_id, ""), (each.node.mem_id, each.attribute)])
    ]


def _remove(matches: list[_Match], *, with_texts: bool = True) -> list[str]:
    blocks = map(_block, matches if with_texts else [])
    texts = bounded(text for block in blocks for text in paragraphs(block))
    for node, attribute, _ in matches:
        if node is not None and attribute and attribute in node.attributes:
            del node.attrs[attribute]
    for node, attribute, _ in matches:
        if node is None or attribute:
            continue
        is_root = node.tag in ("html", "body")
        for each in list(node.iter(include_text=True)) if is_root else [node]:
            each.decompose(recursive=False)
    return texts


def _head(tree: LexborHTMLParser) -> str:
    """A head with the title, base and author. Dates describe the whole page, and are omitted."""
    nodes = tree.css("title:not(svg title), base, meta[name=author i], meta[name=title i]")
    return f"<!DOCTYPE html><head>{''.join(node.html or '' for node in nodes)}</head><body>"


def _block(match: _Match) -> str:
    node = match.node
    if node is None or match.value is not None:
        return _text_block(match.value or match.attribute)
    text = node.text().strip()
    if not text and (value := " ".join(filter(None, map(_value_of, node.traverse())))):
        return _text_block(value)
    if node.tag in _READ_AS_TEXT:
        return "".join(map(_text_block, text.splitlines()))
    if node.tag in ("html", "body"):
        body = node.css_first("body")
        return f"<div>{(body and body.inner_html) or ''}</div>"
    return _TABLE_AROUND.get(node.tag or "", "<div>{}</div>").format(node.html)


def _text_block(text: str) -> str:
    return f"<div>{escape(text)}</div>"


def _value_of(node: LexborNode) -> str:
    """The value of an element without text, such as an image's alt or a link's href."""
    attributes = node.attributes if node.is_element_node else {}
    for names in (_VALUE_ATTRIBUTES.get(node.tag or "", ()), _GENERAL_VALUE_ATTRIBUTES):
        values = (
            name if name in ("checked", "disabled") else attributes[name]
            for name in names
            if name in attributes
        )
        if value := " ".join(filter(None, values)):
            return value
    return ""


def _narrow_to_json(
    tree: LexborHTMLParser, html: str, select: Selector, drop: Selector | None
) -> Selection:
    dropped: list[str] = []
    if drop and drop.kind is not SelectorKind.JSONPATH:
        dropped, drop = _remove(_matches(tree, html, drop)), None
    try:
        parts = [json_content(data, select, drop) for data in _embedded_json(tree)]
    except RecursionError:
        raise select.error("cannot be applied: the JSON is nested too deeply") from None
    if not parts:
        raise select.misfit("HTML with no JSON script in it")
    if not any(part.selected for part in parts):
        return Selection(html, is_missing=True)
    aside = [each for part in parts for each in part.set_aside]
    return Selection(
        _head(tree) + "".join(_text_block(line) for part in parts for line in part.lines),
        is_selected=True,
        dropped=bounded([*dropped, *(each.text for each in aside if each.reason is Reason.DROP)]),
        outside=bounded(paragraphs((tree.body and tree.body.html) or "")),
    )


def _embedded_json(tree: LexborHTMLParser) -> Iterator[object]:
    # Sites leave raw line breaks in these strings, and comment marks around the whole.
    decoder = json.JSONDecoder(strict=False)
    for script in tree.css("script[type]"):
        if _JSON_TYPE.match(script.attributes["type"] or ""):
            with suppress(ValueError):
                data, _ = decoder.raw_decode(_SCRIPT_WRAPPING.sub("", script.text()).strip())
                if isinstance(data, dict | list):
                    yield data
