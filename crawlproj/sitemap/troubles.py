"""What kept files out of a survey on disk, in single lines for the commands without a summary."""

from collections import Counter
from collections.abc import Iterator

from crawlproj.sitemap.answer import Verdict
from crawlproj.sitemap.resource import Resource
from crawlproj.sitemap.survey import Survey
from crawlproj.text import counted
from crawlproj.web.fault import DISALLOWED


def failures(survey: Survey) -> Iterator[str]:
    """Start pages that a visitor does not get, and pages whose links are unknown."""
    for url in survey.walk.starts:
        start = survey.listing.final(url) or survey.walk.resources[url]
        # A redirect that stays in the site may merely end past the depth limit.
        is_cut = start.answer.verdict is Verdict.EXCLUDED and bool(start.depth)
        is_served = start.answer.verdict in (Verdict.OK, Verdict.ERROR) or is_cut
        if not is_served or start.answer.reason == DISALLOWED.message:
            yield f"start page {_name(survey, start)}: {start.reason}"
    for resource in survey.resources:
        if _is_failed_page(survey, resource):
            yield f"cannot read {_name(survey, resource)}: {resource.reason}"


def warnings(survey: Survey) -> Iterator[str]:
    """A rule that closes a file on purpose is not among them."""
    assert survey.disk is not None
    hidden: Counter[str | None] = Counter()
    for resource in survey.resources:
        answer = resource.answer
        if answer.unread:
            yield f"{_name(survey, resource)} is too large, so its links went unread"
        elif answer.verdict is Verdict.ERROR and not _is_failed_page(survey, resource):
            yield f"cannot read {_name(survey, resource)}: {resource.reason}"
        elif answer.verdict is Verdict.UNKNOWN or (
            answer.verdict is Verdict.DENIED
            and survey.disk.server.judge(resource.url).status == 500
            and resource.depth
        ):
            hidden[answer.reason] += 1
    for reason, count in hidden.items():
        yield f"{counted(count, 'link')} left out: {reason}"


def _is_failed_page(survey: Survey, resource: Resource) -> bool:
    answer = resource.answer
    is_page = resource.depth == 0 or answer.extension in ("html", *survey.options.html)
    return answer.verdict is Verdict.ERROR and is_page


def _name(survey: Survey, resource: Resource) -> str:
    assert survey.disk is not None
    path = resource.answer.path
    return resource.url if path is None else str(survey.disk.server.file_of(path))
