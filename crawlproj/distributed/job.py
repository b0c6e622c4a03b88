"""One page to fetch, as it is kept in Redis: text that is read as data, never unpickled."""

import json
import zlib
from typing import NamedTuple

from crawlproj.utils.errors import RunError
from crawlproj.web.frontier import Visit
from crawlproj.web.urls import is_http

# The rank of a second try, which comes after every depth.
LAST = 1_000_000_000


class Job(NamedTuple):
    visit: Visit
    is_start: bool = False
    # The page was queued again, so that its canonical URL is fetched first.
    is_second_try: bool = False

    @property
    def rank(self) -> int:
        """The lowest is taken first."""
        return LAST if self.is_second_try else self.visit.depth

    @property
    def identity(self) -> str:
        """Equal for jobs that need doing only once."""
        kind = f"start {self.visit.redirects} " if self.is_start else ""
        return f"{kind}{'again ' if self.is_second_try else ''}{self.visit.url}"

    def encoded(self) -> str:
        # Redis sorts equal ranks by text, so the checksum mixes the hosts.
        checksum = zlib.crc32(self.visit.url.encode())
        return json.dumps([checksum, *self.visit, self.is_start, self.is_second_try])

    @classmethod
    def decode(cls, text: bytes) -> "Job":
        try:
            match json.loads(text):
                case [_, str(url), int(depth), str() | None as source, int(hops), start, again]:
                    job = cls(Visit(url, depth, source, hops), bool(start), bool(again))
                    if is_http(url) and job.encoded().encode() == text:
                        return job
        except (ValueError, RecursionError):
            pass
        raise RunError(f"the queue in Redis holds something that is no page: {text[:40]!r}")
