"""Local feeds: checked before the first request, and never failing in silence."""

import asyncio
import io
import os
import re
from contextlib import closing
from pathlib import Path
from typing import IO, Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FileFeedStorage

from crawlproj.extensions.outcome import abort, outcome_of
from crawlproj.feeds.checks import name_recurs
from crawlproj.feeds.last_good import LastGoodFeed
from crawlproj.utils import pipes
from crawlproj.utils.errors import InputError
from crawlproj.utils.files import WatchedFile, check_stream, check_writable, sync_folder, unwritable

_WHOLE_DOCUMENT_FORMATS = ("json", "xml")
# Whatever file stands behind such a name is the shell's.
_DESCRIPTOR = re.compile(r"/dev/(std(out|err)$|fd/)|/proc/")
_STDOUT = 1


def keep_last_good(crawler: Crawler, feed: Path, *, name_recurs: bool = True) -> LastGoodFeed:
    """Call this before a feed is replaced. What it keeps goes away if the run succeeds."""
    outcome, last_good = outcome_of(crawler), LastGoodFeed(feed)
    last_good.feed.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(last_good.feed.parent, os.W_OK):
        outcome.advice.append(f"No copy of the earlier {feed} was kept: its folder is read-only.")
        return last_good
    last_good.keep(name_recurs=name_recurs)
    if outcome.has_command:  # now, since a forced stop sends no more signals
        outcome.receipts.append(last_good)
    else:
        crawler.signals.connect(
            lambda: outcome.confirm_on_success(last_good), signals.engine_stopped, weak=False
        )
    return last_good


class _StreamStorage:
    """Writes each item as it comes, and fails the run if that cannot be done."""

    crawler: Crawler
    path: str
    incomplete = False
    _raw: WatchedFile | None = None

    def flush(self) -> None:
        """After each item, so that a killed run leaves whole items behind."""
        if self._raw and not self._writer.closed:
            self._writer.flush()
            self._raw.mark_whole()

    def store(self, file: IO[bytes]) -> None:
        try:
            with closing(file):  # a postprocessing plug-in may have closed it
                self.flush()
                if self._raw and not self._raw.closed:
                    self._raw.sync()
        except OSError as error:
            self._give_up(error)

    def _stream_to(self, raw: WatchedFile) -> IO[bytes]:
        self._raw, self._writer = raw, io.BufferedWriter(raw)
        self.crawler.signals.connect(self.flush, signals.item_scraped)
        asyncio.get_event_loop().call_soon(self.flush)  # for the item that opened the feed
        return self._writer

    def _discard(self) -> IO[bytes]:
        self.incomplete = True
        return Path(os.devnull).open("wb")

    def _give_up(self, error: OSError) -> None:
        self.incomplete = True
        if isinstance(error, BrokenPipeError):
            error = OSError("the reader of the feed closed it")
        abort(self.crawler, str(unwritable(self.path, error)))


class CheckedStdoutStorage(_StreamStorage):
    path = "standard output"

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, *, feed_options: dict[str, Any]) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> IO[bytes]:
        return self._stream_to(WatchedFile(os.dup(_STDOUT), "wb", self._give_up))


class CheckedFileStorage(_StreamStorage, FileFeedStorage):
    def __init__(self, crawler: Crawler, uri: str, feed_options: dict[str, Any]) -> None:
        super().__init__(uri, feed_options=feed_options)
        self.crawler = crawler
        self.file = Path(self.path).expanduser()
        self.path = str(self.file)
        self._name_recurs = name_recurs(uri, crawler.settings)
        self._is_batch = bool(feed_options.get("batch_item_count"))
        self._last_good: LastGoodFeed | None = None
        check_stream(self.file)
        if self._replaces_a_file() and (copy := LastGoodFeed(self.file).copy).exists():
            check_writable(copy)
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
            outcome.receipts.append(LastGoodFeed(self.file))  # the summary names an earlier copy
            return self._discard()
        try:
            return self._stream_to(self._open_file())
        except OSError as error:
            self._give_up(error)
            return self._discard()
        finally:
            pipes.release(self.file)

    def store(self, file: IO[bytes]) -> None:
        super().store(file)
        if self._last_good:
            self._last_good.seal()
        if self.file.is_file():
            sync_folder(self.file.resolve().parent)

    def _open_file(self) -> WatchedFile:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        if self._replaces_a_file() and not self.file.exists():
            self._keep_last_good()
        raw = WatchedFile(self.path, "ab", self._give_up)
        raw.claim(replace=self.write_mode == "wb", before_emptying=self._keep_last_good)
        if self._last_good and outcome_of(self.crawler).has_command and not self._is_batch:
            os.dup(raw.fileno())  # holds the lock until the exit, which removes the copy
        return raw

    def _keep_last_good(self) -> None:
        if self._replaces_a_file() and not self._last_good:
            self._last_good = keep_last_good(self.crawler, self.file, name_recurs=self._name_recurs)

    def _replaces_a_file(self) -> bool:
        is_file = self.file.is_file() or not self.file.exists()
        return self.write_mode == "wb" and is_file and not _DESCRIPTOR.match(self.path)

    def _holds_data(self) -> bool:
        return self.file.is_file() and self.file.stat().st_size > 0
