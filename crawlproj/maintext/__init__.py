"""Finds a page's main text and what the page says of itself."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crawlproj.documents.block import Block
    from crawlproj.maintext.extractcontent import Parameters

ENGINES = ("blocks", "readability", "extractcontent")
FOCUSES = ("page", "article")
FORMATS = ("text", "markdown")


@dataclass(frozen=True)
class Extract:
    text: str = ""
    title: str | None = None
    description: str | None = None
    author: str | None = None
    published: str | None = None
    language: str | None = None
    # Why `text` is not the main text, for a page beyond the limits.
    problem: str | None = None


def extract(
    html: str,
    url: str = "",
    *,
    engine: str = "blocks",
    focus: str = "page",
    format: str = "text",
    parameters: "Parameters | None" = None,
) -> Extract:
    """`url` makes Markdown's links absolute. `parameters` are for the engine `extractcontent`."""
    if not isinstance(html, str):
        raise TypeError("html must be a str; crawlproj.web.decoding.decode() makes one of bytes")
    for name, value, choices in (
        ("engine", engine, ENGINES),
        ("focus", focus, FOCUSES),
        ("format", format, FORMATS),
    ):
        if value not in choices:
            raise ValueError(f"{name} {value!r} is not one of {', '.join(choices)}")
    # The parser and the model load only when a page is first extracted.
    from crawlproj.maintext.extraction import Extraction

    return Extraction(html, url, engine, focus, format, parameters).run()


def extract_blocks(blocks: "list[Block]", *, format: str = "text") -> Extract:
    """The text of a reader's blocks outside the site's frame. The first heading is the title."""
    from crawlproj.maintext.extraction import joined

    kept = [block for block in blocks if block.region != "frame" and block.text.strip()]
    headings = (joined([block], "text") for block in kept if block.kind == "heading")
    return Extract(joined(kept, format), title=next(headings, None))
