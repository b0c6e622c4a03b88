"""The start URLs of a crawl, and the scope that they give it."""

from collections.abc import Iterable

from crawlproj.site.duplicates import FoundPage
from crawlproj.site.page import CrawledPage
from crawlproj.site.scope import Scope, start_folder
from crawlproj.site.store import SiteStore


class StartUrls(set[str]):
    """Those that the user gave, and those that they redirect to."""

    def __init__(self, scope: Scope, memory: SiteStore | None) -> None:
        super().__init__()
        self._scope, self._memory = scope, memory
        self._sources: dict[str, list[str]] = {}

    def follow(self, url: str, page: CrawledPage, target: str) -> bool:
        """Makes the target of a start URL's redirect a start URL too, unless it leads astray."""
        if page.body_hash is None:
            # An expired login or a maintenance notice must not be taken for the site's new address.
            is_detour = self._memory and not page.has_left and self._memory.is_reported(page.url)
            is_allowed = not is_detour or self._scope.of_start(page.url).covers(target)
        else:
            # A meta refresh keeps the scope that it came from, and cannot leave the site.
            self._scope.add_start(page.url)
            is_allowed = self._scope.is_on_site(target)
        if is_allowed:
            self.add(target)
            self._sources.setdefault(target, []).extend([*self._sources_of(url), url])
        return is_allowed

    def open_scope(self, found: FoundPage) -> str:
        """Adds a start page's folder to the scope, and gives its URL."""
        visit, page = found
        folder = start_folder(visit.url, self._sources_of(visit.url), page.links)
        self._scope.add_start(folder)
        return folder

    def _sources_of(self, url: str) -> Iterable[str]:
        """The start URLs that redirected to this one."""
        return self._sources.get(url, ())
