"""Text to bytes that a browser reads back as the same text.

Python's codecs differ from the web's (its EUC-JP has neither ① nor ～), so the tables are made by
inverting the browsers' decoders.
"""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from crawlproj.web import whatwg

UNICODE_ENCODINGS = frozenset({"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})

_LEAD_BYTES = {
    # 0xED to 0xF9 hold duplicates and private characters, which browsers read but never write.
    "Shift_JIS": (*range(0x81, 0xA0), *range(0xE0, 0xED), *range(0xFA, 0xFD)),
    "EUC-JP": (0x8E, *range(0xA1, 0xFF)),
    "EUC-KR": range(0x81, 0xFF),
    "GBK": range(0x81, 0xFF),
    "Big5": range(0xA1, 0xFF),
}
# Unicode has two characters for each of these JIS cells: Unix and macOS type the first, and
# browsers read the second.
_JIS_TWINS = dict(zip("〜−‖—¢£¬¥‾", "～－∥―￠￡￢\\~", strict=True))
_EUC_JP_RUN = re.compile(rb"([\xa1-\xfe]+)|((?:\x8e.)+)|[\x00-\x7f]+", re.DOTALL)
_SEVEN_BITS = bytes(byte & 0x7F for byte in range(256))
_HALF_WIDTH_KANA = re.compile("[\uff61-\uff9f]")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")


def encode(text: str, encoding: str, errors: str = "strict") -> bytes:
    """The inverse of `decode`. It writes no byte order mark; an unknown name is a LookupError."""
    name = _standard_name(encoding)
    if name in UNICODE_ENCODINGS or name == "gb18030":
        return text.encode(name, errors)
    try:
        body = codecs.charmap_encode(text, errors, _table(name))[0]
    except UnicodeEncodeError as error:
        raise UnicodeEncodeError(name, text, error.start, error.end, "no such character") from None
    return _euc_to_iso_2022_jp(body) if name == "ISO-2022-JP" else body


def encode_query(query: str, encoding: str) -> bytes:
    """The bytes that a browser sends for a link's query, before it percent-encodes them."""
    name = _standard_name(encoding)
    if name in UNICODE_ENCODINGS:
        return query.encode()
    if name == "gb18030":
        return query.encode(name)
    if name == "ISO-2022-JP":
        query = _HALF_WIDTH_KANA.sub(_full_width, query)
    table = _table(name)
    # Browsers accept only three of the twins.
    refused = "〜‖—¢£¬" if name in ("Shift_JIS", "EUC-JP", "ISO-2022-JP") else ""

    def keep_or_refer(match: re.Match[str]) -> str:
        code = ord(match[0])
        return match[0] if code in table and match[0] not in refused else f"%26%23{code}%3B"

    return encode(_BEYOND_ASCII.sub(keep_or_refer, query), name, "replace")


def _standard_name(label: str) -> str:
    name = label.upper() if label.upper() in UNICODE_ENCODINGS else whatwg.resolve_label(label)
    if name is None or name == "replacement":
        raise LookupError(f"unknown encoding: {label}")
    return name


@cache
def _table(encoding: str) -> dict[int, bytes]:
    if encoding == "ISO-2022-JP":
        # Shifts and escapes in the text would change how all that follows is read.
        shifts = (0x0E, 0x0F, 0x1B)
        return {code: cell for code, cell in _table("EUC-JP").items() if code not in shifts}
    table: dict[int, bytes] = {}
    for cell in _cells(encoding):
        character = whatwg.decode(cell, encoding)
        if len(character) == 1 and character != "\ufffd":
            table.setdefault(ord(character), cell)
    if encoding in ("Shift_JIS", "EUC-JP"):
        table |= {ord(twin): table[ord(usual)] for twin, usual in _JIS_TWINS.items()}
    return table


def _cells(encoding: str) -> Iterator[bytes]:
    for byte in range(256):
        yield bytes((byte,))
    for lead in _LEAD_BYTES.get(encoding, ()):
        for trail in range(0x40, 0xFF):
            yield bytes((lead, trail))


def _euc_to_iso_2022_jp(body: bytes) -> bytes:
    def shift(run: re.Match[bytes]) -> bytes:
        if run[1]:
            return b"\x1b$B" + run[1].translate(_SEVEN_BITS)
        if run[2]:
            return b"\x1b(I" + run[2][1::2].translate(_SEVEN_BITS)
        return b"\x1b(B" + run[0] if run.start() else run[0]

    return _EUC_JP_RUN.sub(shift, body) + (b"" if body[-1:].isascii() else b"\x1b(B")


def _full_width(kana: re.Match[str]) -> str:
    return {"ﾞ": "゛", "ﾟ": "゜"}.get(kana[0]) or unicodedata.normalize("NFKC", kana[0])
