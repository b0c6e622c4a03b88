"""What SITE_STATE keeps: each URL's last answer, and each item as it was last reported.

An interrupted crawl is resumed by running it again from its start, with every answer that it
already has taken from here. So no queue is stored, and the new feed is whole.
"""

import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypedDict

from crawlproj import __version__
from crawlproj.maintext.marks import Mark
from crawlproj.run.receipt import Receipt
from crawlproj.site.page import CrawledPage
from crawlproj.site.versions import PageVersion
from crawlproj.utils.state import StateFile, StateFormat, damaged
from crawlproj.utils.stored import restore, restore_fields
from crawlproj.web.identity import clean, page_key

_FORMAT = StateFormat(
    "site",
    [
        """
        CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
        CREATE TABLE answers (
            url TEXT PRIMARY KEY, crawl INTEGER NOT NULL, page TEXT NOT NULL, html BLOB
        );
        CREATE TABLE links (url TEXT PRIMARY KEY, targets TEXT NOT NULL);
        CREATE TABLE texts (
            url TEXT PRIMARY KEY, body_hash TEXT NOT NULL, extraction TEXT NOT NULL,
            fields TEXT NOT NULL
        );
        CREATE TABLE reported (
            url TEXT PRIMARY KEY, key TEXT NOT NULL, body_hash TEXT NOT NULL,
            content_hash TEXT NOT NULL, missed INTEGER NOT NULL DEFAULT 0
        );
        CREATE INDEX reported_by_key ON reported (key);
        CREATE INDEX reported_by_body ON reported (body_hash)
        """,
        # `details` holds the metadata that was reported. `bounds` names the options of the crawl
        # that last found the page. `pending` is a change that no successful run has reported yet,
        # and `is_sent` marks those in the feed of the last run, if that reached its end.
        # Each site's template is learnt from its `samples`.
        """
        ALTER TABLE reported ADD details TEXT;
        ALTER TABLE reported ADD bounds TEXT;
        ALTER TABLE reported ADD pending TEXT;
        ALTER TABLE reported ADD is_sent INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE reported ADD fingerprint TEXT;
        CREATE TABLE samples (url TEXT PRIMARY KEY, body_hash TEXT NOT NULL, sample BLOB NOT NULL);
        UPDATE reported SET details = (
            SELECT json_extract(
                fields, '$.title', '$.description', '$.author', '$.published', '$.language'
            )
            FROM texts WHERE texts.url = reported.url AND texts.body_hash = reported.body_hash
        );
        UPDATE answers SET page = json_set(page, '$.has_robots_header', json('true'))
        WHERE json_extract(page, '$.noindex');
        -- A page without links may have had a nofollow header, so its next 304 is its last.
        UPDATE answers SET page = json_set(page, '$.answers_trusted', 6)
        WHERE json_array_length(page, '$.links') = 0
        """,
        # `most_chunks` is the most that a consumer of any feed so far may hold of the page.
        # `sent_chunks`, its number in the last run's bulk feed, replaces it if that run succeeded.
        # `chunk_size` is the size that the page was last reported with, or 0.
        """
        ALTER TABLE reported ADD most_chunks INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE reported ADD sent_chunks INTEGER;
        ALTER TABLE reported ADD chunk_size INTEGER NOT NULL DEFAULT 0
        """,
    ],
    untyped_columns=("content_hash",),
)
_NOT_STORED = ("html", "document")
_PAGE_FIELDS = [each.name for each in fields(CrawledPage) if each.name not in _NOT_STORED]
_NOTE_TYPES = {"crawl": int, "begun": float, "second try": bool, "feed offsets": dict[str, int]}
_JSON_COLUMNS = (
    ("answers", "page"),
    ("texts", "fields"),
    ("reported", "details"),
    ("reported", "fingerprint"),
)
DETAILS = ("title", "description", "author", "published", "language")
EXTRACTED_FIELDS = (*DETAILS, "text", "content_hash", "fingerprint", "outline")
# A pending change of the chunk size alone.
RECHUNKED = "rechunked"


def _check_outline(outline: list[Any]) -> None:
    restore(tuple[int], outline[:1])
    restore(list[Mark], outline[1:])


class _RequiredFields(TypedDict):
    """A user's pipeline may have given any value to these, and to the others typed as Any."""

    title: Any
    description: Any
    author: Any
    published: Any
    language: Any
    text: Any
    content_hash: Any


class _ExtractedFields(_RequiredFields, total=False):
    html: Any
    fingerprint: str | None
    outline: Annotated[list[Any], _check_outline] | None


class Recalled(NamedTuple):
    page: CrawledPage
    in_this_crawl: bool


class SiteStore:
    """The state of `site`. A change stays pending until a run that exits 0 has reported it."""

    def __init__(self, path: Path, extraction: str, bounds: str = "") -> None:
        """`extraction` and `bounds` name the settings that give the texts and limit the crawl."""
        self._file = StateFile(path, _FORMAT)
        self._refuse_broken_json()
        self._extraction, self._bounds = extraction, bounds
        self._crawl: int = self.note("crawl") or 1
        # The rows of `reported` that this run has renewed, as (body_hash, content_hash, details).
        self._reporting: dict[str, tuple[str, str, str | None]] = {}
        # The pages that this run has exported with fewer chunks than a consumer may hold.
        self._shrunk: dict[str, int] = {}
        self.receipt = Receipt(path)
        self._settle_last_run()

    @property
    def has_ended_a_crawl(self) -> bool:
        return self.note("crawl") is not None

    def decoding(self) -> AbstractContextManager[None]:
        """Around the decoding of a sample, which is put off until a template is needed."""
        return self._file.decoding()

    def note(self, name: str) -> Any:
        row = self._file.row("SELECT value FROM notes WHERE name = ?", name)
        with self._file.decoding():
            return row and restore(_NOTE_TYPES.get(name, Any), json.loads(row[0]))

    def set_note(self, name: str, value: Any) -> None:
        self._file.write("REPLACE INTO notes VALUES (?, ?)", name, json.dumps(value))

    def begin_anew(self) -> None:
        """Ask again for what the interrupted crawl had."""
        self._crawl += 1
        self.set_note("crawl", self._crawl)

    def last_answer(self, url: str) -> CrawledPage | None:
        row = self._file.row("SELECT page FROM answers WHERE url = ?", url)
        with self._file.decoding():
            return _page(row[0]) if row else None

    def note_empty_answer(self, page: CrawledPage) -> None:
        self._file.write(
            "UPDATE answers SET page = json_set(page, '$.empty_answers', ?) WHERE url = ?",
            *(page.empty_answers + 1, page.url),
        )

    def recall(self, url: str) -> Recalled | None:
        """The last answer, if it is enough to go on without the body."""
        row = self._file.row("SELECT crawl, page, html FROM answers WHERE url = ?", url)
        if row is None:
            return None
        with self._file.decoding():
            page = _page(row[1])
        if page.is_indexable and not self.has_text(page):
            if row[2] is None:
                return None
            with self._file.decoding():
                page.html = zlib.decompress(row[2]).decode()
        return Recalled(page, row[0] == self._crawl)

    def keep_answer(self, page: CrawledPage) -> None:
        stored = json.dumps({name: getattr(page, name) for name in _PAGE_FIELDS})
        with self._file.transaction() as db:
            db.execute(
                "REPLACE INTO answers VALUES (?, ?, ?, NULL)", (page.url, self._crawl, stored)
            )
            targets = [url for url in (*page.links, page.redirect, page.canonical) if url]
            # Behind a login or a passing redirect, the page may still link where it did.
            if (not page.body_hash and not page.has_left) or page.has_unread_links:
                targets += self.links_of(page.url)
            db.execute("REPLACE INTO links VALUES (?, ?)", (page.url, _lines(targets)))

    def keep_html(self, page: CrawledPage) -> None:
        """For a page that gets no item now, but may when the page that it duplicates is gone."""
        if page.html is not None:
            packed = zlib.compress(page.html.encode(errors="replace"), 1)
            self._file.write("UPDATE answers SET html = ? WHERE url = ?", packed, page.url)

    def sample_of(self, page: CrawledPage) -> str | None:
        query = "SELECT sample FROM samples WHERE url = ? AND body_hash = ?"
        row = self._file.row(query, page.url, f"{page.body_hash} {__version__}")
        with self._file.decoding():
            return zlib.decompress(row[0]).decode() if row else None

    def keep_sample(self, page: CrawledPage, sample: str) -> None:
        row = page.url, f"{page.body_hash} {__version__}", zlib.compress(sample.encode())
        self._file.write("REPLACE INTO samples VALUES (?, ?, ?)", *row)

    def links_of(self, url: str) -> list[str]:
        row = self._file.row("SELECT targets FROM links WHERE url = ?", url)
        return list(row[0].split()) if row else []

    def keep_links(self, source: str, targets: Iterable[str]) -> None:
        self._file.write("REPLACE INTO links VALUES (?, ?)", source, _lines(targets))

    def linking_urls(self) -> list[str]:
        return [url for (url,) in self._file.rows("SELECT url FROM links")]

    def has_text(self, page: CrawledPage) -> bool:
        return self._text_row("1", page) is not None

    def text_of(self, page: CrawledPage) -> dict[str, Any] | None:
        """The extracted fields, if they are of this very body and of the present settings."""
        row = self._text_row("fields", page)
        with self._file.decoding():
            return _extracted_fields(row[0]) if row else None

    def keep_text(self, url: str, body_hash: str, extracted: dict[str, Any]) -> None:
        stored = json.dumps(extracted, ensure_ascii=False)
        self._file.write(
            "REPLACE INTO texts VALUES (?, ?, ?, ?)", url, body_hash, self._extraction, stored
        )

    def reported_twin(self, page: CrawledPage) -> str | None:
        """The other URL under which this page was reported before."""
        query = (
            "SELECT url FROM reported WHERE (key = ? OR body_hash = ?) AND pending IS NOT 'gone'"
        )
        urls = [url for (url,) in self._file.rows(query, page_key(page.url), page.body_hash)]
        return None if clean(page.url) in urls else min(urls, default=None)

    def report(
        self,
        url: str,
        body_hash: str,
        content_hash: str,
        details: Sequence[Any] | None = None,
        fingerprint: str | None = None,
        chunk_size: int = 0,
        chunks: int = 0,
    ) -> str:
        """How the page has changed since the last run that exited with 0. It may be RECHUNKED.

        A change is stored as pending before it goes into a feed. A consumer may apply the feed of
        a run that then fails, so the page is reported again even if it has changed back.
        """
        stored = None if details is None else json.dumps(details, ensure_ascii=False, default=str)
        row = self._file.row(
            "SELECT content_hash, details, fingerprint, pending, chunk_size, most_chunks"
            " FROM reported WHERE url = ?",
            url,
        )
        self._reporting[url] = body_hash, content_hash, stored
        if row is None:
            self._file.write(
                "INSERT INTO reported VALUES (?, ?, ?, ?, 0, ?, ?, 'new', 0, ?, ?, NULL, ?)",
                *(url, page_key(url), body_hash, content_hash, stored, self._bounds, fingerprint),
                *(chunks, chunk_size),
            )
            return "new"
        with self._file.decoding():
            before = PageVersion(
                row[0], restore(list[Any] | None, json.loads(row[1] or "null")), row[2]
            )
            now = PageVersion(content_hash, json.loads(stored or "null"), fingerprint)
            if row[3] in (None, RECHUNKED) and now.is_same_as(before):
                pending = row[3] if chunk_size == row[4] else RECHUNKED
            else:
                pending = "new" if row[3] == "new" else "changed"
            renewed = fingerprint, pending, chunk_size, max(chunks, row[5])
        if renewed != row[2:]:
            self._file.write(
                "UPDATE reported SET content_hash = ?, details = ?, fingerprint = ?, pending = ?,"
                " chunk_size = ?, most_chunks = ? WHERE url = ?",
                *(content_hash, stored, *renewed, url),
            )
        return pending or "unchanged"

    def most_chunks(self, url: str) -> int:
        """The most chunks that a consumer may hold of a page, whichever failed runs it applied."""
        row = self._file.row("SELECT most_chunks FROM reported WHERE url = ?", url)
        return int(row[0]) if row else 0

    def note_exported(self, url: str, chunks: int) -> None:
        """Call this before writing a page's chunks, along with the deletion of any further ones."""
        most = self.most_chunks(url)
        if chunks < most:
            self._shrunk[url] = chunks
        elif chunks > most:
            self._file.write("UPDATE reported SET most_chunks = ? WHERE url = ?", chunks, url)

    def report_gone(self, urls: Iterable[str]) -> None:
        with self._file.transaction() as db:
            db.executemany("UPDATE reported SET pending = 'gone' WHERE url = ?", zip(urls))

    def is_reported(self, url: str) -> bool:
        return self._file.row("SELECT 1 FROM reported WHERE url = ?", url) is not None

    def reported(self) -> dict[str, int]:
        """Every URL that stands reported, with how many crawls in a row have missed it."""
        return dict(self._file.rows("SELECT url, missed FROM reported"))

    def pending_gone(self) -> set[str]:
        return {
            url for (url,) in self._file.rows("SELECT url FROM reported WHERE pending = 'gone'")
        }

    def reported_with_other_bounds(self) -> set[str]:
        query = "SELECT url FROM reported WHERE bounds IS NOT ?"
        return {url for (url,) in self._file.rows(query, self._bounds)}

    def end_crawl(
        self, gone: Iterable[str], missed: Mapping[str, int], forgotten: Iterable[str]
    ) -> None:
        """For a crawl that reached its end. What it sent counts once the receipt is confirmed.

        `gone` are the URLs that were given to `report_gone` and have since gone into the feed.
        """
        rows = ((*row, self._bounds, url) for url, row in self._reporting.items())
        gone_rows, forgotten_rows = list(zip(gone)), list(zip(forgotten))
        self.receipt.expect()
        with self._file.transaction() as db:
            db.execute("UPDATE reported SET missed = 0 WHERE missed")
            db.executemany(
                "UPDATE reported SET body_hash = ?, content_hash = ?, details = ?, bounds = ?,"
                " missed = 0, is_sent = pending IS NOT NULL WHERE url = ?",
                rows,
            )
            db.executemany("UPDATE reported SET missed = ?2 WHERE url = ?1", missed.items())
            db.executemany(
                "UPDATE reported SET sent_chunks = ?2 WHERE url = ?1", self._shrunk.items()
            )
            db.executemany("UPDATE reported SET is_sent = 1 WHERE url = ?", gone_rows)
            db.executemany("DELETE FROM texts WHERE url = ?", gone_rows + forgotten_rows)
            db.executemany("DELETE FROM answers WHERE url = ?", forgotten_rows)
            db.executemany("DELETE FROM samples WHERE url = ?", forgotten_rows)
            db.executemany("DELETE FROM links WHERE url = ?", forgotten_rows)
            db.execute("DELETE FROM notes")
            db.execute("INSERT INTO notes VALUES ('crawl', ?)", (self._crawl + 1,))

    def close(self) -> None:
        self._file.close()

    def _refuse_broken_json(self) -> None:
        """Before the run writes anything. SQLite's own check does not look inside values."""
        for table, column in _JSON_COLUMNS:
            query = f"SELECT 1 FROM {table} WHERE {column} IS NOT NULL AND NOT json_valid({column})"
            if self._file.row(query):
                self._file.close()
                raise damaged(self._file.path, "state", f"a row of {table} is not JSON")

    def _text_row(self, column: str, page: CrawledPage) -> Any:
        query = f"SELECT {column} FROM texts WHERE url = ? AND body_hash = ? AND extraction = ?"
        return self._file.row(query, clean(page.url), page.body_hash, self._extraction)

    def _settle_last_run(self) -> None:
        with self._file.transaction() as db:
            if not self.receipt.is_outstanding:
                db.execute("DELETE FROM reported WHERE is_sent AND pending = 'gone'")
                db.execute("UPDATE reported SET pending = NULL WHERE is_sent")
                db.execute("UPDATE reported SET most_chunks = sent_chunks WHERE sent_chunks")
            db.execute(
                "UPDATE reported SET is_sent = 0, sent_chunks = NULL WHERE is_sent OR sent_chunks"
            )
        self.receipt.confirm()


def _page(stored: str) -> CrawledPage:
    return CrawledPage(**restore_fields(CrawledPage, json.loads(stored), _NOT_STORED))


def _extracted_fields(stored: str) -> dict[str, Any]:
    found = restore_fields(_ExtractedFields, json.loads(stored))
    if found.get("outline"):  # it points into the text
        restore(str | None, found["text"])
    return found


def _lines(urls: Iterable[str]) -> str:
    return "\n".join(dict.fromkeys(urls))
