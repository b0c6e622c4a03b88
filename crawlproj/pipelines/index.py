from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from crawlproj.documents.contents import ReadError
from crawlproj.extensions.outcome import outcome_of
from crawlproj.extensions.stores import store_of
from crawlproj.maintext.chunks import cut
from crawlproj.options.maintext import MaintextOptions
from crawlproj.options.site import SiteOptions
from crawlproj.pipelines.changes import UnchangedItem
from crawlproj.run.outcome import Outcome
from crawlproj.search.updating import IndexUpdate
from crawlproj.utils.errors import RunError

_SECTION_SIZE = 1000


class IndexPipeline:
    """Keeps SITE_INDEX in step with the items, as the user's pipelines have left them.

    It reads `url`, `title`, `text`, `outline` and `change`.
    """

    def __init__(
        self, update: IndexUpdate, outcome: Outcome, format: str, only_changes: bool
    ) -> None:
        self.update = update
        self.outcome = outcome
        self.format = format
        self.only_changes = only_changes

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        update = store_of(crawler, IndexUpdate)
        if update is None:
            raise NotConfigured
        pipeline = cls(
            update,
            outcome_of(crawler),
            MaintextOptions.read(crawler.settings).format,
            SiteOptions.read(crawler.settings).emit == "changed",
        )
        crawler.signals.connect(pipeline.item_dropped, signals.item_dropped)
        return pipeline

    def process_item(self, item: Any) -> Any:
        page = ItemAdapter(item)
        url, change = page["url"], page.get("change")
        if change == "gone":
            self.update.remove([url])
            return item
        sections = cut(page.get("text") or "", page.get("outline"), url, _SECTION_SIZE, self.format)
        title, version = str(page.get("title") or ""), page.get("version") or ""
        self.update.put(url, title, sections, version, is_markdown=self.format == "markdown")
        if self.only_changes and change == "unchanged":
            raise UnchangedItem  # it came this far only because the index lacked it
        return item

    def item_dropped(self, item: Any, exception: DropItem) -> None:
        """A page that the user drops leaves the index. One that could not be read stays."""
        url = ItemAdapter(item).get("url") or ""
        if isinstance(exception, UnchangedItem) or isinstance(exception.__cause__, ReadError):
            self.update.keep(url)
        else:
            self.update.remove([url])

    def close_spider(self) -> None:
        try:
            self.outcome.wrote(self.update.path, self.update.close())
        except RunError:
            self.outcome.advice.append(
                f"{self.update.path} may lack pages of this crawl, or hold their earlier text."
            )
            raise
