from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crawlproj.errors import InputError
from crawlproj.options import Options, option, values


def _extension(value: Any) -> str:
    return values.text(value).lower().removeprefix("*.").removeprefix(".")


@dataclass(frozen=True)
class SitemapOptions(Options):
    prefix = "SITEMAP"

    url: str = option(
        values.url,
        "",
        "The site's public address. Without a root, the live site is walked from here down.",
    )
    root: Path | None = option(
        values.folder,
        None,
        "The folder published at that address: walked on disk, with no request sent.",
    )
    start: tuple[str, ...] = option(
        values.list_of(values.text),
        (),
        "Start pages, relative to the root. By default the directory index.",
    )
    output: Path = option(values.path, Path("sitemap.xml"), "Where the sitemap is written.")
    depth: int | None = option(
        values.limit(0), None, "Follow at most this many links from a start page."
    )
    accept: tuple[str, ...] = option(
        values.list_of(_extension),
        ("html", "htm", "pdf"),
        "Extensions to list, or `*`. Folder URLs, and live pages served as HTML, count as html.",
    )
    html: tuple[str, ...] = option(
        values.list_of(_extension),
        ("html", "htm"),
        "Extensions of the files on disk that are read for links.",
    )
    directory_index: tuple[str, ...] = option(
        values.list_of(values.text),
        ("index.html",),
        "The files that a folder's URL serves, in order.",
    )

    def __post_init__(self) -> None:
        if not self.url:
            raise InputError("sitemap needs an address: -a url=https://example.com/ (SITEMAP_URL)")
