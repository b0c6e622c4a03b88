"""What a crawl has found out about each URL, from which the pages that are gone follow."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field

from crawlproj.site.page import CrawledPage
from crawlproj.site.patience import Patience
from crawlproj.web.identity import clean
from crawlproj.web.not_found import may_be_detour


@dataclass
class Coverage:
    # URLs that gave an item.
    yielded: set[str] = field(default_factory=set)
    # URLs that hold no page of their own, with their status.
    left: dict[str, int] = field(default_factory=dict)
    # URLs whose body is that of another page, which may be one error page in the place of many.
    copies: set[str] = field(default_factory=set)
    # URLs whose page or links could not be read.
    unread: dict[str, Patience] = field(default_factory=dict)
    # URLs that answered 404 or 410, or with a not-found page.
    not_found: set[str] = field(default_factory=set)
    had_failures: bool = False

    def note_answer(self, url: str, page: CrawledPage, *, is_start: bool) -> None:
        if page.is_passed_over:
            return  # like a file that was not asked for, so that the user's options can excuse it
        if page.status in (404, 410):
            self.not_found.add(url)
        start_is_down = is_start and page.status >= 400
        if page.has_left and not start_is_down and clean(page.redirect or "") != url:
            self.left[url] = page.status
        elif not page.body_hash:
            self.unread[url] = Patience.REFUSAL

    def forget(self, url: str) -> None:
        """For a URL that is asked for again."""
        self.left.pop(url, None)
        self.unread.pop(url, None)

    def close_redirects(self, destination: Callable[[str], str], starts: Container[str]) -> None:
        """A URL has left if it leads to one that is not found, by whatever kind of redirect."""
        for url in [url for url in self.unread if url not in starts]:
            end = destination(url)
            if end in self.not_found and not may_be_detour(end):
                del self.unread[url]
                self.left[url] = 404
