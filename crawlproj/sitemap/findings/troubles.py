"""What kept files out of a survey on disk, in single lines for the commands without a summary."""

from collections import Counter
from collections.abc import Iterator

from crawlproj.sitemap.survey import Survey
from crawlproj.sitemap.walk.answer import Verdict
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
    """A rule that closes a file on purpose is not among them."""
    assert survey.disk is not None
    hidden: Counter[str | None] = Counter()
    for resource in survey.resources:
        answer = resource.answer
        if answer.unread:
            yield f"{_name(survey, resource)} is too large, so its links went unread"
        elif answer.verdict is Verdict.ERROR and not survey.is_failed_page(resource):
            yield f"cannot read {_name(survey, resource)}: {resource.reason}"
        elif answer.verdict is Verdict.UNKNOWN or (
            answer.verdict is Verdict.DENIED
            and survey.disk.server.judge(resource.url).status == 500
            and resource.depth
        ):
            hidden[answer.reason] += 1
    for reason, count in hidden.items():
        yield f"{counted(count, 'link')} left out: {reason}"


def _name(survey: Survey, resource: Resource) -> str:
    assert survey.disk is not None
    path = resource.answer.path
    return resource.url if path is None else str(survey.disk.server.file_of(path))
