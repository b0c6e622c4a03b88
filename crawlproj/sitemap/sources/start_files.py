"""Turns the start files of `wcheet`, which are places on disk, into the options of walks."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from crawlproj.options.sitemap import SitemapOptions
from crawlproj.sitemap.sources.servers import FileServer
from crawlproj.sitemap.walk.address import Address, quote_path
from crawlproj.utils.errors import InputError
from crawlproj.web.patterns import Pattern


def walks_from(files: Sequence[str], options: SitemapOptions) -> list[SitemapOptions]:
    """One walk if the options name a root; if not, one for each folder that has a start file."""
    starts: dict[Path, list[str]] = {}
    for file in map(_absolute, files):
        is_folder = file.is_dir()
        root = _absolute(options.root or (file if is_folder else file.parent))
        path = _below(file, root)
        if path is None:
            path = _in_user_folder(file, root, options)
        starts.setdefault(root, []).append(f"{path}/".lstrip("/") if is_folder else path)
    return [_walk(root, paths, options) for root, paths in starts.items()]


def _absolute(path: Path | str) -> Path:
    """Not resolved: files are printed under the name that the user knows."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def _below(file: Path, folder: Path) -> str | None:
    real = Path(os.path.realpath(folder))
    # Either may be named through a symbolic link.
    for place in (file, *file.parents):
        if place == folder or Path(os.path.realpath(place)) == real:
            return "/".join(file.relative_to(place).parts)
    return None


def _in_user_folder(file: Path, root: Path, options: SitemapOptions) -> str:
    options = replace(options, root=root, follow_users=True)
    server = FileServer(root, Address(options), options)
    for name in (*reversed(file.parts[1:]), *_users_with_home_above(file)):
        if (path := _below(file, server.file_of(f"~{name}/"))) is not None:
            return f"~{name}/{path}".rstrip("/")
    raise InputError(f"{file} is neither in --document-root {root} nor in a user's --user-dir")


def _users_with_home_above(file: Path) -> list[str]:
    try:
        import pwd
    except ImportError:  # Windows
        return []
    return [user.pw_name for user in pwd.getpwall() if file.is_relative_to(user.pw_dir)]


def _walk(root: Path, paths: list[str], options: SitemapOptions) -> SitemapOptions:
    start = tuple("./" + quote_path(path) for path in paths)
    options = replace(options, root=root, start=start)
    if options.follow_users:
        return options
    # Users' folders are closed, real ones too, except where the walk starts.
    cut = str.partition if options.follow_parents else str.rpartition
    own = [cut(path, "/")[0] for path in paths if path.startswith("~") and "/" in path]
    spared = "".join(f"(?!{re.escape(folder)}/)" for folder in own)
    return replace(options, follow_users=bool(own), exclude=Pattern(f"^{spared}~[^/]*/"))
