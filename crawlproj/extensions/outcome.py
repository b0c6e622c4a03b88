"""Gives each crawler its Outcome and records there the failures that Scrapy only logs."""

import logging
from typing import Self
from weakref import WeakKeyDictionary

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedSlot
from scrapy.utils.defer import deferred_from_coro
from w3lib.url import file_uri_to_path

from crawlproj.run.outcome import Outcome
from crawlproj.utils.errors import RunError
from crawlproj.utils.text import counted
from crawlproj.web.patterns import SlowPatternError

# These report an exception in a callback, a pipeline, a signal handler or a feed, and go on.
_FAULT_LOGGERS = (
    "scrapy.core.engine",
    "scrapy.core.scraper",
    "scrapy.extensions.feedexport",
    "scrapy.utils.signal",
)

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
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.outcome = outcome_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = cls(crawler)
        for name in _FAULT_LOGGERS:
            logging.getLogger(name).addFilter(extension.note_fault)
        crawler.signals.connect(extension.spider_closed, signals.spider_closed)
        crawler.signals.connect(extension.feed_slot_closed, signals.feed_slot_closed)
        crawler.signals.connect(extension.engine_stopped, signals.engine_stopped)
        return extension

    def spider_closed(self, reason: str) -> None:
        self.outcome.close_reason = reason
        for group, tally in ("skipped", self.outcome.skipped), ("problem", self.outcome.problems):
            for cause, count in tally.counts.items():
                self.crawler.stats.set_value(f"crawlproj/{group}/{cause}", count)

    def feed_slot_closed(self, slot: FeedSlot) -> None:
        if not getattr(slot.storage, "incomplete", False):
            name = "standard output" if slot.uri == "stdout:" else slot.uri
            name = file_uri_to_path(name) if name.startswith("file:") else name
            self.outcome.wrote(name, counted(slot.itemcount, "item"))
            if slot.itemcount and self.outcome.close_reason and not self.outcome.sound:
                self.outcome.advice.append(f"The items in {name} may be incomplete.")

    def engine_stopped(self) -> None:
        for name in _FAULT_LOGGERS:
            logging.getLogger(name).removeFilter(self.note_fault)

    def note_fault(self, record: logging.LogRecord) -> bool:
        """A log filter, because signal handlers and feeds report their exceptions nowhere else."""
        error = record.exc_info[1] if record.exc_info else None
        ours = getattr(record, "spider", None) in (None, self.crawler.spider)
        if error is None or not ours or str(record.msg).startswith("Error downloading"):
            return True
        if isinstance(error, MemoryError):
            abort(self.crawler, OUT_OF_MEMORY)
            return False
        if isinstance(error, RunError | SlowPatternError | OSError):
            closed = isinstance(error, BrokenPipeError)
            abort(self.crawler, "the reader of the feed closed it" if closed else str(error))
            return False  # the cause is in the summary, and no bug needs a traceback
        self.outcome.items_lost = True
        self.outcome.fail(f"unexpected {type(error).__name__}: {error} (the log has the traceback)")
        return True
