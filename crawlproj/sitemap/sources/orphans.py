"""The pages of a root that no link led to, for SITEMAP_ALL_PAGES."""

import os
from collections.abc import Iterable, Iterator

from crawlproj.sitemap.sources.disk import DiskSite
from crawlproj.sitemap.walk.address import Address


def orphan_urls(disk: DiskSite, address: Address, paths: Iterable[str]) -> Iterator[str]:
    """An address for each of these files that a visitor can fetch and the walk has not read."""
    for path in paths:
        try:
            info = os.stat(f"{disk.root}/{path}")  # noqa: PTH116
        except OSError:  # a dangling symbolic link
            continue
        if (info.st_dev, info.st_ino) in disk.served:
            continue
        own = address.url_of(path)
        urls = (disk.url_serving(path, url) for url in (address.plain_form(own), own))
        if (url := next(filter(None, urls), None)) and not disk.server.ignored_protection(url):
            yield url
