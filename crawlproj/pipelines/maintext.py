import hashlib
from contextlib import suppress
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from crawlproj.documents.document import Document
from crawlproj.documents.readers import BUILT_IN, ReadError, Readers, read
from crawlproj.extensions.outcome import outcome_of
from crawlproj.extensions.stores import store_of
from crawlproj.maintext import Extract, extract, extract_blocks
from crawlproj.options.documents import readers_of
from crawlproj.options.maintext import extraction_arguments
from crawlproj.run.outcome import Outcome
from crawlproj.site.fingerprint import TextFingerprint
from crawlproj.site.history import History
from crawlproj.site.templates import Templates
from crawlproj.web.decoding import decode

_METADATA = ("title", "description", "author", "published", "language")


class MaintextPipeline:
    """Fills an item's `text`, `content_hash` and empty metadata.

    It reads `url`, and `html` or else `body` and `media_type`.
    A field that the item's class lacks is passed over.
    """

    def __init__(
        self,
        arguments: dict[str, Any],
        outcome: Outcome,
        readers: Readers = BUILT_IN,
        templates: Templates | None = None,
        fingerprints: bool = False,
    ) -> None:
        self.templates = templates
        self.fingerprints = fingerprints
        self.readers = readers
        self.arguments = arguments
        self.outcome = outcome

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        arguments = extraction_arguments(crawler.settings)
        if arguments["engine"] == "none":
            raise NotConfigured
        return cls(
            arguments,
            outcome_of(crawler),
            readers_of(crawler.settings),
            store_of(crawler, Templates),
            fingerprints=store_of(crawler, History) is not None,
        )

    def process_item(self, item: Any) -> Any:
        page = ItemAdapter(item)
        url = page.get("url") or ""
        # An item with a fingerprint has its text from the state.
        if page.get("fingerprint") or (found := self._extract(page, url)) is None:
            return item
        if found.problem:
            self.outcome.problems.add(found.problem, url)
        values = {name: getattr(found, name) for name in _METADATA if not page.get(name)}
        values["text"] = found.text
        values["content_hash"] = hashlib.sha256(found.text.encode(errors="replace")).hexdigest()
        if self.fingerprints:
            values["fingerprint"] = TextFingerprint.of(
                found, values["content_hash"], repr(self.arguments), page.get("template")
            ).encode()
        self._count_selectors(found, url)
        for name, value in values.items():
            with suppress(KeyError):
                page[name] = value
        return item

    def _count_selectors(self, found: Extract, url: str) -> None:
        if "select" in found.unmatched:
            self.outcome.problems.add("MAINTEXT_SELECT matched nothing, so the engine chose", url)
        if "drop" in found.unmatched:
            self.outcome.problems.add("MAINTEXT_DROP matched nothing", url)

    def _extract(self, page: ItemAdapter, url: str) -> Extract | None:
        html, body, media_type = page.get("html"), page.get("body"), page.get("media_type")
        if html is not None:
            html = decode(html).text if isinstance(html, bytes) else html
            if "text/html" not in self.readers.added:
                key = page.get("template")
                template = self.templates.find(url, key) if self.templates else None
                return extract(
                    html, url, template=template, hash_blocks=self.fingerprints, **self.arguments
                )
            body, media_type = html.encode(errors="replace"), "text/html; charset=utf-8"
        if not isinstance(body, bytes) or not media_type:
            return None
        try:
            blocks = read(Document.from_bytes(body, media_type, url), self.readers)
        except ReadError as error:
            self.outcome.problems.add(str(error), url)
            raise DropItem(str(error), log_level="DEBUG") from error
        return extract_blocks(blocks, format=self.arguments["format"])
