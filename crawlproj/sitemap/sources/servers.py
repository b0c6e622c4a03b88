"""Judges a site's URLs from its files, as the server that the options describe would answer."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from crawlproj.docroot import DocumentRoot, Judgement
from crawlproj.docroot.hosts import HOSTS, Host
from crawlproj.options.sitemap import SitemapOptions
from crawlproj.sitemap.walk.address import Address, split_origin
from crawlproj.sitemap.walk.answer import extension_of


class _Mount(NamedTuple):
    """A folder, and the path below the site's base at which it is published."""

    folder: Path
    prefix: str


class FileServer:
    def __init__(self, root: Path, address: Address, options: SitemapOptions) -> None:
        self._root = _Mount(root, "")
        self._address = address
        self._options = options
        self._obeys_access_files = options.access_check and options.server == "apache"
        self._roots: dict[tuple[str, _Mount, bool], DocumentRoot] = {}
        self._is_host = options.server in HOSTS
        self._reads_access_files = options.access_check and not self._is_host
        self._hosts: dict[tuple[str, _Mount], Host] = {}
        # The other hosts have pretty URLs of their own.
        self._tries_html = options.pretty_urls and options.server in ("apache", "plain", "nginx")

    def judge(self, url: str) -> Judgement:
        judgement = self._ask(url, self._obeys_access_files)
        path, _, query = url.partition("?")
        may_be_pretty = self._tries_html and not path.endswith("/")
        if may_be_pretty and judgement.status == 404 and extension_of(path) != "html":
            page = self._ask(f"{path}.html{query and '?'}{query}", self._obeys_access_files)
            return judgement if page.status == 404 else page
        return judgement

    def ignored_protection(self, url: str) -> str | None:
        """The line with which Apache would refuse a URL that a plain server gives to anyone."""
        if self._obeys_access_files or not self._reads_access_files:
            return None
        return self._ask(url, with_access_files=True).closed_by

    def warnings(self) -> list[str]:
        """The lines of a host's own files, such as _redirects, that have no effect."""
        return self._host(self._address.origin, self._root).warnings if self._is_host else []

    def is_user_folder(self, path: str) -> bool:
        """Whether a path stands for someone's home, and not for a folder of the root."""
        return (
            path.startswith("~")
            and self._address.is_at_top
            and not (self._root.folder / path.partition("/")[0].replace("\0", "")).exists()
        )

    def file_of(self, path: str) -> Path:
        mount = self._mount_of(path)
        return mount.folder / path.removeprefix(mount.prefix)

    def name_of(self, path: str) -> str:
        """As `file_of`, for the calls made for every file: pathlib costs more than they do."""
        mount = self._mount_of(path)
        return f"{mount.folder}/{path.removeprefix(mount.prefix)}"

    def read(self, path: str) -> bytes:
        with open(self.name_of(path), "rb", buffering=0) as file:  # noqa: PTH123
            return file.read()

    def document_root(self) -> DocumentRoot:
        """The root as Apache sees it, less the access files if they mean nothing to the host."""
        return self._document_root(self._address.origin, self._root, not self._is_host)

    def _ask(self, url: str, with_access_files: bool) -> Judgement:
        origin, target = split_origin(url)
        mount = self._mount_of(self._address.path_of(url)) if "/~" in target else self._root
        if self._is_host:
            judgement = self._host(origin, mount).judge(target)
        else:
            judgement = self._document_root(origin, mount, with_access_files).judge(
                target, ip=self._options.client_ip, host=self._options.client_host
            )
        return replace(judgement, path=mount.prefix + judgement.path) if mount.prefix else judgement

    def _mount_of(self, path: str) -> _Mount:
        if self._options.follow_users and self.is_user_folder(path):
            name = path.partition("/")[0]
            if folder := _user_folder(name[1:], self._options.user_dir):
                return _Mount(folder, f"{name}/")
        return self._root

    def _site_url(self, origin: str, mount: _Mount) -> str:
        return origin + split_origin(self._address.url_of(mount.prefix))[1]

    def _host(self, origin: str, mount: _Mount) -> Host:
        key, options = (origin, mount), self._options
        if key not in self._hosts:
            self._hosts[key] = HOSTS[options.server](
                mount.folder,
                self._site_url(origin, mount),
                directory_index=options.directory_index,
                listings=options.listings,
            )
        return self._hosts[key]

    def _document_root(self, origin: str, mount: _Mount, with_access_files: bool) -> DocumentRoot:
        key, options = (origin, mount, with_access_files), self._options
        if key not in self._roots:
            self._roots[key] = DocumentRoot(
                mount.folder,
                site_url=self._site_url(origin, mount),
                modules=options.apache_modules,
                listings=options.listings,
                directory_index=options.directory_index,
                access_file_name=options.access_file_name if with_access_files else None,
                ignored_directives=options.ignored_directives,
                strict_directives=options.strict_directives,
            )
        return self._roots[key]


def _user_folder(user: str, user_dir: str) -> Path | None:
    """Apache's three forms: `public_html`, `/srv/users` and `/srv/*/www`."""
    if not user or user.startswith(".") or not user.isprintable():
        return None
    if "*" in user_dir:
        folder = Path(user_dir.replace("*", user))
    elif Path(user_dir).is_absolute():
        folder = Path(user_dir, user)
    else:
        try:
            folder = Path(f"~{user}").expanduser() / user_dir
        except RuntimeError:
            return None
    return folder if folder.is_dir() else None
