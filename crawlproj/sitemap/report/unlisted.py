"""The URLs that are not in the sitemap though nothing is wrong with them."""

from crawlproj.sitemap.report.faults import kind_of_error
from crawlproj.sitemap.report.findings import Finding, FindingKind, Section, grouped, in_order
from crawlproj.sitemap.survey import Survey
from crawlproj.sitemap.walk.answer import Verdict
from crawlproj.sitemap.walk.resource import UNASKED, Resource
from crawlproj.utils.text import counted

_KINDS = {
    Verdict.DENIED: FindingKind(
        "Closed to visitors", "Public pages link to these. If that is not meant, drop the links."
    ),
    Verdict.UNKNOWN: FindingKind(
        "Cannot be judged from files", "Walk the live site, without a root, to get an answer."
    ),
    Verdict.EXCLUDED: FindingKind(
        "Excluded", "To have these checked, loosen the option that cut them."
    ),
    Verdict.REDIRECT: FindingKind(
        "Redirected", "These work. A link to the target saves a request."
    ),
    Verdict.OK: FindingKind(
        "Open, but not listed", "Nothing to do, unless you expected one to be listed."
    ),
}
_UNCLEAR = FindingKind(
    "On other sites, with no clear answer", "Open these in a browser to be sure."
)


def unlisted_urls(survey: Survey) -> Section:
    kinds = {
        kind: _by_reason(members) if kind is _KINDS[Verdict.OK] else list(map(_alone, members))
        for kind, members in grouped(survey.resources, _kind_of).items()
        if kind
    }
    count = sum(len(each.parts) or 1 for findings in kinds.values() for each in findings)
    ordered = in_order([*_KINDS.values(), _UNCLEAR], kinds)
    return Section("unlisted", "Not in the sitemap", count, ordered, "quiet")


def _kind_of(resource: Resource) -> FindingKind | None:
    answer = resource.answer
    if resource.listed or answer.exposed or kind_of_error(resource):
        return None
    if resource.is_external:
        return _UNCLEAR if answer.verdict is Verdict.UNKNOWN else None
    return _KINDS.get(answer.verdict)


def _alone(resource: Resource) -> Finding:
    # Nobody edits the links to a page that was only too deep, and there may be very many.
    pages = (
        resource.referrers[:1] if resource.answer.reason == UNASKED.reason else resource.referrers
    )
    return Finding(url=resource.url, note=resource.reason or "", pages=pages)


def _by_reason(resources: list[Resource]) -> list[Finding]:
    by_reason = grouped(resources, lambda each: (each.answer.reason or "").partition(": ")[0])
    return [
        Finding(
            reason,
            figure=counted(len(members), "URL"),
            parts=[
                Finding(url=each.url, note=(each.answer.reason or "").partition(": ")[2])
                for each in members
            ],
        )
        for reason, members in by_reason.items()
    ]
