from contextlib import suppress
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from crawlproj.documents.contents import Contents
from crawlproj.documents.document import Document
from crawlproj.documents.media import PDF
from crawlproj.documents.readers import BUILT_IN, ReadError, read_with
from crawlproj.extensions.outcome import outcome_of
from crawlproj.extensions.stores import store_of
from crawlproj.maintext import Extract, extract_contents
from crawlproj.maintext.workers.job import ExtractionJob
from crawlproj.maintext.workers.pool import ExtractionPool
from crawlproj.options.documents import readers_of
from crawlproj.options.maintext import extraction_arguments, wants_outline
from crawlproj.run.outcome import Outcome
from crawlproj.site.fingerprint import TextFingerprint
from crawlproj.site.history import History
from crawlproj.site.templates import Templates
from crawlproj.utils.text import text_hash
from crawlproj.web.decoding import decode

_METADATA = ("title", "description", "author", "published", "language")


class MaintextPipeline:
    """Fills an item's `text`, `content_hash` and empty metadata.

    It reads `url`, and `html` or else `body` and `media_type`.
    A field that the item's class lacks is passed over.
    """

    def __init__(self, arguments: dict[str, Any], outcome: Outcome) -> None:
        self.arguments = arguments
        self.outcome = outcome
        self.readers = BUILT_IN
        self.templates: Templates | None = None
        self.fingerprints = self.outline = False
        self.pool = ExtractionPool(0)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        arguments = extraction_arguments(crawler.settings)
        if arguments["engine"] == "none":
            raise NotConfigured
        # A subclass's constructor may take these two arguments and no more.
        pipeline = cls(arguments, outcome_of(crawler))
        pipeline.readers = readers_of(crawler.settings)
        pipeline.templates = store_of(crawler, Templates)
        pipeline.fingerprints = store_of(crawler, History) is not None
        pipeline.outline = wants_outline(crawler.settings)
        pipeline.pool = store_of(crawler, ExtractionPool) or pipeline.pool
        return pipeline

    def process_item(self, item: Any) -> Any:
        page = ItemAdapter(item)
        # An item with a fingerprint has its text from the state.
        if not page.get("fingerprint") and (found := self._extract(page)) is not None:
            self.fill(page, found)
        return item

    def job_of(self, page: ItemAdapter) -> ExtractionJob | None:
        """What the built-in extraction is to read, if it has work with this item."""
        html = page.get("html")
        if html is None or page.get("fingerprint") or "text/html" in self.readers.added:
            return None
        url = page.get("url") or ""
        template = self.templates.find(url, page.get("template")) if self.templates else None
        wanted = {"hash_blocks": self.fingerprints, "outline": self.outline}
        return ExtractionJob(_as_text(html), url, template, self.arguments | wanted)

    def fill(self, page: ItemAdapter, found: Extract) -> None:
        url = page.get("url") or ""
        if found.problem:
            self.outcome.problems.add(found.problem, url)
        values = {name: getattr(found, name) for name in _METADATA if not page.get(name)}
        values["text"] = found.text
        values["content_hash"] = text_hash(found.text)
        if self.outline:
            values["outline"] = found.outline
        if self.fingerprints:
            values["fingerprint"] = TextFingerprint.of(
                found, values["content_hash"], repr(self.arguments), page.get("template")
            ).encode()
        self._count_selectors(found, url)
        for name, value in values.items():
            with suppress(KeyError):
                page[name] = value

    def extract_of(
        self, document: Document, contents: Contents, file_name: str | None = None
    ) -> Extract:
        url = "" if document.is_html else document.url  # A page is not titled by its file name.
        is_pdf = document.media_type == PDF
        return extract_contents(
            contents,
            url,
            format=self.arguments["format"],
            file_name=file_name,
            outline=self.outline,
            is_pdf=is_pdf,
        )

    def unreadable(self, document: Document, error: ReadError) -> DropItem:
        """Names the document in the summary, and gives the exception that drops its item."""
        self.outcome.problems.add(str(error), document.url)
        return DropItem(str(error), log_level="DEBUG")

    def _count_selectors(self, found: Extract, url: str) -> None:
        if "select" in found.unmatched:
            self.outcome.problems.add("MAINTEXT_SELECT matched nothing, so the engine chose", url)
        if "drop" in found.unmatched:
            self.outcome.problems.add("MAINTEXT_DROP matched nothing", url)

    def _extract(self, page: ItemAdapter) -> Extract | None:
        if job := self.job_of(page):
            return self.pool.extract(job)
        if (html := page.get("html")) is not None:
            url, html = page.get("url") or "", _as_text(html)
            body = html.encode(errors="replace")
            return self._read(Document.from_bytes(body, "text/html; charset=utf-8", url))
        document = document_in(page)
        return self._read(document) if document else None

    def _read(self, document: Document) -> Extract:
        try:
            contents = read_with(self.readers.for_document(document), document)
        except ReadError as error:
            raise self.unreadable(document, error) from error
        return self.extract_of(document, contents)


def _as_text(html: str | bytes) -> str:
    return decode(html).text if isinstance(html, bytes) else html


def document_in(page: ItemAdapter) -> Document | None:
    """The document that an item holds in place of HTML, unless it has been read."""
    body = page.get("body")
    if (
        not isinstance(body, bytes)
        or page.get("html") is not None
        or page.get("media_type") is None
    ):
        return None
    is_read = page.get("text") or (page.get("text") == "" and page.get("content_hash"))
    return None if is_read else Document.from_bytes(body, page["media_type"], page.get("url") or "")
