"""One URL of the site, with everything that the walk learnt of it."""

from dataclasses import dataclass, field
from urllib.parse import unquote

from crawlproj.sitemap.answer import Answer

_REFERRERS_KEPT = 5


@dataclass(slots=True)
class Resource:
    url: str
    depth: int | None = None
    answer: Answer | None = None
    referrers: list[str] = field(default_factory=list)
    wanted_fragments: set[str] = field(default_factory=set)
    listed: bool = False

    def add_referrer(self, url: str) -> None:
        if len(self.referrers) < _REFERRERS_KEPT and url not in self.referrers:
            self.referrers.append(url)

    def absorb(self, twin: "Resource") -> None:
        """Take over the links to another URL of the same file."""
        self.depth = min(depth for depth in (self.depth, twin.depth) if depth is not None)
        self.wanted_fragments |= twin.wanted_fragments
        for url in twin.referrers:
            self.add_referrer(url)

    def missing_fragments(self) -> list[str]:
        if self.answer is None or (anchors := self.answer.anchors) is None:
            return []
        # As a browser: the fragment as written, then decoded; "top" needs no anchor.
        decoded = {unquote(each.partition(":~:")[0]) for each in self.wanted_fragments - anchors}
        return sorted(each for each in decoded - anchors if each.lower() not in ("", "top"))
