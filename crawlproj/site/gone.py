"""Which of the pages reported before are gone."""

from dataclasses import dataclass, field

from crawlproj.site.crawl import Crawl
from crawlproj.site.memory import Memory

# The links of these two made-up pages are the start URLs ever given, and the sitemaps' entries.
STARTS = "start:"
SITEMAPS = "sitemap:"
# A site of this many pages that shrinks to its start page is more likely closed for repairs.
_TOO_MANY_TO_VANISH = 5


@dataclass
class Departures:
    # With the status that says so, or None for a page that nothing links to.
    gone: dict[str, int | None] = field(default_factory=dict)
    # Unlinked, but on a night with failures: gone only if the next crawl agrees.
    doubted: list[str] = field(default_factory=list)
    # No longer needed in the state.
    forgotten: list[str] = field(default_factory=list)
    seems_closed: bool = False


def find_departures(crawl: Crawl, memory: Memory) -> Departures:
    reported = memory.reported()
    found = Departures({url: status for url, status in crawl.left.items() if url in reported})
    found.seems_closed = crawl.pages == 1 and len(reported) >= _TOO_MANY_TO_VANISH
    if crawl.is_full or found.seems_closed:
        return found
    known = memory.linking_urls()
    # Pages that this crawl may not visit keep alive whatever they linked to when last seen.
    roots = [
        url
        for url in known
        if url in crawl.frontier or url in (STARTS, SITEMAPS) or crawl.scope.why_not(url)
    ]
    linked = _reachable(roots, memory)
    for url, doubted_before in reported.items():
        if url not in linked and crawl.had_failures and not doubted_before:
            found.doubted.append(url)
        elif url not in linked:
            found.gone[url] = None
    kept = linked | set(found.doubted)
    found.forgotten = [url for url in known if url not in kept]
    return found


def _reachable(roots: list[str], memory: Memory) -> set[str]:
    """By tonight's links where a page was read, and by its stored ones where it was not."""
    linked, waiting = set(roots), list(roots)
    while waiting:
        for url in memory.links_of(waiting.pop()):
            if url not in linked:
                linked.add(url)
                waiting.append(url)
    return linked
