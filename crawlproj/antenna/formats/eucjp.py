"""EUC-JP that strict readers accept: without the NEC and IBM characters that browsers add."""

import re
from functools import lru_cache
from unicodedata import decomposition, normalize

from crawlproj.web.decoding import encode

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_NEAR = dict(zip("髙﨑德濵瀨栁桒〝〟∑", "高崎徳浜瀬柳桑“”Σ", strict=True))


def strict_euc_jp(text: str, *, references: bool = False) -> bytes:
    """What it lacks becomes a numeric reference, for HTML, or else a near equivalent or "?"."""

    if text.isascii():
        return text.encode()

    def spell(match: re.Match[str]) -> str:
        character = match[0]
        if _is_standard(character):
            return character
        return f"&#{ord(character)};" if references else _near(character)

    return encode(_BEYOND_ASCII.sub(spell, text), "EUC-JP")


@lru_cache(maxsize=8192)
def _is_standard(character: str) -> bool:
    try:
        encode(character, "EUC-JP").decode("euc_jp")
    except UnicodeError:
        return False
    return True


def _near(character: str) -> str:
    near = _NEAR.get(character) or normalize("NFKC", character)
    if decomposition(character).startswith("<circle>"):
        near = f"({near})"
    return near if all(map(_is_standard, near)) else "?"
