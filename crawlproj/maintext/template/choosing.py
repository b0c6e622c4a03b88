"""Joins a template's verdicts with an engine's choice."""

from collections.abc import Callable

from crawlproj.documents.outline import HtmlBlock, tidy
from crawlproj.maintext.template.applying import BlockVerdict, PageVerdicts
from crawlproj.maintext.template.page import PlacedPage
from crawlproj.maintext.template.pieces import without_pieces
from crawlproj.maintext.template.rules import Template

# Blocks times characters: about a second of searching.
_MOST_SEARCHING = 1_000_000_000


def choose(
    page: PlacedPage, template: Template, focus: str, engine: Callable[[], list[HtmlBlock]]
) -> dict[int, HtmlBlock]:
    """The kept blocks by their index in the page. The engine runs only if it has a say."""
    verdicts = PageVerdicts(page, template, focus).verdicts
    is_sure = BlockVerdict.KEEP in verdicts and BlockVerdict.ASK not in verdicts
    chosen = set() if is_sure else _indexes(engine(), page.blocks)
    kept = [
        index
        for index, verdict in enumerate(verdicts)
        if verdict is BlockVerdict.KEEP or (verdict is BlockVerdict.ASK and index in chosen)
    ]
    # A page that is all template is about that.
    blocks = {index: page.blocks[index] for index in kept or sorted(chosen)}
    for index, block in blocks.items() if template.pieces else ():
        if block.links:
            blocks[index] = without_pieces(block, page.is_heading(block), template.pieces)
    return blocks


def _indexes(chosen: list[HtmlBlock], blocks: list[HtmlBlock]) -> set[int]:
    """Finds an engine's blocks in the page. Some engines parse it anew and cut it otherwise."""
    by_node = {(each.nodes[0].mem_id, each.text): i for i, each in enumerate(blocks) if each.nodes}
    by_text: dict[str, list[int]] = {}
    for index in reversed(range(len(blocks))):
        by_text.setdefault(blocks[index].text, []).append(index)
    found: set[int] = set()
    others, last = [], -1
    for block in chosen:
        known = by_node.get((block.nodes[0].mem_id, block.text)) if block.nodes else None
        if known is None and (same := by_text.get(block.text)):
            while len(same) > 1 and same[-1] <= last:
                same.pop()
            known = same[-1]
        if known is None:
            others.append(block)
        else:
            found.add(last := known)
    return found | _overlapping(others, blocks) if others else found


def _overlapping(others: list[HtmlBlock], blocks: list[HtmlBlock]) -> set[int]:
    """The blocks whose longest run of text is in one of the others."""
    runs = {run for block in others for run in _runs(block)}
    text = tidy(" ".join(block.text for block in others))
    may_search = len(text) * len(blocks) <= _MOST_SEARCHING
    longest = (max(_runs(block), key=len, default="") for block in blocks)
    return {
        index
        for index, run in enumerate(longest)
        if run and (run in runs or (may_search and run in text))
    }


def _runs(block: HtmlBlock) -> list[str]:
    return [tidy(node.text_content or "") for node in block.nodes]
