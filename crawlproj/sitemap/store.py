"""What the sitemap's pipelines are given besides the items."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from crawlproj.docroot import Pitfall
from crawlproj.sitemap.walk.resource import Resource
from crawlproj.utils import times
from crawlproj.utils.errors import RunError
from crawlproj.utils.state import StateFile, StateFormat
from crawlproj.web.urls import place_of

FORMAT = StateFormat(
    "sitemap",
    [
        """
        CREATE TABLE site (address TEXT NOT NULL);
        CREATE TABLE links (url TEXT PRIMARY KEY, stamp TEXT NOT NULL, reading BLOB NOT NULL);
        CREATE TABLE contents (url TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, changed TEXT);
        CREATE TABLE published (url TEXT PRIMARY KEY)
        """
    ],
)


@dataclass(slots=True)
class RunFacts:
    """What is true of the whole run, and so is in no item. It is complete before the first item."""

    # The site's address, after the start page's redirects.
    base: str
    checked: int = 0
    unchecked_outside_links: int = 0
    pitfalls: list[Pitfall] = field(default_factory=list)
    # The unchecked ones on the site's own host, which are often mistakes.
    links_above_base: list[str] = field(default_factory=list)
    # The lines of the host's own files, such as _redirects, that have no effect.
    ignored_rules: list[str] = field(default_factory=list)


class SitemapStore:
    """The state file: the last published list, and when each page's content changed.

    Nothing is written until `save()`, so a failed run leaves the state as it was.
    """

    def __init__(self, path: Path, base: str) -> None:
        self.file = StateFile(path, FORMAT)
        self._address = place_of(base)
        if (row := self.file.row("SELECT address FROM site")) and row[0] != self._address:
            self.file.close()
            raise RunError(f"the state {path} belongs to {row[0]}; give each site its own")

    def last_published(self) -> set[str]:
        return {url for (url,) in self.file.rows("SELECT url FROM published")}

    def date_by_content(self, resources: Iterable[Resource]) -> None:
        """Give each the time at which its present content was first seen."""
        for resource in resources:
            answer = resource.answer
            if answer.fingerprint is None:
                continue
            query = "SELECT fingerprint, changed FROM contents WHERE url = ?"
            if row := self.file.row(query, resource.url):
                with self.file.decoding():
                    before = datetime.fromisoformat(row[1]) if row[1] else None
                if row[0] == answer.fingerprint:
                    answer.lastmod = before
                    continue
                if not answer.lastmod or (before and answer.lastmod <= before):
                    answer.lastmod = times.now()
            row = (resource.url, answer.fingerprint, times.iso_or_none(answer.lastmod))
            self.file.stage("INSERT OR REPLACE INTO contents VALUES (?, ?, ?)", *row)

    def save(self, published: Collection[str]) -> None:
        with self.file.transaction() as db:
            db.execute("DELETE FROM site")
            db.execute("INSERT INTO site VALUES (?)", [self._address])
            db.execute("DELETE FROM published")
            db.executemany("INSERT INTO published VALUES (?)", ([url] for url in published))
