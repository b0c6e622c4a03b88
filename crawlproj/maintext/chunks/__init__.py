"""Cuts a text into pieces for a search engine, each with its headings and its own URL."""

from typing import Any, TypedDict
from urllib.parse import quote

# What RFC 3986 allows in a fragment beside letters and digits.
_SAFE_IN_FRAGMENT = "!$&'()*+,;=:@/?"


class Chunk(TypedDict):
    text: str
    # Outermost first.
    headings: list[str]
    url: str


def cut(
    text: str, outline: list[Any] | None, url: str, size: int, format: str = "text"
) -> list[Chunk]:
    """No chunk's text has more than `size` characters, and only blanks between them are left out.

    `outline` is the one that extraction gave, even if `text` has been edited since.
    """
    # Only now: Scrapy imports the pipelines that call this even when they are off.
    from crawlproj.maintext.chunks.locating import marks_in
    from crawlproj.maintext.chunks.packing import Packer
    from crawlproj.maintext.chunks.sections import sections

    if size < 1:
        raise ValueError(f"the size of a chunk must be at least 1, not {size}")
    is_markdown = format == "markdown"
    lines = text.split("\n")
    marks = marks_in(text, lines, outline, is_markdown)
    chunks: list[Chunk] = []
    for section in sections(lines, marks, is_markdown):
        address = _address(url, section.anchor)
        pieces = Packer(text, size, is_markdown).pack(section.parts)
        chunks += (Chunk(text=each, headings=[*section.headings], url=address) for each in pieces)
    return chunks


def _address(url: str, anchor: str) -> str:
    # A URL that has kept its fragment is a route of a script, which must stay as it is.
    if not anchor or "#" in url:
        return url
    return f"{url}#{quote(anchor, safe=_SAFE_IN_FRAGMENT, errors='replace')}"
