"""Answers requests for a folder's files as Apache would, and lists its pitfalls."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from pathlib import Path

from crawlproj.docroot.client import Client
from crawlproj.docroot.config import FolderConfig
from crawlproj.docroot.folders import Folders
from crawlproj.docroot.judgement import Judgement
from crawlproj.docroot.modules import Modules
from crawlproj.docroot.octets import from_file_name, from_text
from crawlproj.docroot.options import FolderOptions
from crawlproj.docroot.pitfalls import AccessFiles, Pitfall, find_pitfalls
from crawlproj.docroot.request import Request, Site
from crawlproj.docroot.requirements import Requirement
from crawlproj.docroot.sections import AccessFileReader
from crawlproj.docroot.server import Exchange
from crawlproj.docroot.syntax import Directive

_MAX_TARGET_LENGTH = 8190 - len("GET  HTTP/1.1")
_client_at = lru_cache(maxsize=16)(Client.at)


class DocumentRoot:
    """A directory as an anonymous browser sees it through Apache 2.4.

    Each access file is read once, so make a new instance to see changes to them.
    """

    def __init__(
        self,
        root: Path,
        *,
        site_url: str | None = None,
        modules: Iterable[str] | None = None,
        listings: bool = False,
        directory_index: Sequence[str] = ("index.html",),
        access_file_name: str | None = ".htaccess",
        ignored_directives: Iterable[str] = (),
        strict_directives: bool = False,
    ) -> None:
        self._site = Site(from_file_name(Path(root).resolve().as_posix()), site_url)
        self._modules = Modules.named(modules)
        self._access_file_name = from_file_name(access_file_name) if access_file_name else None
        if isinstance(ignored_directives, str):
            raise TypeError("ignored_directives must be a list of names, not one string")
        self._ignored = frozenset(
            from_text(name.strip().strip("<>")).lower() for name in ignored_directives
        )
        self._strict = strict_directives
        self._server_config = _server_config(listings, directory_index, self._access_file_name)
        self._folders: dict[Modules, Folders] = {}

    def judge(self, url_path: str, *, ip: str | None = None, host: str | None = None) -> Judgement:
        """Answer a GET for a percent-encoded path, which may have a query.

        Without `ip` the client is in none of the ranges that the files list. `host` is its
        confirmed name; nothing is looked up.
        """
        target = from_text(url_path).partition("#")[0]
        if len(target) > _MAX_TARGET_LENGTH:
            return Judgement(414, "the URL is too long")
        client = _client_at(ip, host)
        exchange = self._exchange(self._modules)
        judgement = exchange.answer(Request(self._site, client, target))
        if judgement.status != 200 or not exchange.doubts:
            return judgement
        for extra in _possible_additions(list(exchange.doubts)):
            modules = replace(self._modules, loaded=self._modules.loaded.union(extra))
            other = self._exchange(modules).answer(Request(self._site, client, target))
            if other.status != 200:
                reason = f"{exchange.doubts[extra[0]]} (if that module is loaded: {other.reason})"
                return Judgement(None, reason, judgement.path)
        return judgement

    def pitfalls(self) -> list[Pitfall]:
        """Lines in the access files that silently open a folder, match nobody, or break it."""
        if self._access_file_name is None:
            return []
        # Apache has no strict mode, and that mode's refusals would hide what is open.
        lenient = copy(self)
        lenient._strict, lenient._folders = False, {}
        survey = AccessFiles(
            self._site,
            self._modules,
            self._ignored,
            self._access_file_name,
            self._server_config,
            lenient._folders_with(self._modules).content,
            lenient.judge,
        )
        return find_pitfalls(survey)

    def _exchange(self, modules: Modules) -> Exchange:
        return Exchange(self._folders_with(modules), modules)

    def _folders_with(self, modules: Modules) -> Folders:
        if modules not in self._folders:
            self._folders[modules] = Folders(
                self._site.root,
                self._server_config,
                self._access_file_name,
                lambda *file: AccessFileReader(modules, self._ignored, strict=self._strict).read(
                    *file
                ),
            )
        return self._folders[modules]


def _possible_additions(names: list[str]) -> Iterator[tuple[str, ...]]:
    """Each module alone, then all together; every combination while they are few."""
    sizes = range(1, len(names) + 1) if len(names) <= 4 else (1, len(names))
    for size in sizes:
        yield from combinations(names, size)


class _ServerRule(Directive):
    def __str__(self) -> str:
        return self.text


def _server_config(
    listings: bool, index: Sequence[str], access_file_name: str | None
) -> FolderConfig:
    """What Debian sets for /var/www, with AllowOverride All."""
    config = FolderConfig(
        options=FolderOptions(
            frozenset({"followsymlinks", "indexes"} if listings else {"followsymlinks"})
        ),
        index_names=[from_file_name(name) for name in index],
        requirement=Requirement(_ServerRule("", 0, "open to all"), lambda request: True),
    )
    if access_file_name:
        rule = _ServerRule("", 0, 'the server refuses names that start with ".ht"')
        hidden = FolderConfig(requirement=Requirement(rule, lambda request: False))
        config.file_sections.append((lambda name: name.startswith(".ht"), hidden))
    return config
