"""Local feed files: checked before the first request, and never failing in silence."""

import asyncio
import io
import os
from pathlib import Path
from typing import IO, Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FileFeedStorage

from crawlproj.extensions.outcome import abort, outcome_of
from crawlproj.utils.errors import InputError
from crawlproj.utils.files import WatchedFile, check_writable, unwritable

_WHOLE_DOCUMENT_FORMATS = ("json", "xml")


class CheckedFileStorage(FileFeedStorage):
    def __init__(self, crawler: Crawler, uri: str, feed_options: dict[str, Any]) -> None:
        super().__init__(uri, feed_options=feed_options)
        self.crawler = crawler
        self.incomplete = False
        self.file = Path(self.path).expanduser()
        self.path = str(self.file)
        check_writable(self.file, in_place=True)
        appending = self.write_mode == "ab" and self._holds_data()
        if appending and feed_options.get("format") in _WHOLE_DOCUMENT_FORMATS:
            raise InputError(
                f"appending to {self.path} would leave it invalid: replace it with -O, "
                "or append to a .jsonl or .csv file"
            )

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, *, feed_options: dict[str, Any]) -> Self:
        return cls(crawler, uri, feed_options)

    def open(self, spider: Spider) -> IO[bytes]:
        outcome = outcome_of(self.crawler)
        # Opened only now, so no item came: a failed run must not empty the last good feed.
        if outcome.close_reason and not outcome.sound and self._holds_data():
            outcome.advice.append(f"Left {self.path} as it was.")
            return self._discard()
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self._raw = WatchedFile(self.path, "ab", self._give_up)
            self._raw.claim(replace=self.write_mode == "wb")
            self._writer = io.BufferedWriter(self._raw)
        except OSError as error:
            self._give_up(error)
            return self._discard()
        self.crawler.signals.connect(self.flush, signals.item_scraped)
        asyncio.get_event_loop().call_soon(self.flush)  # for the item that opened the feed
        return self._writer

    def flush(self) -> None:
        """After each item, so that a killed run leaves whole items behind."""
        if not self._writer.closed:
            self._writer.flush()
            self._raw.mark_whole()

    def _holds_data(self) -> bool:
        return self.file.is_file() and self.file.stat().st_size > 0

    def _discard(self) -> IO[bytes]:
        self.incomplete = True
        return Path(os.devnull).open("wb")

    def _give_up(self, error: OSError) -> None:
        self.incomplete = True
        abort(self.crawler, str(unwritable(self.path, error)))
