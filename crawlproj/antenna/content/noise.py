"""Brings lines to the form in which they are compared."""

import re
from datetime import datetime
from unicodedata import normalize
from zoneinfo import ZoneInfo

from crawlproj.antenna.content.clocks import mask_times
from crawlproj.documents.masks.ages import mask_ages
from crawlproj.documents.masks.clocks import MASK
from crawlproj.documents.masks.counters import mask_counters

# What converters between Unicode and the Japanese encodings disagree on, beyond what NFKC joins.
_VARIANTS = str.maketrans("〜−‐―—‖‾’‘“”\\", "~----∥~''\"\"¥", "\ufe0e\ufe0f\u200b\ufeff\xad")
_TOKEN = re.compile(
    r"((?:token|nonce|csrf|session[ _]?id|sessid|\bsid|(?:request|ray|trace)[ _-]?id)\"?[:=] ?\"?)"
    r"[\w+/=-]{6,}+",
    re.ASCII,
)
_ADVERTISEMENT = re.compile(r"[\[【](?:pr|ad|広告)[\]】]|(?:sponsored|advertisement):")
_ONLY_NOISE = re.compile(rf"[{MASK} |·•,.()\[\]-]*+")
# A blank means something only between two words or numbers of a spaced script.
_IDLE_BLANK = re.compile(r"(?<![a-z0-9]) | (?![a-z0-9])")


def without_noise(lines: list[str], now: datetime, zone: ZoneInfo) -> list[tuple[str, str]]:
    """Each line that is more than noise, with the form in which it is compared."""
    lines = [line for line in lines if line]
    plain = [_one_spelling(line) for line in lines]
    kept = []
    for line, spelled, counted in zip(
        lines, plain, mask_counters([line.lower() for line in mask_ages(plain)]), strict=True
    ):
        masked = mask_times(counted, now, zone)
        if ":" in masked or "=" in masked:
            masked = _TOKEN.sub(rf"\1{MASK}", masked)
        if _ADVERTISEMENT.match(masked) or (MASK in masked and _ONLY_NOISE.fullmatch(masked)):
            continue
        # The rules read lower case, but a corrected capital is a change.
        capitals = "" if MASK in masked else "".join(filter(str.isupper, spelled))
        kept.append((line, f"{_IDLE_BLANK.sub('', masked)}\n{capitals}"))
    return kept


def _one_spelling(line: str) -> str:
    if line.isascii():
        return line.replace("\\", "¥")
    return normalize("NFKC", line.replace("‾", "~")).translate(_VARIANTS)
