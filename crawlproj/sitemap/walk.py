"""Follows a site's links breadth first. Who answers for a URL is the caller's business."""

from crawlproj.sitemap.address import Address
from crawlproj.sitemap.answer import Answer, Verdict
from crawlproj.sitemap.resource import Resource
from crawlproj.web.fault import TOO_MANY_REDIRECTS
from crawlproj.web.frontier import Frontier, Limits, Visit
from crawlproj.web.links import PageLinks


class Walk:
    def __init__(self, address: Address, limits: Limits) -> None:
        self.address = address
        self.frontier = Frontier(limits)
        self.resources: dict[str, Resource] = {}
        self.external: dict[str, None] = {}
        self.answered = 0
        self.starts = address.start_urls()
        # Plain forms that nothing links to, asked for at the end to see if they are the same page.
        self.probes: dict[str, Answer | None] = {}
        for url in self.starts:
            self._reach(Visit(url))

    def next_visit(self) -> Visit | None:
        """None when the walk is over, or must wait for an answer."""
        frontier = self.frontier
        if frontier.level_finished and not frontier.descend() and not self.probes:
            self._plan_probes()
        return frontier.take()

    @property
    def finished(self) -> bool:
        return self.frontier.level_finished

    def record(self, visit: Visit, answer: Answer) -> None:
        self.frontier.finish(visit)
        self.answered += 1
        links, answer.links = answer.links, None
        if visit.url in self.probes:
            self.probes[visit.url] = answer
            return
        resource = self.resources[visit.url]
        resource.depth, resource.answer = visit.depth, answer
        if answer.redirect:
            self._follow_redirect(visit, answer, answer.redirect)
        if links:
            self._follow_links(visit, links)

    def _follow_redirect(self, visit: Visit, answer: Answer, target: str) -> None:
        # A redirect to the other scheme leaves the address that the sitemap is for.
        if self.address.inside(target) != target:
            self.external[target] = None
        elif self.frontier.note_redirect(visit, target):
            self._reach(visit.redirect_to(target)).add_referrer(visit.url)
        else:
            answer.verdict, answer.reason = Verdict.MISSING, TOO_MANY_REDIRECTS.message

    def _follow_links(self, visit: Visit, links: PageLinks) -> None:
        for link in links.links:
            resource = self.resources.get(link.url)
            if resource is None:
                if (url := self.address.inside(link.url)) is None:
                    self.external[link.url] = None
                    continue
                resource = self._reach(visit.link_to(url))
            if resource.url != visit.url:
                resource.add_referrer(visit.url)
            if link.fragment:
                resource.wanted_fragments.add(link.fragment)
        for href in links.malformed:
            broken = Resource(href, visit.depth + 1, Answer(Verdict.MISSING, "malformed URL"))
            self.resources.setdefault(href, broken).add_referrer(visit.url)

    def _reach(self, visit: Visit) -> Resource:
        resource = self.resources.setdefault(visit.url, Resource(visit.url, visit.depth))
        if self.frontier.is_too_long(visit.url):
            resource.answer = Answer(Verdict.EXCLUDED, "longer than URLLENGTH_LIMIT")
        else:
            self.frontier.add(visit)
        return resource

    def _plan_probes(self) -> None:
        for url, resource in self.resources.items():
            answer = resource.answer
            if answer and answer.verdict is Verdict.OK and answer.anchors is not None:
                plain = self.address.plain_form(url)
                known = self.resources.get(plain)
                if not (known and known.answer):
                    self.probes[plain] = None
                    self.frontier.add(Visit(plain, self.frontier.depth))
