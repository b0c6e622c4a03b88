"""Which of the pages reported before are gone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from crawlproj.site.crawl import Crawl
from crawlproj.site.patience import Patience
from crawlproj.site.store import SiteStore

# Two made-up pages, which link to the start URLs ever given and to the last crawl's sitemaps.
# A sitemap's own entries are stored as the links of SITEMAPS + its URL.
STARTS = "start:"
SITEMAPS = "sitemap:"


@dataclass
class Departures:
    # With the status that says so, or None for a page that is merely no longer found.
    gone: dict[str, int | None] = field(default_factory=dict)
    # Missed, but not often enough to be sure; with the number of times.
    doubted: dict[str, int] = field(default_factory=dict)
    # No longer needed in the state.
    forgotten: list[str] = field(default_factory=list)
    # How many were not looked for, because of the user's options.
    out_of_bounds: int = 0


def find_departures(crawl: Crawl, memory: SiteStore) -> Departures:
    """A page that gave no item is gone, unless a failure or the user's options may hide it."""
    coverage = crawl.coverage
    reported = {
        url: count for url, count in memory.reported().items() if url not in coverage.yielded
    }
    found = Departures({url: status for url, status in coverage.left.items() if url in reported})
    # A failed run has reported these already, and its feed may have been applied.
    found.gone = dict.fromkeys(memory.pending_gone() - coverage.yielded) | found.gone
    known = memory.linking_urls()
    linked = _linked(crawl, memory, known)
    other_bounds = memory.reported_with_other_bounds()
    # Under a page limit, the order of answers decides which of the linked pages get in.
    excused = other_bounds | linked if crawl.is_full else other_bounds & linked
    out_of_bounds = (excused & reported.keys()) - coverage.copies - found.gone.keys()
    found.out_of_bounds = len(out_of_bounds)
    hidden = _hidden(crawl, memory)
    missed = [
        url
        for url in reported.keys() - found.gone.keys()
        if hidden.get(url) is not Patience.OUTAGE and (url in hidden or url not in out_of_bounds)
    ]
    least = Patience.SUSPICION if coverage.had_failures or crawl.is_full else Patience.NONE
    if _has_collapsed(crawl, len(missed)):
        least = Patience.COLLAPSE
    for url in missed:
        if reported[url] + 1 >= max(least, hidden.get(url, least)):
            found.gone[url] = None
        else:
            found.doubted[url] = reported[url] + 1
    needed = linked | out_of_bounds | hidden.keys() | found.doubted.keys()
    found.forgotten = [url for url in known if url not in needed]
    return found


def patience_without_state(
    crawl: Crawl, missed: int, was_page: Callable[[str], bool]
) -> Callable[[str], int]:
    """How many crawls must miss a page, when no stored links tell what a failure may hide."""
    coverage, least = crawl.coverage, Patience.NONE
    if coverage.had_failures or crawl.is_full or any(map(was_page, coverage.unread)):
        least = Patience.REFUSAL
    elif _has_collapsed(crawl, missed):
        least = Patience.COLLAPSE
    if any(coverage.unread.get(url) is Patience.OUTAGE for url in crawl.starts):
        least = Patience.OUTAGE
    return lambda url: max(least, coverage.unread.get(url, least))


def _has_collapsed(crawl: Crawl, missed: int) -> bool:
    return crawl.pages <= 2 and missed >= 4


def _hidden(crawl: Crawl, memory: SiteStore) -> dict[str, Patience]:
    """What could not be read tonight, and all that it led to when it last could."""

    def is_unvisited(url: str) -> bool:
        # Under a depth limit, a visited page may have lost its shortest way, and so its links.
        return crawl.has_depth_limit or url not in crawl.frontier

    coverage = crawl.coverage
    hidden: dict[str, Patience] = {}
    for patience in sorted(set(coverage.unread.values())):
        roots = {url for url, each in coverage.unread.items() if each is patience}
        reached = _reachable(roots, memory, is_unvisited)
        hidden |= dict.fromkeys(reached, patience)
    # A page's own answer counts for more than that of a page which links to it.
    return hidden | coverage.unread | dict.fromkeys(coverage.copies, Patience.SUSPICION)


def _linked(crawl: Crawl, memory: SiteStore, known: list[str]) -> set[str]:
    """What a crawl without any bounds would reach, going by the stored links."""
    coverage = crawl.coverage
    moved = [url for url in crawl.starts & coverage.left.keys() if memory.is_reported(url)]
    old_areas = [crawl.scope.of_start(url) for url in moved]

    def is_in_use(url: str) -> bool:
        is_left_behind = any(area.covers(url) for area in old_areas) and not crawl.scope.covers(url)
        return url not in coverage.unread and not is_left_behind

    visited = (url for url in known if url in crawl.frontier and url not in coverage.unread)
    return _reachable([STARTS, SITEMAPS, *visited], memory, is_in_use)


def _reachable(roots: Iterable[str], memory: SiteStore, admits: Callable[[str], bool]) -> set[str]:
    """By tonight's links where a page was read, and by its stored ones where it was not."""
    reached = set(roots)
    waiting = list(reached)
    while waiting:
        for url in memory.links_of(waiting.pop()):
            if url not in reached and admits(url):
                reached.add(url)
                waiting.append(url)
    return reached
