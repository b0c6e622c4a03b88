"""One crawl's changes to a search index."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from crawlproj.utils.text import counted


class IndexUpdate:
    """Adds a crawl's pages to an index, and at its end removes those that it no longer found.

    `site` names the crawl's start URLs, and `bounds` its other options. Another site's pages are
    removed only by name, so several can share the index.
    """

    def __init__(self, path: Path, site: str, bounds: str) -> None:
        from crawlproj.search.writer import IndexWriter  # every crawl imports this module

        self.path = path
        self._writer = IndexWriter(path)
        self._site, self._source = site, f"{site} {bounds}"
        self._seen: set[str] = set()

    def is_current(self, url: str, version: str) -> bool:
        return self._writer.version_of(url) == version

    def holds(self, url: str) -> bool:
        return self._writer.version_of(url) is not None

    def put(
        self,
        url: str,
        title: str,
        sections: Sequence[Mapping[str, Any]],
        version: str,
        *,
        is_markdown: bool,
    ) -> None:
        self._seen.add(url)
        self._writer.put(
            url, title, sections, version=version, source=self._source, is_markdown=is_markdown
        )

    def keep(self, url: str) -> None:
        self._seen.add(url)
        self._writer.keep(url, self._source)

    def remove(self, urls: Iterable[str]) -> None:
        self._writer.remove(urls)

    def unseen(self, *, with_other_bounds: bool = False) -> dict[str, int]:
        """The site's pages that the crawl has not given, with how many crawls missed them."""
        sources = [self._source]
        if with_other_bounds:
            sources = [each for each in self._writer.sources() if each.split()[:1] == [self._site]]
        pages = (page for source in sources for page in self._writer.pages_of(source).items())
        return {url: missed for url, missed in pages if url not in self._seen}

    def note_missed(self, pages: Mapping[str, int], patience: Callable[[str], int]) -> None:
        """`patience` tells after how many crawls in a row a page is removed."""
        gone = {url for url, missed in pages.items() if missed + 1 >= patience(url)}
        self._writer.remove(gone)
        self._writer.note_missed(pages.keys() - gone)

    def close(self) -> str:
        """Gives what the index now holds, in words."""
        try:
            return counted(self._writer.count(), "page")
        finally:
            self._writer.close()
