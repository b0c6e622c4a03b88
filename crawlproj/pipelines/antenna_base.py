from typing import Any

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler

from crawlproj.antenna.checking.check import Check
from crawlproj.antenna.publish.item_store import ItemStore
from crawlproj.antenna.publish.items import check_of
from crawlproj.extensions.stores import store_of
from crawlproj.options.antenna import AntennaOptions
from crawlproj.pipelines.base import PublishingPipeline
from crawlproj.web.urls import without_credentials


class AntennaPipeline(PublishingPipeline):
    """Publishes from the antenna's state or, under another spider, any items with a `url`."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.options = AntennaOptions.read(crawler.settings)
        self.items = store_of(crawler, ItemStore)
        self.own_url = without_credentials(self.items.own_url if self.items else self.options.url)
        self._checks: list[Check] = []

    def process_item(self, item: Any) -> Any:
        if self.items is None:
            self._checks.append(check_of(ItemAdapter(item)))
        return item

    @property
    def checks(self) -> list[Check]:
        checks = self.items.checks if self.items else self._checks
        return [check for check in checks if not check.target.private]
