"""Which of the URLs that a crawl meets it asks for, and why not the others."""

from collections.abc import Callable, Iterable

from crawlproj.documents.media import type_by_extension
from crawlproj.run.outcome import Tally
from crawlproj.site.duplicates import FoundPage
from crawlproj.site.media import names_a_file
from crawlproj.site.reading import Reading
from crawlproj.site.scope import Scope
from crawlproj.web.logout import is_logout_url
from crawlproj.web.novelty import Novelty
from crawlproj.web.traps import Traps

NOT_HTML = "not HTML"
DOCUMENT = "PDF, Office or text files"
LOGOUT = "links that log out"


class Admission:
    """Judges a URL by its address and by the page that links to it. Each refusal counts once."""

    def __init__(
        self,
        scope: Scope,
        reading: Reading,
        is_too_long: Callable[[str], bool],
        skipped: Tally,
        traps: Traps | None,
    ) -> None:
        self.reading, self.traps = reading, traps
        self.trapped: set[str] = set()
        self._scope, self._is_too_long, self._skipped = scope, is_too_long, skipped
        self._refused: set[str] = set()
        self._logouts: set[str] = set()

    def admits(self, url: str) -> bool:
        if url in self._refused:
            return False
        if reason := self.why_not(url):
            self._refused.add(url)
            self._skipped.add(reason, url)
        return not reason

    def why_not(self, url: str) -> str | None:
        """Unlike `admits`, asking changes nothing."""
        if reason := self._scope.why_not(url):
            return reason
        if self._is_too_long(url):
            return "longer than URLLENGTH_LIMIT"
        if self.reading.has_login and (url in self._logouts or is_logout_url(url)):
            return LOGOUT
        if names_a_file(url, self.reading.types):
            return DOCUMENT if type_by_extension(url) else NOT_HTML
        return None

    def sift(self, found: FoundPage, links: Iterable[str]) -> tuple[list[str], list[str]]:
        """Of a page's new links, those to follow and those first found in a trap."""
        admitted = list(filter(self.admits, links))
        if not (self.traps and admitted):
            return admitted, []
        traps = self.traps.sift(found.visit, Novelty(found.page.novelty), admitted)
        cut_off = [url for url in traps if url not in self.trapped]
        for url in cut_off:
            self.trapped.add(url)
            self._skipped.add(traps[url], url)
        return [url for url in admitted if url not in traps], cut_off

    def refuse_logouts(self, urls: Iterable[str]) -> None:
        """Remembers them, since another page may link to them without saying "log out"."""
        for url in urls:
            self._logouts.add(url)
            self.admits(url)

    def forget_refusals(self) -> None:
        """For when the scope has grown."""
        self._refused.clear()
