"""Answers from a folder, as Apache would serve it."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from crawlproj.docroot import DocumentRoot, Judgement
from crawlproj.options.sitemap import SitemapOptions
from crawlproj.sitemap.address import Address
from crawlproj.sitemap.answer import Answer, Verdict, answer_for_status, extension_of
from crawlproj.sitemap.resource import Resource
from crawlproj.web.robots import header_directives
from crawlproj.web.urls import normalize


class DiskSite:
    def __init__(self, root: Path, address: Address, options: SitemapOptions) -> None:
        self._root = root
        self._address = address
        self._options = options
        self._server = DocumentRoot(
            root, site_url=address.base, directory_index=options.directory_index
        )

    def robots_txt(self) -> bytes:
        """Empty for a root below the top of its host, where a robots.txt counts for nothing."""
        file = self._root / "robots.txt"
        at_top = self._address.base == f"{self._address.origin}/"
        return file.read_bytes() if at_top and file.is_file() else b""

    def get(self, url: str) -> Answer:
        judgement = self._judge(url)
        answer = self._served(url, judgement) if judgement.status == 200 else _refused(judgement)
        answer.path = judgement.path
        return answer

    def unlinked(self, resources: list[Resource]) -> list[Resource]:
        """The other files that a stranger can fetch."""
        reached = {each.answer.path for each in resources if each.answer} | {"robots.txt"}
        found = []
        for path in self._files():
            if path not in reached:
                judgement = self._judge(url := self._address.url_of(path))
                if judgement.status == 200 and judgement.path == path:
                    answer = Answer(Verdict.UNLINKED, "no followed link leads here", path)
                    found.append(Resource(url, answer=answer))
        return found

    def _files(self) -> Iterator[str]:
        sitemap = self._options.output.resolve()
        for folder, folders, names in os.walk(self._root):
            folders.sort()
            for name in sorted(names):
                file = Path(folder, name)
                if name != sitemap.name or file.resolve() != sitemap:
                    yield file.relative_to(self._root).as_posix()

    def _judge(self, url: str) -> Judgement:
        return self._server.judge(url.removeprefix(self._address.origin))

    def _served(self, url: str, judgement: Judgement) -> Answer:
        file = self._root / judgement.path
        extension = extension_of(judgement.path)
        is_folder = url.partition("?")[0].endswith("/")
        answer = Answer(Verdict.OK, extension="html" if is_folder else extension)
        answer.noindex = "noindex" in header_directives([judgement.robots])
        try:
            answer.lastmod = datetime.fromtimestamp(int(file.stat().st_mtime), UTC)
            if extension in self._options.html:
                answer.read_html(url, file.read_bytes())
            elif extension == "css":
                answer.read_css(url, file.read_bytes())
        except OSError as error:
            answer.verdict, answer.reason = Verdict.ERROR, error.strerror
        return answer


def _refused(judgement: Judgement) -> Answer:
    if judgement.status is None:
        return Answer(Verdict.UNKNOWN, judgement.reason)
    if judgement.location:
        target = normalize(judgement.location)
        return Answer(Verdict.REDIRECT, f"{judgement.status} to {target}", redirect=target)
    verdict = (
        Verdict.DENIED if judgement.status == 500 else answer_for_status(judgement.status).verdict
    )
    return Answer(
        Verdict.MISSING if judgement.no_index or judgement.dangling else verdict, judgement.reason
    )
