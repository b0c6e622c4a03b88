"""Missing fragments, and what the walk could not read."""

from crawlproj.sitemap.report.findings import (
    Finding,
    FindingKind,
    Section,
    in_order,
    most_linked_first,
)
from crawlproj.sitemap.sources.disk import SYMLINK_LOOP
from crawlproj.sitemap.survey import Survey
from crawlproj.sitemap.walk.answer import Verdict
from crawlproj.sitemap.walk.resource import Resource
from crawlproj.utils.text import counted

_FRAGMENT = FindingKind(
    "Pages that lack an anchor",
    "The page opens, but at its top. Give the heading that id, or change the link. "
    "An id that a script adds is not seen.",
)
_FAILED = FindingKind(
    "Failed", "Look at the server's log or the file's permissions, and run again."
)
_UNREAD = FindingKind("Too large to read", "Their links were not checked: raise max_html_size.")
_LOOP = FindingKind(
    "Loops of symbolic links", "Remove the link that leads to a folder above itself."
)
_FAILED_OUTSIDE = FindingKind(
    "Failed on other sites", "This may pass: check again before you edit."
)


def missing_fragments(survey: Survey) -> Section:
    findings = []
    for resource in survey.resources:
        if missing := resource.missing_fragments():
            parts = [Finding(f"#{name}", pages=[page]) for name, page in missing.items()]
            figure = counted(len(parts), "fragment")
            findings.append(Finding("", resource.url, resource.hint or "", figure, parts=parts))
    count = sum(len(finding.parts) for finding in findings)
    kinds = in_order([_FRAGMENT], {_FRAGMENT: most_linked_first(findings)})
    return Section("fragments", "Missing fragments", count, kinds, "warn")


def errors(survey: Survey) -> Section:
    kinds: dict[FindingKind, list[Finding]] = {}
    for each in survey.resources:
        if kind := kind_of_error(each):
            note = "" if kind is _LOOP else each.reason or ""
            kinds.setdefault(kind, []).append(Finding("", each.url, note, pages=each.referrers))
    ordered = in_order((_FAILED, _UNREAD, _LOOP, _FAILED_OUTSIDE), kinds)
    return Section("errors", "Errors", sum(map(len, kinds.values())), ordered)


def kind_of_error(resource: Resource) -> FindingKind | None:
    answer = resource.answer
    if answer.verdict is Verdict.ERROR:
        return _FAILED_OUTSIDE if resource.is_external else _FAILED
    if answer.unread:
        return _UNREAD
    return _LOOP if answer.reason == SYMLINK_LOOP else None
