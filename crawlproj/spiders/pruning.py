"""Takes the pages that a crawl of `site` no longer found out of its search index."""

from crawlproj.search.updating import IndexUpdate
from crawlproj.site.crawl import Crawl
from crawlproj.site.gone import patience_without_state
from crawlproj.site.store import SiteStore


def prune_index(index: IndexUpdate, crawl: Crawl, memory: SiteStore | None) -> None:
    """For the pages that no state follows. The others leave by their `gone` items."""
    index.remove(crawl.coverage.left.keys() - crawl.coverage.yielded)
    # A crawl that nothing narrows has looked for whatever earlier options let in.
    is_narrowed = crawl.scope.is_narrowed or crawl.has_depth_limit
    missed = index.unseen()
    for url, count in index.unseen(with_other_bounds=not is_narrowed).items():
        if crawl.wants(url) and not crawl.is_full:
            missed[url] = count
    missed = {url: n for url, n in missed.items() if not (memory and memory.is_reported(url))}
    index.note_missed(missed, patience_without_state(crawl, len(missed), index.holds))
