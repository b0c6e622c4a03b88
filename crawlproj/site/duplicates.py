"""Picks one URL for each page."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from crawlproj.site.identity import page_key
from crawlproj.site.page import CrawledPage
from crawlproj.web.frontier import Visit


class FoundPage(NamedTuple):
    visit: Visit
    page: CrawledPage


class Originals:
    """The pages that were given an item, by every name that they go by."""

    def __init__(self, destination: Callable[[str], str]) -> None:
        self._destination = destination
        self._home_gists: dict[str, str | None] = {}
        self._by_key: dict[str, str] = {}
        self._by_body: dict[str | None, str] = {}

    def note_home(self, url: str, gist: str | None) -> None:
        self._home_gists[_path(url)] = gist

    def canonical_of(self, page: CrawledPage) -> str | None:
        """The other URL that a page names as its real one, if that can be believed."""
        if page.canonical is None or page.canonical == page.url:
            return None
        path = _path(page.canonical)
        if path == _path(page.url) or "?" in page.canonical:
            return page.canonical
        # A common template error points every page at the home page.
        is_home = path == "" or path in self._home_gists
        return None if is_home and page.gist != self._home_gists.get(path) else page.canonical

    def at(self, url: str) -> str | None:
        """The URL of the item that stands for this URL, if there is one yet."""
        return self._by_key.get(page_key(url))

    def original_of(self, page: CrawledPage) -> str | None:
        """Another URL that already stands for this page. If there is one, it takes the name."""
        names = (self._by_key.get(key) for key in self._keys(page))
        original = next(filter(None, names), None) or self._by_body.get(page.body_hash)
        if original:
            self._by_key.setdefault(page_key(page.url), original)
        return original

    def accept(self, page: CrawledPage) -> None:
        self._by_body[page.body_hash] = page.url
        for key in self._own_keys(page):
            self._by_key.setdefault(key, page.url)

    def _own_keys(self, page: CrawledPage) -> Iterator[str]:
        yield page_key(page.url)
        # A canonical that gave no item may be a mistake on every page of the site. Only the
        # variants of one path are merged on its word alone.
        if (canonical := self.canonical_of(page)) and _path(canonical) == _path(page.url):
            yield page_key(canonical)

    def _keys(self, page: CrawledPage) -> Iterator[str]:
        yield page_key(page.url)
        if canonical := self.canonical_of(page):
            yield page_key(canonical)
            yield page_key(self._destination(canonical))


def _path(url: str) -> str:
    return page_key(url).partition("?")[0].partition("/")[2]
