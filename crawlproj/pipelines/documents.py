import gc
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler

from crawlproj.documents.contents import Contents, ReadError
from crawlproj.documents.document import Document
from crawlproj.documents.limits import MEGABYTE
from crawlproj.documents.pool import ReaderPool
from crawlproj.downloader import patches
from crawlproj.options.documents import pool_of
from crawlproj.pipelines.maintext import MaintextPipeline, document_in
from crawlproj.web.fault import describe_lost_start

# Past this many bytes of documents in the queue, no new download starts.
_MOST_QUEUED = 64 * MEGABYTE


class DocumentPipeline:
    """Does MaintextPipeline's work for items with a `body`, with the reading in worker processes.

    A document that cannot be read is named in the summary, and its item is dropped.
    """

    def __init__(self, crawler: Crawler, pool: ReaderPool, maintext: MaintextPipeline) -> None:
        self.crawler = crawler
        self.pool = pool
        self.maintext = maintext
        self._queued = self._uncollected = 0
        self._usual_room = crawler.settings.getint("SCRAPER_SLOT_MAX_ACTIVE_SIZE")
        self._has_passed_an_item = False
        self._lost_start: str | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        maintext = MaintextPipeline.from_crawler(crawler)
        pipeline = cls(crawler, pool_of(crawler.settings), maintext)
        crawler.signals.connect(pipeline.pool.close, signals.engine_stopped)
        return pipeline

    async def process_item(self, item: Any) -> Any:
        page = ItemAdapter(item)
        if document := document_in(page):
            try:
                contents = await self._read(document)
            except ReadError as error:
                self.crawler.stats.inc_value("document/unreadable")
                if page.get("depth") == 0:
                    self._lost_start = describe_lost_start(document.url, str(error))
                raise self.maintext.unreadable(document, error) from error
            found = self.maintext.extract_of(document, contents, page.get("file_name"))
            self.maintext.fill(page, found)
        self._has_passed_an_item |= page.get("change") != "gone"
        return item

    def close_spider(self) -> None:
        if self._lost_start and not self._has_passed_an_item:
            self.maintext.outcome.fail(self._lost_start)

    async def _read(self, document: Document) -> Contents:
        self._count_queued(len(document.body))
        try:
            return await self.pool.read(document)
        finally:
            self._count_queued(-len(document.body))
            self._free_bodies(len(document.body))

    def _free_bodies(self, size: int) -> None:
        """A dropped item stays in a cycle with its exception, and the collector ignores sizes."""
        self._uncollected += size
        if self._uncollected > _MOST_QUEUED:
            self._uncollected = 0
            gc.collect()

    def _count_queued(self, size: int) -> None:
        """Scrapy stops downloading while the responses in its pipelines pass a size.

        One large document would thus halt the crawl, and those whose items came out of other
        responses would not count at all.
        """
        self._queued += size
        room = 0 if self._queued > _MOST_QUEUED else self._usual_room + self._queued
        patches.limit_scraper(self.crawler.engine, room)
