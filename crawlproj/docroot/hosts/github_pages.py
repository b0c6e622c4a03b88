"""GitHub Pages, which passes a branch through Jekyll unless it holds a .nojekyll."""

import re
from fnmatch import fnmatchcase

from crawlproj.docroot.hosts.host import Host
from crawlproj.docroot.judgement import Judgement

_JEKYLL_SKIPS = re.compile(r"[_.#].*|.*~", re.DOTALL)
# The rest of vendor/ is published, and many themes keep their scripts there.
_JEKYLL_EXCLUDES = re.compile(r"(node_modules|vendor/(bundle|cache|gems|ruby))/")
_INCLUDE = re.compile(r"^include:(.*(?:\n(?:[ \t#\]-].*)?$)*)", re.MULTILINE)


class GitHubPages(Host):
    def _read_settings(self) -> None:
        self._runs_jekyll = not self._files.has(".nojekyll")
        config = self._files.text("_config.yml", self.warnings) if self._runs_jekyll else ""
        self._included = _included(config)

    def _missing(self, path: str) -> Judgement:
        if self._runs_jekyll and (source := self._markdown_for(path)):
            return Judgement(None, f"Jekyll makes this page from {source}", path)
        return super()._missing(path)

    def _markdown_for(self, path: str) -> str | None:
        stem = path.removesuffix(".html")
        folder = self._files.folder(f"/{stem}".removesuffix("/index")[1:])
        stems = [stem] if folder is None else [stem, f"{folder}index", f"{folder}README"]
        sources = (f"{each}.{extension}" for each in stems for extension in ("md", "markdown"))
        return next(filter(None, map(self._files.file, sources)), None)

    def _why_unpublished(self, path: str) -> str | None:
        names = path.split("/")
        if ".git" in names:
            return "GitHub Pages does not publish .git"
        if not self._runs_jekyll:
            return None
        if excluded := _JEKYLL_EXCLUDES.match(path):
            return _left_out(excluded[0])
        for depth, name in enumerate(names, 1):
            if _JEKYLL_SKIPS.fullmatch(name) and not any(
                fnmatchcase(name, each) or fnmatchcase("/".join(names[:depth]), each)
                for each in self._included
            ):
                return _left_out(name)
        return None


def _left_out(name: str) -> str:
    return f"GitHub Pages leaves out {name} unless the root has a .nojekyll file"


def _included(config: str) -> list[str]:
    """The names under `include` in _config.yml, which replace Jekyll's default."""
    if not (found := _INCLUDE.search("\n".join(config.splitlines()))):
        return [".htaccess"]
    words = re.findall(r"[^\s,\[\]\"']+", re.sub(r"\s#.*", "", found[1]))
    return [word.strip("/") for word in words if word != "-"]
