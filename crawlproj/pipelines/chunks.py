from contextlib import suppress
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from crawlproj.maintext.chunks import Chunk, cut
from crawlproj.options.maintext import MaintextOptions
from crawlproj.utils.text import text_hash


class ChunkPipeline:
    """With MAINTEXT_CHUNK_SIZE: fills `chunks` from an item's `text`, `outline` and `url`.

    An item without text, or whose class lacks the field, is passed over.
    """

    def __init__(self, size: int, format: str = "text") -> None:
        self.size = size
        self.format = format

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        options = MaintextOptions.read(crawler.settings)
        if not options.chunk_size:
            raise NotConfigured
        return cls(options.chunk_size, options.format)

    def process_item(self, item: Any) -> Any:
        page = ItemAdapter(item)
        text = page.get("text")
        if isinstance(text, str) and page.get("change") != "gone":
            chunks = cut(text, page.get("outline"), page.get("url") or "", self.size, self.format)
            with suppress(KeyError):
                page["chunks"] = chunks
        return item


class EditedChunkPipeline(ChunkPipeline):
    """Cuts again if a user's pipeline has edited `text`, so that no chunk keeps removed words."""

    def process_item(self, item: Any) -> Any:
        page = ItemAdapter(item)
        if not (isinstance(text := page.get("text"), str) and page.get("chunks")):
            return item
        is_edited = text_hash(text) != page.get("content_hash")
        # Chunks with further keys, such as embeddings, are the user's own by now.
        is_ours = all(set(chunk) == Chunk.__required_keys__ for chunk in page["chunks"])
        return super().process_item(item) if is_edited and is_ours else item
