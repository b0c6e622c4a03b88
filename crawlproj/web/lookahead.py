"""Fetches deeper pages while a level waits for a slow one."""

from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from crawlproj.web.frontier import Frontier, Visit
from crawlproj.web.spool import Spool
from crawlproj.web.urls import origin

Result = TypeVar("Result")

# Seconds between two calls of `tick()`.
TICK = 1.0
# URLs that were asked for early, and whose turn has not come.
_MOST_AHEAD = 200_000


class Lookahead(ABC, Generic[Result]):
    """Gives idle origins the URLs of later levels, and holds each result until its turn.

    The frontier alone decides what is visited and at which depth, so a wrong guess here costs
    a request and nothing else. Show each of the frontier's visits to `claim()`, request those
    that it declines and those from `take()`, and give every result to `receive()`.
    """

    def __init__(
        self, frontier: Frontier, settle: Callable[[Visit, Result], None], connections: int
    ) -> None:
        """`connections` is how many requests the downloader takes at once, or 0 for any number."""
        self._frontier = frontier
        self._connections = connections
        self._settle = settle
        # Origins with a request or a result since the last tick, and those that had none.
        self._active: set[str] = set()
        self._idle: set[str] = set()
        # The depth of these visits is that of the first way found, which may not be the shortest.
        self._queues: dict[str, deque[Visit]] = {}
        self._offered: set[str] = set()
        # Requests under way, each with the frontier's visit if its turn has come meanwhile.
        self._out: dict[str, Visit | None] = {}
        self._unclaimed: Counter[str] = Counter()
        self._held: set[str] = set()
        self._spool: Spool[Result] = Spool()
        self._depth = 0
        self._upcoming_offered = 0

    def __len__(self) -> int:
        return len(self._held) + len(self._out)

    def describe(self) -> str:
        ahead = f", {len(self._held):,} fetched ahead" if self._held else ""
        return self._frontier.describe() + ahead

    def tick(self) -> bool:
        """Note the origins that had nothing to do since the last call. True if any is new."""
        self._follow_level()
        idle = {*self._frontier.origins, *self._queues} - self._active - self._idle
        self._active.clear()
        if self._is_downloader_busy:  # they wait for a connection, not for a slow page
            return False
        self._idle |= idle
        return bool(idle)

    def take(self) -> Visit | None:
        """A visit to request early. Ask only when the frontier has none to give."""
        self._follow_level()
        if not self._idle or self._is_downloader_busy or not self._has_room():
            return None
        self._offer_upcoming()
        for host in list(self._queues):
            has_room = self._frontier.room_at(host) > self._unclaimed[host]
            if host in self._idle and has_room and (visit := self._take_from(host)):
                self._out[visit.url] = None
                self._unclaimed[host] += 1
                return visit
        return None

    def claim(self, visit: Visit) -> bool:
        """Whether the URL was requested early. Its result is settled now, or when it comes."""
        url = visit.url
        if url in self._held:
            self._held.remove(url)
            self._settle(visit, self._spool.pop(url))
        elif url in self._out:
            self._out[url] = visit
            self._unclaimed[origin(url)] -= 1
        else:
            self._active.add(origin(url))
            return False
        return True

    def receive(self, visit: Visit, result: Result) -> None:
        self._active.add(origin(visit.url))
        if due := self._out.get(visit.url, visit):
            self._out.pop(visit.url, None)
            self._settle(due, result)
        else:
            self._held.add(visit.url)
            self._spool.put(visit.url, result)
            self.pass_over(visit, result)

    def pass_over(self, visit: Visit, result: Result) -> None:
        """Go on from a visit of `take()`, whose result is kept elsewhere."""
        del self._out[visit.url]
        self._unclaimed[origin(visit.url)] -= 1
        self._offer(self._onward(visit, result))

    @abstractmethod
    def _onward(self, visit: Visit, result: Result) -> Iterable[Visit]:
        """The visits that a result will probably lead to. This must not change the crawl."""

    @abstractmethod
    def _choose(self, url: str) -> bool:
        """Whether a queued URL is still worth its request, which then follows."""

    def _has_room(self) -> bool:
        return len(self) < _MOST_AHEAD and not self._spool.is_full

    @property
    def _is_downloader_busy(self) -> bool:
        return 0 < self._connections <= self._frontier.visits_out + self._unclaimed.total()

    def _take_from(self, host: str) -> Visit | None:
        queue = self._queues.pop(host)
        while queue:
            visit = queue.popleft()
            if not self._frontier.is_due(visit.url) and self._choose(visit.url):
                if queue:  # at the back, so that the origins take turns
                    self._queues[host] = queue
                return visit
        return None

    def _is_new(self, url: str) -> bool:
        return url not in self._offered and url not in self._frontier

    def _offer(self, visits: Iterable[Visit]) -> None:
        for visit in visits:
            if visit.url not in self._offered and self._frontier.is_within_limits(visit):
                self._offered.add(visit.url)
                self._queues.setdefault(origin(visit.url), deque()).append(visit)

    def _offer_upcoming(self) -> None:
        upcoming = self._frontier.upcoming
        self._offer(upcoming[self._upcoming_offered :])
        self._upcoming_offered = len(upcoming)

    def _follow_level(self) -> None:
        if self._depth != self._frontier.depth:
            self._depth, self._upcoming_offered = self._frontier.depth, 0
            if not len(self):  # the frontier has caught up
                self._idle.clear()
                self._queues.clear()
                self._offered.clear()
