"""A quick, rough look at the text that a page shows, without building its tree."""

import re

from crawlproj.web.tags import decode_entities, tokenizer

_UNSEEN = "script style template noscript svg"
_MARKUP, _MARKUP_AND_TITLE = tokenizer(_UNSEEN), tokenizer(f"{_UNSEEN} title")
_STRIDE = _MARKUP.groups + 1
_SCRIPT = re.compile(r"<script\b(?![^>]{0,100}json)", re.I)
_EMBEDS = frozenset("frame iframe img video audio embed object".split())
_INLINE = frozenset("a b code em font i small span strong sub sup".split())
_NEXT_TO_NO_TEXT = 20
_LITTLE_TEXT = 200
_WAITING = re.compile(r"javascript|loading|読み込み中|読込中", re.I)


def text_pieces(html: str) -> list[str]:
    """The runs of text between tags, with their entities left as they are."""
    return list(filter(None, map(str.strip, _MARKUP.split(html)[::_STRIDE])))


def paragraphs(html: str) -> list[str]:
    """The runs of text between tags that are not inline, for a page too costly to parse."""
    joined = _MARKUP.sub(lambda tag: "" if (tag[3] or "").lower() in _INLINE else "<p>", html)
    return list(map(decode_entities, text_pieces(joined)))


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
