"""Which of the pages reported before are gone."""

from dataclasses import dataclass, field

from crawlproj.site.crawl import Crawl
from crawlproj.site.store import SiteStore

# The links of these two made-up pages are the start URLs ever given, and the sitemaps' entries.
STARTS = "start:"
SITEMAPS = "sitemap:"
# How many crawls in a row must miss a page, when there is reason to suspect an outage.
_AFTER_FAILURES = 2
_AFTER_A_COLLAPSE = 4


@dataclass
class Departures:
    # With the status that says so, or None for a page that is merely no longer found.
    gone: dict[str, int | None] = field(default_factory=dict)
    # Missed, but not often enough to be sure; with the number of times.
    doubted: dict[str, int] = field(default_factory=dict)
    # No longer needed in the state.
    forgotten: list[str] = field(default_factory=list)


def find_departures(crawl: Crawl, memory: SiteStore) -> Departures:
    reported = memory.reported()
    found = Departures({url: status for url, status in crawl.left.items() if url in reported})
    if crawl.is_full:
        return found
    known = memory.linking_urls()
    # Pages that this crawl may not visit keep alive whatever they linked to when last seen.
    roots = [
        url
        for url in known
        if url in crawl.frontier or url in (STARTS, SITEMAPS) or crawl.scope.why_not(url)
    ]
    linked = _reachable(roots, memory)
    missed = [url for url in reported if url not in linked or url in crawl.copies]
    collapsed = crawl.pages <= 2 and len(missed) >= 4
    for url in missed:
        suspect = crawl.had_failures or url in crawl.copies
        needed = _AFTER_A_COLLAPSE if collapsed else _AFTER_FAILURES if suspect else 1
        if reported[url] + 1 >= needed:
            found.gone[url] = None
        else:
            found.doubted[url] = reported[url] + 1
    found.forgotten = [url for url in known if url not in linked and url not in found.doubted]
    return found


def _reachable(roots: list[str], memory: SiteStore) -> set[str]:
    """By tonight's links where a page was read, and by its stored ones where it was not."""
    linked, waiting = set(roots), list(roots)
    while waiting:
        for url in memory.links_of(waiting.pop()):
            if url not in linked:
                linked.add(url)
                waiting.append(url)
    return linked
