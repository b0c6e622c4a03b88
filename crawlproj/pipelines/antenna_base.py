from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler

from crawlproj.antenna.checking.check import Check
from crawlproj.antenna.publish.item_store import ItemStore
from crawlproj.antenna.publish.items import check_of
from crawlproj.antenna.publish.republishing import publishing
from crawlproj.extensions.stores import store_of
from crawlproj.options.antenna import AntennaOptions
from crawlproj.pipelines.base import PublishingPipeline
from crawlproj.utils.errors import InputError
from crawlproj.utils.files import publish
from crawlproj.web.urls import without_credentials


class AntennaPipeline(PublishingPipeline):
    """Publishes from the antenna's state or, under another spider, any items with a `url`."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.options = AntennaOptions.read(crawler.settings)
        self.items = store_of(crawler, ItemStore)
        self.own_url = without_credentials(self.items.own_url if self.items else self.options.url)
        self._checks: list[Check] = []

    def process_item(self, item: Any) -> Any:
        if self.items is None:
            self._checks.append(check_of(ItemAdapter(item)))
        return item

    @property
    def checks(self) -> list[Check]:
        checks = self.items.checks if self.items else self._checks
        return [check for check in checks if not check.target.private]

    def write(self, render: Callable[[list[Check]], Mapping[str, bytes]]) -> int:
        """Leaves out what was withdrawn during the run. Returns the number of pages."""

        def write_checks(checks: list[Check]) -> int:
            public = [check for check in checks if not check.target.private]
            publish({self.options.output_dir / name: x for name, x in render(public).items()})
            return len(public)

        path = self.options.config
        if self.items is None or path is None or not path.is_file():
            return write_checks(self.checks)
        with publishing(path, self.options.state):
            edited = None
            with suppress(InputError):  # the next run will report it
                edited = self.items.checks_if_edited(path)
            return write_checks(self.checks if edited is None else edited)
