import hashlib
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from crawlproj.maintext import extract
from crawlproj.options.maintext import MaintextOptions


class MaintextPipeline:
    """Fills an item's `title`, `text` and `content_hash` from its `html`."""

    def __init__(self, options: MaintextOptions) -> None:
        self.options = options

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        options = MaintextOptions.read(crawler.settings)
        if options.engine == "none":
            raise NotConfigured
        return cls(options)

    def process_item(self, item: Any) -> Any:
        page = ItemAdapter(item)
        if (html := page.get("html")) is not None:
            found = extract(html, page["url"], engine=self.options.engine)
            page["title"], page["text"] = found.title, found.text
            page["content_hash"] = hashlib.sha256(found.text.encode()).hexdigest()
        return item
