"""Corrects the share of linked text where an anchor was left open.

Read as HTML, XHTML's <a id="x"/> does not end, and all text up to the next link is inside it.
A reader sees plain text there.
"""

from selectolax.lexbor import LexborNode

from crawlproj.documents.outline import HtmlBlock
from crawlproj.maintext.blocks.arrays import Floats

# Few true links are so long, so only a page with such a block is looked into.
_LONG_LINK = 100
_MOST_TRIED = 5


def truly_linked(blocks: list[HtmlBlock], linked: Floats, length: Floats) -> Floats:
    anchors = _Anchors()
    suspects = (linked * length >= _LONG_LINK).nonzero()[0].tolist()
    tried = suspects[:: len(suspects) // _MOST_TRIED + 1]
    if not any(anchors.share(blocks[place]) for place in tried):
        return linked
    corrected = linked.copy()
    for place in linked.nonzero()[0].tolist():
        corrected[place] -= anchors.share(blocks[place])
    return corrected.clip(0).round(6)


class _Anchors:
    def __init__(self) -> None:
        self._known: dict[int, bool] = {}

    def share(self, block: HtmlBlock) -> float:
        """How much of the block is in an <a> that names a place and leads nowhere."""
        sizes = [len((node.text_content or "").strip()) for node in block.nodes]
        pairs = zip(block.nodes, sizes, strict=True)
        inside = sum(size for node, size in pairs if size and self._is_inside(node.parent))
        return inside / max(sum(sizes), 1)

    def _is_inside(self, node: LexborNode | None) -> bool:
        passed = []
        while node is not None and node.tag != "a" and node.mem_id not in self._known:
            passed.append(node.mem_id)
            node = node.parent
        if node is None:
            found = False
        elif node.tag == "a":
            names = node.attributes
            found = "href" not in names and ("id" in names or "name" in names)
        else:
            found = self._known[node.mem_id]
        self._known.update(dict.fromkeys(passed, found))
        return found
