from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from crawlproj.antenna.publish.item_store import ItemStore
from crawlproj.extensions.stores import store_of


class AntennaStatePipeline:
    """Records each item as the user's pipelines left it. The files are published from that."""

    def __init__(self, items: ItemStore) -> None:
        self.items = items

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if (items := store_of(crawler, ItemStore)) is None:
            raise NotConfigured
        return cls(items)

    def process_item(self, item: Any) -> Any:
        self.items.accept(item, ItemAdapter(item))
        return item

    def close_spider(self) -> None:
        self.items.drop_pending()
