"""State files: SQLite databases that are private, versioned and used by one run at a time."""

import os
import sqlite3
import struct
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from crawlproj.utils.errors import RunError
from crawlproj.utils.files import check_regular, check_writable, unwritable

_OWNER_ONLY = 0o600
_COMPANIONS = (".lock", "-journal", "-shm", "-wal")
_DECODING_ERRORS = (
    *(ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError),
    *(struct.error, zlib.error),
)
_STORAGE_CLASSES = {
    "TEXT": "text",
    "BLOB": "blob",
    "REAL": "real",
    "INT": "integer",
    "INTEGER": "integer",
}


class StateFormat(NamedTuple):
    spider: str
    # Script n turns version n into version n + 1; the first makes version 1 from nothing.
    # A released script never changes.
    migrations: Sequence[str]
    # The columns that hold what a user's pipeline gave, whatever its type.
    untyped_columns: Sequence[str] = ()

    @property
    def application_id(self) -> int:
        return int.from_bytes(f"cp{self.spider[0]}{self.spider[-1]}".encode())


class StateFile:
    """An open state. Whatever goes wrong with it becomes a RunError that names the file."""

    def __init__(self, path: Path, state_format: StateFormat, *, read_only: bool = False) -> None:
        """Read-only, it takes no lock and shows what the last run stored."""
        self.path = path
        self._format = state_format
        with ExitStack() as stack, self._errors_named():
            for file in (path, *(Path(f"{path.resolve()}{each}") for each in _COMPANIONS)):
                check_regular(file)
            if not read_only:
                check_writable(path, in_place=True)
                check_writable(path)  # SQLite keeps its log in the same folder
                self._lock(stack)
                os.close(os.open(path, os.O_CREAT | os.O_RDWR, _OWNER_ONLY))
            self._db = sqlite3.connect(
                f"{path.resolve().as_uri()}?mode={'ro' if read_only else 'rw'}", uri=True
            )
            stack.callback(self._db.close)
            version = self._checked_version()
            if not read_only:
                self._upgrade(version)
            self._open = stack.pop_all()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of it is stored or none of it, even if the process is killed."""
        with self._errors_named(), self._db:
            yield self._db

    def row(self, query: str, *values: Any) -> Any:
        """The query's first row, or None."""
        with self._errors_named():
            return self._db.execute(query, values).fetchone()

    def rows(self, query: str, *values: Any) -> list[Any]:
        with self._errors_named():
            return self._db.execute(query, values).fetchall()

    def stage(self, statement: str, *values: Any) -> None:
        """A change that is stored only if a `transaction()` ends after it."""
        with self._errors_named():
            self._db.execute(statement, values)

    def write(self, statement: str, *values: Any) -> None:
        """One statement as a transaction of its own."""
        with self.transaction() as db:
            db.execute(statement, values)

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Around the unpacking of a stored value: SQLite's own check does not look inside."""
        try:
            yield
        except _DECODING_ERRORS as error:
            raise damaged(self.path, "state", error) from error

    def close(self) -> None:
        with self._errors_named():
            self._open.close()

    def _lock(self, stack: ExitStack) -> None:
        from filelock import FileLock, Timeout

        real = self.path.resolve()
        real.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            stack.enter_context(FileLock(f"{real}.lock", timeout=0, mode=_OWNER_ONLY))
        except Timeout:
            raise RunError(f"the state {self.path} is in use by another run") from None

    def _checked_version(self) -> int:
        (application,) = self._db.execute("PRAGMA application_id").fetchone()
        version: int = self._db.execute("PRAGMA user_version").fetchone()[0]
        (tables,) = self._db.execute("SELECT count(*) FROM sqlite_master").fetchone()
        if (application or tables) and application != self._format.application_id:
            raise RunError(f"{self.path} is not a state of the {self._format.spider} spider")
        if version > len(self._format.migrations):
            raise RunError(f"the state {self.path} is from a newer crawlproj (format {version})")
        if version < 0 or self._db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("it fails SQLite's check")
        self._check_column_types()
        return version

    def _check_column_types(self) -> None:
        """SQLite lets any column hold any type, so its own check does not."""
        for (table,) in self.rows("SELECT name FROM sqlite_master WHERE type = 'table'"):
            wrong = [
                f"typeof({_quoted(name)}) NOT IN ('{_STORAGE_CLASSES[kind]}', 'null')"
                for name, kind in self.rows("SELECT name, type FROM pragma_table_info(?)", table)
                if kind in _STORAGE_CLASSES and name not in self._format.untyped_columns
            ]
            if wrong and self.row(f"SELECT 1 FROM {_quoted(table)} WHERE {' OR '.join(wrong)}"):
                raise sqlite3.DatabaseError(f"a row of {table} has a value of the wrong type")

    def _upgrade(self, version: int) -> None:
        self.path.chmod(_OWNER_ONLY)
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("PRAGMA synchronous = NORMAL")
        for number, script in enumerate(self._format.migrations[version:], version + 1):
            self._db.executescript(
                f"BEGIN; {script}; PRAGMA application_id = {self._format.application_id};"
                f" PRAGMA user_version = {number}; COMMIT"
            )

    def _errors_named(self) -> AbstractContextManager[None]:
        return errors_named(self.path, "state")


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


@contextmanager
def errors_named(path: Path, kind: str) -> Iterator[None]:
    """Turns what goes wrong with a database into a RunError that names its kind and file."""
    try:
        yield
    except OSError as error:
        raise unwritable(path, error) from error
    except UnicodeDecodeError as error:  # SQLite's complaint quotes the damage
        raise damaged(path, kind, "it holds invalid text") from error
    except sqlite3.OperationalError as error:
        if str(error).startswith("Could not decode"):  # and goes on with the whole value
            raise damaged(path, kind, "it holds invalid text") from error
        # A quota or a limit on a file's size gives only "disk I/O error".
        is_io = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_IOERR
        hint = " (the disk may be full)" if is_io else ""
        raise RunError(f"cannot use the {kind} {path}: {error}{hint}") from error
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:  # a subclass means a bug of ours
            raise
        raise damaged(path, kind, error) from error


def damaged(path: Path, kind: str, error: Exception | str) -> RunError:
    return RunError(f"the {kind} {path} is damaged ({error}); move it away to start afresh")
