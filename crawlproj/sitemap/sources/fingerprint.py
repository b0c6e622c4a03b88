"""A hash of what a reader would call a page's content, which a rebuild leaves as it is."""

import hashlib
import re

_NOT_CONTENT = (
    "style, template, footer, [role=contentinfo], #footer, .footer,"
    " script:not([type='application/ld+json'])"
)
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

    page = LexborHTMLParser(html)
    for node in reversed(page.css(_NOT_CONTENT)):
        node.decompose()
    parts = page.css("title, script") + (page.css("main")[:1] or page.css("body, frameset"))
    text = " ".join(" ".join(part.text(separator=" ") for part in parts).split())
    links = [node.attrs.get("href") or "" for part in parts for node in part.css("a[href]")]
    images = [node.attrs.get("src") or "" for part in parts for node in part.css("img, frame")]
    content = [_BUILD_STAMP.sub("", text), *links, *(_CACHE_BUSTER.sub("", x) for x in images)]
    return body_fingerprint("\n".join(content).encode(errors="replace"))


def body_fingerprint(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()
