"""How many pages lie how many clicks from the start."""

from collections import Counter
from typing import NamedTuple

from crawlproj.sitemap.survey import Survey
from crawlproj.sitemap.walk.answer import Verdict
from crawlproj.sitemap.walk.resource import UNASKED

_MOST_BARS = 20


class Bar(NamedTuple):
    label: str
    size: int
    # These are the URLs that the depth limit kept the walk from.
    is_cut: bool = False


def depth_bars(survey: Survey) -> list[Bar]:
    pages: Counter[int] = Counter()
    cut, extensions = 0, {"html", *survey.options.html}
    for each in survey.listing.resources:
        answer = each.answer
        cut += answer.reason == UNASKED.reason
        is_page = each.listed or answer.extension in extensions
        if is_page and answer.verdict is Verdict.OK and each.depth is not None:
            pages[min(each.depth, _MOST_BARS)] += 1
    bars = [
        Bar(f"{depth}+" if depth == _MOST_BARS else str(depth), pages[depth])
        for depth in range(max(pages, default=0) + 1)
    ]
    return [*bars, Bar("cut", cut, is_cut=True)] if cut else bars
