"""Finds and cuts out a tool link inside a block, such as "[edit]" after a heading."""

import re
from collections.abc import Iterator
from dataclasses import replace

from selectolax.lexbor import LexborNode

from crawlproj.documents.outline import HtmlBlock, tidy
from crawlproj.maintext.template.sample import Piece, hash_of, key_of
from crawlproj.maintext.template.targets import is_file

_LONGEST = 40
_DEEPEST = 6
_BRACKETED = re.compile(r"[\[(（【［].*[\])）】］]")
_SENTENCE_ENDS = tuple("。.!?！？…]")
# Outside a heading, a piece is in brackets or follows a sentence.
_MAY_END_IN_PIECE = re.compile(r"[\])）】］]$|[。.!?！？…\]]\D+$")
_DIGIT = re.compile(r"\d")


def pieces_of(block: HtmlBlock, is_heading: bool) -> Iterator[tuple[Piece, HtmlBlock]]:
    """Each link at an end of the block that no sentence runs into, and the block without it."""
    if not block.links or block.preformatted or len(block.nodes) < 2:
        return
    if not is_heading and not _MAY_END_IN_PIECE.search(block.text[-_LONGEST - 4 :]):
        return
    for at_end in (True, False) if is_heading else (True,):
        nodes = reversed(block.nodes) if at_end else iter(block.nodes)
        edge = next((node for node in nodes if (node.text_content or "").strip()), None)
        far_end = block.nodes[0 if at_end else -1]
        element = _outermost(edge, far_end, block) if edge is not None else None
        if element is None:
            continue
        text = tidy(element.text())
        rest = (block.text.removesuffix(text) if at_end else block.text.removeprefix(text)).strip()
        if rest == block.text or _DIGIT.search(text):
            continue
        if any(is_file(link.attrs.get("href") or "") for link in element.css("a")):
            continue
        name = element.attrs.get("class") or ""
        is_apart = is_heading or (name and rest.endswith(_SENTENCE_ENDS))
        if (is_apart or _BRACKETED.fullmatch(text)) and element.css_first("a[href], button"):
            inside = {node.mem_id for node in element.traverse(include_text=True)}
            others = [node for node in block.nodes if node.mem_id not in inside]
            piece = Piece(
                hash_of(f"{is_heading} {element.tag} {name}"), hash_of(text), hash_of(rest)
            )
            yield piece, replace(block, text=rest, nodes=others)


def without_pieces(block: HtmlBlock, is_heading: bool, known: frozenset[int]) -> HtmlBlock:
    for piece, rest in pieces_of(block, is_heading):
        if key_of(piece.style, piece.text) in known:
            return rest
    return block


def _outermost(node: LexborNode, far_end: LexborNode, block: HtmlBlock) -> LexborNode | None:
    """The largest inline element around the node that is short, and less than the block."""
    if (parent := node.parent) is None or parent.mem_id == block.element.mem_id:
        return None
    found, longest = None, min(_LONGEST, len(block.text) - 1)
    shared = {block.element.mem_id, *(each.mem_id for each in _ancestors(far_end))}
    for parent in _ancestors(node):
        if parent.mem_id in shared or len(tidy(parent.text())) > longest:
            break
        found = parent
    return found


def _ancestors(node: LexborNode) -> Iterator[LexborNode]:
    for _ in range(_DEEPEST):
        if (parent := node.parent) is None:
            return
        yield (node := parent)
