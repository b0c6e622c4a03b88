"""The files of a root that the walk did not come to."""

import os
from collections.abc import Iterator
from pathlib import Path

from crawlproj.options.sitemap import SitemapOptions
from crawlproj.sitemap.output.sitemap_files import own_files
from crawlproj.sitemap.sources.disk import DiskSite
from crawlproj.sitemap.walk.address import Address
from crawlproj.sitemap.walk.answer import Answer, Verdict
from crawlproj.sitemap.walk.resource import Resource
from crawlproj.utils.errors import InputError

# Robots and browsers ask for these by name.
_CONVENTIONAL = ("robots.txt", "favicon.ico")


def files_in(root: Path, folder: str = "") -> Iterator[str]:
    """Paths below the root, in order. A link to a folder outside the root is followed once."""
    real_root = root.resolve()
    entered = {real_root, *real_root.parents}
    for place, folders, names in os.walk(root / folder, followlinks=True):
        prefix = f"{Path(place).relative_to(root).as_posix()}/".removeprefix("./")
        yield from (prefix + name for name in sorted(names))
        folders.sort()
        for name in [each for each in folders if Path(place, each).is_symlink()]:
            target = Path(place, name).resolve()
            if target in entered or target.is_relative_to(real_root):
                folders.remove(name)
            entered.add(target)


def exposed_folders(root: Path, options: SitemapOptions) -> list[str]:
    folders = [os.path.normpath(name.strip("/") or ".") for name in options.expose]
    for folder in folders:
        if folder.split(os.sep)[0] == ".." or not (root / folder).is_dir():  # noqa: PTH206
            raise InputError(f"{options.label('expose')}: {folder} is not a folder in {root}")
    return folders


def visible_files(root: Path, folder: str) -> Iterator[str]:
    return (path for path in files_in(root, folder) if "/." not in f"/{path}")


def find_unlinked(
    disk: DiskSite, address: Address, options: SitemapOptions, resources: list[Resource]
) -> Iterator[Resource]:
    """Those that a stranger can still fetch."""
    reached = {each.answer.path for each in resources if each.answer.verdict is not Verdict.MISSING}
    reached.update(_CONVENTIONAL)
    ours = {file.resolve() for file in own_files(options.output)}
    real_root = disk.root.resolve()
    within = "" if options.depth is None else " within the depth limit"
    for path in files_in(disk.root):
        if path in reached or path.startswith(".well-known/") or _is_refused_by_name(path, options):
            continue
        file = disk.root / path
        if (url := disk.url_serving(path, address.url_of(path))) is None or file.resolve() in ours:
            continue
        if ((info := file.stat()).st_dev, info.st_ino) not in disk.served:
            answer = Answer(Verdict.UNLINKED, f"no link that was followed{within} leads here", path)
            answer.exposed = disk.server.ignored_protection(url)
            if (real := file.resolve()) != real_root / path and real.is_relative_to(real_root):
                own_url = address.url_of(real.relative_to(real_root).as_posix())
                answer.closed_elsewhere = disk.server.judge(own_url).closed_by
            yield Resource(url, answer=answer)


def _is_refused_by_name(path: str, options: SitemapOptions) -> bool:
    """Apache refuses these even when no access file is read."""
    return options.server == "apache" and path.rpartition("/")[2].startswith(".ht")
