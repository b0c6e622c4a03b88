"""What the hosts have in common."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from crawlproj.docroot.hosts.files import Files
from crawlproj.docroot.hosts.paths import decoded, encoded, normalized
from crawlproj.docroot.judgement import Judgement, StatusError


class Host:
    """A directory as one kind of server publishes it at `site_url`.

    Folders and settings files are read once, so make a new instance to see changes to them.
    """

    ignores_case = False
    # Of the redirects by which the host corrects a URL, such as by adding a slash.
    respelling_status = 301

    def __init__(
        self,
        root: Path,
        site_url: str,
        *,
        directory_index: Sequence[str] = ("index.html",),
        listings: bool = False,
    ) -> None:
        parts = urlsplit(site_url)
        self.warnings: list[str] = []
        """The lines of settings files that have no effect, each with its place and the reason."""
        self._origin = f"{parts.scheme}://{parts.netloc}"
        self._prefix = decoded(parts.path).rstrip("/") + "/"
        self._files = Files(root, ignores_case=self.ignores_case)
        self._directory_index = directory_index
        self._listings = listings
        self._read_settings()

    def judge(self, url_path: str) -> Judgement:
        """Answer a GET for a percent-encoded path, which may have a query."""
        whole, _, query = url_path.partition("#")[0].partition("?")
        path = ""
        try:
            whole = normalized(whole)
            if f"{whole}/" == self._prefix:
                return replace(self._respell("", "", query), status=301)
            if not whole.startswith(self._prefix):
                return Judgement(None, f"{whole} is outside the root")
            path = whole.removeprefix(self._prefix)
            return self._answer(path, query)
        except StatusError as error:
            return Judgement(error.status, error.reason, path, dangling=error.dangling)

    def _read_settings(self) -> None:
        """Read the host's own files in the root, if it has any."""

    def _look_up(self, path: str, query: str) -> Judgement:
        """The answer from the files alone. By default /about also finds about.html."""
        if not path or path.endswith("/"):
            return self._at_folder(path, query) or self._missing(path)
        if file := self._files.file(path) or self._files.file(f"{path}.html"):
            return self._at_file(file, path, query)
        if self._index(path):
            return self._respell(path, f"{path}/", query)
        return self._missing(path)

    def _at_folder(self, path: str, query: str) -> Judgement | None:
        return served(index) if (index := self._index(path)) else None

    def _at_file(self, file: str, path: str, query: str) -> Judgement:
        return served(file)

    def _without_slash(self, path: str, query: str) -> Judgement | None:
        """The redirect from /about/ to /about, if there is an about.html."""
        if path and self._files.file(f"{path[:-1]}.html"):
            return self._respell(path, path[:-1], query)
        return None

    def _why_unpublished(self, path: str) -> str | None:
        return None

    def _answer(self, path: str, query: str) -> Judgement:
        return self._from_files(path, query)

    def _from_files(self, path: str, query: str) -> Judgement:
        judgement = self._look_up(path, query)
        if not judgement.absent and (why := self._why_unpublished(judgement.path)):
            return Judgement(404, why, judgement.path)
        return judgement

    def _index(self, path: str) -> str | None:
        return self._files.file(f"{path.removesuffix('/')}/index.html" if path else "index.html")

    def _respell(self, path: str, spelling: str, query: str) -> Judgement:
        location = self._origin + encoded(self._prefix + spelling) + (query and f"?{query}")
        is_folder = not spelling or spelling.endswith("/")
        reason = "a folder's URL ends in a slash" if is_folder else "the host's name for the page"
        return Judgement(self.respelling_status, reason, path, location)

    def _missing(self, path: str) -> Judgement:
        if self._files.folder(path) is not None:
            return Judgement(404, "the folder has no index.html", path, no_index=True)
        return Judgement(404, "no such file", path, absent=True)


def served(path: str) -> Judgement:
    return Judgement(200, "open to all", path)
