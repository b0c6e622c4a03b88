"""Which encoding some bytes are in, when no declaration can be taken on trust.

Firefox's detector (chardetng, through frostwork) knows every language but gives up on an encoding
at its first bad byte and needs a few sentences. Short or damaged Japanese is therefore judged
here, by how ordinary the decoded characters are.
"""

import codecs
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from crawlproj.web import whatwg

# UTF-32LE's mark starts with UTF-16LE's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32LE"),
    (codecs.BOM_UTF32_BE, "UTF-32BE"),
    (codecs.BOM_UTF8, "UTF-8"),
    (codecs.BOM_UTF16_LE, "UTF-16LE"),
    (codecs.BOM_UTF16_BE, "UTF-16BE"),
)
_JAPANESE = ("Shift_JIS", "EUC-JP")
_MULTI_BYTE = frozenset({*_JAPANESE, "GBK", "gb18030", "Big5", "EUC-KR"})
_WESTERN = "windows-1252"

# What a declaration adds to a reading's score.
_TRUST = 0.3
# Pairs of curly quotes, dashes and bullets are everyday kanji in Shift_JIS.
_ONLY_WESTERN_PUNCTUATION = re.compile(rb"[\x00-\x7f\x85\x91-\x97\xa0\xa9]*")

_SAMPLE_BYTES = 2048
_LONGEST_STRETCH = 65536
# No multi-byte character holds any other byte, so a stretch ends between characters.
_STRETCH = re.compile(rb"[\x80-\xff][ 0-9\x40-\xff]*")
_EIGHT_BIT_RUN = re.compile(rb"[\x80-\xff]+")
_ASCII_RUN = re.compile(r"[\t\n\r -~]{2,}")
_UNLIKELY_IN_TEXT = re.compile(r"[\x00-\x08\x0e-\x1a\ue000-\uf8ff\ufffd-\uffff]")
# Latin-1, punctuation and symbols, kana, kanji, hangul, full-width forms and emoji.
_USUAL_IN_UTF8 = re.compile(
    "[\\xa0-\\xff\\u2000-\\u30ff\\u4e00-\\u9fff\\uac00-\\ud7a3\\ufe00-\\uffff\\U0001f000-\\U0001faff]"
)
_KANA = re.compile("[ぁ-んァ-ヶー]")
_HALF_WIDTH_WORD = re.compile("(?:[ｶ-ﾄﾊ-ﾎｳ]ﾞ|[ﾊ-ﾎ]ﾟ|[ｱ-ﾜ][ｧ-ｰ]{0,2}ﾝ?|[ｯｰﾝ]){3,}")
# Read as Shift_JIS, the apostrophe and the s of a Western "it’s" make one everyday kanji.
_KANJI_IN_LATIN_WORD = re.compile(
    "(?<=[A-Za-z])[一-龥](?![^\x00-\x7f])|(?<![^\x00-\x7f])[一-龥](?=[a-z])"
)


class _Japanese(NamedTuple):
    """A sample read as Japanese. The counts are of characters beyond ASCII."""

    encoding: str
    characters: int
    ordinary: float
    kana: int
    errors: int

    @property
    def score(self) -> float:
        return (self.ordinary + self.kana / 2 - 2 * self.errors) / max(self.characters, 1)

    @property
    def is_certain(self) -> bool:
        return self.kana >= 2 and self.kana * 8 >= self.characters and self.score >= 0.9

    @property
    def is_likely(self) -> bool:
        return self.characters >= 2 and self.score >= 0.8


def unicode_form(body: bytes, label: str | None = None) -> str | None:
    """The encoding that a byte order mark names, or UTF-16 if the bytes show it without one."""
    for mark, encoding in _MARKS:
        if body.startswith(mark):
            return encoding
    start = body[:4096]
    labelled = label if label in ("UTF-16LE", "UTF-16BE") else None
    if b"\0" not in start:
        # Markup in UTF-16 always has zero bytes; only bare non-Latin text can do without.
        if not labelled or start.lstrip().startswith(b"<"):
            return None
        return labelled if _has_kana(start, labelled) or _utf8_damage(start)[1] > 1 else None
    start = start[: len(start) & ~1]
    found, most = None, 0.0
    for encoding in ("UTF-16LE", "UTF-16BE"):
        text = start.decode(encoding, "replace")
        if len(_UNLIKELY_IN_TEXT.findall(text)) > len(text) // 50:
            continue
        # Single ASCII characters also arise by chance, from a stray zero in eight-bit text.
        evidence = sum(map(len, _ASCII_RUN.findall(text))) + len(_KANA.findall(text))
        if evidence * 20 >= len(text) and evidence > most:
            found, most = encoding, evidence
    return found or (labelled if start.count(0) * 100 > len(start) else None)


def is_accidental_utf8(text: str, declared: str) -> bool:
    """Whether valid UTF-8 is really a word or two in the `declared` encoding."""
    if declared == _WESTERN or _count_beyond_ascii(text) > 4 or _USUAL_IN_UTF8.search(text):
        return False
    if declared not in _MULTI_BYTE and re.search("[\u0100-\u017f]|[\u0391-\u05ea]{2}", text):
        return False
    return "\ufffd" not in whatwg.decode(text.encode(), declared)


def guess_encoding(body: bytes, declared: Sequence[str]) -> str:
    """The encoding of a `body` that is not valid UTF-8."""
    sound, damaged = _utf8_damage(body)
    if sound >= 6 and sound > 3 * damaged:
        return "UTF-8"

    sample = _sample(body)
    claims = [claim for claim in declared if claim != "UTF-8" and _fits(sample, claim)]
    readings = [_read_as_japanese(sample, encoding) for encoding in _JAPANESE]
    japanese = max(
        readings, key=lambda reading: reading.score + _TRUST * (reading.encoding in claims)
    )
    if japanese.encoding in claims and (japanese.is_certain or len(claims) == 1):
        return japanese.encoding
    is_flawless = japanese.is_certain or (japanese.is_likely and japanese.score >= 1)
    if not claims and not is_flawless and _is_damaged_utf8(body, "UTF-8" in declared):
        return "UTF-8"

    detected = whatwg.autodetect_encoding(sample)
    if detected in claims and detected not in _JAPANESE and detected != _WESTERN:
        return detected
    if _WESTERN in (*claims, detected) and _ONLY_WESTERN_PUNCTUATION.fullmatch(sample):
        return claims[0] if claims and _WESTERN not in claims else _WESTERN
    if _outweighs(japanese, claims, detected):
        return japanese.encoding
    return _claim_or_detected(sample, claims, detected)


def _outweighs(japanese: _Japanese, claims: Sequence[str], detected: str) -> bool:
    # Servers declare ISO-8859-1 by default, so that declaration is weak evidence.
    deliberate = [claim for claim in claims if claim != _WESTERN and claim not in _JAPANESE]
    if deliberate and japanese.encoding not in claims:
        return japanese.is_certain and detected == japanese.encoding and japanese.kana >= 6
    if japanese.is_certain:
        return True
    if not japanese.is_likely:
        return False
    if detected == japanese.encoding or japanese.encoding == "Shift_JIS":
        return True
    # Kanji alone in EUC-JP look just like Korean or Chinese. A title is too little for the
    # detector to tell them apart, and then Japanese is the better bet for our users.
    return japanese.characters <= 8 and japanese.score >= 0.95


def _claim_or_detected(sample: bytes, claims: Sequence[str], detected: str) -> str:
    runs = _EIGHT_BIT_RUN.findall(sample)
    eight_bit = sum(map(len, runs))
    if not claims:
        return _WESTERN if detected == "UTF-8" or eight_bit == len(runs) <= 3 else detected
    # Of two claims, the page's own is the likelier to have been made on purpose.
    claim = next((claim for claim in reversed(claims) if claim != _WESTERN), _WESTERN)
    if claim == _WESTERN:
        # Western text has accents here and there; other scripts fill whole words.
        is_varied = len(set(b"".join(runs))) >= 8
        is_other_script = eight_bit >= 12 and eight_bit > 2.5 * len(runs) and is_varied
        return detected if is_other_script and detected != "UTF-8" else claim
    if claim not in _MULTI_BYTE and _WESTERN in claims[1:] and detected == _WESTERN:
        return _WESTERN
    is_plainly_east_asian = detected in _MULTI_BYTE and eight_bit >= 100
    is_same_family = {claim, detected} == {"GBK", "gb18030"}
    return detected if is_plainly_east_asian and not is_same_family else claim


def _sample(body: bytes) -> bytes:
    """The first stretches of non-ASCII text, since markup tells nothing and costs time."""
    stretches: list[bytes] = []
    size = 0
    for match in _STRETCH.finditer(body):
        start, end = match.span()
        may_be_cut = end == len(body) and size >= 64
        if size >= _SAMPLE_BYTES or may_be_cut:
            break
        stretches.append(body[max(start - 1, 0) : min(end, start + _LONGEST_STRETCH)])
        size += end - start
    return b"\n".join(stretches) + b"\n"


def _fits(sample: bytes, encoding: str) -> bool:
    text = whatwg.decode(sample, encoding)
    errors = text.count("\ufffd") - text.endswith("\ufffd\n") * (encoding in _MULTI_BYTE)
    characters = _count_beyond_ascii(text)
    return errors * 10 <= characters and text.count("\ufffd") < characters


def _utf8_damage(body: bytes) -> tuple[int, int]:
    """How many characters beyond ASCII are sound, and how many are not."""
    sound = body.decode("utf-8", "ignore")
    return _count_beyond_ascii(sound), len(body.decode("utf-8", "replace")) - len(sound)


def _is_damaged_utf8(body: bytes, is_declared: bool) -> bool:
    text = body.decode("utf-8", "ignore")
    sound, damaged = _utf8_damage(body)
    # Legacy text forms valid sequences by chance, but seldom those of usual characters.
    evidence = len(_USUAL_IN_UTF8.findall(text))
    if evidence >= damaged and evidence * 2 > sound:
        return True
    is_only_cut = damaged == 1 and codecs.utf_8_decode(body, "ignore", False)[1] < len(body)
    return is_declared and is_only_cut


def _read_as_japanese(sample: bytes, encoding: str) -> _Japanese:
    # A last character that was cut in half says nothing against the rest.
    text = whatwg.decode(sample, encoding).removesuffix("\ufffd\n")
    ordinary = sum(map(_ordinary_japanese().__contains__, text))
    ordinary -= len(_KANJI_IN_LATIN_WORD.findall(text))
    # EUC-JP kanji read as half-width kana too, but less often with the marks of real words.
    half_width = sum(
        len(word) * (0.75 if re.search("[ﾝｰｯﾞﾟ]", word) else 0.5)
        for word in _HALF_WIDTH_WORD.findall(text)
    )
    return _Japanese(
        encoding,
        characters=_count_beyond_ascii(text),
        ordinary=max(ordinary, 0) + half_width,
        kana=len(_KANA.findall(text)),
        errors=len(_UNLIKELY_IN_TEXT.findall(text)),
    )


@cache
def _ordinary_japanese() -> frozenset[str]:
    """JIS X 0208's symbols, letters, kana and first-level kanji, and NEC's circled digits."""
    rows = (1, 2, 3, 4, 5, 8, 13, *range(16, 48))
    cells = b"".join(bytes((0xA0 + row, cell)) for row in rows for cell in range(0xA1, 0xFF))
    return frozenset(whatwg.decode(cells, "EUC-JP")) - {"\ufffd"}


def _has_kana(body: bytes, encoding: str) -> bool:
    text = body.decode(encoding, "replace")
    return len(_KANA.findall(text)) * 5 > len(text)


def _count_beyond_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))
