"""A quick, rough look at the text that a page shows, without building its tree."""

import re
from collections.abc import Iterable, Iterator

from crawlproj.web.tags import decode_entities, tokenizer

_UNSEEN = "script style template noscript svg"
_MARKUP, _MARKUP_AND_TITLE = tokenizer(_UNSEEN), tokenizer(f"{_UNSEEN} title")
_STRIDE = _MARKUP.groups + 1
_SCRIPT = re.compile(r"<script\b(?![^>]{0,100}json)", re.I)
_EMBEDS = frozenset("frame iframe img video audio embed object".split())
_INLINE = frozenset("a b code em font i small span strong sub sup".split())
_NEXT_TO_NO_TEXT = 20
_LITTLE_TEXT = 200
# A longer page is read piece by piece, which is slower but needs no list of them all.
_SHORT_PAGE = 1_000_000
# Splitting, escaping and decoding take tens of bytes for each character.
_LONGEST_PIECE = 200_000
_LONGEST_ENTITY = 40
_WAITING = re.compile(r"javascript|loading|読み込み中|読込中", re.I)


def text_pieces(html: str) -> Iterable[str]:
    """The runs of text between tags, with their entities left as they are."""
    if len(html) <= _SHORT_PAGE:
        return list(filter(None, map(str.strip, _MARKUP.split(html)[::_STRIDE])))
    return filter(None, (text.strip() for text, _ in _runs(html)))


def paragraphs(html: str) -> Iterator[str]:
    """The runs of text between tags that are not inline, for a page too costly to parse."""
    held: list[str] = []
    length = 0
    for text, following in _runs(html):
        held.append(text)
        length += len(text) + 1
        if following.lower() not in _INLINE or length > _LONGEST_PIECE:
            if paragraph := "".join(held).strip():
                yield decode_entities(paragraph)
            held, length = [], 0


def slices(text: str, start: int, stop: int) -> Iterator[str]:
    """A stretch of text in pieces of a bounded length, cut after a line or a word if it has any."""
    while stop - start > _LONGEST_PIECE:
        limit = start + _LONGEST_PIECE
        cut = (
            text.rfind("\n", start, limit) + 1
            or text.rfind(" ", start, limit) + 1
            or text.rfind("。", start, limit) + 1
            or max(text.rfind("&", limit - _LONGEST_ENTITY, limit), 0)
            or limit
        )
        yield text[start:cut]
        start = cut
    yield text[start:stop]


def _runs(html: str) -> Iterator[tuple[str, str]]:
    """Each run of text with the name of the tag after it, if there is one."""
    end = 0
    for tag in _MARKUP.finditer(html):
        if (start := tag.start()) - end > _LONGEST_PIECE:
            yield from ((text, "") for text in slices(html, end, start))
        else:
            yield html[end:start], tag[3] or ""
        end = tag.end()
    yield from ((text, "") for text in slices(html, end, len(html)))


def needs_javascript(html: str) -> bool:
    if not _SCRIPT.search(html):
        return False
    pieces, length, end, has_embeds = [], 0, 0, False
    for tag in _MARKUP_AND_TITLE.finditer(html + "<p>"):
        if piece := html[end : tag.start()].strip():
            pieces.append(piece)
            if (length := length + len(piece)) >= _LITTLE_TEXT:
                return False
        end, has_embeds = tag.end(), has_embeds or (tag[3] or "").lower() in _EMBEDS
    text = " ".join(pieces)
    return bool(_WAITING.search(text)) or (len(text) < _NEXT_TO_NO_TEXT and not has_embeds)
