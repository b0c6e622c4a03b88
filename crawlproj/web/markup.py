"""The tags of a page that matter for links, found by the HTML standard's tokenizing rules.

No tree is built: tree builders, and frostwork's stack of open elements too, take quadratic time
on deeply nested pages. One regular expression steps over all that is of no interest without
returning to Python. It never backtracks into what it has passed, so its time is linear.
Asked for every element and attribute that links need, frostwork is slower.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from html.entities import html5
from itertools import groupby, islice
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
    meta_names: tuple[str, ...]
    """A meta tag with another name may be passed over."""
    fragments: bool


class Markup(NamedTuple):
    tokens: Collection[Token]
    """In document order, without repeats."""
    sources: list[str]
    """The sources among the tokens, in the same order but with repeats."""
    fallback: set[str]
    """Sources seen only inside noscript or noframes, where a browser does not act on them."""
    truncated: bool = False
    """Whether the page has more tags of interest than were read."""


class Tag(NamedTuple):
    name: str
    attributes: dict[str, str]
    content: str
    """The text of a raw text element such as style."""


def _repeat(*alternatives: str) -> str:
    # Before Python 3.11.5 a possessive group lost its place when its last try failed midway.
    # An alternative that fails at once puts it back.
    return f"(?:{'|'.join(alternatives)}|(?!))*+"


def _any_of(names: Iterable[str]) -> str:
    """In either case. Unlike (?i:...), a set of two letters lets `re` skip a branch unentered."""
    branches = (
        f"[{re.escape(first.lower() + first.upper())}]"
        f"(?i:{'|'.join(re.escape(name[1:]) for name in group)})"
        for first, group in groupby(sorted(names), itemgetter(0))
    )
    return f"(?:{'|'.join(branches) or '(?!)'})"


def _named(names: Iterable[str]) -> str:
    return rf"{_any_of(names)}(?=[{_BLANK}/>])"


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
_COMMON = "div|span|code|li|p|dd|dt|td|tr|em|ul|dl|h3|br|wbr"
_HARMLESS = "class|title|target|role|accesskey|aria-label|aria-labelledby|aria-current|tabindex"
_CONTAINERS = ("template", "noscript", "noframes")

# What is made of a token takes up to a kilobyte. A short page cannot have too many.
MOST_TOKENS = 200_000
_SHORT_PAGE = 1_000_000
_MOST_ATTRIBUTES = 100_000

_FLAGS = re.ASCII | re.DOTALL
_TAG = re.compile(f"({_TAG_NAME})({_ATTRIBUTES}){_TAG_END}", _FLAGS)
_NAME_AND_VALUE = re.compile(
    rf"""({_ATTRIBUTE_NAME})(?:{_EQUALS}(?:"([^"]*)"|'([^']*)'|([^{_BLANK}>]*)))?"""
)
_SVG = re.compile(_named(["svg"]), _FLAGS)
_TEMPLATE = re.compile(f"(/?){_named(['template'])}", _FLAGS)
_FALLBACK = re.compile(f"(/?)({_named(['noscript', 'noframes'])})", _FLAGS)
_CONTAINER = re.compile(f"/?{_named(_CONTAINERS)}", _FLAGS)
_HOLDS_TAGS = re.compile(f"/?{_named(['svg', *_CONTAINERS])}", _FLAGS)
_XHTML = re.compile(r"""<(?:\?xml\s|html\s[^<>]*xmlns\s*=\s*["']http://www\.w3\.org/1999/xhtml)""")
_REFERENCE = re.compile(r"&(?:#([0-9]+);?|#[xX]([0-9A-Fa-f]+);?|([A-Za-z0-9]++)(;|(?!=)))")


def read_markup(text: str, interest: Interest) -> Markup:
    is_xml = _is_xhtml(text)
    tokens = _tokens(text, interest, is_xml)
    truncated = len(tokens) > MOST_TOKENS
    sources = _sources(tokens)
    if not any(map(_HOLDS_TAGS.match, sources)):
        return Markup(dict.fromkeys(tokens), sources, set(), truncated)
    if not is_xml and any(map(_SVG.match, sources)):
        tokens = list(islice(_open_svg(tokens, interest), MOST_TOKENS + 1))
        truncated |= len(tokens) > MOST_TOKENS
        sources = _sources(tokens)
    if any(map(_TEMPLATE.match, sources)):
        tokens = list(_outside_templates(tokens, is_xml))
        sources = _sources(tokens)
    return Markup(dict.fromkeys(tokens), sources, _only_in_fallback(sources, is_xml), truncated)


def _tokens(text: str, interest: Interest, is_xml: bool) -> list[Token]:
    """At most one more than MOST_TOKENS."""
    pattern = _tokenizer(interest, is_xml)
    if len(text) <= _SHORT_PAGE:
        return pattern.findall(text)[: MOST_TOKENS + 1]
    tokens: list[Token] = []
    # A repeat adds nothing, unless it lies on the other side of a container's tag.
    seen: set[Token] = set()
    for found in pattern.finditer(text):
        reference, fragment, id_, source = found.groups("")
        if (token := (reference, fragment, id_, source)) in seen:
            continue
        tokens.append(token)
        if len(tokens) > MOST_TOKENS:
            break
        if _CONTAINER.match(source):
            seen.clear()
        else:
            seen.add(token)
    return tokens


def parse_tag(source: str) -> Tag:
    match = _TAG.match(source)
    if match is None:
        return Tag("", {}, "")
    attributes: dict[str, str] = {}
    for found in islice(_NAME_AND_VALUE.finditer(match[2]), _MOST_ATTRIBUTES):
        name, double_quoted, single_quoted, bare = found.groups("")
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
    not_wanted = rf"(?!{_any_of(interest.attributes)}[{_BLANK}/>=])"
    ignored_attributes = _repeat(
        ' class="[^"]*+"',
        # Without a parenthesis, plain or escaped, a style holds no URL.
        ' style="[^"(&]*+"',
        rf"[{_BLANK}/]*+{not_wanted}{_ATTRIBUTE}",
    )
    ordinary_name = f"(?!{special}){_TAG_NAME}"
    meta_names = "|".join(interest.meta_names)
    # The alternatives for common tags only save time; the general ones would take them too.
    skipped = (
        f"/(?:a|{_COMMON})>",
        *(f'{name}(?:>| class="[^"]*+">)' for name in _COMMON.split("|")),
        f'meta (?:name|property)="(?!{meta_names})[a-z.:_-]++" content="[^"]*+"(?: ?/|)>',
        'meta (?:http-equiv="Content-Type" content|charset)="[^"]*+"(?: ?/|)>',
        f"title>{_RAW_TEXT['title']}",
        f'script(?: type="[^"]*+"|)>{_SCRIPT}',
        f"(?!a |/){ordinary_name}{ignored_attributes}{_TAG_END}",
        "/[a-mo-su-z][a-z0-9]*+>",
        f"/(?!{_named(_CONTAINERS)}){_TAG_NAME}{_ATTRIBUTES}{_TAG_END}",
        r"!--(?>-?>|.*?--!?>|.*)",
        *([r"!\[CDATA\[(?>.*?\]\]>|.*)"] if is_xml else []),
        "(?:[!?]|/(?![A-Za-z]))[^>]*+",
        "(?![A-Za-z/])",
    )

    harmless = _repeat(
        *(f' {name}="[^"]*+"' for name in _HARMLESS.split("|")),
        f' rel="{_repeat("noopener", "noreferrer", "next", "prev", "bookmark", " ")}"',
        "[\\n ](?=[\\n >])",
    )
    fragment = r"([!#-%'-;=?-_a-~]*+)" if interest.fragments else '(?:(?<=#)[^"]*+|)()'
    href = rf' href="(#|[^"#&\x00-\x20]++)(?>(?<!#)#|){fragment}"'
    plain_link = f'a(?:|{harmless}){href}(?:>| title="[^"]*+">|{harmless}>)'
    plain_id = rf'(?:a name|(?:a|{ordinary_name}){harmless} id)="([^"&\x00]++)"{harmless}>'
    open_end = f"(?![{_BLANK}/]*/>){_TAG_END}"
    elements = [
        _named([name]) + _ATTRIBUTES + (open_end if is_xml or name == "svg" else _TAG_END) + content
        for name, content in with_content.items()
    ]
    source = f"({'|'.join(elements)}|/?{_TAG_NAME}{_ATTRIBUTES}{_TAG_END})"
    passed_over = _repeat(f"<(?:{'|'.join(skipped)})[^<]*+")
    return re.compile(f"[^<]*+{passed_over}(?:<(?:{plain_link}|{plain_id}|{source})|.*)", _FLAGS)


def _is_xhtml(text: str) -> bool:
    """Judged by the text, since a file has no media type and servers call XHTML text/html."""
    match = _XHTML.search(text, 0, 1024)
    # An XML declaration further down came with a pasted SVG image.
    return match is not None and not (match[0][1] == "?" and text[: match.start()].strip())


def _sources(tokens: Iterable[Token]) -> list[str]:
    return list(filter(None, map(itemgetter(3), tokens)))


def _open_svg(tokens: Iterable[Token], interest: Interest) -> Iterator[Token]:
    """Replace each svg element by what is in it, read by XML's rules."""
    for token in tokens:
        if token[3] and _SVG.match(token[3]):
            yield from _tokens("<" + token[3], interest, True)
        else:
            yield token


def _outside_templates(tokens: Iterable[Token], is_xml: bool) -> Iterator[Token]:
    depth = 0
    for token in tokens:
        if not depth:
            yield token
        source = token[3]
        if source and (tag := _TEMPLATE.match(source)) and not (is_xml and source.endswith("/>")):
            depth = max(depth - 1, 0) if tag[1] else depth + 1


def _only_in_fallback(sources: Iterable[str], is_xml: bool) -> set[str]:
    inside: set[str] = set()
    outside: set[str] = set()
    container = ""
    for source in sources:
        tag = _FALLBACK.match(source)
        if tag is None or (is_xml and source.endswith("/>")):
            (inside if container else outside).add(source)
        elif container in ("", tag[2].lower()):
            container = "" if tag[1] else tag[2].lower()
    return inside - outside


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
