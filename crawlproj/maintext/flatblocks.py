"""Cuts HTML into ExtractContent's blocks, in one pass over its tags and with no tree."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from crawlproj.documents.patterns import lazy_pattern
from crawlproj.web.tags import decode_entities, tokenizer

_TOKEN = tokenizer("script style title textarea iframe noembed noframes")
_CUTTING = frozenset({"div", "center", "td"})
_HIDDEN = frozenset({"select", "noscript", "template", "svg"})
# These would change how the blocks are parsed once they are joined.
_NOT_KEPT = frozenset("html head body meta link base tbody thead tfoot plaintext".split())
# Cutting at cells leaves tables in pieces, so the rest of a table becomes line breaks.
_TABLE_PARTS = frozenset({"table", "caption", "tr", "th"})
# A parser carries these into the next block if they are left open.
_FORMATTING = frozenset("a b big code em font i nobr s small strike strong tt u".split())
_LISTS = frozenset({"ul", "dl", "ol"})
_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
_CUTTING_PARAGRAPH = lazy_pattern(r"""\sclass\s*+=\s*+["']?(?:posted\b|plugin-)""", re.I)
_READ_MORE = lazy_pattern(r"""\s(?:id|class)\s*+=\s*+["']?[^"'=>]*?more""", re.I)
_REFRESH = lazy_pattern(r"""http-equiv\s*+=\s*+["']?refresh""", re.I)
_URL_PARAMETER = lazy_pattern(r"url\s*+=", re.I)
_ORNAMENTS = lazy_pattern("[\u2018-\u201d\u2190-\u2193\u25a0-\u25bd\u25c6-\u25ef★☆]")
_SHORTEST_HEADLINE = 3
_LONGEST_TITLE = 1000
_CHARACTERS_PER_LINK = 20


class Token(NamedTuple):
    """`kind` is a tag's name, with "/" before it if it closes, or "" for text."""

    kind: str
    source: str


_CUT = Token("div", "")
_LINE_BREAK = Token("br", "<br>")


def weight(text: str) -> int:
    """Length in UTF-8, so that a kana or a kanji, which says more than a letter, counts three."""
    return len(text.encode(errors="replace"))


@dataclass
class FlatBlock:
    tokens: list[Token] = field(default_factory=list)

    @property
    def html(self) -> str:
        return "".join([source for _, source in self.tokens])

    def wrapped(self) -> str:
        """As a div that leaves nothing open."""
        kinds = Counter(kind for kind, _ in self.tokens)
        unclosed = (name for name in kinds if name in _FORMATTING)
        ends = "".join(f"</{name}>" * (kinds[name] - kinds[f"/{name}"]) for name in unclosed)
        return f"<div>{self.html}{ends}</div>"

    def unlinked_text(self) -> str:
        """What is outside links and forms, or nothing if the block is mostly links."""
        pieces = []
        links = 0
        in_link = in_form = False
        # ASP.NET wraps whole pages in a form. Only one that ends in this block is left out.
        has_form = any(kind == "/form" for kind, _ in self.tokens)
        for kind, source in self.tokens:
            if not kind:
                if not in_link and not in_form:
                    pieces.append(source)
            elif kind in ("a", "/a"):
                in_link = kind == "a" and "href" in source.lower()
                links += in_link
            elif kind in ("form", "/form"):
                in_form = has_form and kind == "form"
        text = _ORNAMENTS.sub("", _plain("".join(pieces)))
        if weight(text) < _CHARACTERS_PER_LINK * links or (links and self._is_link_list()):
            return ""
        return text

    def _is_link_list(self) -> bool:
        outside = []
        linked_items: list[bool] = []
        depth = lists_ended = 0
        for kind, source in self.tokens:
            if kind in _LISTS:
                depth += 1
            elif depth and kind[1:] in _LISTS and kind[0] == "/":
                depth -= 1
                lists_ended += not depth
            elif not depth:
                if not kind:
                    outside.append(source)
            elif not lists_ended and kind == "li":
                linked_items.append(False)
            elif not lists_ended and kind == "a" and linked_items:
                linked_items[-1] = True
        if not any(linked_items):
            return False
        share = sum(linked_items) / len(linked_items)
        return weight(_plain("".join(outside))) <= weight(self.html) * (9 * share**2 + 1) / 45


def flat_blocks(html: str) -> Iterator[FlatBlock]:
    """The blocks that have text. A frameset or a redirecting page has none."""
    tokens = list(_visible(_tokens(html)))
    if any(map(_sends_elsewhere, tokens)):
        return
    title = next((source for kind, source in tokens if kind == "title"), "")
    title = _plain(title[:_LONGEST_TITLE].partition(">")[2].rpartition("<")[0])
    if "google_ad_section_start" in html:
        tokens = _targeted_sections(tokens)
    block, has_text = FlatBlock(), False
    for token in _cut_at_headline([*tokens, _CUT], title):
        kind, source = token
        name = kind.removeprefix("/")
        if name in _TABLE_PARTS or (kind == "div" and _READ_MORE.search(source)):
            block.tokens.append(_LINE_BREAK)
        elif name in _CUTTING or (kind == "p" and _CUTTING_PARAGRAPH.search(source)):
            if has_text:
                yield block
            block, has_text = FlatBlock(), False
        elif name not in _NOT_KEPT and kind not in ("!", "title"):
            block.tokens.append(token)
            has_text = has_text or not (kind or source.isspace())


def _tokens(html: str) -> Iterator[Token]:
    """Comments and declarations have the kind "!", and the title is one token."""
    end = 0
    for found in _TOKEN.finditer(html):
        if found.start() > end:
            yield Token("", html[end : found.start()].replace("<", "&lt;"))
        end = found.end()
        raw, slash, name, _ = found.groups()
        if name:
            yield Token(slash + name.lower(), found[0])
        elif not raw:
            yield Token("!", found[0])
        elif raw.lower() == "title":
            yield Token("title", found[0])
    if end < len(html):
        yield Token("", html[end:].replace("<", "&lt;"))


def _visible(tokens: Iterator[Token]) -> Iterator[Token]:
    awaited = ""
    held: list[Token] = []
    for token in tokens:
        kind, source = token
        if awaited:
            held.append(token)
            if kind == awaited:
                awaited, held = "", []
        elif (kind in _HIDDEN and not source.endswith("/>")) or (
            kind == "div" and "alpslab-slide" in source
        ):
            awaited = f"/{kind}"
        else:
            yield token
    # An element that is never closed does not take the rest of the page with it.
    yield from held


def _sends_elsewhere(token: Token) -> bool:
    kind, source = token
    if kind == "meta":
        return bool(_REFRESH.search(source) and _URL_PARAMETER.search(source))
    return kind == "/frameset"


def _targeted_sections(tokens: list[Token]) -> list[Token]:
    """Follows the comments by which authors told AdSense where their content is."""
    unignored: list[Token] = []
    targeted: list[Token] = []
    ignoring = targeting = False
    for token in tokens:
        if token.kind == "!" and "google_ad_section_start" in token.source:
            if "weight=ignore" in token.source:
                ignoring = True
            elif not ignoring:
                targeting = True
        elif token.kind == "!" and "google_ad_section_end" in token.source:
            if targeting and not ignoring:
                targeted.append(_LINE_BREAK)
            targeting, ignoring = targeting and ignoring, False
        elif not ignoring:
            unignored.append(token)
            if targeting:
                targeted.append(token)
    return targeted or unignored


def _cut_at_headline(tokens: list[Token], title: str) -> Iterator[Token]:
    """Makes a block of a bare heading that repeats the title."""
    held: list[Token] = []
    for token in tokens:
        kind, source = token
        if kind in _HEADINGS or kind in _CUTTING:
            yield from held
            held = []
        if not held and not (kind in _HEADINGS and len(source) == len("<h1>")):
            yield token
            continue
        held.append(token)
        if kind == f"/{held[0].kind}":
            text = _plain("".join(each.source for each in held if not each.kind))
            is_headline = len(text) >= _SHORTEST_HEADLINE and text in title
            yield from [_CUT, *held, _CUT] if is_headline else held
            held = []


def _plain(source: str) -> str:
    return " ".join(decode_entities(source).split())
