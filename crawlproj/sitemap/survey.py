"""One look at a site, from its start pages to the verdict on every resource."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Self

from crawlproj.docroot import Pitfall
from crawlproj.options.sitemap import SitemapOptions
from crawlproj.sitemap.findings.exposure import unlist_exposed
from crawlproj.sitemap.findings.hints import add_hints
from crawlproj.sitemap.findings.unlinked import exposed_folders, find_unlinked, visible_files
from crawlproj.sitemap.output.extras import Extras
from crawlproj.sitemap.output.listing import Listing
from crawlproj.sitemap.output.urlset import SitemapEntry
from crawlproj.sitemap.sources.disk import DiskSite
from crawlproj.sitemap.sources.git_dates import GitDates
from crawlproj.sitemap.sources.link_cache import LinkCache
from crawlproj.sitemap.sources.orphans import orphan_urls
from crawlproj.sitemap.store import RunFacts, SitemapStore
from crawlproj.sitemap.walk.address import Address
from crawlproj.sitemap.walk.answer import Answer, Cause, Verdict, file_extension
from crawlproj.sitemap.walk.bounds import Bounds
from crawlproj.sitemap.walk.resource import UNASKED, Resource
from crawlproj.sitemap.walk.traversal import PAGE_EXTENSIONS, Walk
from crawlproj.utils import times
from crawlproj.utils.text import counted
from crawlproj.web.fault import DISALLOWED
from crawlproj.web.frontier import Limits
from crawlproj.web.robots import RobotRules

_USER_AGENT = "crawlproj"


class Survey:
    """Runs a walk, then decides what is listed, dates it and finds the unlinked files.

    On disk it reads the files itself. On a live site the caller gives the answers to `walk`.
    """

    # These three are there after conclude().
    listing: Listing
    extras: Extras
    # The site's own in the order of their URLs, then unlinked files, then checked outside links.
    resources: list[Resource]

    def __init__(
        self, options: SitemapOptions, limits: Limits, cache: LinkCache | None = None
    ) -> None:
        self.options = options
        self.address = address = Address(options)
        self._bounds = bounds = Bounds(address, options)
        root = options.root
        self.reads_all_pages = bool(root and options.all_pages)
        self.walk = Walk(address, bounds, limits, self._orphans if self.reads_all_pages else None)
        self.disk = DiskSite(root, address, bounds, options, cache) if root else None
        self.git = GitDates(root) if root and options.lastmod == "git" else None
        self._exposed_folders = exposed_folders(root, options) if root else []

    @classmethod
    def of_disk(
        cls, options: SitemapOptions, cache: LinkCache | None = None, *, obey_robots: bool = True
    ) -> Self:
        """The whole survey of a root with no crawler, less the search for unlinked files."""
        limits = Limits(window=1, max_depth=options.depth, max_redirects=10, max_url_length=2083)
        survey = cls(options, limits, cache)
        assert survey.disk is not None
        robots = RobotRules(survey.disk.robots_txt() if obey_robots else b"", _USER_AGENT)
        while survey.read_next(robots):
            pass
        survey.conclude(robots)
        return survey

    def read_next(self, robots: RobotRules | None) -> bool:
        """Read one more file. False when the walk is over."""
        assert self.disk is not None
        if (visit := self.walk.next_visit()) is None:
            return False
        answer = self.disk.get(visit.url)
        if answer.links and self.walk.linked is None and not _may_read(robots, visit.url):
            if self.reads_all_pages:
                self.walk.postpone(visit.url, answer.links)
                answer.links = None
            else:  # as on a live walk, which may not read the page
                answer = Answer(
                    Verdict.OK,
                    DISALLOWED.message,
                    answer.path,
                    lastmod=answer.lastmod,
                    cause=Cause.DISALLOWED,
                )
        self.walk.record(visit, answer)
        return True

    def conclude(self, robots: RobotRules, memory: SitemapStore | None = None) -> None:
        robots = robots.for_search_engines
        self._drop_absent_start()
        self._add_exposed_folders()
        self.listing = Listing(self.walk, self.options, robots)
        self.extras = Extras(self.listing, self.address, robots)
        self.resources = list(self.listing.resources)
        unlist_exposed(self.resources, self.address)
        add_hints(self.walk, self.resources, self.options.root)
        if self.disk:
            self._name_unasked_files()
        self._date(memory)

    def advice(self) -> Iterator[str]:
        """What is listed in spite of the site's own word, or without having been read."""
        if urls := self.listing.ignored_canonicals:
            yield (
                f"Listed in spite of a canonical that names the home page: "
                f"{counted(len(urls), 'page')}, such as {urls[0]}"
            )
        urls = [x.url for x in self.resources if x.listed and x.answer.cause is Cause.DISALLOWED]
        if urls:
            yield (
                f"Listed unread, as robots.txt admits search engines but not this crawler: "
                f"{counted(len(urls), 'URL')}, such as {urls[0]}"
            )

    def free_anchors(self) -> None:
        """They take much of a large walk's memory, and now matter only if a fragment is missing."""
        for resource in self.resources:
            if not resource.missing_fragments():
                resource.answer.anchors = None

    def add_unlinked(self) -> None:
        if self.disk:
            self.resources += list(
                find_unlinked(self.disk, self.address, self.options, self.resources)
            )

    def add_checked_external(self) -> None:
        for _, resource in sorted(self.walk.external.items()):
            if resource.answer is not UNASKED:
                pages = filter(None, map(self.listing.find, resource.referrers))
                resource.referrers = list(dict.fromkeys(page.url for page in pages))
                self.resources.append(resource)

    def lost_starts(self) -> dict[str, Resource]:
        """By start URL: where it ends, if a visitor gets no page there."""
        ends = {
            url: self.listing.final(url) or self.walk.resources[url] for url in self.walk.starts
        }
        return {
            url: end
            for url, end in ends.items()
            if end.answer.verdict is not Verdict.OK
            or (end.answer.cause is Cause.DISALLOWED and not self.reads_all_pages)
        }

    def is_failed_page(self, resource: Resource) -> bool:
        """Whether it failed and may be a page, whose links are then unknown."""
        answer = resource.answer
        is_page = resource.depth == 0 or answer.extension in (*PAGE_EXTENSIONS, *self.options.html)
        is_page = is_page and resource.url not in self.walk.embedded
        return answer.verdict is Verdict.ERROR and is_page and not resource.is_external

    @property
    def checked(self) -> int:
        return self.walk.answered + sum(each.is_external for each in self.resources)

    @cached_property
    def pitfalls(self) -> list[Pitfall]:
        if self.disk and self.options.access_check:
            return self.disk.server.document_root().pitfalls()
        return []

    def note_facts(self, facts: RunFacts) -> RunFacts:
        facts.base, facts.checked, facts.pitfalls = self.address.base, self.checked, self.pitfalls
        facts.ignored_rules = self.disk.server.warnings() if self.disk else []
        outside = self.walk.external.values()
        unchecked = [each.url for each in outside if each.answer is UNASKED]
        facts.unchecked_outside_links = len(unchecked)
        host = f"{self.address.origin}/"
        facts.links_above_base = [url for url in unchecked if url.startswith(host) and url != host]
        return facts

    def entries(self) -> Iterator[SitemapEntry]:
        return (self.entry(resource) for resource in self.resources if resource.listed)

    def entry(self, resource: Resource) -> SitemapEntry:
        lastmod = times.iso_or_none(resource.answer.lastmod)
        if not resource.listed:
            return SitemapEntry(resource.url, lastmod)
        extras = self.extras
        return SitemapEntry(
            resource.url, lastmod, extras.images(resource), extras.alternates(resource)
        )

    def _orphans(self) -> Iterator[str]:
        assert self.disk is not None
        paths = (
            path
            for path in visible_files(self.disk.root, "")
            if file_extension(path) in self.options.html
            and not self._bounds.why_path_excluded(path)
        )
        return orphan_urls(self.disk, self.address, paths)

    def _drop_absent_start(self) -> None:
        """A folder of pages needs no index page, unless something links to it."""
        walk, url = self.walk, self.address.base
        if self.reads_all_pages and walk.orphans and not self.options.start and url in walk.starts:
            start = walk.resources[url]
            if start.answer.verdict is Verdict.MISSING:
                walk.starts.remove(url)
                if not start.referrers:
                    del walk.resources[url]

    def _add_exposed_folders(self) -> None:
        """Their files are listed, but the links in them are not followed."""
        known = self.walk.resources
        for folder in self._exposed_folders:
            assert self.disk is not None
            for path in visible_files(self.disk.root, folder):
                url = self.address.url_of(path)
                if self._bounds.why_excluded(url):
                    continue
                if self.disk.server.judge(self.address.plain_form(url)).path == path:
                    url = self.address.plain_form(url)
                if self.walk.linked is not None:
                    self.walk.linked.add(url)
                resource = known.setdefault(url, Resource(url))
                if resource.answer is UNASKED:
                    resource.settle(replace(self.disk.get(url), links=None, text=None))

    def _name_unasked_files(self) -> None:
        assert self.disk is not None
        for resource in self.resources:
            if resource.answer.verdict is Verdict.EXCLUDED and resource.answer.path is None:
                path = self.disk.server.judge(resource.url).path
                resource.answer = replace(resource.answer, path=path)

    def _date(self, store: SitemapStore | None) -> None:
        if self.options.lastmod == "content" and store:
            store.date_by_content(each for each in self.resources if each.listed)
        elif self.options.lastmod != "mtime":
            for answer in (each.answer for each in self.resources if each.answer.lastmod):
                answer.lastmod = self.git.of(answer.path) if self.git and answer.path else None


def _may_read(robots: RobotRules | None, url: str) -> bool:
    """A ban on our own robot is about requests, and a walk on disk sends none."""
    return robots is None or robots.allows(url) or robots.for_search_engines.allows(url)
