from typing import Any

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler

from crawlproj import times
from crawlproj.antenna.page import check_folder, render_page
from crawlproj.files import publish
from crawlproj.options.antenna import AntennaOptions
from crawlproj.pipelines.base import PublishingPipeline
from crawlproj.text import counted


class AntennaPagePipeline(PublishingPipeline):
    """Writes index.html, for people to read."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.options = AntennaOptions.read(crawler.settings)
        self.output = self.options.output_dir / "index.html"
        self.checks: list[ItemAdapter] = []
        self.claim(self.output)
        check_folder(self.options.output_dir)

    def process_item(self, item: Any) -> Any:
        self.checks.append(ItemAdapter(item))
        return item

    def publish(self) -> None:
        self.checks.sort(key=lambda each: each["check"].target.line)
        page = render_page(self.checks, self.options.title, self.options.timezone, times.now())
        publish({self.output: page})
        self.outcome.wrote(self.output, counted(len(self.checks), "page"))
