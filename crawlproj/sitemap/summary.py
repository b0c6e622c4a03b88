"""A finished walk in the words of the closing summary."""

from crawlproj.outcome import Outcome
from crawlproj.sitemap.answer import Verdict
from crawlproj.sitemap.resource import Resource
from crawlproj.sitemap.walk import Walk
from crawlproj.text import counted
from crawlproj.web.fault import DISALLOWED

# A failure at any other extension hides no links.
_PAGE_EXTENSIONS = ("", "html", "htm", "xhtml", "shtml", "php", "cgi", "asp", "aspx", "jsp")
_SKIPPED = {
    Verdict.DENIED: "closed to visitors",
    Verdict.UNKNOWN: "behind rules that cannot be judged from files",
    Verdict.REDIRECT: "redirected",
}


def summarize(walk: Walk, resources: list[Resource], outcome: Outcome) -> None:
    _check_start_pages(walk, outcome)
    for resource in resources:
        _count(resource, outcome)
    for url in walk.external:
        outcome.skipped.add("outside the site, not checked", url)
    listed = sum(resource.listed for resource in resources)
    outcome.done.append(
        f"Checked {counted(walk.answered, 'URL')}; {listed:,} belong in the sitemap."
    )


def _check_start_pages(walk: Walk, outcome: Outcome) -> None:
    for url in walk.starts:
        answer = walk.resources[walk.frontier.destination(url)].answer
        if answer and (answer.verdict is not Verdict.OK or answer.reason == DISALLOWED.message):
            hint = "; give that address as the url" if answer.verdict is Verdict.REDIRECT else ""
            outcome.fail(f"start page {url}: {answer.reason}{hint}")


def _count(resource: Resource, outcome: Outcome) -> None:
    url, answer = resource.url, resource.answer
    assert answer is not None
    source = f" (linked from {resource.referrers[0]})" if resource.referrers else ""
    if answer.verdict is Verdict.MISSING:
        outcome.problems.add("broken", url + source)
    elif answer.verdict is Verdict.ERROR:
        outcome.problems.add(answer.reason or "failed", url + source)
        if answer.extension in _PAGE_EXTENSIONS:
            outcome.fail(
                f"the links of {url} are unknown ({answer.reason}), so no sitemap was written"
            )
    elif answer.verdict is Verdict.UNLINKED:
        outcome.problems.add("unlinked, yet open to anyone", answer.path or url)
    elif answer.verdict in _SKIPPED:
        outcome.skipped.add(_SKIPPED[answer.verdict], f"{url} ({answer.reason})")
    elif not resource.listed:
        outcome.skipped.add((answer.reason or "").partition(":")[0], url)
    for fragment in resource.missing_fragments():
        outcome.problems.add("anchor missing from its page", f"{url}#{fragment}")
