"""Lays a sitemap out as files: one, or an index under the same name and its numbered parts."""

import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from crawlproj.sitemap.output.urlset import (
    SitemapEntry,
    url_element,
    write_index,
    write_list,
    write_urlset,
)

MOST_URLS = 50_000
MOST_BYTES = 52_428_800
_FRAME_BYTES = 400  # the declaration and the root element, with room to spare
_PART_IN_INDEX = re.compile(rb"<sitemap><loc>[^<]*/([^</]*)</loc>")
_INDEX_BYTES = 1024 * 1024


def sitemap_files(
    entries: Sequence[SitemapEntry], output: Path, folder_url: str, format: str
) -> dict[Path, bytes]:
    """The parts come first, so that the index never names a file that is not there yet."""
    if format == "list":
        files = {output: write_list(entries)}
    elif len(parts := list(parts_of(entries))) == 1:
        files = {output: parts[0][1]}
    else:
        by_file = {_part(output, number): part for number, part in enumerate(parts, 1)}
        files = {file: content for file, (_, content) in by_file.items()}
        files[output] = write_index(
            SitemapEntry(folder_url + quote(file.name), max(each.lastmod or "" for each in part))
            for file, (part, _) in by_file.items()
        )
    if output.suffix == ".gz":
        return {file: gzip.compress(content, mtime=0) for file, content in files.items()}
    return files


def parts_of(entries: Sequence[SitemapEntry]) -> Iterator[tuple[list[SitemapEntry], bytes]]:
    """The entries and the XML of each file, within the protocol's limits."""
    part: list[SitemapEntry] = []
    elements: list[str] = []
    size = _FRAME_BYTES
    for entry in entries:
        length = len((element := url_element(entry)).encode())
        if len(part) == MOST_URLS or size + length > MOST_BYTES:
            yield part, write_urlset(part, elements)
            part, elements, size = [], [], _FRAME_BYTES
        part.append(entry)
        elements.append(element)
        size += length
    yield part, write_urlset(part, elements)


def own_files(output: Path) -> list[Path]:
    """The sitemap that is there now, and the parts that it names. Others are not ours to remove."""
    try:
        with gzip.open(output) if output.suffix == ".gz" else output.open("rb") as file:
            named = _PART_IN_INDEX.findall(file.read(_INDEX_BYTES))
    except (OSError, EOFError, zlib.error):
        named = []
    names = {unquote(name.decode(errors="replace")) for name in named}
    parts = (_part(output, number) for number in range(1, len(names) + 1))
    return [output, *(part for part in parts if part.name in names)]


def _part(output: Path, number: int) -> Path:
    stem, dot, suffixes = output.name.partition(".")
    return output.with_name(f"{stem}-{number}{dot}{suffixes}")
