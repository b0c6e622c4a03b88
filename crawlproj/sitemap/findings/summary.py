"""A finished survey in the words of the closing summary."""

from collections import Counter

from crawlproj.run.outcome import Outcome
from crawlproj.sitemap.findings.categories import Category, category_of
from crawlproj.sitemap.findings.mistakes import note_mistakes
from crawlproj.sitemap.survey import Survey
from crawlproj.sitemap.walk.answer import HEADINGS, Cause, Verdict
from crawlproj.sitemap.walk.resource import UNASKED, Resource
from crawlproj.utils.text import counted

# None stands for the resource's own reason.
_PROBLEMS = {
    Category.BROKEN: "broken",
    Category.BROKEN_OUTSIDE: "broken, outside the site",
    Category.UNLINKED: "unlinked, yet open to anyone",
    Category.UNREAD: "too large, so its links went unread",
    Category.FAILED: None,
    Category.FAILED_OUTSIDE: None,
    Category.LOOP: None,
}
_SKIPPED = {
    Category.DENIED: "closed to visitors",
    Category.UNKNOWN: "behind rules that cannot be judged from files",
    Category.UNKNOWN_OUTSIDE: "outside the site, with no clear answer",
    Category.REDIRECT: "redirected",
}
_FINDINGS = {"missing": "broken link", "fragments": "missing fragment", "unlinked": "unlinked file"}


def summarize(survey: Survey, outcome: Outcome) -> None:
    _check_start_pages(survey, outcome)
    _check_server(survey, outcome)
    _check_failed_pages(survey, outcome)
    address, options = survey.address, survey.options
    if address.base != address.given_base:
        outcome.done.append(f"The start page redirects, so the site is taken to be {address.base}")
    listed = sum(resource.listed for resource in survey.resources)
    outcome.done.append(f"Checked {counted(survey.checked, 'URL')}; {listed:,} for the sitemap.")
    for resource in survey.resources:
        _count(resource, outcome)
    for url, resource in survey.walk.external.items():
        if resource.answer is UNASKED:
            outcome.skipped.add("outside the site, not checked", url)
    found = _count_findings(survey.resources)
    outcome.findings += [
        counted(found[kind], _FINDINGS[kind]) for kind in options.fail_on if found[kind]
    ]
    note_mistakes(survey, outcome)
    if outcome.problems.total() and not options.report and not outcome.failures:
        outcome.advice.append("To see every problem with its cause, add -a report=report.html.")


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


def _count_findings(resources: list[Resource]) -> Counter[str]:
    found = Counter(resource.answer.verdict.value for resource in resources)
    found["fragments"] = sum(len(resource.missing_fragments()) for resource in resources)
    return found


def _count(resource: Resource, outcome: Outcome) -> None:
    url, answer, category = resource.url, resource.answer, category_of(resource)
    if answer.exposed or category in _PROBLEMS:
        problem = HEADINGS[Cause.EXPOSED] if answer.exposed else _PROBLEMS[category]
        source = f"linked from {resource.referrers[0]}" if resource.referrers else None
        details = "; ".join(filter(None, (source, resource.hint)))
        name = answer.path or url if answer.verdict is Verdict.UNLINKED else url
        outcome.problems.add(
            problem or answer.reason or "", f"{name} ({details})" if details else name
        )
    elif category in _SKIPPED:
        outcome.skipped.add(_SKIPPED[category], f"{url} ({answer.reason})")
    elif category is not Category.FINE:
        outcome.skipped.add(HEADINGS.get(answer.cause, answer.reason or ""), url)
    for fragment, page in resource.missing_fragments().items():
        cause = resource.hint or f"linked from {page}"
        outcome.problems.add("fragment missing from its page", f"{url}#{fragment} ({cause})")
