"""Which of a site's URLs the options keep the walk away from."""

import re
import unicodedata

from crawlproj.options.sitemap import SitemapOptions
from crawlproj.sitemap.walk.address import Address, folder_of
from crawlproj.sitemap.walk.answer import HEADINGS, Answer, Cause, Verdict

EXCLUDED = HEADINGS[Cause.PATTERN]
# Paths have no leading slash, but people write "/drafts/" and "^/drafts/".
_FROM_THE_TOP = re.compile(r"(?:^|\|)[(^]*/")


class Bounds:
    def __init__(self, address: Address, options: SitemapOptions) -> None:
        self._address = address
        self._options = options
        self._start_folders = tuple(map(self._start_folder, address.start_urls()))

    def why_excluded(self, url: str) -> str | None:
        return answer.reason if (answer := self.exclusion(url)) else None

    def exclusion(self, url: str) -> Answer | None:
        if self._options.follow_parents and not self._options.exclude:
            return None
        path = self._address.path_of(url)
        if not self._options.follow_parents and not self._is_below_a_start(path):
            why = "outside the start page's folder"
            return Answer(Verdict.EXCLUDED, why, cause=Cause.OUT_OF_BOUNDS)
        spellings = [path]
        if not path or path.endswith("/"):
            spellings += [path + name for name in self._options.directory_index]
        if query := url.partition("?")[2]:
            spellings.append(f"{path}?{query}")
        matched = self.why_path_excluded(*spellings)
        return Answer(Verdict.EXCLUDED, matched, cause=Cause.PATTERN) if matched else None

    def why_path_excluded(self, *spellings: str) -> str | None:
        if (exclude := self._options.exclude) is None:
            return None
        forms = {*spellings, *(unicodedata.normalize("NFC", each) for each in spellings)}
        if _FROM_THE_TOP.search(exclude.source):
            forms |= {f"/{each}" for each in forms}
        return f"{EXCLUDED}: {exclude.source}" if any(map(exclude.found_in, forms)) else None

    def _is_below_a_start(self, path: str) -> bool:
        is_user_folder = self._options.follow_users and path.startswith("~")
        return is_user_folder or f"{path}/".startswith(self._start_folders)

    def _start_folder(self, url: str) -> str:
        path, root = self._address.path_of(url), self._options.root
        if path and root and (root / path).is_dir():
            return f"{path.rstrip('/')}/"
        return folder_of(path)
