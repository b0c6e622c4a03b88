"""A finished survey in the words of the closing summary, less its findings (see tally.py)."""

from crawlproj.run.outcome import Outcome
from crawlproj.sitemap.findings.categories import Category, category_of
from crawlproj.sitemap.findings.exposure import exposure_of
from crawlproj.sitemap.findings.mistakes import note_mistakes
from crawlproj.sitemap.survey import Survey
from crawlproj.sitemap.walk.answer import HEADINGS, Cause, Verdict
from crawlproj.sitemap.walk.resource import UNASKED, Resource
from crawlproj.utils.text import counted

# The items tell of these, once the user's pipelines have seen them.
_FINDINGS = (
    Category.BROKEN,
    Category.BROKEN_OUTSIDE,
    Category.UNLINKED,
    Category.FAILED,
    Category.FAILED_OUTSIDE,
)
_SKIPPED = {
    Category.DENIED: "closed to visitors",
    Category.UNKNOWN: "with no clear answer",
    Category.UNKNOWN_OUTSIDE: "outside the site, with no clear answer",
    Category.REDIRECT: "redirected",
}


def summarize(survey: Survey, outcome: Outcome) -> None:
    _check_start_pages(survey, outcome)
    _check_server(survey, outcome)
    _check_failed_pages(survey, outcome)
    address = survey.address
    if address.base != address.given_base:
        outcome.done.append(f"The start page redirects, so the site is taken to be {address.base}")
    listed = sum(resource.listed for resource in survey.resources)
    outcome.done.append(f"Checked {counted(survey.checked, 'URL')}; {listed:,} for the sitemap.")
    for resource in survey.resources:
        if not exposure_of(resource, address):
            _count(resource, outcome)
    for url, resource in survey.walk.external.items():
        if resource.answer is UNASKED:
            outcome.skipped.add("outside the site, not checked", url)
    note_mistakes(survey, outcome)


def _check_start_pages(survey: Survey, outcome: Outcome) -> None:
    for url, end in survey.lost_starts().items():
        hint = "; give that address as the url" if end.answer.verdict is Verdict.REDIRECT else ""
        outcome.fail(f"start page {url}: {end.reason}{hint}")


def _check_server(survey: Survey, outcome: Outcome) -> None:
    """`allow_partial` excuses pages that were asked for and failed, not a walk that broke off."""
    unasked = [
        resource
        for resource in survey.resources
        if not resource.is_external and resource.answer.cause is Cause.GIVEN_UP
    ]
    if unasked and not outcome.failures:
        outcome.fail(f"{counted(len(unasked), 'URL')} went unchecked, as {unasked[0].reason}")


def _check_failed_pages(survey: Survey, outcome: Outcome) -> None:
    failed = list(filter(survey.is_failed_page, survey.resources))
    if failed and not survey.options.allow_partial and not outcome.failures:
        others = f" and {counted(len(failed) - 1, 'other page')}" if failed[1:] else ""
        outcome.fail(
            f"the links of {failed[0].url} ({failed[0].reason}){others} are unknown; "
            "-a allow_partial=true publishes without them"
        )


def _count(resource: Resource, outcome: Outcome) -> None:
    url, answer, category = resource.url, resource.answer, category_of(resource)
    if category is Category.UNREAD:
        outcome.problems.add("too large, so its links went unread", url)
    elif category is Category.LOOP:
        outcome.problems.add(answer.reason or "", url)
    elif category in _SKIPPED:
        outcome.skipped.add(_SKIPPED[category], f"{url} ({answer.reason})")
    elif category not in (Category.FINE, *_FINDINGS):
        outcome.skipped.add(HEADINGS.get(answer.cause, answer.reason or ""), url)
