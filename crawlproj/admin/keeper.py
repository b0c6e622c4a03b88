"""The keeper's password and sign-ins, in one private file that every server process shares."""

import hashlib
import json
import math
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

import platformdirs
from filelock import FileLock
from werkzeug.security import check_password_hash, generate_password_hash

from crawlproj.utils.errors import RunError
from crawlproj.utils.files import publish, unwritable

SHORTEST_PASSWORD = 8
SIGNED_IN_FOR = 7 * 24 * 3600
_FORMAT = 1
_OWNER_ONLY = 0o600
_FREE_ATTEMPTS = 5
_FIRST_WAIT, _LONGEST_WAIT = 30, 900


class RefusedError(Exception):
    def __init__(self, code: str, seconds: int = 0) -> None:
        super().__init__(code)
        self.code = code
        self.seconds = seconds


@dataclass
class _Record:
    version: int = _FORMAT
    cookie_key: str = field(default_factory=secrets.token_hex)
    password_hash: str = ""
    # Until a password is set.
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    # From the hash of each sign-in's id to its end.
    sign_ins: dict[str, float] = field(default_factory=dict)
    # One count for all visitors: behind a proxy they have one address.
    failures: int = 0
    failed_at: float = 0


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
        return self._read().sign_ins.get(_digest(sign_in), 0) > time.time()

    def set_password(self, password: str) -> None:
        """For the command line: it needs no old password, and signs everybody out."""
        with self._changing() as record:
            _set_password(record, password)

    def set_first_password(self, token: str, password: str) -> str:
        """Returns the id of a new sign-in, as `sign_in` and `change_password` do."""
        with self._attempt() as record:
            if not (record.token and same_secret(token.strip(), record.token)):
                raise _failed(record, "wrong_token")
            _set_password(record, password)
            return _new_sign_in(record)

    def sign_in(self, password: str) -> str:
        with self._attempt() as record:
            _check_password(record, password)
            return _new_sign_in(record)

    def change_password(self, old: str, new: str) -> str:
        with self._attempt() as record:
            _check_password(record, old)
            _set_password(record, new)
            return _new_sign_in(record)

    def sign_out(self, sign_in: str) -> None:
        with self._changing() as record:
            record.sign_ins.pop(_digest(sign_in), None)

    @contextmanager
    def _attempt(self) -> Iterator[_Record]:
        """One at a time, so that guesses sent together are counted like any others."""
        with self._changing() as record:
            if (excess := record.failures - _FREE_ATTEMPTS) >= 0:
                wait = min(_FIRST_WAIT << min(excess, 10), _LONGEST_WAIT)
                if 0 < (left := record.failed_at + wait - time.time()) <= wait:
                    raise RefusedError("too_many", math.ceil(left))
            yield record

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
            return _Record(**{name: stored[name] for name in vars(_Record())})
        except FileNotFoundError:
            return _Record()
        except OSError as error:
            raise RunError(f"cannot read {self.path}: {error.strerror}") from error
        except (ValueError, TypeError, KeyError) as error:
            raise RunError(
                f"{self.path} is damaged; move it away and set a new password"
            ) from error


def same_secret(given: str, expected: str) -> bool:
    return secrets.compare_digest(_digest(given), _digest(expected))


def _check_password(record: _Record, password: str) -> None:
    if not (record.password_hash and check_password_hash(record.password_hash, password)):
        raise _failed(record, "wrong_password")


def _set_password(record: _Record, password: str) -> None:
    if len(password) < SHORTEST_PASSWORD:
        raise RefusedError("too_short")
    record.password_hash = generate_password_hash(password, "scrypt")
    record.token, record.sign_ins, record.failures = "", {}, 0


def _failed(record: _Record, code: str) -> RefusedError:
    record.failures, record.failed_at = record.failures + 1, time.time()
    return RefusedError(code)


def _new_sign_in(record: _Record) -> str:
    sign_in, now = secrets.token_urlsafe(), time.time()
    record.sign_ins = {digest: end for digest, end in record.sign_ins.items() if end > now}
    record.sign_ins[_digest(sign_in)] = now + SIGNED_IN_FOR
    record.failures = 0
    return sign_in


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
