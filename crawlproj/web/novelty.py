"""Whether a page says anything that its site has not said yet."""

import re
from enum import IntEnum
from urllib.parse import unquote_plus

from crawlproj.utils.times import MONTH_LIKE
from crawlproj.web.visible import text_pieces

_REMEMBERED = 300_000
# The pieces of a longer page would outnumber what is remembered.
_LONGEST_COMPARED = 2_000_000
_WORD = re.compile(r"[a-z0-9]+|[^\W\da-z_]+")
_FIGURE = re.compile(r"(?<![\w.,:/-])(?:\d{1,3}[.,]\d+|\d{3}|\d{5,7})(?![\w:/-]|[.,]\d)", re.ASCII)
_IMAGE = re.compile(r"<img\b[^>]{0,300}?\bsrc\s*=\s*(\S{1,300})", re.I)
_DATE_WORD = re.compile(
    rf"[a-z]*[0-9].*|{MONTH_LIKE}|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{{0,6}}"
    r"|[年月日火水木金土曜週令和平成昭]+"
)


class Novelty(IntEnum):
    NEW = 0
    # Old text with other numbers, dates or words from its own URL.
    FILLED_IN = 1
    REPEAT = 2


class SeenText:
    def __init__(self) -> None:
        self._hashes: set[int] = set()

    def judge(self, url: str, html: str) -> Novelty:
        if len(self._hashes) > _REMEMBERED:
            self._hashes.clear()
        if len(html) > _LONGEST_COMPARED:
            return Novelty.NEW if self._add({hash(html)}) else Novelty.REPEAT
        pieces = list(text_pieces(html))
        if not self._add({hash((*pieces, *_IMAGE.findall(html)))}):
            return Novelty.REPEAT
        echoed = set(_WORD.findall(unquote_plus(url).lower()))
        fresh = [piece for piece in pieces if self._add({hash(piece)})]
        is_new = self._add({hash(_skeleton(piece, echoed)) for piece in fresh})
        # One figure may be a visitor counter or a timer; several are data.
        figures = set(_FIGURE.findall(" ".join(fresh))) - echoed
        return Novelty.NEW if is_new or self._add_figures(figures) else Novelty.FILLED_IN

    def _add_figures(self, figures: set[str]) -> bool:
        return sum(self._add({hash(figure)}) for figure in figures) > 1

    def _add(self, hashes: set[int]) -> bool:
        before = len(self._hashes)
        self._hashes |= hashes
        return len(self._hashes) > before


def _skeleton(text: str, echoed: set[str]) -> tuple[str, ...]:
    words = _WORD.findall(text[:400].lower().replace("&amp;", " "))
    return tuple(word for word in words if word not in echoed and not _DATE_WORD.fullmatch(word))
