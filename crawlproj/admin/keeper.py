"""The keeper's password and sign-ins, in one private file that every server process shares."""

import ipaddress
import json
import math
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs
from filelock import FileLock
from werkzeug.security import check_password_hash, generate_password_hash

from crawlproj.utils.errors import RunError
from crawlproj.utils.files import publish, unwritable
from crawlproj.utils.text import text_hash

SHORTEST_PASSWORD = 8
SIGNED_IN_FOR = 7 * 24 * 3600
_FORMAT = 2
_OWNER_ONLY = 0o600
_FREE_ATTEMPTS, _FREE_ATTEMPTS_OF_ALL = 5, 50
_FIRST_WAIT, _LONGEST_WAIT = 30, 900
_FAILURES_KEPT = 24 * 3600
_MOST_BROWSERS = 50
_ALL = "all"
_HASH = re.compile(r"(?:scrypt(?::\d+){3}|pbkdf2:sha\d+:\d+)\$\w+\$[0-9a-f]+")


class RefusedError(Exception):
    def __init__(self, code: str, seconds: int = 0) -> None:
        super().__init__(code)
        self.code = code
        self.seconds = seconds


class Visitor(NamedTuple):
    address: str = ""
    browser: str = ""
    """The secret that its browser was given at an earlier sign-in."""


_UNKNOWN = Visitor()


@dataclass
class _Record:
    version: int = _FORMAT
    cookie_key: str = field(default_factory=secrets.token_hex)
    password_hash: str = ""
    # Until a password is set.
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    # From the hash of each sign-in's id to its end.
    sign_ins: dict[str, float] = field(default_factory=dict)
    # The hashes of the secrets of browsers that have signed in, the latest last.
    browsers: list[str] = field(default_factory=list)
    # For a network, a known browser or all strangers: how many wrong guesses, and the last's time.
    failures: dict[str, tuple[int, float]] = field(default_factory=dict)


class Keeper:
    """Checks the admin's password, and keeps the sign-ins and the count of wrong guesses."""

    def __init__(self) -> None:
        self.path: Path = platformdirs.user_state_path("crawlproj") / "admin.json"
        with self._changing() as record:
            self.cookie_key = record.cookie_key

    @property
    def token(self) -> str:
        """What sets the first password. Empty once there is one."""
        return self._read().token

    @property
    def has_password(self) -> bool:
        return bool(self._read().password_hash)

    def is_signed_in(self, sign_in: str) -> bool:
        return self._read().sign_ins.get(text_hash(sign_in), 0) > time.time()

    def set_password(self, password: str) -> None:
        """For the command line: it needs no old password, and signs everybody out."""
        with self._changing() as record:
            _set_password(record, password)

    def set_first_password(self, token: str, password: str, visitor: Visitor = _UNKNOWN) -> str:
        """Returns the id of a new sign-in, as `sign_in` and `change_password` do."""
        with self._attempt(visitor) as record:
            if not (record.token and same_secret(token.strip(), record.token)):
                raise RefusedError("wrong_token")
            _set_password(record, password)
            return _new_sign_in(record)

    def sign_in(self, password: str, visitor: Visitor = _UNKNOWN) -> str:
        with self._attempt(visitor) as record:
            _check_password(record, password)
            return _new_sign_in(record)

    def change_password(self, old: str, new: str, visitor: Visitor = _UNKNOWN) -> str:
        with self._attempt(visitor) as record:
            _check_password(record, old)
            _set_password(record, new)
            return _new_sign_in(record)

    def know_browser(self, earlier: str) -> str:
        """After a sign-in: the secret that exempts this browser from strangers' wrong guesses."""
        secret = secrets.token_urlsafe()
        with self._changing() as record:
            others = [each for each in record.browsers if each != text_hash(earlier)]
            record.browsers = [*others, text_hash(secret)][-_MOST_BROWSERS:]
        return secret

    def sign_out(self, sign_in: str) -> None:
        with self._changing() as record:
            record.sign_ins.pop(text_hash(sign_in), None)

    @contextmanager
    def _attempt(self, visitor: Visitor) -> Iterator[_Record]:
        """One at a time, so that guesses sent together are counted like any others."""
        with self._changing() as record:
            now, counts = time.time(), _counts_of(record, visitor)
            record.failures = {
                name: each
                for name, each in record.failures.items()
                if each[1] > now - _FAILURES_KEPT
            }
            if left := max(_wait_left(record, name, now) for name in counts):
                raise RefusedError("too_many", left)
            try:
                yield record
            except RefusedError as error:
                for name in counts if error.code.startswith("wrong_") else ():
                    record.failures[name] = (record.failures.get(name, (0, 0))[0] + 1, now)
                raise
            record.failures.pop(counts[0], None)

    @contextmanager
    def _changing(self) -> Iterator[_Record]:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = FileLock(f"{self.path}.lock", mode=_OWNER_ONLY).acquire()
        except OSError as error:
            raise unwritable(self.path, error) from error
        with lock:
            record = self._read()
            before = asdict(record) if self.path.exists() else None
            try:
                yield record
            finally:
                if asdict(record) != before:
                    publish({self.path: json.dumps(asdict(record)).encode()}, mode=_OWNER_ONLY)

    def _read(self) -> _Record:
        try:
            stored = json.loads(self.path.read_bytes())
            if stored["version"] > _FORMAT:
                raise RunError(
                    f"{self.path} is from a newer crawlproj (format {stored['version']})"
                )
            return _record_in(stored)
        except FileNotFoundError:
            return _Record()
        except OSError as error:
            raise RunError(f"cannot read {self.path}: {error.strerror}") from error
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            raise RunError(
                f"{self.path} is damaged; move it away and set a new password"
            ) from error


def _record_in(stored: dict[str, Any]) -> _Record:
    """Raises ValueError and its like for anything that this program would not have written."""
    if stored["version"] == 1:
        count = {_ALL: (stored["failures"], stored["failed_at"])}
        stored |= {"version": _FORMAT, "browsers": [], "failures": count}
    blank = vars(_Record())
    if any(type(stored[name]) is not type(value) for name, value in blank.items()):
        raise TypeError
    record = _Record(**{name: stored[name] for name in blank})
    record.sign_ins = {digest: float(end) for digest, end in record.sign_ins.items()}
    record.failures = {
        name: (int(count), float(at)) for name, (count, at) in record.failures.items()
    }
    has_secret = _HASH.fullmatch(record.password_hash) if record.password_hash else record.token
    if not (record.version == _FORMAT and record.cookie_key and has_secret):
        raise ValueError
    return record


def same_secret(given: str, expected: str) -> bool:
    return secrets.compare_digest(text_hash(given), text_hash(expected))


def _check_password(record: _Record, password: str) -> None:
    if not (record.password_hash and check_password_hash(record.password_hash, password)):
        raise RefusedError("wrong_password")


def _set_password(record: _Record, password: str) -> None:
    if len(password) < SHORTEST_PASSWORD:
        raise RefusedError("too_short")
    record.password_hash = generate_password_hash(password, "scrypt")
    record.token, record.sign_ins, record.browsers, record.failures = "", {}, [], {}


def _counts_of(record: _Record, visitor: Visitor) -> list[str]:
    """The names of the counts that limit this visitor, its own first."""
    if (browser := text_hash(visitor.browser)) in record.browsers:
        return [f"browser {browser}"]
    return [f"network {_network_of(visitor.address)}", _ALL]


def _network_of(address: str) -> str:
    """One IPv6 subscriber has a whole /64."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def _wait_left(record: _Record, name: str, now: float) -> int:
    count, last = record.failures.get(name, (0, 0))
    excess = count - (_FREE_ATTEMPTS_OF_ALL if name == _ALL else _FREE_ATTEMPTS)
    wait = min(_FIRST_WAIT << min(excess, 10), _LONGEST_WAIT) if excess >= 0 else 0
    return math.ceil(left) if 0 < (left := last + wait - now) <= wait else 0


def _new_sign_in(record: _Record) -> str:
    sign_in, now = secrets.token_urlsafe(), time.time()
    record.sign_ins = {digest: end for digest, end in record.sign_ins.items() if end > now}
    record.sign_ins[text_hash(sign_in)] = now + SIGNED_IN_FOR
    return sign_in
