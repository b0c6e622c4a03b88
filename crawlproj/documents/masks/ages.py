"""Masks the ages that wikis put after a time or a page's name, as in "FrontPage(85d)"."""

from crawlproj.documents.masks.clocks import MASK
from crawlproj.documents.patterns import lazy_pattern

_AGE = r"\((?:\d{1,5}d|(?:1?\d|2[0-3])h|[1-5]?\dm)\)"
_ANY = lazy_pattern(_AGE)
_LAST = lazy_pattern(rf"{_AGE}$")
_AFTER_CLOCK = lazy_pattern(rf"(\d:\d\d:\d\d ?){_AGE}")
_SURE = lazy_pattern(rf"\d:\d\d:\d\d ?{_AGE}|\S\(\d{{1,5}}d\)$")


def mask_ages(lines: list[str]) -> list[str]:
    """Takes lines with their capitals, since "(3D)" is no age. Nor is "(3m)" without company."""
    aged = [line for line in lines if "(" in line and _ANY.search(line)]
    units = [line[-2] for line in aged if _LAST.search(line)]
    is_list = len(units) > 1 and ("d" in units or len(set(units)) > 1)
    if not (is_list or any(map(_SURE.search, aged))):
        return lines
    return [
        _ANY.sub(MASK, line) if _LAST.search(line) else _AFTER_CLOCK.sub(rf"\1{MASK}", line)
        for line in lines
    ]
