"""Writing pages to an index."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

from crawlproj.search.database import (
    HEADING_END,
    KIND,
    SECTION_END,
    damage_named,
    new_id,
    open_for_writing,
)
from crawlproj.search.markup import plain_text
from crawlproj.search.terms import clean, fold, indexed_terms, title_key
from crawlproj.utils.state import errors_named

# A batch is written when it reaches one of these.
_BATCH_PAGES = 400
_BATCH_CHARACTERS = 2_000_000
_BATCH_SECONDS = 2  # so that a slow crawl's pages can be found while it runs


class _Content(NamedTuple):
    title: str
    title_key: str
    folded_title: str
    folded: str
    sections: str


class _Put(NamedTuple):
    content: _Content
    digest: bytes
    version: str
    source: str


class IndexWriter:
    """Adds, replaces and removes whole pages, in batches that are stored entirely or not at all.

    It holds the write lock only while it stores a batch, so several crawls can share the file.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self._db = open_for_writing(self.path)
        self._puts: dict[str, _Put] = {}
        self._kept: dict[str, str] = {}
        self._characters = 0
        self._committed_at = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def put(
        self,
        url: str,
        title: str,
        sections: Iterable[Mapping[str, Any]],
        *,
        version: str,
        source: str,
        is_markdown: bool = False,
    ) -> None:
        """Adds or replaces a page. Each section has `text`, `headings` and `url`."""
        content = _content(url, title, sections, is_markdown)
        digest = hashlib.sha256(f"{content.title}\n{content.sections}".encode()).digest()[:16]
        self._kept.pop(url, None)
        self._puts[url] = _Put(content, digest, version, source)
        self._characters += len(content.folded)
        self._commit_if_due()

    def version_of(self, url: str) -> str | None:
        if url in self._puts:
            return self._puts[url].version
        rows = self._rows("SELECT version FROM pages WHERE url = ?", url)
        return rows[0][0] if rows else None

    def keep(self, url: str, source: str) -> None:
        """Notes that the source still has the page."""
        self._kept[url] = source
        self._commit_if_due()

    def remove(self, urls: Iterable[str]) -> None:
        urls = list(dict.fromkeys(urls))
        for url in urls:
            self._puts.pop(url, None)
        for start in range(0, len(urls), _BATCH_PAGES):
            stored = [url for url in urls[start : start + _BATCH_PAGES] if self._digest_of(url)]
            if stored:
                with self._transaction():
                    self._delete(stored)

    def pages_of(self, source: str) -> dict[str, int]:
        """The URLs of the source's pages, and how often in a row each was missed."""
        self.commit()
        return dict(self._rows("SELECT url, missed FROM pages WHERE source = ?", source))

    def sources(self) -> list[str]:
        self.commit()
        return [source for (source,) in self._rows("SELECT DISTINCT source FROM pages")]

    def note_missed(self, urls: Iterable[str]) -> None:
        self.commit()
        rows = [(url,) for url in set(urls)]
        with self._transaction() as db:
            db.executemany("UPDATE pages SET missed = missed + 1 WHERE url = ?", rows)

    def count(self) -> int:
        self.commit()
        return int(self._rows("SELECT pages FROM totals")[0][0])

    def commit(self) -> None:
        if self._puts or self._kept:
            # Made before the lock is taken, to keep other writers waiting less.
            terms = {
                url: _terms(put.content.folded_title, put.content.folded)
                for url, put in self._puts.items()
                if put.digest != self._digest_of(url)
            }
            with self._transaction():
                self._store(terms)
            self._puts, self._kept, self._characters = {}, {}, 0
        self._committed_at = time.monotonic()

    def close(self) -> None:
        try:
            self.commit()
        finally:
            self._puts, self._kept = {}, {}
            with errors_named(self.path, KIND):
                self._db.close()

    def _commit_if_due(self) -> None:
        if (
            len(self._puts) + len(self._kept) >= _BATCH_PAGES
            or self._characters >= _BATCH_CHARACTERS
            or time.monotonic() - self._committed_at >= _BATCH_SECONDS
        ):
            self.commit()

    def _store(self, terms: Mapping[str, tuple[str, str, str]]) -> None:
        db = self._db
        changed = {
            url: put for url, put in self._puts.items() if put.digest != self._digest_of(url)
        }
        db.executemany(
            "UPDATE pages SET version = ?, source = ?, missed = 0 WHERE url = ?",
            [
                (put.version, put.source, url)
                for url, put in self._puts.items()
                if url not in changed
            ],
        )
        self._delete(changed)
        (page_id,) = db.execute("SELECT last_id FROM totals").fetchone()
        rows = []
        for url, (content, *details) in changed.items():
            page_id = new_id(page_id, len(content.folded))
            db.execute("INSERT INTO pages VALUES (?, ?, ?, ?, ?, 0)", (url, page_id, *details))
            db.execute(
                "INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?, ?)", (page_id, url, *content)
            )
            rows.append(
                (page_id, *(terms.get(url) or _terms(content.folded_title, content.folded)))
            )
        db.execute("UPDATE totals SET pages = pages + ?, last_id = ?", (len(rows), page_id))
        db.executemany(
            "UPDATE pages SET source = ?2, missed = 0"
            " WHERE url = ?1 AND (source != ?2 OR missed != 0)",
            self._kept.items(),
        )
        # Last and together: other statements in between can make FTS5 write a segment each.
        db.executemany("INSERT INTO terms (rowid, title, headings, body) VALUES (?, ?, ?, ?)", rows)

    def _delete(self, urls: Iterable[str]) -> None:
        db = self._db
        query = "SELECT id, folded_title, folded, pages.url FROM pages JOIN contents USING (id)"
        old = sorted(
            row for url in urls for row in db.execute(f"{query} WHERE pages.url = ?", (url,))
        )
        db.executemany("DELETE FROM pages WHERE url = ?", [row[3:] for row in old])
        db.executemany("DELETE FROM contents WHERE id = ?", [row[:1] for row in old])
        db.execute("UPDATE totals SET pages = pages - ?", (len(old),))
        with damage_named(self.path):
            db.executemany(
                "INSERT INTO terms (terms, rowid, title, headings, body)"
                " VALUES ('delete', ?, ?, ?, ?)",
                ((page_id, *_terms(title, folded)) for page_id, title, folded, _ in old),
            )

    def _digest_of(self, url: str) -> bytes | None:
        rows = self._rows("SELECT digest FROM pages WHERE url = ?", url)
        return rows[0][0] if rows else None

    def _rows(self, query: str, *values: str) -> list[Any]:
        with errors_named(self.path, KIND):
            return self._db.execute(query, values).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with errors_named(self.path, KIND), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield self._db


def _content(
    url: str, title: str, sections: Iterable[Mapping[str, Any]], is_markdown: bool
) -> _Content:
    rows = [
        (
            clean(each.get("url") or url),
            clean(" > ".join(each.get("headings") or ())),
            clean(_body(each, is_markdown)),
        )
        for each in sections
    ] or [(url, "", "")]
    title = clean(title or "")
    folded_title = fold(title)
    folded = fold(SECTION_END.join(f"{heading}{HEADING_END}{text}" for _, heading, text in rows))
    return _Content(
        title, title_key(folded_title), folded_title, folded, json.dumps(rows, ensure_ascii=False)
    )


def _body(section: Mapping[str, Any], is_markdown: bool) -> str:
    """The section's text without the headings that open it, which are stored apart."""
    text: str = plain_text(section["text"]) if is_markdown else section["text"]
    for heading in section.get("headings") or ():
        line, _, rest = text.lstrip().partition("\n")
        if line.split() == heading.split():
            text = rest
    return text


def _terms(folded_title: str, folded: str) -> tuple[str, str, str]:
    sections = [each.partition(HEADING_END) for each in folded.split(SECTION_END)]
    # A heading counts once, however many sections stand under it.
    headings = dict.fromkeys(each for path, _, _ in sections for each in path.split(" > "))
    body = " ".join(text for _, _, text in sections)
    return indexed_terms(folded_title), indexed_terms(" ".join(headings)), indexed_terms(body)
