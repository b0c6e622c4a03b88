"""The tags of a page that matter for links, found by the HTML standard's tokenizing rules.

No tree is built: tree builders, and frostwork's stack of open elements too, take quadratic time
on deeply nested pages. One regular expression steps over all that is of no interest without
returning to Python. It never backtracks into what it has passed, so its time is linear.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html.entities import html5
from operator import itemgetter
from typing import NamedTuple

Token = tuple[str, str, str, str]
"""(reference, fragment, id, source).

The two commonest tags come ready to use. A plain `<a href>` gives its reference ("#" for the page
itself) and fragment, which need neither unescaping nor trimming; a tag with nothing of interest
but a plain id gives that. Any other gives its source after the "<", for `parse_tag`.
"""


class Interest(NamedTuple):
    """What to look for, beyond the elements that steer the tokenizer."""

    elements: frozenset[str]
    attributes: frozenset[str]
    """Wanted on any element."""
    fragments: bool


class Markup(NamedTuple):
    tokens: Iterable[Token]
    """In document order, without repeats."""
    fallback: frozenset[str]
    """Sources seen only inside noscript or noframes, where a browser does not act on them."""


class Tag(NamedTuple):
    name: str
    attributes: dict[str, str]
    content: str
    """The text of a raw text element such as style."""


def _repeat(*alternatives: str) -> str:
    # Before Python 3.11.5 a possessive group lost its place when its last try failed midway.
    # An alternative that fails at once puts it back.
    return f"(?:{'|'.join(alternatives)}|(?!))*+"


def _named(names: Iterable[str]) -> str:
    return rf"(?i:{'|'.join(sorted(names))})(?=[{_BLANK}/>])"


def _up_to_end_tag(name: str) -> str:
    return _repeat("[^<]++", f"<(?!/{_named([name])})")


_BLANK = r"\t\n\f\r "
_TAG_NAME = rf"[A-Za-z][^{_BLANK}/>]*+"
_ATTRIBUTE_NAME = rf"[^{_BLANK}/>][^{_BLANK}/>=]*+"
_EQUALS = rf"[{_BLANK}]*+=[{_BLANK}]*+"
# An unclosed quote runs to the end of the page, and so takes its tag with it.
_ATTRIBUTE = rf"""{_ATTRIBUTE_NAME}(?>{_EQUALS}(?:"[^"]*+"?+|'[^']*+'?+|[^{_BLANK}>]*+)|)"""
_ATTRIBUTES = _repeat(rf"[{_BLANK}/]*+{_ATTRIBUTE}")
_TAG_END = rf"[{_BLANK}/]*+>"

_SCRIPT_END = f"/{_named(['script'])}"
_COMMENTED_SCRIPT = ("[^<-]++", "-(?!->)", f"<(?!{_SCRIPT_END})")
# Inside "<!--", a "<script>" that the script writes out claims the next "</script>".
_WRITTEN_SCRIPT = f"<{_named(['script'])}{_repeat(*_COMMENTED_SCRIPT)}(?><{_SCRIPT_END}|)"
_SCRIPT = _repeat(
    "[^<]++", f"<!(?=--){_repeat(_WRITTEN_SCRIPT, *_COMMENTED_SCRIPT)}", f"<(?!{_SCRIPT_END})"
)
_RAW_TEXT = {
    "script": _SCRIPT,
    "plaintext": ".*+",
    **{n: _up_to_end_tag(n) for n in ("style", "title", "textarea", "iframe", "noembed", "xmp")},
}
_CONTAINERS = ("template", "noscript", "noframes")

_FLAGS = re.ASCII | re.DOTALL
_TAG = re.compile(f"({_TAG_NAME})({_ATTRIBUTES}){_TAG_END}", _FLAGS)
_NAME_AND_VALUE = re.compile(
    rf"""({_ATTRIBUTE_NAME})(?:{_EQUALS}(?:"([^"]*)"|'([^']*)'|([^{_BLANK}>]*)))?"""
)
_STRUCTURAL = re.compile(f"(/?)({_named((*_CONTAINERS, 'svg'))})", _FLAGS)
_XHTML = re.compile(
    r"""\A\s*<\?xml\s|<html\s[^<>]*xmlns\s*=\s*["']http://www\.w3\.org/1999/xhtml"""
)
_REFERENCE = re.compile(r"&(?:#([0-9]+);?|#[xX]([0-9A-Fa-f]+);?|([A-Za-z0-9]++)(;|(?!=)))")

source_of = itemgetter(3)


def read_markup(text: str, interest: Interest) -> Markup:
    is_xml = _XHTML.search(text, 0, 1024) is not None
    tokens: list[Token] = _tokenizer(interest, is_xml).findall(text)
    unique = dict.fromkeys(tokens)
    if not any(map(_STRUCTURAL.match, filter(None, map(source_of, unique)))):
        return Markup(unique, frozenset())
    return _apply_containers(tokens if is_xml else _open_svg(tokens, interest), is_xml)


def parse_tag(source: str) -> Tag:
    match = _TAG.match(source)
    if match is None:
        return Tag("", {}, "")
    attributes: dict[str, str] = {}
    for name, double_quoted, single_quoted, bare in _NAME_AND_VALUE.findall(match[2]):
        value = (double_quoted or single_quoted or bare).replace("\0", "\ufffd")
        attributes.setdefault(
            name.lower(), _REFERENCE.sub(_expand, value) if "&" in value else value
        )
    return Tag(match[1].lower(), attributes, source[match.end() :])


@lru_cache(maxsize=32)
def _tokenizer(interest: Interest, is_xml: bool) -> re.Pattern[str]:
    """`is_xml` lets any element close itself, and allows CDATA sections."""
    with_content = _RAW_TEXT if is_xml else {**_RAW_TEXT, "svg": _up_to_end_tag("svg")}
    special = _named({*interest.elements, *with_content, *_CONTAINERS})
    wanted = rf"(?i:{'|'.join(sorted(interest.attributes))})[{_BLANK}/>=]"
    not_wanted = f"(?!{wanted})" if interest.attributes else ""
    dull_attributes = _repeat(
        ' class="[^"]*+"',
        # Without a parenthesis, plain or escaped, a style holds no URL.
        ' style="[^"(&]*+"',
        rf"[{_BLANK}/]*+{not_wanted}{_ATTRIBUTE}",
    )
    common = {"span", "div", "code", "li", "p", "td", "tr", "dd", "dt", "em", "ul"}
    dull_name = (
        f"(?:(?:{'|'.join(sorted(common - interest.elements))})(?=[ >])|(?!{special}){_TAG_NAME})"
    )
    skipped = (
        "/[a-mo-su-z][a-z0-9]*+>",
        f'(?:{"|".join(sorted(common - interest.elements))})(?: class="[^"]*+"|)>',
        f"(?!a ){dull_name}{dull_attributes}{_TAG_END}",
        f"/(?!{_named(_CONTAINERS)}){_TAG_NAME}{_ATTRIBUTES}{_TAG_END}",
        r"!--(?>-?>|.*?--!?>|.*)",
        *([r"!\[CDATA\[(?>.*?\]\]>|.*)"] if is_xml else []),
        "(?:[!?]|/(?![A-Za-z]))[^>]*+",
        "(?![A-Za-z/])",
    )

    harmless = _repeat(' (?:class|title|target|role|aria-[a-z]++)="[^"]*+"')
    fragment = r"([!#-%'-;=?-_a-~]*+)" if interest.fragments else '(?:(?<=#)[^"]*+|)()'
    plain_link = rf'a{harmless} href="(#|[^"#&\x00-\x20]++)(?>(?<!#)#|){fragment}"{harmless}>'
    plain_id = rf'{dull_name}{harmless} id="([^"&\x00]++)"{harmless}>'
    closed = r"(?![\t\n\f\r /]*/>)"
    elements = [
        f"{_named([name])}{_ATTRIBUTES}{closed if is_xml or name == 'svg' else ''}{_TAG_END}{content}"
        for name, content in with_content.items()
    ]
    source = f"({'|'.join(elements)}|/?{_TAG_NAME}{_ATTRIBUTES}{_TAG_END})"
    passed_over = _repeat(f"<(?:{'|'.join(skipped)})[^<]*+")
    return re.compile(f"[^<]*+{passed_over}(?:<(?:{plain_link}|{plain_id}|{source})|.*)", _FLAGS)


def _open_svg(tokens: Iterable[Token], interest: Interest) -> Iterator[Token]:
    """Replace each svg element by what is in it, read by XML's rules."""
    for token in tokens:
        if token[3][:3].lower() == "svg":
            yield from _tokenizer(interest, True).findall("<" + token[3])
        else:
            yield token


def _apply_containers(tokens: Iterable[Token], is_xml: bool) -> Markup:
    """Drop what templates hold, and note what only noscript and noframes hold."""
    is_live: dict[Token, bool] = {}
    templates = 0
    fallback = ""
    for token in tokens:
        source = token[3]
        match = _STRUCTURAL.match(source) if source else None
        is_end, name = (bool(match[1]), match[2].lower()) if match else (False, "")
        if not templates and not is_end:
            is_live[token] = not fallback or is_live.get(token, False)
        if name not in _CONTAINERS or (is_xml and source.endswith("/>")):
            continue
        if name == "template":
            templates = max(templates - 1, 0) if is_end else templates + 1
        elif not templates and fallback in ("", name):
            fallback = "" if is_end else name
    return Markup(is_live, frozenset(token[3] for token, live in is_live.items() if not live))


def _expand(reference: re.Match[str]) -> str:
    """Unlike html.unescape, leave `&copy=2` and `&notify` alone, as attributes require."""
    decimal, hexadecimal, name, semicolon = reference.groups()
    if name:
        return html5.get(name + semicolon, reference[0])
    # Eight digits are out of range already, and int() refuses thousands.
    code = int((decimal or hexadecimal).lstrip("0")[:8] or "0", 10 if decimal else 16)
    if 0x80 <= code <= 0x9F:
        return bytes((code,)).decode("cp1252", "ignore") or chr(code)
    return chr(code) if 0 < code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF else "\ufffd"
