"""What a folder tells about itself: its pages, and the address at which it is published."""

import html
import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from crawlproj.sitemap.walk.answer import file_extension
from crawlproj.web.urls import MalformedUrlError, is_http, normalize

UNNAMED_SITE = "https://site.invalid/"

_SAMPLE = 40
_BYTES_READ = 64_000
_CANONICAL = re.compile(r"""<link\s(?=[^<>]*\brel\s*=\s*["']?canonical\b)[^<>]*""", re.I)
_HREF = re.compile(r"""\shref\s*=\s*["']?([^\s"']+)""", re.I)
_REFRESH = re.compile(r"""\shttp-equiv\s*=\s*["']?refresh\b""", re.I)
_LOCATION = re.compile(r"<loc>\s*([^<\s]+)")


def html_files(root: Path, extensions: Collection[str]) -> list[str]:
    """Paths below the root, the shallowest first. Dot files are left out."""
    found = []
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".")]
        below = "".join(f"{name}/" for name in Path(folder).relative_to(root).parts)
        found += [
            below + name
            for name in names
            if not name.startswith(".") and file_extension(name) in extensions
        ]
    return sorted(found, key=lambda path: (path.count("/"), path))


def published_address(root: Path, pages: Sequence[str]) -> str | None:
    """The address that most canonical links, or else most entries of sitemap.xml, agree on."""
    votes = Counter(_from_canonical_links(root, pages)) or Counter(_from_sitemap(root, pages))
    # A home page that redirects to /en/ names a longer address than the site's.
    return min(votes, key=lambda base: (-votes[base], len(base), base), default=None)


def redirects(file: Path) -> bool:
    return _REFRESH.search(_beginning(file)) is not None


def _from_canonical_links(root: Path, pages: Sequence[str]) -> Iterator[str]:
    for page in pages[:: len(pages) // _SAMPLE + 1]:
        link = _CANONICAL.search(_beginning(root / page))
        if href := link and _HREF.search(link[0]):
            base = _base_of(href[1], _spellings(page))
            # Any folder's URL fits the home page, so one of this site's folders does not count.
            folder = unquote(base.split("/")[3]) if base else ""
            if base and not (page == "index.html" and folder and os.path.isdir(root / folder)):  # noqa: PTH112
                yield base


def _from_sitemap(root: Path, pages: Sequence[str]) -> Iterator[str]:
    paths = {spelling for page in pages for spelling in _spellings(page)}
    for location in _LOCATION.findall(_beginning(root / "sitemap.xml"))[:_SAMPLE]:
        if base := _base_of(location, paths):
            yield base


def _spellings(page: str) -> set[str]:
    stem = page.rpartition(".")[0]
    folder, slash, name = stem.rpartition("/")
    return {page, stem, *((folder, folder + slash) if name == "index" else ())}


def _base_of(written: str, paths: Collection[str]) -> str | None:
    """What is left of a URL without the longest of the paths that it ends with."""
    url = html.unescape(written)
    try:
        if not is_http(url):
            return None
        parts = normalize(url).partition("?")[0].split("/")
    except MalformedUrlError:
        return None
    for cut in range(3, len(parts)):
        if unquote("/".join(parts[cut:])) in paths:
            return "/".join(parts[:cut]) + "/"
    return None


def _beginning(file: Path) -> str:
    try:
        if not file.is_file():  # opening a pipe can wait for ever
            return ""
        with file.open("rb") as stream:
            return stream.read(_BYTES_READ).decode(errors="replace")
    except OSError:  # the walk will report it
        return ""
