"""Blocks as plain text."""

from crawlproj.documents.outline import HtmlBlock
from crawlproj.maintext.layout import Table, are_neighbours_in_list, lay_out
from crawlproj.maintext.places import Places


def plain_text(blocks: list[HtmlBlock]) -> str:
    """Paragraphs are parted by an empty line, and the cells of a row by tabs."""
    parts = []
    before = None
    for part in lay_out(blocks, Places()):
        parts.append("\n" if are_neighbours_in_list(before, part.place) else "\n\n")
        parts.append(_table(part) if isinstance(part, Table) else part.block.text)
        before = part.place
    return "".join(parts[1:])


def _table(table: Table) -> str:
    rows = ([" ".join(block.text for block in cell) for cell in row] for row in table.rows)
    return "\n".join("\t".join(row).replace("\n", " ").rstrip("\t") for row in rows)
