"""A hash of what a reader would call a page's content, which a rebuild leaves as it is."""

import hashlib
import re

from crawlproj.web.visible import text_pieces

_NOT_TEXT = "style, template, script:not([type='application/ld+json'])"
_BUILD_STAMP = re.compile(
    r"(?:generated|built|build|last.(?:updated?|modified)|datemodified|最終更新|生成|ビルド)"
    r"(?=.{0,60}\d[-/:,年 ]{1,2}\d)"  # a date or a time, and not a lone number
    r"\D{0,40}\d(?:[\dTZ:.,+/ 年月日時分秒-]|[a-z]{1,9},? (?=\d)){0,60}+",
    re.I,
)
_CACHE_BUSTER = re.compile(r"\?(?:v|ver|t)?=?[\w.]*$")


def page_fingerprint(html: str) -> str:
    """Of the title, text, links, images and structured data, less footers and build stamps."""
    from selectolax.lexbor import LexborHTMLParser

    from crawlproj.documents.parse import TooCostlyError, check_cost
    from crawlproj.documents.regions import FOOTER

    try:
        check_cost(html)
    except TooCostlyError:
        return _text_fingerprint(html)
    page = LexborHTMLParser(html)
    for node in reversed(page.css(f"{_NOT_TEXT}, {FOOTER}")):
        node.decompose()
    parts = page.css("title, script") + (page.css("main")[:1] or page.css("body, frameset"))
    # States hold these hashes, so a change to what goes in would give every page a new date.
    text = " ".join(" ".join(part.text(separator=" ") for part in parts).split())
    links = [node.attrs.get("href") or "" for part in parts for node in part.css("a[href]")]
    images = [node.attrs.get("src") or "" for part in parts for node in part.css("img, frame")]
    content = [_BUILD_STAMP.sub("", text), *links, *(_CACHE_BUSTER.sub("", x) for x in images)]
    return body_fingerprint("\n".join(content).encode(errors="replace"))


def _text_fingerprint(html: str) -> str:
    digest = hashlib.sha256()
    for piece in text_pieces(html):
        digest.update(_BUILD_STAMP.sub("", " ".join(piece.split())).encode(errors="replace") + b" ")
    return digest.hexdigest()


def body_fingerprint(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()
