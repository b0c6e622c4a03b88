import hashlib
from contextlib import suppress
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from crawlproj.documents.document import Document
from crawlproj.documents.readers import BUILT_IN, ReadError, Readers, read
from crawlproj.extensions.outcome import outcome_of
from crawlproj.maintext import Extract, extract, extract_blocks
from crawlproj.options.documents import readers_of
from crawlproj.options.maintext import extraction_arguments
from crawlproj.run.outcome import Outcome
from crawlproj.web.decoding import decode

_METADATA = ("title", "description", "author", "published", "language")


class MaintextPipeline:
    """Fills an item's `text`, `content_hash` and empty metadata.

    It reads `url`, and `html` or else `body` and `media_type`.
    A field that the item's class lacks is passed over.
    """

    def __init__(
        self, arguments: dict[str, Any], outcome: Outcome, readers: Readers = BUILT_IN
    ) -> None:
        self.readers = readers
        self.arguments = arguments
        self.outcome = outcome

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        arguments = extraction_arguments(crawler.settings)
        if arguments["engine"] == "none":
            raise NotConfigured
        return cls(arguments, outcome_of(crawler), readers_of(crawler.settings))

    def process_item(self, item: Any) -> Any:
        page = ItemAdapter(item)
        url = page.get("url") or ""
        if (found := self._extract(page, url)) is None:
            return item
        if found.problem:
            self.outcome.problems.add(found.problem, url)
        values = {name: getattr(found, name) for name in _METADATA if not page.get(name)}
        values["text"] = found.text
        values["content_hash"] = hashlib.sha256(found.text.encode(errors="replace")).hexdigest()
        for name, value in values.items():
            with suppress(KeyError):
                page[name] = value
        return item

    def _extract(self, page: ItemAdapter, url: str) -> Extract | None:
        html, body, media_type = page.get("html"), page.get("body"), page.get("media_type")
        if html is not None:
            html = decode(html).text if isinstance(html, bytes) else html
            if "text/html" not in self.readers.added:
                return extract(html, url, **self.arguments)
            body, media_type = html.encode(errors="replace"), "text/html; charset=utf-8"
        if not isinstance(body, bytes) or not media_type:
            return None
        try:
            blocks = read(Document.from_bytes(body, media_type, url), self.readers)
        except ReadError as error:
            self.outcome.problems.add(str(error), url)
            raise DropItem(str(error), log_level="DEBUG") from error
        return extract_blocks(blocks, format=self.arguments["format"])
