"""What our own earlier requests saw of a target: the things that the next one is compared with."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from crawlproj.antenna.checking.excerpt import excerpt
from crawlproj.antenna.checking.lines import Line, arrangement, lines_in, surplus
from crawlproj.antenna.checking.unstable import UnstablePlaces
from crawlproj.antenna.content import Content
from crawlproj.documents.document import Document
from crawlproj.utils.times import parse_http_date
from crawlproj.web.validators import TRUSTED_ANSWERS, conditions

_FIRST_CREDIBLE_YEAR = 1995
_GENERATED_ON_REQUEST = timedelta(seconds=2)
_VERSIONS_KEPT, _HEADERS_KEPT = 5, 8
_FEED_KEYS_KEPT = 8000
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
    # The state leaves these two out where it has the copy itself.
    lines: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    # Digests of the last few versions; for a feed, the keys of the entries seen.
    past: list[str] = field(default_factory=list)
    # By response header.
    validators: dict[str, str] = field(default_factory=dict)
    # Where a meta refresh led to the page that gave them. Empty if there was none.
    forwarded_to: str = ""
    # The validators that stayed the same while the page changed. They are not used again.
    liars: list[str] = field(default_factory=list)
    # How many 304s have come since the last full answer.
    answers_trusted: int = 0
    # A digest of the target's settings and our version, as of the last good check.
    rules: str = ""
    # For a frameset: a digest of the page with its frames.
    frames_hash: str = ""
    # The last few Last-Modified times, credible or not.
    headers: list[datetime] = field(default_factory=list)
    # The line that the KEY last picked.
    key_line: str = ""
    unstable: UnstablePlaces = field(default_factory=dict)
    # How many checks in a row have found another page in its place.
    replaced: int = 0
    # The server has said that there is no such page, and we have never seen it.
    is_awaited: bool = False

    def note_header(self, reply: Document) -> None:
        if instant := reply.last_modified:
            others = [each for each in self.headers if each != instant]
            self.headers = [*others, instant][-_HEADERS_KEPT:]

    def forget_copy(self) -> None:
        self.kind = self.body_hash = self.frames_hash = ""
        self.lines, self.keys, self.validators = [], [], {}

    def lose_selection(self) -> None:
        """The SELECT matches nothing now. The copy stays, to tell an outage from the page."""
        self.body_hash = self.frames_hash = ""
        self.lines, self.keys, self.validators = [], [], {}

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
        """By the stored digests alone."""
        if not self.kind:
            return False
        if content.kind == self.kind == "feed":
            return bool(self.new_entries(content))
        return self._digest(content) not in (self.past[-1:] if reverts else self.past)

    def new_entries(self, feed: Content, old: Content | None = None) -> list[Line]:
        seen = {*self.past, *(_entry_keys(old) if old else ())}
        aliases = feed.aliases or [()] * len(feed.keys)
        return [
            line for line in lines_in(feed) if seen.isdisjoint((line.key, *aliases[line.number]))
        ]

    def difference(self, content: Content) -> tuple[list[str], list[str]]:
        """The added and the removed lines, by the stored lines alone."""
        if not self.kind:
            return [], []
        if content.kind == self.kind == "feed":
            return shown(self.new_entries(content), []), []
        old, new = lines_in(Content(self.kind, self.lines, self.keys)), lines_in(content)
        added, removed = surplus(new, old), surplus(old, new)
        return shown(added, removed), shown(removed, added)

    def keep_copy(self, content: Content, body_hash: str, now: datetime) -> None:
        is_feed = content.kind == "feed"
        latest = _entry_keys(content) if is_feed else [self._digest(content)]
        again = set(latest)
        earlier = [each for each in self.past if each not in again]
        most = _FEED_KEYS_KEPT + len(latest) if is_feed else _VERSIONS_KEPT
        self.past = (earlier + latest)[-most:]
        self.read_at, self.body_hash = now, body_hash
        self.kind, self.lines, self.keys = content.kind, content.lines, content.keys

    def _digest(self, content: Content) -> str:
        noise = {key for place in self.unstable.values() for key in place.versions}
        return arrangement([line for line in lines_in(content) if line.key not in noise])


def credible_header(reply: Document, now: datetime) -> datetime | None:
    instant = reply.last_modified
    if instant is None or instant.year < _FIRST_CREDIBLE_YEAR:
        return None
    sent = parse_http_date(reply.header("date")) or now
    is_past = instant < sent - _GENERATED_ON_REQUEST and instant <= now + timedelta(minutes=1)
    return instant if is_past else None


def _entry_keys(feed: Content) -> list[str]:
    return [*feed.keys, *(alias for aliases in feed.aliases for alias in aliases)]


def shown(lines: Sequence[Line], others: Sequence[Line]) -> list[str]:
    """Bounded in number and length."""
    texts = [line.text for line in others[: 2 * _LINES_SHOWN]]
    twins = {line.text: line for line in others}
    first = [
        excerpt(line.text, texts, _LONGEST_LINE) + _other_target(line, twins.get(line.text))
        for line in lines[:_LINES_SHOWN]
    ]
    rest = len(lines) - len(first)
    return [*first, f"… (+{rest:,})"] if rest else first


def _other_target(line: Line, twin: Line | None) -> str:
    """Without it, a link that leads elsewhere would give two equal lines."""
    own = (each for each in line.targets if twin and each not in twin.targets)
    return next((f" <{each[:_LONGEST_LINE]}>" for each in own), "")
