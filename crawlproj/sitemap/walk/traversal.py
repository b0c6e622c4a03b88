"""Follows a site's links breadth first."""

from collections.abc import Callable, Iterable

from crawlproj.sitemap.walk.address import Address
from crawlproj.sitemap.walk.answer import Answer, Cause, Verdict, extension_of
from crawlproj.sitemap.walk.bounds import Bounds
from crawlproj.sitemap.walk.resource import UNASKED, Resource
from crawlproj.utils.text import hide_credentials
from crawlproj.web.fault import TOO_MANY_REDIRECTS
from crawlproj.web.frontier import Frontier, Limits, Visit
from crawlproj.web.identity import clean
from crawlproj.web.links import MENUS, NAVIGATION, PageLinks
from crawlproj.web.traps import Traps
from crawlproj.web.unusable import why_unusable

MALFORMED = "malformed URL"
TO_PAGES = NAVIGATION | MENUS
PAGE_EXTENSIONS = ("", "html", "htm", "xhtml", "shtml", "php", "cgi", "asp", "aspx", "jsp")
_MAY_GIVE_PAGES = frozenset({element for element, _ in TO_PAGES} | {"link", "object", "embed"})


class Walk:
    """Holds every URL met so far and decides which to visit next.

    It fetches nothing: the caller takes `next_visit()` and gives the answer to `record()`.
    """

    def __init__(
        self,
        address: Address,
        bounds: Bounds,
        limits: Limits,
        find_orphans: Callable[[], Iterable[str]] | None = None,
    ) -> None:
        self.address = address
        self.frontier = Frontier(limits)
        self.resources: dict[str, Resource] = {}
        self.external: dict[str, Resource] = {}
        self.answered = 0
        self.starts = address.start_urls()
        # Plain forms that nothing links to, asked for at the end to see if they are the same page.
        self.probes: dict[str, Answer | None] = {}
        # By page and fragment: links that lead there only because of their page's <base>.
        self.led_by_base: set[tuple[str, str]] = set()
        # The URLs that the start pages lead to. None unless the walk went on to the orphans.
        self.linked: set[str] | None = None
        self.orphans: set[str] = set()
        # URLs that look like pages, such as thumb.php, but are used only as images or scripts.
        self.embedded: set[str] = set()
        # Unlike `external`, it holds no redirect's target, which as a link may count as inside.
        self._linked_outside: dict[str, Resource] = {}
        self._find_orphans = find_orphans
        self._postponed: list[tuple[str, PageLinks]] = []
        self._bounds = bounds
        self._traps = Traps()
        self._base_may_move = True
        for url in self.starts:
            self._reach(Visit(url), None)

    def next_visit(self) -> Visit | None:
        """None when the walk is over, or must wait for an answer."""
        frontier = self.frontier
        if frontier.level_finished and not frontier.descend() and not self.probes:
            self._plan_orphans()
            if frontier.level_finished and not frontier.descend():
                self._plan_probes()
        return frontier.take()

    @property
    def finished(self) -> bool:
        return self.frontier.level_finished

    def record(self, visit: Visit, answer: Answer) -> None:
        self.frontier.finish(visit)
        links, text, answer.links, answer.text = answer.links, answer.text, None, None
        if visit.url in self.probes:
            self.probes[visit.url] = answer
            return
        self.answered += self.resources[visit.url].answer is UNASKED
        self.resources[visit.url].settle(answer)
        if links:
            self._base_may_move = False
        if answer.redirect:
            self._follow_redirect(visit, answer, answer.redirect, is_refresh=links is not None)
        if links and text is not None:
            self._exclude_traps(visit, links, text)
        if links:
            self._follow_links(visit, links)

    def postpone(self, page: str, links: PageLinks) -> None:
        """Follow these links with the orphans', so that they make nothing count as linked."""
        self._postponed.append((page, links))

    def exclusion(self, url: str) -> Answer | None:
        """The answer for a URL of the site that must not be visited."""
        if self.frontier.is_too_long(url):
            return Answer(Verdict.EXCLUDED, "longer than URLLENGTH_LIMIT", cause=Cause.TOO_LONG)
        if "/cdn-cgi/" in url and url.startswith(f"{self.address.origin}/cdn-cgi/"):
            # Such as its stand-in for a mail address, which gives robots a 404.
            return Answer(Verdict.EXCLUDED, "answered by Cloudflare", cause=Cause.OUT_OF_BOUNDS)
        return self._bounds.exclusion(url)

    def _follow_redirect(self, visit: Visit, answer: Answer, target: str, is_refresh: bool) -> None:
        if self._base_may_move and not visit.depth:
            self.address.follow_start(visit.url, target)
        # A server that adds a session id would add it again if we took it off.
        inside = self.address.rebased(target)
        # A server that redirects to the other scheme leaves the address that the sitemap is for.
        if inside is None or (inside != target and not is_refresh):
            self._outside(visit, target).add_referrer(visit.url)
        elif self.frontier.note_redirect(visit, inside, sets_cookie=answer.sets_cookie):
            if visit.url in self.embedded and inside not in self.resources:
                self.embedded.add(inside)
            self._reach(visit.redirect_to(inside), visit.url).add_referrer(visit.url)
        elif not self.frontier.retry_loop(visit, inside):
            answer.verdict, answer.reason = Verdict.MISSING, TOO_MANY_REDIRECTS.message
            answer.cause = Cause.BAD_REDIRECT

    def _exclude_traps(self, visit: Visit, links: PageLinks, text: str) -> None:
        inside = (self.address.inside(link.url) for link in links.links if link[2:4] in TO_PAGES)
        new = [url for url in dict.fromkeys(inside) if url and url not in self.resources]
        for url, trap in self._traps.sift(visit, self._traps.novelty(visit, text), new).items():
            answer = Answer(Verdict.EXCLUDED, trap, cause=Cause.TRAP)
            self.resources[url] = Resource(url, visit.depth + 1, answer, visit.url)

    def _follow_links(self, visit: Visit, links: PageLinks) -> None:
        # This runs for every link of the site, and most of them tell nothing new.
        page, known = visit.url, self.resources.get
        for url, fragment, element, _, _ in links.links:
            resource = known(url) or self._resource_for_link(visit, url, element)
            if resource.wants_referrers:
                resource.add_referrer(page)
            if fragment and fragment not in (resource.answer.anchors or ()):
                resource.want_fragment(fragment, page)
        if self.embedded:
            self.embedded -= {clean(x.url) for x in links.links if x.element in _MAY_GIVE_PAGES}
        if links.base and links.base != page:
            self.led_by_base.update(
                (page, link.fragment) for link in links.links if link.url == links.base
            )
        for href in map(hide_credentials, (*links.malformed, *links.unusable)):
            answer = Answer(Verdict.MISSING, why_unusable(href) or MALFORMED, cause=Cause.MALFORMED)
            broken = Resource(href, visit.depth + 1, answer, page)
            self.resources.setdefault(href, broken).add_referrer(page)

    def _resource_for_link(self, visit: Visit, url: str, element: str) -> Resource:
        if outside := self._linked_outside.get(url):
            return outside
        if (inside := self.address.inside(url)) is None:
            return self._linked_outside.setdefault(url, self._outside(visit, url))
        is_new_media = element not in _MAY_GIVE_PAGES and inside not in self.resources
        if is_new_media and extension_of(inside) in PAGE_EXTENSIONS:
            self.embedded.add(inside)
        return self._reach(visit.link_to(inside), visit.url)

    def _outside(self, visit: Visit, url: str) -> Resource:
        if url not in self.external:
            self.external[url] = Resource(url, visit.depth + 1, parent=visit.url, is_external=True)
        return self.external[url]

    def _reach(self, visit: Visit, parent: str | None) -> Resource:
        url = visit.url
        if (resource := self.resources.get(url)) is None:
            resource = self.resources[url] = Resource(url, visit.depth, parent=parent)
        if resource.answer is not UNASKED:
            return resource
        if exclusion := self.exclusion(url):
            resource.answer = exclusion
        elif self.frontier.add(visit):
            resource.depth, resource.parent = visit.depth, parent
        return resource

    def _plan_orphans(self) -> None:
        if self._find_orphans is None or self.linked is not None:
            return
        self.linked, self._base_may_move = set(self.resources), False
        depth = self.frontier.depth
        for url in self._find_orphans():
            if url not in self.resources and not self.exclusion(url):
                self.orphans.add(url)
                self._reach(Visit(url, depth), None)
        while self._postponed:
            page, links = self._postponed.pop()
            self._follow_links(Visit(page, depth), links)

    def _plan_probes(self) -> None:
        for url, resource in self.resources.items():
            if resource.answer.verdict is Verdict.OK and resource.answer.extension:
                plain = self.address.plain_form(url)
                known = self.resources.get(plain)
                is_worth_asking = resource.answer.anchors is not None or resource.answer.path
                if is_worth_asking and (known is None or known.answer is UNASKED):
                    self.probes[plain] = None
                    self.frontier.add(Visit(plain, self.frontier.depth))
