import gzip
from typing import Any

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler

from crawlproj.errors import RunError
from crawlproj.files import publish
from crawlproj.options.sitemap import SitemapOptions
from crawlproj.pipelines.base import PublishingPipeline
from crawlproj.sitemap.urlset import Entry, write_urlset
from crawlproj.text import counted


class SitemapPipeline(PublishingPipeline):
    """Writes the `url` and `lastmod` of the items that are `listed` to SITEMAP_OUTPUT."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.output = SitemapOptions.read(crawler.settings).output
        self.entries: dict[str, Entry] = {}
        self.claim(self.output)

    def process_item(self, item: Any) -> Any:
        resource = ItemAdapter(item)
        if resource.get("listed", True):
            self.entries[resource["url"]] = Entry(resource["url"], resource.get("lastmod"))
        return item

    def publish(self) -> None:
        if not self.entries:
            raise RunError(f"no page belongs in the sitemap, so {self.output} was not written")
        xml = write_urlset(self.entries[url] for url in sorted(self.entries))
        publish({self.output: gzip.compress(xml, mtime=0) if self.output.suffix == ".gz" else xml})
        self.outcome.wrote(self.output, counted(len(self.entries), "URL"))
