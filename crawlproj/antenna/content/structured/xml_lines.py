"""Turns XML into lines, narrowed by XPath or CSS."""

import re
from collections.abc import Iterator
from typing import Any

from cssselect import GenericTranslator, SelectorError
from lxml import etree

from crawlproj.antenna.content.selectors.syntax import Selector, SelectorKind
from crawlproj.antenna.content.selectors.xpath import xpath_results
from crawlproj.documents.parse import MOST_TAGS
from crawlproj.utils.text import xml_safe

_PROLOG = re.compile(
    r"(?:[\s\ufeff]++|<\?[^>]*+>|<!--(?:[^-]++|-(?!->))*+-->"
    r"|<!DOCTYPE[^>\[]*+(?:\[[^\]]*+\]\s*+)?>)*+"
)
_CDATA_OR_LOOSE_AMPERSAND = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});)", re.S
)
_DECLARATION = re.compile(r'\sxmlns:[\w.-]+="[^"]*"')


def parse_xml(text: str, selector: Selector) -> Any:
    """The root element. Elements in a default namespace go by their plain names."""
    if selector.kind is SelectorKind.JSONPATH:
        raise selector.misfit("not JSON")
    if text.count("<") > MOST_TAGS:
        raise selector.error(f"cannot be applied: the body has more than {MOST_TAGS:,} tags")
    # Dropping the prolog drops the encoding declaration and the document's own entities.
    xml = _CDATA_OR_LOOSE_AMPERSAND.sub(
        lambda found: "&amp;" if found[0] == "&" else found[0],
        xml_safe(_PROLOG.sub("", text, count=1)),
    )
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    try:
        root: Any = etree.fromstring(xml.encode(errors="replace"), parser)
    except etree.XMLSyntaxError:
        root = None
    if root is None:
        raise selector.misfit("plain text")
    # The parser gives up at some errors, and what follows them would go unwatched.
    if any("depth" in each.message or "Extra content" in each.message for each in parser.error_log):
        raise selector.error("cannot be applied: the body is not one well-formed XML document")
    for element in root.iter("*"):
        if not element.prefix:
            element.tag = local_name(element)
    etree.cleanup_namespaces(root)
    return root


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def xml_matches(root: Any, selector: Selector | None) -> list[Any]:
    """The outermost matches."""
    if selector is None:
        return []
    if selector.kind is SelectorKind.JSONPATH:
        raise selector.misfit("not JSON")
    path = _css_as_xpath(root, selector) if selector.kind is SelectorKind.CSS else ""
    found = xpath_results(root, selector, path)
    elements = {each for each in found if not isinstance(each, str)}
    return [each for each in found if elements.isdisjoint(holders(each))]


def holders(match: Any) -> Iterator[Any]:
    """The elements that a match lies in, the nearest first."""
    parent = match.getparent() if hasattr(match, "getparent") else None
    if parent is not None and getattr(match, "is_tail", False):
        parent = parent.getparent()
    if parent is not None:
        yield parent
        yield from parent.iterancestors()


def remove(match: Any) -> None:
    if not hasattr(match, "getparent"):
        return
    parent = match.getparent()
    if parent is None:
        if not isinstance(match, str):
            match.clear()
    elif not hasattr(match, "is_attribute"):
        previous = match.getprevious()
        holder, side = (parent, "text") if previous is None else (previous, "tail")
        setattr(holder, side, (getattr(holder, side) or "") + (match.tail or ""))
        parent.remove(match)
    elif match.is_attribute:
        parent.attrib.pop(match.attrname, None)
    else:
        setattr(parent, "tail" if match.is_tail else "text", None)


def source_of(match: Any) -> str:
    """A plain value as it is, and anything else as XML, which keeps data in attributes too."""
    if isinstance(match, str):
        return str(match)
    if not len(match) and (not match.attrib or (match.text or "").strip()):
        values = " ".join(f'{name}="{value}"' for name, value in match.attrib.items())
        return f"{match.text or ''} ({values})" if values else match.text or ""
    return _DECLARATION.sub("", etree.tostring(match, encoding="unicode", with_tail=False))


def _css_as_xpath(root: Any, selector: Selector) -> str:
    # CSS written for an HTML parser does not mind the case of names.
    names = {local_name(each) for each in root.iter("*")}
    by_lower_case = {name.lower(): name for name in sorted(names)}

    class Translator(GenericTranslator):
        def xpath_element(self, element: Any) -> Any:
            if element.element and element.element not in names:
                element.element = by_lower_case.get(element.element.lower(), element.element)
            return super().xpath_element(element)

    try:
        return " | ".join(
            Translator().css_to_xpath(part.css.replace("\\:", "|"))
            + (f"/@{part.attribute}" if part.attribute else "")
            for part in selector.css_parts()
        )
    except SelectorError as error:
        raise selector.error(f"is not a CSS selector that works on XML: {error}") from error
