"""The sampled pages of each site, and the templates that are learnt from them."""

from collections import deque
from contextlib import nullcontext
from typing import TYPE_CHECKING

from crawlproj.site.page import CrawledPage
from crawlproj.site.store import SiteStore
from crawlproj.web.spool import Spool
from crawlproj.web.urls import origin

if TYPE_CHECKING:
    from crawlproj.maintext.template import Sample, Template


class Templates:
    """The store in which MaintextPipeline finds the template that an item names."""

    def __init__(self, state: SiteStore | None = None) -> None:
        self._state = state
        self._samples: Spool[str] = Spool(most_memory=4 * 1024**2)
        self._sampled: dict[str, list[str]] = {}
        # The newest comes last. Items that are on their way may still name the one before.
        self._learnt: dict[str, deque[Template]] = {}
        self._outdated: set[str] = set()

    def count(self, site: str) -> int:
        return len(self._sampled.get(site, ()))

    def sample(self, page: CrawledPage) -> None:
        """After a 304 there is no HTML, and the state has the sample."""
        sample = self._state and self._state.sample_of(page)
        if not sample and (sample := sample_text(page)) and self._state:
            self._state.keep_sample(page, sample)
        if sample:
            self.add(origin(page.url), page.url, sample)

    def add(self, site: str, name: str, sample: str) -> None:
        if name not in self._sampled.setdefault(site, []):
            self._sampled[site].append(name)
            self._samples.put(f"{site} {name}", sample)
            self._outdated.add(site)

    def key_for(self, url: str) -> str | None:
        """Learns only when a page needs it, so a crawl that finds no change never does."""
        if (site := origin(url)) in self._outdated:
            self._outdated.remove(site)
            self._learnt.setdefault(site, deque(maxlen=3)).append(self._learn(site))
        return self._learnt[site][-1].key if site in self._learnt else None

    def find(self, url: str, key: str | None) -> "Template | None":
        return next((each for each in self._learnt.get(origin(url), ()) if each.key == key), None)

    def _learn(self, site: str) -> "Template":
        from crawlproj.maintext.template import learn

        texts = (self._samples.get(f"{site} {name}") for name in self._sampled[site])
        return learn(map(self._decoded, texts))

    def _decoded(self, text: str) -> "Sample":
        from crawlproj.maintext.template import Sample

        with self._state.decoding() if self._state else nullcontext():
            return Sample.from_json(text)


def sample_text(page: CrawledPage) -> str | None:
    from crawlproj.maintext.template import sample_of

    sample = sample_of(page.html, page.url) if page.html else None
    return sample.to_json() if sample else None
