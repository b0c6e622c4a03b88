from typing import Any

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from crawlproj.antenna.notify.delivery import Delivery, Report
from crawlproj.antenna.notify.destinations import (
    Destination,
    MailDestination,
    destinations_of,
    sender_of,
)
from crawlproj.antenna.notify.notices import failure_notice_of, notice_of
from crawlproj.antenna.publish.item_store import ItemStore
from crawlproj.antenna.store import AntennaStore
from crawlproj.extensions.stores import store_of
from crawlproj.options.antenna import AntennaOptions
from crawlproj.pipelines.base import PublishingPipeline
from crawlproj.utils import times
from crawlproj.utils.text import counted

Notices = list[dict[str, Any]]


class NoticePipeline(PublishingPipeline):
    """Sends notices of changes and lasting failures. Each waits in the state until delivered."""

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self.options = options = AntennaOptions.read(settings)
        store, items = store_of(crawler, AntennaStore), store_of(crawler, ItemStore)
        if not (store and items):
            raise NotConfigured
        sender = sender_of(options, settings)
        self.destinations = destinations_of(
            sender, webhook=options.webhook, mail_to=options.mail_to, notify=options.notify
        )
        super().__init__(crawler)
        self.store, self.items = store, items
        self._failures: list[str] = []
        crawler.signals.connect(self.engine_stopped, signals.engine_stopped)

    def process_item(self, item: Any) -> Any:
        if not self.destinations:
            return item
        fields = self.items.news_in(item, ItemAdapter(item))
        check = self.items.check_for(item, fields)
        notices = [failure_notice_of(check)]
        if fields.get("changed") and check.meets_condition:
            notices.append(notice_of(check) | {"diff": str(fields.get("diff") or "")})
        for notice in filter(None, notices):
            for destination in self.destinations:
                self.store.backlog.add(destination.channel, notice)
        return item

    def publish(self) -> None:
        backlog = self.store.backlog
        queues: list[Destination] = []
        for destination in self.destinations:
            if isinstance(destination, MailDestination):
                queues += destination.for_each_recipient()
            queues.append(destination)
        for destination in queues:
            self._summarize(destination.name, Delivery(backlog, destination).run())
        for each in backlog.expire({each.channel for each in queues}, times.now()):
            self.outcome.problems.add("notice expired, its destination is gone", each.notice["url"])

    def engine_stopped(self) -> None:
        """Fails the run only now, so that its files and feeds count as delivered."""
        if self._failures and self.outcome.sound:
            self.store.receipt.confirm()
        for cause in self._failures:
            self.outcome.fail(cause)

    def _summarize(self, name: str, report: Report) -> None:
        changes = sum("state" not in notice for notice in report.told)
        for count, noun in (changes, "change"), (len(report.told) - changes, "status change"):
            if count:
                self.outcome.done.append(f"Told of {counted(count, noun)} by {name}.")
        for error in dict.fromkeys(report.errors):
            self._failures.append(f"{name} not delivered, kept for the next run")
            self.outcome.problems.add(f"{name} not delivered, kept for the next run", error)
        for notice, cause in report.dropped:
            self.outcome.problems.add(f"dropped for {name} ({cause})", notice["url"])
        if report.dropped:
            self._failures.append(f"{counted(len(report.dropped), 'notice')} for {name} dropped")
