"""The items that `site` hands to its pipelines."""

from typing import Any

from crawlproj.documents.names import attached_name
from crawlproj.items import PageItem
from crawlproj.site.duplicates import FoundPage
from crawlproj.site.page import CrawledPage
from crawlproj.utils import times
from crawlproj.web.identity import clean


def page_item(found: FoundPage, template: str | None, stored: dict[str, Any] | None) -> PageItem:
    """`stored` holds the extracted fields, if the state has them for this very body."""
    visit, page = found
    return PageItem(
        url=clean(page.url),
        status=page.status,
        depth=visit.depth,
        referrer=visit.referrer,
        encoding=page.encoding,
        last_modified=times.iso_or_none(times.parse_http_date(page.last_modified or "")),
        fetched_at=page.fetched_at,
        content_type=page.media_type or "text/html",
        body_hash=page.body_hash,
        template=template,
        **(stored or _source_of(page)),
    )


def gone_item(url: str, status: int | None, earlier_chunks: int) -> PageItem:
    fetched_at = times.iso(times.now()) if status else None
    return PageItem(
        url=url, status=status, fetched_at=fetched_at, change="gone", earlier_chunks=earlier_chunks
    )


def _source_of(page: CrawledPage) -> dict[str, Any]:
    """The fields from which the pipeline extracts the text."""
    fields: dict[str, Any] = {"html": page.html, "content_hash": page.body_hash}
    if document := page.document:
        fields |= {"body": document.body, "media_type": document.content_type}
        fields["file_name"] = attached_name(document.header("content-disposition"))
    return fields
