from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from crawlproj.extensions.stores import store_of
from crawlproj.options.site import SiteOptions
from crawlproj.site.history import History


class ChangePipeline:
    """With SITE_STATE: stores each page's text, fills `change` and applies SITE_EMIT."""

    def __init__(self, history: History, only_changes: bool) -> None:
        self.history = history
        self.only_changes = only_changes

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        history = store_of(crawler, History)
        if history is None:
            raise NotConfigured
        return cls(history, SiteOptions.read(crawler.settings).emit == "changed")

    def process_item(self, item: Any) -> Any:
        page = ItemAdapter(item)
        if page["change"] != "gone":
            page["change"] = self.history.judge(page)
        if self.only_changes and page["change"] == "unchanged":
            raise DropItem("unchanged", log_level="DEBUG")
        return item
