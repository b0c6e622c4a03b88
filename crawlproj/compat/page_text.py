"""The released reader of a page, as plain lines from the present one."""

from dataclasses import dataclass, field

from crawlproj.antenna.content.pages.reading import read_html


@dataclass
class PageText:
    lines: list[str]
    title: str = ""
    author: str = ""
    # Modification times in the metadata, as written.
    modified: list[str] = field(default_factory=list)
    # Whether `lines` are those of a SELECT.
    selected: bool = False


def read_page(html: str, select: str) -> PageText:
    page = read_html(html, select)
    lines = [line.text for line in page.found.lines]
    return PageText(lines, page.title, page.author, page.modified, page.selected)
