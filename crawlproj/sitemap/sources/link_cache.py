"""Keeps what was read from each page on disk, for as long as its file stays as it is."""

import json
import os
import zlib

from crawlproj import __version__
from crawlproj.options.sitemap import SitemapOptions
from crawlproj.sitemap.sources.reader import Reading
from crawlproj.utils.state import StateFile
from crawlproj.utils.stored import restore
from crawlproj.web.links import PageLinks

# Raised whenever a page gives other links than before, so that older rows go unused.
_READING = 2


class LinkCache:
    """Reads from `source` and stages writes in `sink`, whose next transaction saves them."""

    def __init__(
        self, options: SitemapOptions, source: StateFile | None, sink: StateFile | None
    ) -> None:
        self._source = source
        self._sink = sink
        self._way_of_reading = (
            f"{__version__} {_READING} {options.elements} {options.lastmod == 'content'}"
        )
        self._used: set[str] = set()

    def get(self, url: str, file: os.stat_result) -> Reading | None:
        query = "SELECT reading FROM links WHERE url = ? AND stamp = ?"
        if not self._source or not (row := self._source.row(query, url, self._stamp(file))):
            return None
        with self._source.decoding():
            reading = _unpack(row[0])
        self._used.add(url)
        if self._sink is not self._source:
            self.put(url, file, reading)
        return reading

    def put(self, url: str, file: os.stat_result, reading: Reading) -> None:
        self._used.add(url)
        if self._sink:
            row = (url, self._stamp(file), _pack(reading))
            self._sink.stage("INSERT OR REPLACE INTO links VALUES (?, ?, ?)", *row)

    def forget_unused(self) -> None:
        if self._sink:
            for url in {url for (url,) in self._sink.rows("SELECT url FROM links")} - self._used:
                self._sink.stage("DELETE FROM links WHERE url = ?", url)

    def _stamp(self, file: os.stat_result) -> str:
        # The change time too, because a copy or a build can keep the size and the mtime.
        times = f"{file.st_mtime_ns} {file.st_ctime_ns}"
        return f"{file.st_ino} {file.st_size} {times} {self._way_of_reading}"


def _pack(reading: Reading) -> bytes:
    page = vars(reading.links) | {"fingerprint": reading.fingerprint}
    return zlib.compress(json.dumps(page, default=list, separators=(",", ":")).encode(), 1)


def _unpack(packed: bytes) -> Reading:
    page = json.loads(zlib.decompress(packed))
    fingerprint = restore(str | None, page.pop("fingerprint"))
    return Reading(restore(PageLinks, page), fingerprint)
