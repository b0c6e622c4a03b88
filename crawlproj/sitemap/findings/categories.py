"""Sorts resources once, for the summary, the report and the warnings of the commands."""

from enum import Enum, auto

from crawlproj.sitemap.walk.answer import Cause, Verdict
from crawlproj.sitemap.walk.resource import Resource


class Category(Enum):
    FINE = auto()
    BROKEN = auto()
    FAILED = auto()
    UNREAD = auto()
    LOOP = auto()
    UNLINKED = auto()
    DENIED = auto()
    UNKNOWN = auto()
    EXCLUDED = auto()
    REDIRECT = auto()
    UNLISTED = auto()
    BROKEN_OUTSIDE = auto()
    FAILED_OUTSIDE = auto()
    UNKNOWN_OUTSIDE = auto()


# By verdict: the category of a URL of the site, and of an outside link.
_CATEGORIES = {
    Verdict.OK: (Category.UNLISTED, Category.FINE),
    Verdict.MISSING: (Category.BROKEN, Category.BROKEN_OUTSIDE),
    Verdict.ERROR: (Category.FAILED, Category.FAILED_OUTSIDE),
    Verdict.UNKNOWN: (Category.UNKNOWN, Category.UNKNOWN_OUTSIDE),
}


def classify(
    verdict: Verdict, cause: Cause | None, *, listed: bool, unread: bool, external: bool
) -> Category:
    if unread and verdict is Verdict.OK:
        return Category.UNREAD
    if listed and verdict not in (Verdict.MISSING, Verdict.ERROR):
        return Category.FINE
    if cause is Cause.SYMLINK_LOOP:
        return Category.LOOP
    return _CATEGORIES[verdict][external] if verdict in _CATEGORIES else Category[verdict.name]


def category_of(resource: Resource) -> Category:
    answer = resource.answer
    return classify(
        answer.verdict,
        answer.cause,
        listed=resource.listed,
        unread=answer.unread,
        external=resource.is_external,
    )
