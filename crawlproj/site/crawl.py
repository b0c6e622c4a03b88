"""The rules of one crawl: what to visit next, and which answers are pages of their own."""

from crawlproj.options.site import SiteOptions
from crawlproj.outcome import Outcome
from crawlproj.site.duplicates import Found, Originals, canonical_of
from crawlproj.site.identity import clean
from crawlproj.site.media import names_a_file
from crawlproj.site.page import Page
from crawlproj.site.scope import Scope
from crawlproj.text import counted
from crawlproj.web.fault import BAD_REDIRECT, TOO_MANY_REDIRECTS, Fault, FaultKind
from crawlproj.web.frontier import Frontier, Limits, Visit
from crawlproj.web.reply import describe_status
from crawlproj.web.urls import normalize, origin

NOT_HTML = "not HTML"
DUPLICATE = "the same page as another URL"


class Crawl:
    def __init__(self, options: SiteOptions, limits: Limits, outcome: Outcome) -> None:
        self.frontier = Frontier(limits)
        self.scope = Scope(options)
        self.pages = 0
        self._max_pages = options.max_pages
        self._limits = limits
        self._outcome = outcome
        self._originals = Originals(self.frontier.destination)
        self._refused: set[str] = set()
        # Start URLs and where they redirect to, until a page answers.
        self._starts: set[str] = set()
        # Pages that wait, until the end of the level, for the URL that they name as canonical.
        self._held: dict[str, list[Found]] = {}
        # The start pages' links wait until every start URL has settled its scope.
        self._first_links: list[Visit] = []
        self._found: list[Found] = []

    def start_at(self, url: str) -> None:
        visit = Visit(clean(normalize(url)))
        self._starts.add(visit.url)
        self.frontier.add(visit)

    def next_visits(self) -> list[Visit]:
        visits: list[Visit] = []
        while not self.is_full:
            if visit := self.frontier.take():
                if self._worth_asking(visit):
                    visits.append(visit)
                else:
                    self.frontier.finish(visit)
            elif not (self.frontier.level_finished and self._finish_level()):
                break
        return visits

    def take_found(self) -> list[Found]:
        found, self._found = self._found, []
        return found

    @property
    def is_full(self) -> bool:
        return self.pages == self._max_pages

    def answered(self, visit: Visit, page: Page) -> None:
        self.frontier.finish(visit)
        if page.redirect:
            self._redirected(visit, page, page.redirect)
        elif page.body_hash:
            self._read(visit, page)
        elif 200 <= page.status < 300 and visit.url not in self._starts:
            self._outcome.skipped.add(NOT_HTML, visit.url)
        elif page.status < 300:
            self._lost(visit, NOT_HTML)
        else:
            self._lost(
                visit, BAD_REDIRECT.message if page.status < 400 else describe_status(page.status)
            )

    def failed(self, visit: Visit, fault: Fault) -> None:
        self.frontier.finish(visit)
        if fault.kind is FaultKind.DISALLOWED and visit.url not in self._starts:
            self._outcome.skipped.add(fault.message, visit.url)
        else:
            self._lost(visit, fault.message)

    def summarize(self) -> None:
        for visit in self.frontier.beyond_max_depth():
            self._outcome.skipped.add("deeper than the depth limit", visit.url)
        self._outcome.done.append(f"Read {counted(self.pages, 'page')}.")
        if self.is_full and (waiting := len(self.frontier) + len(self._first_links)):
            self._outcome.done.append(
                f"Stopped at SITE_MAX_PAGES, with {counted(waiting, 'URL')} to go."
            )

    def _worth_asking(self, visit: Visit) -> bool:
        if original := self._originals.at(visit.url):
            self._outcome.skipped.add(DUPLICATE, f"{visit.url} = {original}")
        return not original

    def _redirected(self, visit: Visit, page: Page, target: str) -> None:
        onward = visit.redirect_to(target)
        if not self.frontier.note_redirect(visit, target):
            self._lost(visit, TOO_MANY_REDIRECTS.message)
        elif visit.url not in self._starts:
            self._follow(onward)
        elif self._may_move_start(page, target):
            self._starts.add(target)
            self.frontier.add(onward)
        else:
            self._lost(visit, f"only a meta refresh to {target}; start there instead")
        self._follow_links(visit, page)

    def _may_move_start(self, page: Page, target: str) -> bool:
        if page.body_hash is None:
            return True
        # A meta refresh keeps the scope that it came from, and cannot leave the site.
        self.scope.add_start(page.url)
        return origin(target) == origin(page.url) or self.scope.covers(target)

    def _read(self, visit: Visit, page: Page) -> None:
        if visit.url in self._starts:
            self.scope.add_start(visit.url)
        if page.noindex:
            self._outcome.skipped.add("marked noindex", visit.url)
        elif (canonical := canonical_of(page)) and self._wait_for(canonical, visit):
            self._held.setdefault(canonical, []).append(Found(visit, page))
        else:
            self._offer(Found(visit, page))
        self._follow_links(visit, page)

    def _wait_for(self, canonical: str, visit: Visit) -> bool:
        if self._originals.at(canonical) or self._why_not(canonical):
            return False
        if visit.redirects < self._limits.max_redirects:
            self.frontier.add(visit.redirect_to(canonical), first=True)
        return True

    def _offer(self, found: Found) -> None:
        page = found.page
        if original := self._originals.original_of(page):
            self._outcome.skipped.add(DUPLICATE, f"{page.url} = {original}")
        elif not self.is_full:
            self._originals.accept(page)
            self._found.append(found)
            self.pages += 1
        for waiting in self._held.pop(page.url, ()):
            self._offer(waiting)

    def _follow_links(self, visit: Visit, page: Page) -> None:
        for href in page.malformed:
            self._outcome.skipped.add("malformed", f"{href} on {page.url}")
        onward = [visit.link_to(url) for url in page.links if url not in self.frontier]
        if visit.depth == 0:
            self._first_links += onward
        else:
            for each in onward:
                self._follow(each)

    def _follow(self, visit: Visit) -> None:
        if visit.url in self._refused:
            return
        if reason := self._why_not(visit.url):
            self._refused.add(visit.url)
            self._outcome.skipped.add(reason, visit.url)
        else:
            self.frontier.add(visit)

    def _why_not(self, url: str) -> str | None:
        if reason := self.scope.why_not(url):
            return reason
        if self.frontier.is_too_long(url):
            return "longer than URLLENGTH_LIMIT"
        return NOT_HTML if names_a_file(url) else None

    def _finish_level(self) -> bool:
        while self._held:
            for found in self._held.pop(min(self._held)):
                self._offer(found)
        for visit in self._first_links:
            self._follow(visit)
        self._first_links = []
        return self.frontier.descend()

    def _lost(self, visit: Visit, cause: str) -> None:
        if visit.url in self._starts:
            self._outcome.fail(f"start page {visit.url}: {cause}")
        else:
            self._outcome.problems.add(cause, f"{visit.url} (linked from {visit.referrer})")
