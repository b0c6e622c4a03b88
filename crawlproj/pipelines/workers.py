from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.statscollectors import StatsCollector
from scrapy.utils.asyncio import is_asyncio_available

from crawlproj.extensions.stores import give_store
from crawlproj.maintext.workers.pool import ExtractionPool
from crawlproj.options.maintext import MaintextOptions
from crawlproj.pipelines.maintext import MaintextPipeline


class MaintextWorkersPipeline:
    """Has a worker process extract the page, for MaintextPipeline to take. It changes no item."""

    def __init__(self, maintext: MaintextPipeline, size: int, stats: StatsCollector) -> None:
        self.maintext = maintext
        self.pool = ExtractionPool(size)
        self.stats = stats

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        size = MaintextOptions.read(crawler.settings).processes
        if not size or not is_asyncio_available():
            raise NotConfigured
        pipeline = cls(MaintextPipeline.from_crawler(crawler), size, crawler.stats)
        give_store(crawler, pipeline.pool)
        crawler.signals.connect(pipeline.pool.close, signals.engine_stopped)
        return pipeline

    async def process_item(self, item: Any) -> Any:
        if job := self.maintext.job_of(ItemAdapter(item)):
            await self.pool.extract_ahead(job)
        return item

    def close_spider(self) -> None:
        self.stats.set_value("maintext/extracted_in_workers", self.pool.taken_from_workers)
