"""Gives each crawler its Outcome and records there the failures that Scrapy only logs."""

import logging
from typing import Self
from weakref import WeakKeyDictionary, WeakSet

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter, FeedSlot
from scrapy.utils.defer import deferred_from_coro
from twisted.python.failure import Failure
from w3lib.url import file_uri_to_path

from crawlproj.run.outcome import Outcome
from crawlproj.utils.errors import RunError
from crawlproj.utils.text import counted
from crawlproj.web.patterns import SlowPatternError

# An exception while closing, in a signal handler or in a feed has no signal, only a log record.
_LOGGERS_WITHOUT_SIGNAL = (
    "scrapy.core.engine",
    "scrapy.extensions.feedexport",
    "scrapy.utils.signal",
)
_LOGGERS = (*_LOGGERS_WITHOUT_SIGNAL, "scrapy.core.scraper")
# The summary names the cause, and there is no bug that would need a traceback.
_EXPECTED = (MemoryError, RunError, SlowPatternError)

OUT_OF_MEMORY = "out of memory; allow the run more, or lower DOWNLOAD_MAXSIZE"

_outcomes: WeakKeyDictionary[Crawler, Outcome] = WeakKeyDictionary()


def outcome_of(crawler: Crawler) -> Outcome:
    """Works without the extension too, so that the pipelines can serve other projects."""
    if crawler not in _outcomes:
        _outcomes[crawler] = Outcome()
    return _outcomes[crawler]


def abort(crawler: Crawler, cause: str) -> None:
    """Fail the run and stop it."""
    outcome = outcome_of(crawler)
    stopping = bool(outcome.aborted or outcome.close_reason)
    outcome.fail(cause)
    outcome.aborted = outcome.items_lost = True
    if not stopping and crawler.engine.running:
        deferred_from_coro(crawler.engine.close_spider_async(reason="failed"))


class OutcomeExtension:
    """Records why the spider closed, which feeds were written, and every exception."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.outcome = outcome_of(crawler)
        self._closed_slots: WeakSet[FeedSlot] = WeakSet()
        # Scrapy's descriptions of the feeds that it could not store. Each ends with the URI.
        self._unstored: list[str] = []

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = cls(crawler)
        for name in _LOGGERS:
            logging.getLogger(name).addFilter(extension.note_fault)
        crawler.signals.connect(extension.note_failure, signals.spider_error)
        crawler.signals.connect(extension.note_failure, signals.item_error)
        crawler.signals.connect(extension.spider_closed, signals.spider_closed)
        crawler.signals.connect(extension.feed_slot_closed, signals.feed_slot_closed)
        crawler.signals.connect(extension.check_feeds_closed, signals.feed_exporter_closed)
        crawler.signals.connect(extension.check_feeds_enabled, signals.engine_started)
        crawler.signals.connect(extension.engine_stopped, signals.engine_stopped)
        return extension

    def spider_closed(self, reason: str) -> None:
        self.outcome.close_reason = reason
        for group, tally in ("skipped", self.outcome.skipped), ("problem", self.outcome.problems):
            for cause, count in tally.counts.items():
                self.crawler.stats.set_value(f"crawlproj/{group}/{cause}", count)

    def feed_slot_closed(self, slot: FeedSlot) -> None:
        self._closed_slots.add(slot)
        is_unstored = any(each.endswith(f" {slot.uri}") for each in self._unstored)
        if not (is_unstored or getattr(slot.storage, "incomplete", False)):
            name = "standard output" if slot.uri == "stdout:" else slot.uri
            name = file_uri_to_path(name) if name.startswith("file:") else name
            name += getattr(slot.storage, "suffix", "")
            self.outcome.wrote(name, counted(slot.itemcount, "item"))
            if slot.itemcount and self.outcome.close_reason and not self.outcome.sound:
                self.outcome.advice.append(f"The items in {name} may be incomplete.")

    def check_feeds_enabled(self) -> None:
        if self.crawler.settings.getdict("FEEDS") and not self.crawler.get_extension(FeedExporter):
            abort(self.crawler, "Scrapy has disabled the feeds (the log has the reason)")

    def check_feeds_closed(self) -> None:
        """Scrapy does not even log an exception from beginning or ending a feed at the close."""
        exporter = self.crawler.get_extension(FeedExporter)
        for slot in exporter.slots if exporter else ():
            is_due = slot.itemcount or (slot.store_empty and slot.batch_id == 1)
            if is_due and slot not in self._closed_slots:
                abort(self.crawler, f"the feed {slot.uri} could not be completed")

    def engine_stopped(self) -> None:
        for name in _LOGGERS:
            logging.getLogger(name).removeFilter(self.note_fault)

    def note_failure(self, failure: Failure) -> None:
        if failure.value is not None:
            self._fail_on(failure.value)

    def note_fault(self, record: logging.LogRecord) -> bool:
        """A log filter. It goes by the record's exception, and never by its words."""
        error = record.exc_info[1] if record.exc_info else None
        if error is None or getattr(record, "spider", None) not in (None, self.crawler.spider):
            return True
        if record.name not in _LOGGERS_WITHOUT_SIGNAL:
            return not isinstance(error, _EXPECTED)
        if record.name == FeedExporter.__module__:
            self._unstored += map(str, record.args or ())
        if isinstance(error, OSError):  # from a feed
            closed = isinstance(error, BrokenPipeError)
            error = RunError("the reader of the feed closed it" if closed else str(error))
        self._fail_on(error)
        return not isinstance(error, _EXPECTED)

    def _fail_on(self, error: BaseException) -> None:
        if isinstance(error, _EXPECTED):
            abort(self.crawler, OUT_OF_MEMORY if isinstance(error, MemoryError) else str(error))
        else:
            self.outcome.items_lost = True
            name = type(error).__name__
            self.outcome.fail(f"unexpected {name}: {error} (the log has the traceback)")
