"""What our own earlier requests saw of a target: the things that the next one is compared with."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from crawlproj.antenna.checking.excerpt import excerpt
from crawlproj.antenna.content import Content
from crawlproj.documents.document import Document
from crawlproj.utils.times import parse_http_date
from crawlproj.web.validators import TRUSTED_ANSWERS, conditions

_FIRST_CREDIBLE_YEAR = 1995
_GENERATED_ON_REQUEST = timedelta(seconds=2)
_VERSIONS_KEPT = 5
_FEED_ENTRIES_KEPT = 2000
_LINES_SHOWN, _LONGEST_LINE = 30, 400


@dataclass
class Baseline:
    """The state stores it by name."""

    # The last run that had a result, ours or a remote's. None before the first.
    known_since: datetime | None = None
    # The latest time that our own checks gave, and on what evidence.
    time: datetime | None = None
    evidence: str | None = None
    # The last good copy.
    read_at: datetime | None = None
    body_hash: str = ""
    kind: str = ""
    lines: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    # Digests of the last few versions; for a feed, the keys of the entries seen.
    past: list[str] = field(default_factory=list)
    # By response header.
    validators: dict[str, str] = field(default_factory=dict)
    # Where a meta refresh led to the page that gave them. Empty if there was none.
    forwarded_to: str = ""
    liars: list[str] = field(default_factory=list)
    answers_trusted: int = 0

    def conditions(self) -> dict[str, bytes]:
        if self.answers_trusted >= TRUSTED_ANSWERS:
            return {}
        return conditions(self.validators.get("etag"), self.validators.get("last-modified"))

    def keep_validators(self, reply: Document, now: datetime, *, changed: bool) -> None:
        given = {"etag": reply.header("etag")}
        if credible_header(reply, now):
            given["last-modified"] = reply.header("last-modified")
        if changed:
            self.liars += [
                name for name, value in self.validators.items() if given.get(name) == value
            ]
        self.validators = {
            name: value for name, value in given.items() if value and name not in self.liars
        }
        self.answers_trusted = 0

    def is_news(self, content: Content, *, reverts: bool) -> bool:
        if not self.kind:
            return False
        if content.kind == self.kind == "feed":
            return not set(content.keys) <= set(self.past)
        return _digest(content.keys) not in (self.past[-1:] if reverts else self.past)

    def difference(self, content: Content) -> tuple[list[str], list[str]]:
        """The added and the removed lines."""
        if not self.kind:
            return [], []
        if content.kind == self.kind == "feed":
            return _shown(_surplus(content.lines, content.keys, self.past), []), []
        added = _surplus(content.lines, content.keys, self.keys)
        removed = _surplus(self.lines, self.keys, content.keys)
        return _shown(added, removed), _shown(removed, added)

    def keep_copy(self, content: Content, body_hash: str, now: datetime) -> None:
        is_feed = content.kind == "feed"
        latest = content.keys if is_feed else [_digest(content.keys)]
        again = set(latest)
        earlier = [each for each in self.past if each not in again]
        self.past = (earlier + latest)[
            -(_FEED_ENTRIES_KEPT + len(latest) if is_feed else _VERSIONS_KEPT) :
        ]
        self.read_at, self.body_hash, self.kind, self.keys = (
            now,
            body_hash,
            content.kind,
            content.keys,
        )
        self.lines = content.lines


def credible_header(reply: Document, now: datetime) -> datetime | None:
    instant = reply.last_modified
    if instant is None or instant.year < _FIRST_CREDIBLE_YEAR:
        return None
    sent = parse_http_date(reply.header("date")) or now
    is_past = instant < sent - _GENERATED_ON_REQUEST and instant <= now + timedelta(minutes=1)
    return instant if is_past else None


def _digest(keys: list[str]) -> str:
    """The same in any order of the lines."""
    return hashlib.sha256(" ".join(sorted(keys)).encode()).hexdigest()[:16]


def _surplus(lines: list[str], keys: list[str], other_keys: list[str]) -> list[str]:
    left = Counter(other_keys)
    found = []
    for line, key in zip(lines, keys, strict=True):
        left[key] -= 1
        if left[key] < 0:
            found.append(line)
    return found


def _shown(lines: list[str], others: list[str]) -> list[str]:
    shown = [
        excerpt(line, others[: 2 * _LINES_SHOWN], _LONGEST_LINE) for line in lines[:_LINES_SHOWN]
    ]
    rest = len(lines) - len(shown)
    return [*shown, f"… (+{rest:,})"] if rest else shown
