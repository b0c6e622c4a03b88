from typing import Any

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler

from crawlproj.antenna.checking.check import Check
from crawlproj.antenna.publish.items import check_of
from crawlproj.antenna.run import AntennaRun
from crawlproj.options.antenna import AntennaOptions
from crawlproj.pipelines.base import PublishingPipeline
from crawlproj.web.urls import without_credentials


class AntennaPipeline(PublishingPipeline):
    """Collects the checks that may be published. Any item with a `url` can stand for one."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.options = AntennaOptions.read(crawler.settings)
        self.round: AntennaRun | None = getattr(crawler.spider, "round", None)
        self.own_url = without_credentials(self.round.own_url if self.round else self.options.url)
        self._checks: list[Check] = []

    def process_item(self, item: Any) -> Any:
        if not (check := check_of(ItemAdapter(item))).target.private:
            self._checks.append(check)
        return item

    @property
    def checks(self) -> list[Check]:
        """In the configuration's order."""
        targets = self.round.config.targets if self.round else []
        order = {id(target): place for place, target in enumerate(targets)}
        return sorted(self._checks, key=lambda check: order.get(id(check.target), 0))
