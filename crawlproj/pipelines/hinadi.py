from typing import Any

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler

from crawlproj import times
from crawlproj.antenna.check import Check
from crawlproj.antenna.entries import entry_of
from crawlproj.antenna.hinadi import write_hinadi
from crawlproj.files import publish
from crawlproj.options.antenna import AntennaOptions
from crawlproj.pipelines.base import PublishingPipeline
from crawlproj.text import counted


class HinaDiPipeline(PublishingPipeline):
    """Writes hina.di, for other antennas to read."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.options = AntennaOptions.read(crawler.settings)
        self.output = self.options.output_dir / "hina.di"
        self.checks: list[Check] = []
        self.claim(self.output)

    def process_item(self, item: Any) -> Any:
        check: Check = ItemAdapter(item)["check"]
        if not check.target.problem:
            self.checks.append(check)
        return item

    def publish(self) -> None:
        agent = self.crawler.settings["USER_AGENT"]
        self.checks.sort(key=lambda check: check.target.line)
        entries = [entry_of(check, agent, self.options.url) for check in self.checks]
        publish({self.output: write_hinadi(entries, agent=agent, now=times.now())})
        self.outcome.wrote(self.output, counted(len(entries), "page"))
