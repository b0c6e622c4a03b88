"""A page's text without its site's frame, found quickly enough to compare every page."""

import re
from collections.abc import Iterator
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
_LINK = re.compile(r"<a\s[^>]*+>?(?:([^<]*+(?:<(?!/?a[\s>])[^<]*+)*+)</a>)?")
# The links between a page and its print version do not make them two pages.
_TOOL = re.compile(r"印刷|戻る|通常表示|[Pp](?<!\w.)rint|[Bb](?<!\w.)ack\b")
_LONGEST_TOOL = 30
# A run of tags is one match, since a match costs more than its length does.
_TAGS = re.compile(r"<[a-zA-Z/!?][^>]*+>?(?:<[a-zA-Z/!?][^>]*+>?)*+")
_TITLE = re.compile(r"<title\b[^<>]*+>([^<]{0,300})", re.I)
_HEADING = re.compile(r"<h[12]\b[^<>]*+>(.{0,300}?)</h[12]", re.I | re.S)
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
    markup = "".join(_own_markup(html))
    if "</A>" in markup:  # a pattern that ignores case would slow down every other page
        markup = markup.replace("<A", "<a").replace("</A>", "</a>")
    parts = _LINK.split(markup)
    labels = [
        each
        for each in parts[1::2]
        if each and not (len(each) <= _LONGEST_TOOL and _TOOL.search(each))
    ]
    title, heading = _TITLE.search(html), _HEADING.search(markup)
    return OwnText(
        decode_entities(title[1]).strip() if title else "",
        decode_entities(_TAGS.sub("", heading[1])).strip() if heading else "",
        _text("".join(parts[::2])),
        _text("".join(labels)),
    )


def _own_markup(html: str) -> Iterator[str]:
    """A header, footer or aside within the page's `main` or `article` belongs to the page."""
    lowered = html.encode("ascii", "replace").lower()  # every character keeps its place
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


def _text(markup: str) -> str:
    # Splitting makes a string of every word, so it is left only the blanks outside ASCII.
    text = _TAGS.sub("", markup).encode(errors="replace").translate(None, b" \t\n\r\f").decode()
    return "".join(text.split())
