"""A page's text without its site's frame, found quickly enough to compare every page."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crawlproj.utils.text import short_hash
from crawlproj.web.tags import decode_entities

_UNSEEN = "script style template noscript svg nav title".split()
_FRAME = "header footer aside".split()


def _element(name: str, not_around: str = "") -> str:
    """An element that is never closed does not match, so that it cannot swallow the page."""
    return rf"{name}[\s>](?:[^<]++|<(?!(?:/?{name}{not_around})[\s>]))*+</{name}\s*>"


# For markup in lower case. With a branch for each name, other tags are passed over at once.
_LANDMARK = re.compile(
    "<(?:{})".format(
        "|".join(
            [
                r"!--(?:[^-]++|-(?!->))*+(?:-->)?",
                *map(_element, _UNSEEN),
                *(_element(name, "|main|article") + "()" for name in _FRAME),
                r"main(?=[\s>])|article(?=[\s>])",
            ]
        )
    ).encode()
)
# An anchor that is never closed has no label.
_LINK = re.compile(rb"<a\s[^>]*+>?(?:([^<]*+(?:<(?!/?a[\s>])[^<]*+)*+)</a>)?")
# The links between a page and its print version do not make them two pages.
_TOOL = re.compile(r"印刷|戻る|通常表示|[Pp](?<!\w.)rint|[Bb](?<!\w.)ack\b")
_LONGEST_TOOL = 30
# A run of tags is one match, since a match costs more than its length does.
_TAGS = re.compile(rb"<[a-zA-Z/!?][^>]*+>?(?:<[a-zA-Z/!?][^>]*+>?)*+")
_TITLE = re.compile(r"<title\b[^<>]*+>([^<]{0,300})", re.I)
_HEADING = re.compile(rb"<h[12]\b[^<>]*+>((?:[^<]++|<(?!/?h[12]))*+)</h[12]", re.I)
_LONGEST_HEADING = 300
# Splitting takes tens of bytes for each character.
_LONGEST_PAGE = 4_000_000


class OwnText(NamedTuple):
    title: str
    heading: str
    # Without any white space, so that the layout of the source does not count.
    text: str
    # The words of its links, which `text` lacks.
    link_text: str = ""

    @property
    def hash(self) -> str:
        return short_hash(self.text + self.link_text)


def own_text(html: str) -> OwnText:
    if len(html) > _LONGEST_PAGE:
        return OwnText("", "", html)
    # In UTF-8, which is searched and cut in two thirds of the time.
    markup = b"".join(_own_markup(html.encode(errors="replace")))
    if b"</A>" in markup:  # a pattern that ignores case would slow down every other page
        markup = markup.replace(b"<A", b"<a").replace(b"</A>", b"</a>")
    parts = _LINK.split(markup)
    title = _TITLE.search(html)
    return OwnText(
        decode_entities(title[1]).strip() if title else "",
        _heading(markup),
        _text(b"".join(parts[::2])),
        _text(_without_tools(filter(None, parts[1::2]))),
    )


def _own_markup(html: bytes) -> Iterator[bytes]:
    """A header, footer or aside within the page's `main` or `article` belongs to the page."""
    lowered = html.lower()
    kept_from = position = own_end = 0
    while found := _LANDMARK.search(lowered, position):
        start, position = found.span()
        if lowered.startswith((b"<main", b"<article"), start):
            if not own_end:
                own_end = max(lowered.rfind(b"</main>", start), lowered.rfind(b"</article>", start))
                own_end = own_end if own_end > 0 else len(html)
        elif found.lastindex and start < own_end:  # only the frame's branches have a group
            position = start + 1
        else:
            yield html[kept_from:start]
            kept_from = position
    yield html[kept_from:]


def _heading(markup: bytes) -> str:
    for found in _HEADING.finditer(markup):
        if len(found[1].decode()) <= _LONGEST_HEADING:
            return decode_entities(_TAGS.sub(b"", found[1]).decode()).strip()
    return ""


def _without_tools(labels: Iterable[bytes]) -> bytes:
    texts = b"\0".join(labels).decode().split("\0")
    kept = [each for each in texts if len(each) > _LONGEST_TOOL or not _TOOL.search(each)]
    return "".join(kept).encode()


def _text(markup: bytes) -> str:
    # Splitting makes a string of every word, so it is left only the blanks outside ASCII.
    return "".join(_TAGS.sub(b"", markup).translate(None, b" \t\n\r\f").decode().split())
