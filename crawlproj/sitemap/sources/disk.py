"""Answers from a folder, with no request sent."""

import errno
import hashlib
import os
from datetime import UTC, datetime
from pathlib import Path

from crawlproj.docroot import Judgement
from crawlproj.options.sitemap import SitemapOptions
from crawlproj.sitemap.sources.includes import SCRIPTS, Includes
from crawlproj.sitemap.sources.link_cache import LinkCache
from crawlproj.sitemap.sources.reader import Reader
from crawlproj.sitemap.sources.servers import FileServer
from crawlproj.sitemap.walk.address import Address
from crawlproj.sitemap.walk.answer import Answer, Cause, Verdict, answer_for_status, file_extension
from crawlproj.sitemap.walk.bounds import Bounds
from crawlproj.web.decoding import decode
from crawlproj.web.robots import SEARCH_ROBOT, header_directives
from crawlproj.web.urls import MalformedUrlError, is_http, normalize

SYMLINK_LOOP = "in a loop of symbolic links"
_MOST_REDIRECTS = 3


class DiskSite:
    """Gives the answer for a URL from the file that the server would send, and reads that file."""

    def __init__(
        self,
        root: Path,
        address: Address,
        bounds: Bounds,
        options: SitemapOptions,
        cache: LinkCache | None = None,
    ) -> None:
        self.root = root
        self.server = FileServer(root, address, options)
        # Device and inode, which a file shares with the symbolic links to it.
        self.served: set[tuple[int, int]] = set()
        self._address = address
        self._bounds = bounds
        self._options = options
        self._cache = cache
        self._reader = Reader(options)
        self._real_folders: dict[str, tuple[str, ...]] = {"": (_real_path(root),)}

    def robots_txt(self) -> bytes:
        """Empty for a root below the top of its host, where a robots.txt counts for nothing."""
        file = self.root / "robots.txt"
        return file.read_bytes() if self._address.is_at_top and file.is_file() else b""

    def get(self, url: str) -> Answer:
        asked = self._address.path_of(url)
        if not self._options.follow_users and self.server.is_user_folder(asked):
            why = "in a user's folder (SITEMAP_FOLLOW_USERS)"
            return Answer(Verdict.EXCLUDED, why, asked, cause=Cause.OUT_OF_BOUNDS)
        judgement = self.server.judge(url)
        answer = (
            self._served(url, asked, judgement)
            if judgement.status == 200
            else _not_served(judgement)
        )
        answer.path = judgement.path
        return answer

    def url_serving(self, path: str, url: str) -> str | None:
        """Where the redirects from a URL end, if the file is served there."""
        for _ in range(_MOST_REDIRECTS):
            judgement = self.server.judge(url)
            if judgement.status == 200:
                return url if judgement.path == path else None
            try:
                url = self._address.inside(normalize(judgement.location or "")) or ""
            except MalformedUrlError:
                return None
            if not url:
                break
        return None

    def _served(self, url: str, asked: str, judgement: Judgement) -> Answer:
        path = judgement.path
        if self._loops(path.rpartition("/")[0]):
            return Answer(Verdict.EXCLUDED, SYMLINK_LOOP, cause=Cause.SYMLINK_LOOP)
        if path != asked and (why := self._bounds.why_path_excluded(path)):
            return Answer(Verdict.EXCLUDED, why, cause=Cause.PATTERN)
        is_folder = not asked or asked.endswith("/")
        is_index = is_folder and path.rpartition("/")[0] == asked[:-1]
        is_own = is_index or path in (asked, f"{asked}.html")
        extension = file_extension(path)
        if extension in SCRIPTS and not is_own and path != f"{asked.rstrip('/')}.{extension}":
            return Answer(Verdict.UNKNOWN, f"answered by a script: only {path} knows if it exists")
        answer = Answer(Verdict.OK, extension="html" if is_folder else extension)
        answer.noindex = "noindex" in header_directives([judgement.robots], SEARCH_ROBOT)
        answer.is_listing = judgement.listing
        answer.exposed = self.server.ignored_protection(url)
        answer.closed_elsewhere = self._rule_closing_target(path)
        if not answer.is_listing:
            try:
                self._read(answer, url, path, may_be_endless=not is_own)
            except OSError as error:
                answer.verdict, answer.reason = Verdict.ERROR, error.strerror
        return answer

    def _read(self, answer: Answer, url: str, path: str, may_be_endless: bool) -> None:
        file, extension, reader = self.server.name_of(path), file_extension(path), self._reader
        info = os.stat(file)  # noqa: PTH116
        self.served.add((info.st_dev, info.st_ino))
        answer.lastmod = datetime.fromtimestamp(int(info.st_mtime), UTC)
        if not os.access(file, os.R_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        if answer.exposed:
            return
        if extension in self._options.html and not reader.refuses(answer, info.st_size):
            cache = None if may_be_endless else self._cache
            if (reading := cache.get(url, info) if cache else None) is None:
                body = self.server.read(path)
                if b"<!--#" in body:
                    # The cache would not notice a change to an included file.
                    body, cache = self._with_includes(answer, url, body), None
                text, encoding = decode(body, "")
                reading = reader.scan_page(url, text, encoding)
                answer.text = text if may_be_endless else None
                if cache:
                    cache.put(url, info, reading)
            reader.take_page(answer, url, reading)
        elif extension == "css" and reader.reads_css and not reader.refuses(answer, info.st_size):
            reader.take_css(answer, url, *decode(self.server.read(path), "text/css"))
        if reader.wants_fingerprints and not answer.fingerprint:
            with self.server.file_of(path).open("rb") as stream:
                answer.fingerprint = hashlib.file_digest(stream, "sha256").hexdigest()

    def _with_includes(self, answer: Answer, url: str, body: bytes) -> bytes:
        includes = Includes(self.root, self.server, self._address, self._options.max_html_size)
        body, answer.has_includes = includes.expand(body, url), True
        self.served.update((info.st_dev, info.st_ino) for info in includes.files)
        if includes.is_cut_short:
            answer.unread, answer.reason = True, "it includes too much, so some links went unread"
        return body

    def _rule_closing_target(self, path: str) -> str | None:
        folder, _, name = path.rpartition("/")
        way = self._real_folders_to(folder)
        real = f"{way[-1]}/{name}" if name else way[-1]
        if os.path.islink(real):  # noqa: PTH114
            real = _real_path(Path(real))
        own_path = real.removeprefix(f"{way[0]}/")
        if own_path in (path, real):
            return None
        return self.server.judge(self._address.url_of(own_path)).closed_by

    def _loops(self, folder: str) -> bool:
        way = self._real_folders_to(folder)
        return len(set(way)) < len(way)

    def _real_folders_to(self, folder: str) -> tuple[str, ...]:
        """The real places of the folders from the root down to this one."""
        if folder not in self._real_folders:
            above = self._real_folders_to(folder.rpartition("/")[0])
            self._real_folders[folder] = (*above, _real_path(self.server.file_of(f"{folder}/")))
        return self._real_folders[folder]


def _real_path(path: Path) -> str:
    return path.resolve().as_posix()


def _not_served(judgement: Judgement) -> Answer:
    if judgement.status is None:
        return Answer(Verdict.UNKNOWN, judgement.reason)
    if judgement.location:
        try:
            target = normalize(judgement.location) if is_http(judgement.location) else None
        except MalformedUrlError:
            target = None
        reason = f"{judgement.status} to {target or judgement.location} ({judgement.reason})"
        fragment = judgement.location.partition("#")[2]
        return Answer(Verdict.REDIRECT, reason, redirect=target, redirect_fragment=fragment)
    if judgement.no_index or judgement.dangling:
        return Answer(
            Verdict.MISSING,
            judgement.reason,
            lacks_index=judgement.no_index,
            dangling=judgement.dangling,
            cause=Cause.NO_INDEX if judgement.no_index else Cause.DANGLING,
        )
    if judgement.status >= 500:
        return Answer(
            Verdict.DENIED,
            judgement.reason,
            cause=Cause.SERVER_FAILS if judgement.status == 500 else None,
        )
    cause = Cause.NOT_FOUND if judgement.absent else None
    return Answer(answer_for_status(judgement.status).verdict, judgement.reason, cause=cause)
