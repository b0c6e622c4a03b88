"""A quick, rough look at the text that a page shows, without building its tree."""

import re

# Every part may run to the end of the text, so that an unclosed one is not tried again and again.
_UNSEEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|template|noscript|svg)\b.*?(?:</\1\s*>|\Z)", re.I | re.S
)
_TAG = re.compile(r"<[a-zA-Z/!?][^>]*+(?:>|\Z)")
_TITLE = re.compile(r"<title\b.*?(?:</title>|\Z)", re.I | re.S)
_SCRIPT = re.compile(r"<script\b(?![^>]{0,100}json)", re.I)
_EMBEDS = re.compile(r"<(?:i?frame|img|video|audio|embed|object)\b", re.I)
_NEXT_TO_NO_TEXT = 20
_LITTLE_TEXT = 200
_WAITING = re.compile(r"javascript|loading|読み込み中|読込中", re.I)


def text_pieces(html: str) -> list[str]:
    """The runs of text between tags, with their entities left as they are."""
    return [text for piece in _TAG.split(_UNSEEN.sub("<x>", html)) if (text := piece.strip())]


def needs_javascript(html: str) -> bool:
    if not _SCRIPT.search(html):
        return False
    body = _UNSEEN.sub("<x>", _TITLE.sub("", html))
    text = " ".join(text_pieces(body))
    if len(text) < _LITTLE_TEXT and _WAITING.search(text):
        return True
    return len(text) < _NEXT_TO_NO_TEXT and not _EMBEDS.search(body)
