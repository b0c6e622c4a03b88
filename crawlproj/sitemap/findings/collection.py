"""The one list of findings of a survey, which the items, the summary and the report share."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from crawlproj.sitemap.findings.exposure import exposure_of
from crawlproj.sitemap.findings.model import Kind, LinkFinding
from crawlproj.sitemap.findings.names import is_generated
from crawlproj.sitemap.survey import Survey
from crawlproj.sitemap.walk.address import split_origin
from crawlproj.sitemap.walk.answer import Answer, Verdict
from crawlproj.sitemap.walk.resource import UNASKED, Resource
from crawlproj.utils.text import valid_text
from crawlproj.web.urls import is_http

_BY_VERDICT = {Verdict.MISSING: Kind.MISSING, Verdict.ERROR: Kind.ERROR}
_PASSWORD = re.compile(r"(//[^/?#:@\s]*:)[^/\s]*@")


class Place(NamedTuple):
    # None for the page itself; otherwise the file that it includes.
    file: str | None
    line: int
    column: int
    href: str
    text: str | None


@dataclass(slots=True)
class FaultyLink:
    """What one page says of one target, wherever and however often it says so."""

    kind: Kind
    page: Resource
    target: Resource
    message: str
    # The URL that the page names, which may redirect to the target.
    named: str
    fragment: str | None = None
    places: list[Place] = field(default_factory=list)


class Findings:
    """Knows which page links to which fault. The places are added by whoever reads the pages."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._exists = cache(self._file_exists)
        self._by_target: dict[str, list[FaultyLink]] = {}
        # By the page's URL.
        self.by_page: dict[str, list[FaultyLink]] = {}
        self._above_base = dict(self._targets_above_base())
        for resource in survey.resources:
            self._add(resource)
        for url, mended in self._above_base.items():
            resource = survey.walk.external[url]
            if resource.answer is UNASKED:
                self._add_links(Kind.MISSING, resource, f"outside the site; {mended}")

    def of(self, resource: Resource) -> list[LinkFinding]:
        # Many pages may include one file, and one file may have many URLs.
        distinct: dict[tuple[object, ...], LinkFinding] = {}
        for link in self._by_target.get(resource.url, ()):
            places: Sequence[Place | None] = link.places
            for place in places or [None]:
                finding = self._finding(link, place)
                key = (link.kind, finding["page"], finding["target"], place and place[1:3])
                distinct.setdefault(key, finding)
        return list(distinct.values())

    def add_links_above_base(self) -> None:
        """Give them items. A URL that is written out in full is taken to be meant."""
        for url, mended in self._above_base.items():
            resource, links = self._survey.walk.external[url], self._by_target.get(url, [])
            if resource.answer is not UNASKED:
                continue
            links[:] = [
                link
                for link in links
                if not link.places or not all(is_http(each.href) for each in link.places)
            ]
            if links:
                resource.answer = Answer(Verdict.MISSING, "outside the site")
                resource.is_external, resource.hint = False, mended
                resource.referrers = list(dict.fromkeys(link.page.url for link in links))
                self._survey.resources.append(resource)

    def _targets_above_base(self) -> Iterator[tuple[str, str]]:
        """On a site at /proj/, links such as /guide/ that would work with the base before them."""
        survey, address = self._survey, self._survey.address
        for url, resource in () if address.is_at_top else survey.walk.external.items():
            if not url.startswith(f"{address.origin}/"):
                continue
            mended = address.base + split_origin(url)[1][1:]
            if address.plain_form(mended) == address.base:  # the host's own home page
                continue
            if survey.disk:
                judge = survey.disk.server.judge
                is_there = any(judge(each).status == 200 for each in (mended, f"{mended}/"))
            else:
                known = survey.listing.final(mended)
                is_there = known is not None and known.answer.verdict is Verdict.OK
            if not is_there:
                continue
            hint = f"did you mean {split_origin(mended)[1]}?"
            if resource.answer.verdict is Verdict.MISSING:
                resource.hint = hint
            elif survey.disk:  # a live host may well have both
                yield url, hint

    def _add(self, resource: Resource) -> None:
        answer = resource.answer
        if kind := _BY_VERDICT.get(answer.verdict):
            self._add_links(kind, resource, resource.reason or kind.value)
        elif answer.verdict is Verdict.UNLINKED:
            self._add_unlinked(resource)
        elif exposure := exposure_of(resource, self._survey.address):
            page, named = next(self._linking_pages(resource), (resource, ""))
            self._keep(FaultyLink(Kind.EXPOSED, page, resource, exposure, named))
        for name, pages in resource.pages_by_missing_fragment().items():
            message = "; ".join(filter(None, (f"the page has no #{name}", resource.hint)))
            for page in {each.url: each for each in map(self._page, pages)}.values():
                # A server's redirect may bring the fragment, and has no source to show.
                is_redirect = page.answer.redirect and not page.answer.extension
                sources = list(self._linking_pages(page)) if is_redirect else []
                for source, named in sources or [(page, resource.url)]:
                    told = f"{message}, after a redirect from {named}" if sources else message
                    self._keep(FaultyLink(Kind.FRAGMENT, source, resource, told, named, name))

    def _add_unlinked(self, resource: Resource) -> None:
        path = resource.answer.path or ""
        exposure = exposure_of(resource, self._survey.address)
        # Sphinx keeps a copy of its own .buildinfo.
        if exposure and not path.endswith(".buildinfo.bak"):
            self._keep(FaultyLink(Kind.EXPOSED, resource, resource, exposure, ""))
        elif not is_generated(path, self._exists):
            self._keep(FaultyLink(Kind.UNLINKED, resource, resource, resource.reason or "", ""))

    def _add_links(self, kind: Kind, target: Resource, message: str) -> None:
        for page, named in list(self._linking_pages(target)) or [(target, "")]:
            told = message if named in ("", target.url) else f"{message}, after a redirect"
            self._keep(FaultyLink(kind, page, target, told, named))

    def _linking_pages(self, target: Resource) -> Iterator[tuple[Resource, str]]:
        """Each with the URL that it names. A server's redirect has no source to mend."""
        way, seen = [target], {target.url}
        for step in way:
            for page in map(self._page, step.referrers):
                if not page.answer.redirect or page.answer.extension:
                    yield page, step.url
                elif page.url not in seen:
                    seen.add(page.url)
                    way.append(page)

    def _page(self, url: str) -> Resource:
        return self._survey.listing.find(url) or Resource(url)

    def _keep(self, link: FaultyLink) -> None:
        self._by_target.setdefault(link.target.url, []).append(link)
        if link.named:
            self.by_page.setdefault(link.page.url, []).append(link)

    def _finding(self, link: FaultyLink, place: Place | None) -> LinkFinding:
        page, fragment = link.page, "" if link.fragment is None else f"#{link.fragment}"
        return LinkFinding(
            kind=link.kind.value,
            page=valid_text((place and place.file) or page.answer.path or page.url),
            line=place.line if place else None,
            column=place.column if place else None,
            href=_shown(place.href) if place else None,
            text=_shown(place.text) if place and place.text else None,
            target=_shown(link.target.url + fragment),
            message=_shown(link.message),
            page_url=page.url,
        )

    def _file_exists(self, path: str) -> bool:
        disk = self._survey.disk
        return disk is not None and os.path.exists(disk.root / path)  # noqa: PTH110


def _shown(text: str) -> str:
    return valid_text(_PASSWORD.sub(r"\1***@", text) if "@" in text else text)
