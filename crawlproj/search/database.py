"""The index file: its format, and how it is opened for reading and for writing."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from crawlproj.utils.errors import RunError
from crawlproj.utils.files import check_regular, check_writable
from crawlproj.utils.state import damaged, errors_named

KIND = "search index"
APPLICATION_ID = int.from_bytes(b"cpix")
# The terms belong to the format: a page is deleted by making its terms again.
FORMAT_VERSION = 1
# In `contents.folded`, between two sections, and between a section's heading and its text.
SECTION_END, HEADING_END = "\x1e", "\x1f"

_OWNER_ONLY = 0o600
_COMPANIONS = ("-journal", "-shm", "-wal")
_BUSY_SECONDS = 60
_CANNOT_WRITE = (
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
)
_SCHEMA = (
    """CREATE TABLE pages (
        url TEXT PRIMARY KEY, id INTEGER NOT NULL, digest BLOB NOT NULL,
        version TEXT NOT NULL, source TEXT NOT NULL, missed INTEGER NOT NULL
    ) WITHOUT ROWID""",
    "CREATE INDEX pages_by_source ON pages (source)",
    # An id is never used twice, and its last two bits are the page's size class.
    """CREATE TABLE contents (
        id INTEGER PRIMARY KEY, url TEXT NOT NULL, title TEXT NOT NULL,
        title_key TEXT NOT NULL, folded_title TEXT NOT NULL, folded TEXT NOT NULL,
        sections TEXT NOT NULL
    )""",
    "CREATE INDEX contents_by_title ON contents (title_key)",
    "CREATE TABLE totals (pages INTEGER NOT NULL, last_id INTEGER NOT NULL)",
    "INSERT INTO totals VALUES (0, 0)",
    """CREATE VIRTUAL TABLE terms USING fts5(
        title, headings, body, content='', tokenize="ascii tokenchars '+#.'"
    )""",
    # One segment for each batch, and fewer merges: both save CPU time in a crawl.
    "INSERT INTO terms (terms, rank) VALUES ('hashsize', 33554432)",
    "INSERT INTO terms (terms, rank) VALUES ('automerge', 8)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


def new_id(last_id: int, length: int) -> int:
    return (last_id | 3) + 1 + (length > 4_000) + (length > 20_000) + (length > 100_000)


def size_class(page_id: int) -> int:
    return page_id & 3


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection that sees the file as it is now, whatever is written meanwhile."""
    if not os.path.exists(path):  # noqa: PTH110  # Path.exists raises in a closed folder
        raise RunError(f"the {KIND} {path} does not exist, or cannot be reached")
    with errors_named(path, KIND), closing(_begin_reading(_checked_path(path))) as db:
        if not _has_schema(db, path):
            raise RunError(f"{path} is not a {KIND}: it is empty")
        with damage_named(path):
            yield db


def _begin_reading(real: Path) -> sqlite3.Connection:
    """Even a reader makes files beside the index, which a full disk or a read-only folder forbids.

    While the log is empty, the index alone is whole and can be read without them.
    """
    try:
        return _begin(f"{real.as_uri()}?mode=ro")
    except sqlite3.OperationalError as error:
        log = Path(f"{real}-wal")
        if error.sqlite_errorcode & 0xFF not in _CANNOT_WRITE or (
            log.exists() and log.stat().st_size
        ):
            raise
    return _begin(f"{real.as_uri()}?mode=ro&immutable=1")


def _begin(uri: str) -> sqlite3.Connection:
    with ExitStack() as stack:
        db = stack.enter_context(closing(_connect(uri)))
        db.execute("BEGIN")
        db.execute("PRAGMA user_version")  # the transaction starts with its first read
        stack.pop_all()
        return db


@contextmanager
def damage_named(path: Path) -> Iterator[None]:
    """Around the use of stored values: SQLite checks neither their types nor their sense."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        raise damaged(path, KIND, error) from error


def open_for_writing(path: Path) -> sqlite3.Connection:
    with ExitStack() as stack, errors_named(path, KIND):
        real = _checked_path(path)
        check_writable(path, in_place=True)
        check_writable(path)  # SQLite keeps its log in the same folder
        real.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Closing a file that exists would drop the locks that this process has on it.
        with suppress(FileExistsError):
            real.touch(_OWNER_ONLY, exist_ok=False)
        db = stack.enter_context(closing(_connect(f"{real.as_uri()}?mode=rw")))
        with db:
            db.execute("BEGIN")
            if _has_schema(db, path):
                _check_soundness(db)
        for suffix in ("", *_COMPANIONS):
            with suppress(FileNotFoundError):
                Path(f"{real}{suffix}").chmod(_OWNER_ONLY)
        _use_wal(db)
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA secure_delete = ON")
        db.execute("PRAGMA journal_size_limit = 67108864")
        with db:
            db.execute("BEGIN IMMEDIATE")
            if not _has_schema(db, path):
                for statement in _SCHEMA:
                    db.execute(statement)
        stack.pop_all()
        return db


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(
        uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )


def _checked_path(path: Path) -> Path:
    check_regular(path)
    real = path.resolve()
    for suffix in _COMPANIONS:
        check_regular(Path(f"{real}{suffix}"))
    return real


def _check_soundness(db: sqlite3.Connection) -> None:
    """Before anything is written, so that a crawl does not add to an index that cannot be read."""
    if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("it fails SQLite's check")
    # Before 3.44, SQLite's check passes over the terms. FTS5's own would lock out other crawls.
    db.execute("CREATE VIRTUAL TABLE temp.vocabulary USING fts5vocab(main, terms, col)")
    db.execute("SELECT count(*) FROM temp.vocabulary").fetchone()
    db.execute("DROP TABLE temp.vocabulary")
    # Fetching a text decodes it, which is what finds most damage inside a page.
    for is_json, *_ in db.execute("SELECT json_valid(sections), * FROM contents"):
        if not is_json:
            raise sqlite3.DatabaseError("a page's sections cannot be read")


def _use_wal(db: sqlite3.Connection) -> None:
    """SQLite does not wait for this lock, which two crawls that start together both want."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
        else:
            return


def _has_schema(db: sqlite3.Connection, path: Path) -> bool:
    """False for an empty database, and an error for one that is not ours to use."""
    (application,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    (tables,) = db.execute("SELECT count(*) FROM sqlite_master").fetchone()
    if not application and not tables:
        return False
    if application != APPLICATION_ID:
        raise RunError(f"{path} is not a {KIND}")
    if version > FORMAT_VERSION:
        raise RunError(f"the {KIND} {path} is from a newer crawlproj (format {version})")
    if version < FORMAT_VERSION or not db.execute("SELECT * FROM totals").fetchone():
        raise sqlite3.DatabaseError("its header is incomplete")
    return True
