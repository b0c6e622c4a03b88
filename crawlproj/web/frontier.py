"""The URLs that wait to be visited, given out so that depth is the shortest distance."""

from collections import Counter, deque
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from crawlproj.web.urls import origin


class Visit(NamedTuple):
    url: str
    depth: int = 0
    referrer: str | None = None
    redirects: int = 0

    def link_to(self, url: str) -> "Visit":
        return Visit(url, self.depth + 1, self.url)

    def redirect_to(self, url: str) -> "Visit":
        return Visit(url, self.depth, self.referrer, self.redirects + 1)


class Limits(NamedTuple):
    window: int
    max_depth: int | None
    max_redirects: int
    max_url_length: int


class Frontier:
    """Breadth first, one level at a time: a slow page cannot make its children look deeper.

    At most `window` visits per origin are out at once, so that a slow host does not crowd out
    the others and a wide level costs no more than its URLs.
    """

    def __init__(self, limits: Limits) -> None:
        self.depth = 0
        # What was added to the next level, in order, even if a redirect has since moved it up.
        self.upcoming: list[Visit] = []
        # The first URLs of the loops that `retry_loop` has asked for a second time.
        self.asked_again: set[str] = set()
        self._limits = limits
        self._redirects: dict[str, str] = {}
        self._cookie_setters: set[str] = set()
        self._seen: set[str] = set()
        self._level: dict[str, deque[Visit]] = {}
        self._next_level: dict[str, Visit] = {}
        self._out: Counter[str] = Counter()
        self._unfinished = 0
        self._open: set[str] = set()

    def __contains__(self, url: str) -> bool:
        return url in self._seen

    def __len__(self) -> int:
        return self._unfinished + (0 if self._at_max_depth else len(self._next_level))

    def describe(self) -> str:
        return f"{len(self):,} to go, at depth {self.depth}"

    def add(self, visit: Visit, *, first: bool = False) -> bool:
        """Queue a visit, unless its URL is already known at this depth or less."""
        if visit.depth > self.depth:
            if visit.url in self._seen:
                return False
            self._next_level[visit.url] = visit
            self.upcoming.append(visit)
        elif visit.url in self._seen and not self._next_level.pop(visit.url, None):
            return False
        else:
            self._enqueue(visit, first=first)
        self._seen.add(visit.url)
        return True

    def note_redirect(self, visit: Visit, target: str, *, sets_cookie: bool = False) -> bool:
        """False if the redirect closes a loop, or makes its chain too long."""
        if sets_cookie:
            self._cookie_setters.add(visit.url)
        if visit.redirects >= self._limits.max_redirects or self.destination(target) == visit.url:
            return False
        self._redirects[visit.url] = target
        return True

    def retry_loop(self, visit: Visit, target: str) -> bool:
        """For a redirect that `note_redirect` refused. True if the target is queued once more.

        That happens if the redirect closes a loop that set a cookie, which the site may be testing.
        """
        loop = [target]
        while loop[-1] in self._redirects:
            loop.append(self._redirects[loop[-1]])
        is_loop = len(loop) > 1 and loop[-1] == visit.url
        if not is_loop or target in self.asked_again or self._cookie_setters.isdisjoint(loop):
            return False
        self.asked_again.add(target)
        del self._redirects[target]
        self._redirects[visit.url] = target
        self._enqueue(visit.redirect_to(target), first=True)
        return True

    def destination(self, url: str) -> str:
        """Where the redirects seen so far lead from a URL."""
        while url in self._redirects:
            url = self._redirects[url]
        return url

    def is_too_long(self, url: str) -> bool:
        return 0 < self._limits.max_url_length < len(url)

    def is_within_limits(self, visit: Visit) -> bool:
        max_depth = self._limits.max_depth
        is_too_deep = max_depth is not None and visit.depth > max_depth
        return not is_too_deep and visit.redirects <= self._limits.max_redirects

    def is_due(self, url: str) -> bool:
        """Whether the URL belongs to the present level or an earlier one."""
        return url in self._seen and url not in self._next_level

    @property
    def origins(self) -> Iterable[str]:
        """Those that were given a visit so far."""
        return self._out.keys()

    def room_at(self, host: str) -> int:
        return self._limits.window - self._out[host]

    def is_open(self, url: str) -> bool:
        """Whether it belongs to the present level, and is not finished."""
        return url in self._open

    def queued(self) -> dict[str, list[str]]:
        """By origin, the URLs of the present level that have not been given out."""
        return {host: [visit.url for visit in queue] for host, queue in self._level.items()}

    def promote(self, host: str, urls: Container[str]) -> None:
        if host in self._level:
            self._level[host] = deque(sorted(self._level[host], key=lambda x: x.url not in urls))

    def take(self) -> Visit | None:
        """A visit of the present level that may start now."""
        for host, queue in self._level.items():
            if self._out[host] < self._limits.window:
                self._out[host] += 1
                visit = queue.popleft()
                if not queue:
                    del self._level[host]
                return visit
        return None

    def finish(self, visit: Visit) -> None:
        self._out[origin(visit.url)] -= 1
        self._unfinished -= 1
        self._open.discard(visit.url)

    @property
    def visits_out(self) -> int:
        return self._out.total()

    @property
    def left_in_level(self) -> int:
        return self._unfinished

    @property
    def level_finished(self) -> bool:
        return not self._unfinished

    def descend(self) -> bool:
        """Open the next level, if there is one within the depth limit."""
        if self._at_max_depth or not self._next_level:
            return False
        self.depth += 1
        for visit in self._next_level.values():
            self._enqueue(visit)
        self._next_level, self.upcoming = {}, []
        return True

    def beyond_max_depth(self) -> Iterator[Visit]:
        return iter(self._next_level.values() if self._at_max_depth else ())

    @property
    def _at_max_depth(self) -> bool:
        return self.depth == self._limits.max_depth

    def _enqueue(self, visit: Visit, *, first: bool = False) -> None:
        queue = self._level.setdefault(origin(visit.url), deque())
        queue.insert(0 if first else len(queue), visit)
        self._unfinished += 1
        self._open.add(visit.url)
