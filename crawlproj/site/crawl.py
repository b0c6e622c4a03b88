"""The rules of one crawl: what to visit next, and what each answer leads to."""

from collections.abc import Callable
from dataclasses import replace

from crawlproj.documents.document import Document
from crawlproj.documents.media import DOCUMENT_TYPES
from crawlproj.documents.readers import BUILT_IN, Readers
from crawlproj.options.site import SiteOptions
from crawlproj.run.outcome import Outcome
from crawlproj.site.admission import DOCUMENT, NOT_HTML, Admission
from crawlproj.site.coverage import Coverage
from crawlproj.site.duplicates import FoundPage, Originals
from crawlproj.site.missing import MissingPages
from crawlproj.site.page import CrawledPage
from crawlproj.site.patience import Patience
from crawlproj.site.reading import Reading, read_page
from crawlproj.site.scope import Scope, is_found
from crawlproj.site.starts import StartUrls
from crawlproj.site.store import SiteStore
from crawlproj.utils.text import counted
from crawlproj.web.fault import (
    BAD_REDIRECT,
    TOO_MANY_REDIRECTS,
    Fault,
    FaultKind,
    describe_lost_start,
)
from crawlproj.web.frontier import Frontier, Limits, Visit
from crawlproj.web.identity import clean, page_key
from crawlproj.web.not_found import Hint, is_probe, probe_in
from crawlproj.web.routes import with_route
from crawlproj.web.statuses import describe_status
from crawlproj.web.traps import Traps
from crawlproj.web.urls import normalize, origin

DUPLICATE = "the same page as another URL"
FOLLOWED_ONLY = "matched by SITE_FOLLOW_ONLY"
NOT_FOUND = "the site's not-found page"


class Crawl:
    """Owns the frontier and the scope, and decides which answers become items.

    Ask `next_visit()`, give each visit to `answered()` or `failed()`, and call `take_found()`.
    """

    def __init__(
        self,
        options: SiteOptions,
        limits: Limits,
        outcome: Outcome,
        memory: SiteStore | None,
        readers: Readers = BUILT_IN,
    ) -> None:
        self.frontier = Frontier(limits)
        self.scope = Scope(options)
        reading, traps = Reading.of(options, readers), Traps() if options.traps else None
        self.admission = Admission(
            self.scope, reading, self.frontier.is_too_long, outcome.skipped, traps
        )
        self.coverage = Coverage()
        self.pages = 0
        # Failed URLs for which the state's last answer was used.
        self._stand_ins = 0
        self.starts = StartUrls(self.scope, memory)
        # The first level stays open until `seed()` is called.
        self.wants_seeds = options.use_sitemaps
        self.has_depth_limit = limits.max_depth is not None
        # Called when a level has got its URLs, before any of them is given out.
        self.on_level: Callable[[], None] = lambda: None
        self._max_pages = options.max_pages
        self._max_redirects = limits.max_redirects
        self._outcome = outcome
        self._memory = memory
        self._follow_only = options.follow_only
        self._max_depth = limits.max_depth
        self._originals = Originals(self.frontier.destination)
        self._missing: MissingPages | None = MissingPages(self._originals.is_like_home)
        # Pages that wait, until the end of the level, for the URL that should stand for them.
        self._held: dict[str, list[FoundPage]] = {}
        # Their links wait until every start URL has settled its scope.
        self.start_pages: list[FoundPage] = []
        self._found: list[FoundPage] = []

    def start_at(self, url: str) -> None:
        route = url.partition("#")[2] if self.reading.follows_routes else ""
        visit = Visit(clean(with_route(normalize(url), route)))
        self.starts.add(visit.url)
        self.frontier.add(visit)

    def seed(self, visits: list[Visit]) -> None:
        self.wants_seeds = False
        for visit in visits:
            self._follow(visit._replace(url=clean(visit.url)))
        self.on_level()

    def next_visit(self) -> Visit | None:
        """None if the crawl is over, or must wait for an answer."""
        while not self.is_full:
            if (visit := self.frontier.take()) is None:
                if self.wants_seeds or not (self.frontier.level_finished and self._finish_level()):
                    break
            elif original := self._originals.at(visit.url):
                self.frontier.finish(visit)
                self._note_duplicate(visit.url, original)
                self.coverage.left[visit.url] = 200
                if self._memory:  # what it linked to when it was last read is out of date
                    self._memory.keep_links(visit.url, [original])
            else:
                return visit
        return None

    def take_found(self) -> list[FoundPage]:
        found, self._found = self._found, []
        return found

    @property
    def reading(self) -> Reading:
        return self.admission.reading

    @property
    def is_full(self) -> bool:
        return self.pages == self._max_pages

    def has_room_for(self, pages: int) -> bool:
        return self._max_pages is None or self.pages + pages <= self._max_pages

    def wants(self, url: str) -> bool:
        """Whether the URL may be requested, by what is known so far. It has no side effects."""
        is_cut_off = url in self.admission.trapped and url not in self.frontier
        return not (is_cut_off or self.admission.why_not(url) or self._originals.at(url))

    @property
    def is_waiting(self) -> bool:
        """Whether a visit has been given out, and has neither been answered nor failed."""
        return self.frontier.visits_out > 0

    @property
    def is_ready_for_seeds(self) -> bool:
        """Every start URL has settled its scope."""
        return self.wants_seeds and self.frontier.level_finished and not self.is_full

    @property
    def is_finished(self) -> bool:
        return not (len(self.frontier) or self.wants_seeds or self.start_pages)

    def reading_for(self, url: str) -> Reading:
        """A start URL that is a document is read without being asked for."""
        if url not in self.starts:
            return self.reading
        return replace(self.reading, types=self.reading.types | DOCUMENT_TYPES)

    def read(self, visit: Visit, reply: Document) -> CrawledPage:
        page = read_page(reply, reading=self.reading_for(visit.url))
        self.examine(visit, page)
        return page

    def examine(self, visit: Visit, page: CrawledPage) -> None:
        """The part of reading a page that depends on the crawl so far."""
        if page.html and (traps := self.admission.traps):
            page.novelty = traps.novelty(visit, page.html)

    def answered(self, visit: Visit, page: CrawledPage) -> None:
        self.frontier.finish(visit)
        if is_probe(visit.url):
            self._probed(visit, page)
            return
        self.coverage.note_answer(visit.url, page, is_start=visit.url in self.starts)
        if page.redirect:
            self._redirected(visit, page, page.redirect)
        elif page.body_hash:
            self._read(FoundPage(visit, page))
        elif page.status >= 300:
            self._lost(
                visit, BAD_REDIRECT.message if page.status < 400 else describe_status(page.status)
            )
        elif visit.url in self.starts:
            self._lost(visit, NOT_HTML)
        else:
            reason = DOCUMENT if page.media_type in DOCUMENT_TYPES else NOT_HTML
            self._outcome.skipped.add(reason, visit.url)

    def failed(self, visit: Visit, fault: Fault, last_answer: CrawledPage | None) -> None:
        """An outage does not hide a page: its last answer stands in for it."""
        if is_probe(visit.url):
            self.answered(visit, last_answer or CrawledPage(visit.url, 404, ""))
            return
        is_refusal = fault.kind is FaultKind.DISALLOWED
        self.coverage.unread[visit.url] = Patience.REFUSAL if is_refusal else Patience.OUTAGE
        if fault.kind in (FaultKind.DISALLOWED, FaultKind.DROPPED) and visit.url not in self.starts:
            self._outcome.skipped.add(fault.message, visit.url)
        else:
            self.coverage.had_failures = True
            self._lost(visit, fault)
            if fault.kind is FaultKind.GIVEN_UP:
                self._outcome.fail(f"{origin(visit.url)}: {fault.message}")
            if last_answer and last_answer.status < 400 and visit.url not in self.starts:
                self._stand_ins += 1
                del self.coverage.unread[visit.url]
                self.answered(visit, last_answer)
                return
        self.frontier.finish(visit)

    def summarize(self, unreadable: int = 0) -> None:
        """`unreadable` counts the documents among the pages that gave no text."""
        for visit in self.frontier.beyond_max_depth():
            self._outcome.skipped.add("deeper than the depth limit", visit.url)
        for url in sorted(self.starts):
            if (end := self.frontier.destination(url)) != url and not self.scope.covers(url):
                self._outcome.done.append(f"The start URL {url} leads to {end}.")
        self._outcome.done.insert(0, f"Read {counted(self.pages - unreadable, 'page')}.")
        if self._stand_ins:
            self._outcome.done.append(
                f"The state stood in for {counted(self._stand_ins, 'URL')} that failed."
            )
        if self.is_full:
            self._outcome.done.append("Stopped at SITE_MAX_PAGES.")
        if DOCUMENT in self._outcome.skipped.counts:
            self._outcome.advice.append("Add -a documents=true to read PDF, Office and text files.")
        if self.admission.trapped:
            self._outcome.advice.append(
                "Cut a trap off sooner with -a deny=..., or go in with -a traps=false."
            )

    def _probe(self, visit: Visit, url: str) -> bool:
        """Ask for an address that cannot exist, before the next level opens."""
        if self._missing is None or self.admission.why_not(url):
            return False
        self.frontier.add(Visit(url, visit.depth, None, visit.redirects), first=True)
        return True

    def _probed(self, visit: Visit, page: CrawledPage) -> None:
        if page.redirect and is_probe(page.redirect.partition("?")[0]):
            # Only the spelling has changed, as by a slash at the end.
            if visit.redirects < self._max_redirects:
                self._probe(visit.redirect_to(page.redirect), page.redirect)
        elif self._missing:
            self._missing.learn(page)

    def _is_missing(self, found: FoundPage) -> bool:
        """Whether it is a not-found page, which is then noted."""
        visit, page = found
        if page.missing_hint == Hint.MESSAGE:
            self.coverage.not_found.add(visit.url)
            if visit.url not in self.starts:
                self.coverage.left[visit.url] = page.status
        elif visit.url in self.starts or not (self._missing and self._missing.recognises(page)):
            return False
        # A page without the message may be a maintenance notice, so it does not count as left.
        self._lost(visit, NOT_FOUND)
        return True

    def _redirected(self, visit: Visit, page: CrawledPage, target: str) -> None:
        onward = visit.redirect_to(target)
        if not self.frontier.note_redirect(visit, target, sets_cookie=page.sets_cookie):
            if self.frontier.retry_loop(visit, target):
                self.coverage.forget(target)
            else:
                self._lost(visit, TOO_MANY_REDIRECTS.message)
        elif visit.url not in self.starts and self._missing and self._missing.is_dead_end(page):
            self.coverage.unread.pop(visit.url, None)
            self._lost(visit, f"a redirect to {NOT_FOUND}")
        elif visit.url not in self.starts:
            self._follow(onward)
        elif self.starts.follow(visit.url, page, target):
            if (
                visit.url in self.coverage.unread
                and self._memory
                and not self._memory.is_reported(page.url)
            ):
                # It has only ever redirected, like /latest, so a new target is a move.
                self.coverage.unread[visit.url] = Patience.SUSPICION
            self.frontier.add(onward)
        else:
            self._lost(
                visit, f"it leads out of the scope, to {target}; start there if that is meant"
            )
        self._follow_links(FoundPage(visit, page))

    def _open_scope(self, found: FoundPage) -> None:
        visit, page = found
        folder = self.starts.open_scope(found)
        self._originals.note_home(page.url, page.gist)
        if self._max_depth != 0 and any(map(self.scope.covers, page.links)):
            self._probe(visit, probe_in(folder))

    def _read(self, found: FoundPage) -> None:
        visit, page = found
        if visit.url in self.starts:
            self._open_scope(found)
        if self._is_missing(found):
            return
        if page.noindex:
            self._outcome.skipped.add("marked noindex", visit.url)
        elif self._follow_only and is_found(self._follow_only, visit.url):
            self._outcome.skipped.add(FOLLOWED_ONLY, visit.url)
            self.coverage.left[visit.url] = page.status
            self.keep_html(page)  # without it, tomorrow's request could not be conditional
        elif preferred := self._preferred_url(found):
            self._hold(found, preferred)
        else:
            self._offer(found)
        self._follow_links(found)

    def _hold(self, found: FoundPage, preferred: str) -> None:
        self._held.setdefault(preferred, []).append(found)
        self.keep_html(found.page)

    def _preferred_url(self, found: FoundPage) -> str | None:
        """A URL whose answer must come first: a probe, the canonical URL or the last item's."""
        visit, page = found
        probe = self._missing and visit.url not in self.starts and self._missing.probe_for(page)
        if probe and self._probe(visit, probe):
            return probe
        url = self._originals.canonical_of(page)
        if url is None and self._memory and (twin := self._memory.reported_twin(page)):
            url = twin if twin in self.frontier else None
        if url is None or self._originals.at(url) or self.admission.why_not(url):
            return None
        if visit.redirects < self._max_redirects:
            self.frontier.add(visit.redirect_to(url), first=True)
        return url

    def _offer(self, found: FoundPage) -> None:
        page = found.page
        if original := self._originals.original_of(page):
            self._note_duplicate(page.url, original)
            self.keep_html(page)
            if self._originals.canonical_of(page) or page_key(original) == page_key(page.url):
                self.coverage.left[page.url] = page.status
            else:
                self.coverage.copies.add(page.url)
        elif not self.is_full:
            self._originals.accept(page)
            self._found.append(found)
            self.coverage.yielded.add(clean(page.url))
            self.pages += 1
            if page.needs_javascript:
                how = "even with" if self.reading.follows_routes else "without"
                self._outcome.problems.add(f"seemingly empty {how} JavaScript", page.url)
        self._release(page.url)

    def _release(self, url: str) -> None:
        """Goes on with the pages that waited for this URL, which may have been a probe."""
        for found in self._held.pop(url, ()):
            if not self._is_missing(found):
                self._offer(found)

    def _note_duplicate(self, url: str, original: str) -> None:
        self._outcome.skipped.add(DUPLICATE, f"{url} = {original}")

    def keep_html(self, page: CrawledPage) -> None:
        if self._memory:
            self._memory.keep_html(page)

    def _follow_links(self, found: FoundPage) -> None:
        visit, page = found
        if page.has_unread_links:
            self.coverage.unread[visit.url] = Patience.OUTAGE
            self._outcome.problems.add("too many links, so the last ones went unread", page.url)
        self.admission.refuse_logouts(page.logout_links)
        for href in page.malformed:
            self._outcome.skipped.add("malformed", f"{href} on {page.url}")
        if visit.url in self.starts:
            self.start_pages.append(found)
        else:
            self._queue_links(found)

    def _queue_links(self, found: FoundPage) -> None:
        new = [url for url in found.page.links if url not in self.frontier]
        followed, trapped = self.admission.sift(found, new)
        for url in followed:
            self.frontier.add(found.visit.link_to(url))
        for url in trapped:
            self.coverage.unread.setdefault(url, Patience.REFUSAL)

    def _follow(self, visit: Visit) -> None:
        if self.admission.admits(visit.url):
            self.frontier.add(visit)

    def _finish_level(self) -> bool:
        for url in sorted(self._held):
            self._release(url)
        while self.start_pages:
            self._queue_links(self.start_pages.pop(0))
        if has_level := self.frontier.descend():
            self.on_level()
        return has_level

    def _lost(self, visit: Visit, cause: Fault | str) -> None:
        if visit.url in self.starts:
            self.coverage.had_failures = True
            self.coverage.unread[visit.url] = Patience.OUTAGE
            self._outcome.fail(describe_lost_start(visit.url, cause))
        else:
            words = cause.message if isinstance(cause, Fault) else cause
            self._outcome.problems.add(words, f"{visit.url} (linked from {visit.referrer})")
