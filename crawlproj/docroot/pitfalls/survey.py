"""Reads every access file under the root, and lets checks try visitors on the result."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from crawlproj.docroot.authorization import authorize
from crawlproj.docroot.client import Client
from crawlproj.docroot.config import FolderConfig
from crawlproj.docroot.judgement import Judgement, StatusError
from crawlproj.docroot.modules import Modules
from crawlproj.docroot.octets import escape, from_file_name, to_file_name
from crawlproj.docroot.pitfalls.blocks import LenientReader, RuleGroup, blocks_of, descendants
from crawlproj.docroot.pitfalls.visitors import OUTSIDER, Visitor
from crawlproj.docroot.request import Request, Site
from crawlproj.docroot.sections import tag_text
from crawlproj.docroot.syntax import Directive, parse, split_words

_NOT_PUBLISHED = (".git", ".hg", ".svn")
_ANY_PAGE = "any-page.html"


@dataclass(slots=True, eq=False)
class Folder:
    """A folder with its access file. `inherited` is its parent's configuration."""

    path: str
    parent: "Folder | None"
    inherited: FolderConfig
    config: FolderConfig
    files: list[str] = field(default_factory=list)
    children: list["Folder"] = field(default_factory=list)
    content: bytes = b""
    tree: list[Directive] = field(default_factory=list)
    active: list[Directive] = field(default_factory=list)
    blocks: list[RuleGroup] = field(default_factory=list)
    """The plain lines first; empty if there is no sound access file."""
    error: StatusError | None = None

    @property
    def any_page(self) -> str:
        return self.path + _ANY_PAGE

    def ancestors(self) -> Iterator["Folder"]:
        folder = self.parent
        while folder:
            yield folder
            folder = folder.parent

    def subtree(self) -> Iterator["Folder"]:
        pending = [self]
        while pending:
            folder = pending.pop()
            yield folder
            pending += reversed(folder.children)

    def pages(self) -> Iterator[str]:
        """The files here and below that have no nearer access file than this folder's."""
        pending = [self]
        while pending:
            folder = pending.pop()
            yield from (folder.path + name for name in folder.files if not name.startswith(".ht"))
            pending += (child for child in folder.children if not child.content)

    def page_for(self, block: RuleGroup) -> str | None:
        """A path that the block governs, which need not exist."""
        if block.section is None:
            return self.any_page
        pattern = split_words(tag_text(block.section))[-1]
        guess = re.sub(r"\|[^)]*|[\\^$()/]", "", re.sub(r"[*?]", "x", pattern))
        for path in (*self.pages(), self.path + guess, self.any_page):
            if block.matches(path.rpartition("/")[2]):
                return path
        return None

    def trials(self) -> Iterator[tuple[RuleGroup, str]]:
        """Each group of rules, with a path on which to try it."""
        return ((block, page) for block in self.blocks if (page := self.page_for(block)))


@dataclass(frozen=True, slots=True)
class AccessFiles:
    """A site's .htaccess files, as the checks for pitfalls see them."""

    site: Site
    modules: Modules
    ignored: frozenset[str]
    access_file_name: str
    server_config: FolderConfig
    content: Callable[[str], bytes | None]
    judge: Callable[..., Judgement]

    def folders(self) -> list[Folder]:
        root = Folder("", None, self.server_config, self.server_config)
        # The walk takes up each folder's children only after they have been listed here.
        for folder in root.subtree():
            self._read(folder)
            self._list(folder)
        return list(root.subtree())

    def _read(self, folder: Folder) -> None:
        file, reader = folder.path + self.access_file_name, self._reader()
        try:
            folder.content = self.content(file) or b""
            if folder.content:
                folder.tree = parse(folder.content, file)[0]
                own = reader.read_lines(folder.tree, folder.path)
                folder.config = folder.inherited.extended_by(own)
                folder.blocks = blocks_of(folder.tree, own, reader)
                folder.active = descendants(folder.tree, reader)
        except StatusError as error:
            folder.error = error

    def _list(self, folder: Folder) -> None:
        try:
            with os.scandir(to_file_name(self.site.root + folder.path)) as entries:
                found = sorted((e.name, e.is_dir(follow_symlinks=False)) for e in entries)
        except OSError:
            return
        for name, is_folder in found:
            if not is_folder:
                folder.files.append(from_file_name(name))
            elif name not in _NOT_PUBLISHED:
                path = f"{folder.path}{from_file_name(name)}/"
                folder.children.append(Folder(path, folder, folder.config, folder.config))

    def _reader(self) -> LenientReader:
        return LenientReader(self.modules, self.ignored)

    def reworded(self, folder: Folder, rest_of: Callable[[Directive], str]) -> FolderConfig:
        """The folder's configuration if its lines had other arguments."""

        def changed(lines: list[Directive]) -> list[Directive]:
            return [replace(x, rest=rest_of(x), children=changed(x.children)) for x in lines]

        own = self._reader().read_lines(changed(folder.tree), folder.path)
        return folder.inherited.extended_by(own)

    def request(self, path: str, visitor: Visitor = OUTSIDER) -> Request:
        uri = self.site.prefix + path
        request = Request(self.site, Client.at(visitor.ip, visitor.host), escape(uri), uri)
        request.path, request.filename = path, self.site.root + path
        if visitor.variable:
            request.env[visitor.variable] = "1"
        return request

    def refusal(
        self, config: FolderConfig, path: str, visitor: Visitor = OUTSIDER
    ) -> StatusError | None:
        """Why the access rules refuse the visitor, if they do. Rewrite rules are not run."""
        request = self.request(path, visitor)
        try:
            config = config.for_request(request)
            for rule in config.environment:
                rule.apply(request)
            authorize(request, config, self.modules)
        except StatusError as error:
            return error
        return None

    def refuses(self, config: FolderConfig, path: str, visitor: Visitor = OUTSIDER) -> bool:
        refusal = self.refusal(config, path, visitor)
        return refusal is not None and refusal.status is not None

    def gets_in(self, folder: Folder, path: str, visitor: Visitor = OUTSIDER) -> bool:
        """It also makes the whole request, which a rewrite rule or a broken parent may refuse."""
        if self.refusal(folder.config, path, visitor):
            return False
        answer = self.judge(escape(self.site.prefix + path), ip=visitor.ip, host=visitor.host)
        return answer.no_index or answer.status not in (401, 403, 410, 500)
