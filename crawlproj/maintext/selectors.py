"""Cuts a tree down by the user's CSS selectors."""

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from crawlproj.documents.kinds import BOX, BREAK, KINDS, PRE


def check(selector: str) -> None:
    try:
        if not selector.strip():
            raise SelectolaxError
        LexborHTMLParser("<p>").css(selector)
    except (SelectolaxError, UnicodeError):
        raise ValueError(f"{selector!r} is not a CSS selector") from None


def overrule(tree: LexborHTMLParser, select: str | None, drop: str | None) -> tuple[str, ...]:
    """Leaves in the body what is selected and not dropped. Names the selectors without a match."""
    body = tree.body
    # Both are matched first, since either may rest on what the other removes.
    selected = _outermost(tree, select) if select else []
    selected = [node for node in selected if node.text().strip() or node.css_first("img[alt]")]
    dropped = _outermost(tree, drop) if drop else []
    if body is not None:
        unwanted = dropped + (_all_but(selected, body) if selected else [])
        for node in selected:
            if KINDS.get(node.tag) not in (BOX, PRE, BREAK):
                node.insert_after(tree.create_node("br"))
        for node in unwanted:
            for part in list(node.iter(include_text=True)) if node.tag == "body" else [node]:
                part.decompose(recursive=False)
    results = (("select", select, selected), ("drop", drop, dropped))
    return tuple(name for name, selector, nodes in results if selector and not nodes)


def _outermost(tree: LexborHTMLParser, selector: str) -> list[LexborNode]:
    body = tree.body
    if body is None:
        return []
    found = {node.mem_id: node for node in tree.css(selector)}
    if any(node.tag in ("html", "body") for node in found.values()):
        return [body]
    # Whether an element lies in the body with no match at or above it.
    is_free = {body.mem_id: True}
    outermost = []
    for node in found.values():
        chain, above = [], node.parent
        while above is not None and above.mem_id not in is_free and above.mem_id not in found:
            chain.append(above.mem_id)
            above = above.parent
        answer = above is not None and is_free.get(above.mem_id, False)
        is_free |= dict.fromkeys(chain, answer)
        if answer:
            outermost.append(node)
    return outermost


def _all_but(selected: list[LexborNode], body: LexborNode) -> list[LexborNode]:
    wanted = {node.mem_id for node in selected}
    if body.mem_id in wanted:
        return []
    around = {body.mem_id: body}
    for node in selected:
        above = node.parent
        while above is not None and above.mem_id not in around:
            around[above.mem_id] = above
            above = above.parent
    return [
        child
        for parent in around.values()
        for child in parent.iter(include_text=True)
        if child.mem_id not in wanted and child.mem_id not in around
    ]
