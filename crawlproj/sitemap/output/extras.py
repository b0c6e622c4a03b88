"""Narrows a listed page's images and languages to those that a sitemap may name."""

import re

from crawlproj.sitemap.output.listing import Listing
from crawlproj.sitemap.walk.address import Address
from crawlproj.sitemap.walk.answer import Verdict
from crawlproj.sitemap.walk.resource import Resource
from crawlproj.web.robots import RobotRules

_MOST_IMAGES = 1000
_LANGUAGE = re.compile(r"x-default|[a-z]{2}(?:-[a-z]{4})?(?:-[a-z]{2})?", re.I)


class Extras:
    def __init__(self, listing: Listing, address: Address, robots: RobotRules) -> None:
        self._listing = listing
        self._address = address
        self._robots = robots

    def images(self, page: Resource) -> list[str]:
        urls = filter(None, map(self._public_image, page.answer.images))
        return list(dict.fromkeys(urls))[:_MOST_IMAGES]

    def alternates(self, page: Resource) -> list[tuple[str, str]]:
        """Versions that are listed and name this one in turn, or are on another site."""
        versions: dict[str, str] = {}
        for language, url in page.answer.alternates:
            other = self._listing.final(url)
            if self._address.inside(url) is None or other is page:
                versions.setdefault(language, other.url if other else url)
            elif other and other.listed and (own_language := self._language_of(page, other)):
                versions.setdefault(language, other.url)
                # Each version must name itself too, which pages often forget.
                if not self._language_of(page, page):
                    versions.setdefault(own_language, page.url)
        valid = sorted(each for each in versions.items() if _LANGUAGE.fullmatch(each[0]))
        return valid if any(url != page.url for _, url in valid) else []

    def _public_image(self, url: str) -> str | None:
        if self._address.inside(url) is None:
            return url
        image = self._listing.final(url)
        if image is None or image.answer.verdict is not Verdict.OK:
            return None
        is_hidden = image.answer.exposed or image.answer.noindex
        return None if is_hidden or not self._robots.allows(image.url) else image.url

    def _language_of(self, page: Resource, according_to: Resource) -> str | None:
        named = (x for x, url in according_to.answer.alternates if self._listing.final(url) is page)
        return min(named, key=lambda language: language == "x-default", default=None)
