"""What kept files out of a survey on disk, in single lines for the commands without a summary."""

from collections import Counter
from collections.abc import Iterator

from crawlproj.sitemap.findings.categories import Category, category_of
from crawlproj.sitemap.survey import Survey
from crawlproj.sitemap.walk.answer import Cause, Verdict
from crawlproj.sitemap.walk.resource import Resource
from crawlproj.utils.text import counted


def failures(survey: Survey) -> Iterator[str]:
    """Start pages that a visitor does not get, and pages whose links are unknown."""
    for start in survey.lost_starts().values():
        if start.answer.verdict is not Verdict.ERROR:
            yield f"start page {_name(survey, start)}: {start.reason}"
    for resource in survey.resources:
        if survey.is_failed_page(resource):
            yield f"cannot read {_name(survey, resource)}: {resource.reason}"


def warnings(survey: Survey) -> Iterator[str]:
    """Files that could not be read or judged. One that a rule closes on purpose gives none."""
    hidden: Counter[str | None] = Counter()
    for resource in survey.resources:
        answer, category = resource.answer, category_of(resource)
        if category is Category.UNREAD:
            yield f"{_name(survey, resource)} is too large, so its links went unread"
        elif category is Category.FAILED and not survey.is_failed_page(resource):
            yield f"cannot read {_name(survey, resource)}: {resource.reason}"
        elif category is Category.UNKNOWN or (
            answer.cause is Cause.SERVER_FAILS and resource.depth
        ):
            hidden[answer.reason] += 1
    for reason, count in hidden.items():
        yield f"{counted(count, 'link')} left out: {reason}"


def _name(survey: Survey, resource: Resource) -> str:
    assert survey.disk is not None
    path = resource.answer.path
    return resource.url if path is None else str(survey.disk.server.file_of(path))
