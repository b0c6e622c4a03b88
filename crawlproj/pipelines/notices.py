from collections.abc import Callable
from typing import Any

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from crawlproj.antenna.notify.mail import send_mail
from crawlproj.antenna.notify.mail_settings import mail_server
from crawlproj.antenna.notify.notices import DeliveryError, mail_text, notice_of, send_webhook
from crawlproj.antenna.publish.item_store import ItemStore
from crawlproj.antenna.store import AntennaStore
from crawlproj.extensions.stores import store_of
from crawlproj.options.antenna import AntennaOptions
from crawlproj.pipelines.base import PublishingPipeline
from crawlproj.utils.text import counted

Notices = list[dict[str, Any]]


class NoticePipeline(PublishingPipeline):
    """Tells of a run's changes. They wait in the state until each channel has taken them."""

    def __init__(self, crawler: Crawler) -> None:
        self.options = AntennaOptions.read(crawler.settings)
        senders = {
            "webhook": self.options.webhook and self._call,
            "mail": self.options.mail_to and self._mail,
        }
        self.senders: dict[str, Callable[[Notices], None]] = {
            name: send for name, send in senders.items() if callable(send)
        }
        store, items = store_of(crawler, AntennaStore), store_of(crawler, ItemStore)
        if not (self.senders and store and items):
            raise NotConfigured
        super().__init__(crawler)
        self.store, self.items = store, items

    def process_item(self, item: Any) -> Any:
        if (fields := self.items.news_in(item, ItemAdapter(item))).get("changed"):
            notice = notice_of(self.items.check_for(item, fields))
            notice["diff"] = str(fields.get("diff") or "")
            for channel in self.senders:
                self.store.post(channel, notice)
        return item

    def publish(self) -> None:
        for channel, send in self.senders.items():
            if not (notices := self.store.undelivered(channel)):
                continue
            try:
                send(notices)
            except DeliveryError as error:
                self.outcome.problems.add(
                    f"{channel} not delivered, kept for the next run", str(error)
                )
            else:
                self.store.delivered(channel)
                self.outcome.done.append(f"Told of {counted(len(notices), 'change')} by {channel}.")

    def _call(self, notices: Notices) -> None:
        settings = self.crawler.settings
        send_webhook(
            self.options.webhook,
            notices,
            title=self.options.title,
            user_agent=settings["USER_AGENT"],
            timeout=settings.getfloat("DOWNLOAD_TIMEOUT"),
        )

    def _mail(self, notices: Notices) -> None:
        options, settings = self.options, self.crawler.settings
        subject, body = mail_text(
            notices, title=options.title, language=options.language, zone=options.timezone
        )
        server, sender = mail_server(settings), settings["MAIL_FROM"]
        for address in send_mail(server, sender, options.mail_to, subject, body):
            self.outcome.problems.add("refused by the mail server", address)
