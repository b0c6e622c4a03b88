"""Broken links, grouped by what broke them."""

import os
from collections.abc import Iterator
from functools import cache

from crawlproj.sitemap.report.findings import (
    Finding,
    FindingKind,
    Section,
    grouped,
    in_order,
    linking_pages,
    most_linked_first,
)
from crawlproj.sitemap.survey import Survey
from crawlproj.sitemap.walk.address import split_origin
from crawlproj.sitemap.walk.answer import Verdict
from crawlproj.sitemap.walk.resource import Resource
from crawlproj.sitemap.walk.traversal import MALFORMED
from crawlproj.utils.text import counted
from crawlproj.web.fault import BAD_REDIRECT, TOO_MANY_REDIRECTS
from crawlproj.web.statuses import describe_status

_FOLDER = FindingKind(
    "Missing folders", "Put the folder back or redirect it, and every link into it is mended."
)
_SPELLING = FindingKind(
    "Spelt differently from the file",
    "Make the link and the file's name the same. Such links often work on a Mac or on Windows, "
    "and break on the server.",
)
_FILE = FindingKind("Missing files", "Restore the file, redirect its URL, or change the links.")
_NO_INDEX = FindingKind(
    "Folders without an index", "Add an index page, or link to a file in the folder."
)
_DANGLING = FindingKind(
    "Dangling symbolic links", "Restore the link's target, or point it elsewhere."
)
_REDIRECT = FindingKind(
    "Redirects that never arrive", "Correct the rule so that it ends at a page."
)
_MALFORMED = FindingKind("Malformed URLs", "No browser can follow these: correct them in the page.")
_OUTSIDE = FindingKind(
    "On other sites", "Link to the new address or an archived copy, or drop the link."
)
_ORDER = (_FOLDER, _SPELLING, _FILE, _NO_INDEX, _DANGLING, _REDIRECT, _MALFORMED, _OUTSIDE)

# The heading says as much.
_PLAIN_REASONS = ("no such file", describe_status(404), MALFORMED)


def broken_links(survey: Survey) -> Section:
    broken = [each for each in survey.resources if each.answer.verdict is Verdict.MISSING]
    kinds: dict[FindingKind, list[Finding]] = {}
    for (kind, shared), members in grouped(broken, _Causes(survey).of).items():
        links = most_linked_first(map(_link, members))
        # Only a folder that the disk lacks is worth naming for the sake of one link.
        is_sure = kind is _FOLDER and survey.disk is not None
        if shared and (is_sure or len(links) > 1):
            kinds.setdefault(kind, []).append(_cause(kind, shared, links, is_sure))
        else:
            kinds.setdefault(_FILE if kind is _FOLDER else kind, []).extend(links)
    ranked = {kind: most_linked_first(findings) for kind, findings in kinds.items()}
    return Section("broken", "Broken links", len(broken), in_order(_ORDER, ranked))


def _link(resource: Resource) -> Finding:
    reason, pages = resource.answer.reason or "", resource.referrers
    is_plain = reason in _PLAIN_REASONS and not resource.is_external
    finding = Finding(note=resource.hint or ("" if is_plain else reason), pages=pages)
    finding.figure = f"on {counted(len(pages), 'page')}" if pages else ""
    if reason == MALFORMED:
        finding.name = resource.url
    else:
        finding.url = resource.url
    return finding


def _cause(kind: FindingKind, shared: str, links: list[Finding], is_sure: bool) -> Finding:
    finding = Finding(url=shared, parts=links)
    pages = len(linking_pages(finding))
    finding.figure = f"{counted(len(links), 'URL')} on {counted(pages, 'page')}"
    if kind is _FOLDER and not is_sure:
        finding.note = "probably gone: no link into it works"
    return finding


class _Causes:
    def __init__(self, survey: Survey) -> None:
        self._address, self._disk = survey.address, survey.disk
        self._exists = cache(self._is_there)
        self._answering = {
            folder
            for each in (() if survey.disk else survey.listing.resources)
            if each.answer.verdict in (Verdict.OK, Verdict.DENIED, Verdict.ERROR)
            for folder in _folders_of(self._address.path_of(each.url))
        }

    def of(self, resource: Resource) -> tuple[FindingKind, str]:
        """With the URL of the folder or host that it may share with other links."""
        reason = resource.answer.reason or ""
        if reason == MALFORMED:
            return _MALFORMED, ""
        if resource.is_external:
            return _OUTSIDE, f"{split_origin(resource.url)[0]}/"
        if reason in (TOO_MANY_REDIRECTS.message, BAD_REDIRECT.message):
            return _REDIRECT, ""
        if resource.answer.lacks_index:
            return _NO_INDEX, ""
        path = self._address.path_of(resource.url)
        gone = next((each for each in _folders_of(path) if not self._exists(each)), None)
        shared = self._address.url_of(gone) if gone else ""
        if resource.answer.dangling:
            return _DANGLING, shared
        if resource.hint:
            return _SPELLING, shared
        if gone:
            return _FOLDER, shared
        return _NO_INDEX if path.endswith("/") and not self._disk else _FILE, ""

    def _is_there(self, folder: str) -> bool:
        if self._disk is None:
            return folder in self._answering
        # Unlike Path.exists, it does not raise on a name that is too long or holds a NUL.
        return os.path.exists(self._disk.server.file_of(folder))  # noqa: PTH110


def _folders_of(path: str) -> Iterator[str]:
    """From the top down, each ending in a slash."""
    return (path[: place + 1] for place, character in enumerate(path) if character == "/")
