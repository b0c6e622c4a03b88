"""How many pages lie how many clicks from the start."""

from collections import Counter
from typing import NamedTuple

from crawlproj.sitemap.report.records import ReportRow
from crawlproj.sitemap.walk.answer import Cause

_MOST_BARS = 20


class Bar(NamedTuple):
    label: str
    size: int
    # These are the URLs that the depth limit kept the walk from.
    is_cut: bool = False


def bars_of(records: list[ReportRow]) -> list[Bar]:
    depths = (each.page_depth for each in records if each.page_depth is not None)
    pages = Counter(min(depth, _MOST_BARS) for depth in depths)
    cut = sum(each.cause is Cause.TOO_DEEP for each in records)
    bars = [
        Bar(f"{depth}+" if depth == _MOST_BARS else str(depth), pages[depth])
        for depth in range(max(pages, default=0) + 1)
    ]
    return [*bars, Bar("cut", cut, is_cut=True)] if cut else bars
