import hashlib
from contextlib import suppress
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from crawlproj.extensions.outcome import outcome_of
from crawlproj.maintext import extract
from crawlproj.options.maintext import extraction_arguments
from crawlproj.run.outcome import Outcome
from crawlproj.web.decoding import decode

_METADATA = ("title", "description", "author", "published", "language")


class MaintextPipeline:
    """From an item's `html` and `url`, fills its `text`, `content_hash` and empty metadata.

    A field that the item's class lacks is passed over.
    """

    def __init__(self, arguments: dict[str, Any], outcome: Outcome) -> None:
        self.arguments = arguments
        self.outcome = outcome

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        arguments = extraction_arguments(crawler.settings)
        if arguments["engine"] == "none":
            raise NotConfigured
        return cls(arguments, outcome_of(crawler))

    def process_item(self, item: Any) -> Any:
        page = ItemAdapter(item)
        html, url = page.get("html"), page.get("url") or ""
        if html is None:
            return item
        found = extract(
            decode(html).text if isinstance(html, bytes) else html, url, **self.arguments
        )
        if found.problem:
            self.outcome.problems.add(found.problem, url)
        values = {name: getattr(found, name) for name in _METADATA if not page.get(name)}
        values["text"] = found.text
        values["content_hash"] = hashlib.sha256(found.text.encode(errors="replace")).hexdigest()
        for name, value in values.items():
            with suppress(KeyError):
                page[name] = value
        return item
