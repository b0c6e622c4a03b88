"""Bytes to text and back, for pages, style sheets and configuration files alike.

A browser believes what a page declares. Old sites often declare wrongly and their readers pick
the encoding from a menu; we have no reader to ask, so a declaration counts only if the bytes
bear it out.
"""

import re
from typing import NamedTuple

from crawlproj.web import whatwg
from crawlproj.web.encoders import encode
from crawlproj.web.guessing import guess_encoding, is_accidental_utf8, unicode_form

__all__ = ["Decoded", "decode", "encode", "is_html", "looks_binary"]

_CHARSET = re.compile(r"""charset\s*=\s*["']?\s*([\w.:-]+)""", re.ASCII | re.IGNORECASE)
_CSS_CHARSET = re.compile(rb"""@charset ["']([\w.:-]{1,40})["']""")
_JIS_ESCAPE = re.compile(rb"\x1b(?:\$[@B]|\(I)")
# The standard's decoder calls two escapes in a row an error. Templates that join encoded pieces
# write them all the time, and only the last one matters.
_IDLE_JIS_ESCAPES = re.compile(rb"\x1b(?:\$[@B]|\([BIJ])(?=\x1b(?:\$[@B]|\([BIJ]))")
_NOT_ASCII_COMPATIBLE = frozenset({"UTF-16LE", "UTF-16BE", "replacement"})

# From the MIME Sniffing standard.
_SNIFFED_BYTES = 1445
_BINARY_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_HTML_START = re.compile(
    r"\s*<(?:!--|(?:!doctype\s+html|html|head|script|iframe|h1|div|font|table|a|style|title|b|body"
    r"|br|p)[\s>])",
    re.ASCII | re.IGNORECASE,
)
_XHTML_START = re.compile(r"\s*<\?xml\b.*<(?:!DOCTYPE\s+)?html[\s>]", re.DOTALL)
_HTML_TYPES = frozenset({"text/html", "application/xhtml+xml"})
_UNKNOWN_TYPES = frozenset({"unknown/unknown", "application/unknown", "*/*"})
_BINARY_SIGNATURES = (
    b"%PDF-",
    b"%!PS-Adobe-",
    b"GIF87a",
    b"GIF89a",
    b"\x89PNG\r\n",
    b"\xff\xd8\xff",
    b"\x1f\x8b\x08",
    b"PK\x03\x04",
)


class Decoded(NamedTuple):
    text: str
    encoding: str
    """The Encoding Standard's name, or UTF-32LE or UTF-32BE."""


def decode(body: bytes, content_type: str = "") -> Decoded:
    """Read `body` in the encoding it was written in. Bytes that fit none become U+FFFD."""
    label = _header_encoding(content_type)
    if form := unicode_form(body, label):
        return Decoded(body.decode(form, "replace").removeprefix("\ufeff"), form)
    if b"\x1b" in body and _is_iso_2022_jp(body):
        text = whatwg.decode(_IDLE_JIS_ESCAPES.sub(b"", body), "ISO-2022-JP")
        return Decoded(text, "ISO-2022-JP")

    declared = _declared_encodings(body, label)
    try:
        text = body.decode()
    except UnicodeDecodeError:
        encoding = guess_encoding(body, declared)
        return Decoded(whatwg.decode(body, encoding), encoding)
    if text.isascii():
        return Decoded(text, declared[0] if declared else "UTF-8")
    if declared and "UTF-8" not in declared and is_accidental_utf8(text, declared[0]):
        return Decoded(whatwg.decode(body, declared[0]), declared[0])
    return Decoded(text, "UTF-8")


def looks_binary(body: bytes) -> bool:
    """Whether `body` is no text in any encoding. A few stray control bytes are forgiven."""
    if body.startswith(_BINARY_SIGNATURES):
        return True
    start = _sniffed_text(body)
    controls = len(_BINARY_CHARACTER.findall(start))
    return controls > 2 + len(start) // 50 and not _HTML_START.match(start)


def is_html(content_type: str, body: bytes) -> bool:
    media_type = re.split("[;,]", content_type, maxsplit=1)[0].strip().lower()
    if media_type in _HTML_TYPES:
        return not looks_binary(body)
    if "/" in media_type and media_type not in _UNKNOWN_TYPES:
        return False
    start = _sniffed_text(body)
    return bool(_HTML_START.match(start) or _XHTML_START.match(start))


def _sniffed_text(body: bytes) -> str:
    start = body[:_SNIFFED_BYTES]
    return start.decode(unicode_form(start) or "latin-1", "replace").removeprefix("\ufeff")


def _header_encoding(content_type: str) -> str | None:
    match = _CHARSET.search(content_type)
    return whatwg.resolve_label(match[1]) if match else None


def _declared_encodings(body: bytes, header: str | None) -> list[str]:
    """What the header and the body claim, the weightier first."""
    css = _CSS_CHARSET.match(body)
    inline = whatwg.resolve_label(css[1].decode()) if css else whatwg.declared_encoding(body)
    claims = dict.fromkeys((header, inline))
    return [claim for claim in claims if claim and claim not in _NOT_ASCII_COMPATIBLE]


def _is_iso_2022_jp(body: bytes) -> bool:
    escapes = len(_JIS_ESCAPE.findall(body))
    # A UTF-8 page may quote a JIS mail, and a JIS page may hold a stray eight-bit byte.
    eight_bit = len(body) - len(body.decode("ascii", "ignore"))
    return escapes > 0 and eight_bit <= escapes
