"""All that the workers of one crawl keep in Redis."""

import json
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from redis import Redis, RedisError

from crawlproj.distributed import scripts
from crawlproj.distributed.job import Job
from crawlproj.utils.errors import RunError
from crawlproj.utils.text import short_hash

# In every key's name, so that workers with another layout never share a crawl with these.
_FORMAT = 1
_DELAY_REMEMBERED = 60


class RedisCrawlStore:
    """Workers that give the same description are in the same crawl."""

    def __init__(
        self, server: Redis, description: str, max_depth: int | None, max_pages: int | None
    ) -> None:
        self.server = server
        self._script = cache(server.register_script)
        digest = short_hash(description)
        self._prefix = f"crawlproj:{_FORMAT}:site:{{{digest}}}"
        self._most_pages = max_pages or ""
        # Only a depth limit is worth waiting for the slowest page of each level.
        self._order = "any" if max_depth is None else "level by level"
        self.start_count = 0
        self._id = ""

    def join(self, *, afresh: bool) -> int:
        """Begins the crawl if there is none. Gives the number of pages that it has so far."""
        if afresh:
            self._command("DEL", *map(self.key, scripts.KEYS))
        crawl_id, pages = self._run(scripts.JOIN, secrets.token_hex(8))
        self._id = crawl_id.decode(errors="replace")
        return int(pages or 0)

    def key(self, name: str) -> str:
        return f"{self._prefix}:{name}"

    def push(self, job: Job, fingerprint: str) -> bool:
        return bool(self._run(scripts.PUSH, fingerprint, job.rank, job.encoded()))

    def take(self) -> Job | None:
        """The job is leased: unless `report` renews that, it returns to the queue."""
        if (taken := self._run(scripts.TAKE, self._most_pages, self._order)) is None:
            return None
        encoded, self.start_count = taken
        try:
            return Job.decode(encoded)
        except RunError:
            self._command("ZREM", self.key("leases"), encoded)  # so that no other worker gets it
            self._command("ZREM", self.key("ranks"), encoded)
            raise

    def report(
        self, done: Iterable[Job], held: Iterable[Job], returned: Iterable[Job], failure: str
    ) -> int:
        """Gives the number of jobs that are left. With none left, the crawl has ended."""
        lists = {"done": done, "held": held, "returned": returned}
        report = {name: [job.encoded() for job in jobs] for name, jobs in lists.items()}
        text = json.dumps(report | {"failure": failure})
        return int(self._run(scripts.REPORT, self._most_pages, text) or 0)

    def failure(self) -> str:
        """Why a worker of the ended crawl failed, or an empty string if none did."""
        if (cause := self._command("GET", self._end_key)) is None:
            raise RunError("Redis has lost the crawl; was it restarted or flushed?")
        return str(cause.decode(errors="replace"))

    def claim(self, job: Job, known_as: Sequence[str], takes: Sequence[str]) -> str | bool:
        """True if the page's item is this job's to write, or else the URL that stands for it."""
        own = json.dumps([job.visit.url, job.identity])
        claim = self._run(scripts.CLAIM, self._most_pages, own, json.dumps([known_as, takes]))
        return bool(claim) and (claim == own.encode() or str(json.loads(claim)[0]))

    def claimant(self, name: str) -> str | None:
        claim = self._command("HGET", self.key("claims"), name)
        return str(json.loads(claim)[0]) if claim else None

    def note_start(self, url: str, gist: str | None) -> None:
        self._run(scripts.NOTE_START, url, gist or "")

    def starts(self) -> dict[str, str]:
        """The folders that the start pages gave to the scope, each with its page's text hash."""
        stored = self._command("HGETALL", self.key("starts"))
        return {url.decode(): gist.decode() for url, gist in stored.items()}

    def add_sample(self, job: Job, site: str, url: str, sample: str, most: int) -> None:
        self._run(scripts.ADD_SAMPLE, job.encoded(), site, f"{url} {sample}", most)

    def sample_count(self, site: str) -> int:
        return int(self._command("HGET", self.key("samples"), site) or 0)

    def samples(self, site: str, count: int) -> dict[str, str]:
        """The site's first `count` samples, by URL."""
        names = [f"{site} {number + 1}" for number in range(count)]
        stored = self._command("HMGET", self.key("samples"), *names) if names else []
        return dict(each.decode().partition(" ")[::2] for each in stored if each)

    def has_pages_to_come(self) -> bool:
        return bool(self._run(scripts.PAGES_TO_COME, self._most_pages))

    def is_first_to_write(self, feed: str) -> bool:
        return bool(self._run(scripts.NOTE_FEED, feed))

    def wait_for_host(self, host: str, delay: float) -> float:
        """0 if a request may go now, which holds all workers of all crawls back for `delay`."""
        key, milliseconds = _host_key(host), round(delay * 1000)
        if milliseconds and self._command("SET", key, 1, "NX", "PX", milliseconds):
            return 0
        return float(max(self._command("PTTL", key), 1 if milliseconds else 0) / 1000)

    def share_crawl_delay(self, host: str, delay: float) -> float:
        """Stores the host's Crawl-delay. Given 0, it returns the one that a worker stored."""
        key = f"{_host_key(host)}:crawl-delay"
        if delay:
            self._command("SET", key, str(delay), "EX", int(delay) + _DELAY_REMEMBERED)
        return delay or float(self._command("GET", key) or 0)

    def pause_host(self, host: str, seconds: float) -> None:
        if seconds > self.wait_for_host(host, 0) + 0.001:
            self._command("SET", _host_key(host), 1, "PX", int(seconds * 1000))

    @property
    def _end_key(self) -> str:
        return self.key(f"end:{self._id}")

    def _run(self, script: str, *arguments: str | int) -> Any:
        keys = [*map(self.key, scripts.KEYS), self._end_key]
        with self._errors_named():
            return self._script(script)(keys, [self._id, *arguments])

    def _command(self, *words: str | bytes | int) -> Any:
        with self._errors_named():
            return self.server.execute_command(*words)  # type: ignore[no-untyped-call]

    @contextmanager
    def _errors_named(self) -> Iterator[None]:
        try:
            yield
        except RedisError as error:
            raise RunError(f"cannot use Redis (REDIS_URL): {error}") from error


def _host_key(host: str) -> str:
    return f"crawlproj:{_FORMAT}:host:{host}"
