"""Broken links, grouped by what broke them."""

from urllib.parse import unquote

from crawlproj.sitemap.findings.categories import Category
from crawlproj.sitemap.findings.hints import SPELT_DIFFERENTLY
from crawlproj.sitemap.findings.model import Kind
from crawlproj.sitemap.report.findings import (
    Finding,
    FindingKind,
    Section,
    grouped,
    in_order,
    linked,
    linking_pages,
    most_linked_first,
)
from crawlproj.sitemap.report.records import ReportRow
from crawlproj.sitemap.walk.answer import Cause
from crawlproj.utils.text import counted

_FOLDER = FindingKind(
    "Missing folders", "Put the folder back or redirect it, and every link into it is mended."
)
_SPELLING = FindingKind(
    "Spelt differently from the file",
    "Make the link and the file's name the same. Such links often work on a Mac or on Windows, "
    "and break on the server.",
)
_MISTYPED = FindingKind("Probably mistyped", "Correct the link as the note says.")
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
_ORDER = (
    _FOLDER,
    _SPELLING,
    _MISTYPED,
    _FILE,
    _NO_INDEX,
    _DANGLING,
    _REDIRECT,
    _MALFORMED,
    _OUTSIDE,
)
_BY_CAUSE = {Cause.MALFORMED: _MALFORMED, Cause.BAD_REDIRECT: _REDIRECT, Cause.NO_INDEX: _NO_INDEX}


def broken_section(records: list[ReportRow], *, on_disk: bool) -> Section:
    broken = [each for each in records if Kind.MISSING in each.problems]
    kinds: dict[FindingKind, list[Finding]] = {}
    for (kind, shared), members in grouped(broken, lambda each: _group_of(each, on_disk)).items():
        links = most_linked_first(map(_link, members))
        # Only a folder that the disk lacks is worth naming for the sake of one link.
        is_sure = kind is _FOLDER and on_disk
        if shared and (is_sure or len(links) > 1):
            kinds.setdefault(kind, []).append(_group(kind, shared, links, is_sure))
        else:
            kinds.setdefault(_FILE if kind is _FOLDER else kind, []).extend(links)
    ranked = {kind: most_linked_first(findings) for kind, findings in kinds.items()}
    return Section("broken", "Broken links", len(broken), in_order(_ORDER, ranked))


def _link(record: ReportRow) -> Finding:
    is_said_by_heading = record.cause in (Cause.NOT_FOUND, Cause.MALFORMED)
    note = record.note or ("" if is_said_by_heading else record.reason)
    finding = linked(record.problems[Kind.MISSING], note=note)
    finding.figure = f"on {counted(len(finding.pages), 'page')}" if finding.pages else ""
    if record.cause is Cause.MALFORMED:
        finding.name = record.url
    else:
        finding.url = record.url
    return finding


def _group(kind: FindingKind, shared: str, links: list[Finding], is_sure: bool) -> Finding:
    finding = Finding(url=shared, parts=links)
    pages = len(linking_pages(finding))
    finding.figure = f"{counted(len(links), 'URL')} on {counted(pages, 'page')}"
    if kind is _FOLDER and not is_sure:
        finding.note = "probably gone: no link into it works"
    return finding


def _group_of(record: ReportRow, on_disk: bool) -> tuple[FindingKind, str]:
    """With the URL of the folder or host that it may share with other links."""
    if record.category is Category.BROKEN_OUTSIDE:
        return _OUTSIDE, "/".join(record.url.split("/")[:3]) + "/"
    if record.cause in _BY_CAUSE:
        return _BY_CAUSE[record.cause], ""
    # A pipeline may have moved the URL out of the missing folder.
    folder = record.folder if unquote(record.url).startswith(unquote(record.folder)) else ""
    if record.cause is Cause.DANGLING:
        return _DANGLING, folder
    if record.has_hint:
        return _SPELLING if SPELT_DIFFERENTLY in record.reason else _MISTYPED, folder
    if folder:
        return _FOLDER, folder
    return _NO_INDEX if record.url.partition("?")[0].endswith("/") and not on_disk else _FILE, ""
