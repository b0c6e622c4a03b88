"""Code as it would be typed, without what a highlighter puts around it."""

import re
from itertools import islice, pairwise

from selectolax.lexbor import LexborNode

from crawlproj.documents.kinds import BOX, BREAK, KINDS_BY_ID, PRE
from crawlproj.documents.nearby import class_of, first_children, first_elements
from crawlproj.documents.patterns import lazy_pattern

COPY_LABELS = frozenset(
    spelling
    for label in """copy|copied|copied!|copy code|copy to clipboard|copy snippet|content_copy|コピー
        |コピーする|コードをコピー|コードをコピーする|コピーしました|クリップボードにコピー|复制|复制代码
        |複製|복사|kopieren|copier|copiar""".split("|")
    for spelling in (case(label.strip()) for case in (str, str.capitalize, str.title, str.upper))
) | {"Copy to Clipboard"}
_COPY_NAME = lazy_pattern(r"copy(?!right)|clipboard|hljs-button", re.I)
_GUTTER_NAME = lazy_pattern(
    r"line-?_?(?:nos?|num(?:ber)?s?)(?![a-z])|gutter|numbering"
    r"|(?<![a-z])(?:lnt?|lnr|gl|(?:blob|crayon|highlighter)-nums?)(?![a-z])",
    re.I,
)
# A highlighter that writes no classes still keeps its numbers out of what is copied.
_UNSELECTABLE = lazy_pattern(r"user-select\s*+:\s*+none")
_NUMBERS = lazy_pattern(r"\s*+\d[\d\s]*+[.:|]?\s*+")
_NEAREST = 3
_TABLE_PARTS = ("table", "tbody", "tr")


def code_text(root: LexborNode) -> tuple[str, list[LexborNode]]:
    """The text of a <pre> or of a table of lines, and the nodes that it comes from."""
    pieces: list[str] = []
    nodes: list[LexborNode] = []
    # The open elements, each with whether it is a line of its own.
    above: list[tuple[LexborNode, bool]] = []
    has_table = root.tag in ("table", "td")
    starts_line = True
    node = root.first_child
    while True:
        if node is None:
            if not above:
                break
            node, is_line = above.pop()
            if is_line and pieces and (not starts_line or _is_empty_line(node)):
                pieces.append("\n")
                starts_line = True
        elif (text := node.text_content) is not None:
            if not (
                (starts_line and _NUMBERS.fullmatch(text) and _is_in_gutter(above))
                or (text in COPY_LABELS and is_copy_button(node))
                or (has_table and _is_between_lines(node, text))
            ):
                nodes.append(node)
                pieces.append(text)
                starts_line = text[-1:] == "\n"
        elif (known := KINDS_BY_ID.get(node.tag_id)) is None:
            above.append((node, False))
            node = node.first_child
            continue
        else:
            kind, tag = known
            has_table |= tag == "table"
            # Highlighters make each line a <div> or a table row, an empty one too.
            is_line = kind in (BOX, PRE) and tag != "td"
            if kind == BREAK:
                nodes.append(node)
            if kind == BREAK or (is_line and not starts_line):
                pieces.append("\n")
                starts_line = True
            if kind <= PRE and tag != "button":
                above.append((node, is_line))
                node = node.first_child
                continue
        node = node.next
    lines = "".join(pieces).replace("\xa0", " ").split("\n")
    return "\n".join(map(str.rstrip, lines)).strip("\n"), nodes


def _is_empty_line(line: LexborNode) -> bool:
    if line.tag != "tr" or (cell := line.last_child) is None:
        return False
    return cell.tag == "td" and all(
        each.first_child is None and not each.text_content for each in cell.iter(include_text=True)
    )


def _is_between_lines(node: LexborNode, text: str) -> bool:
    """Whether it is the indentation of the markup."""
    if not text.isspace() or (parent := node.parent) is None:
        return False
    beside = (each.tag for each in (node.prev, node.next) if each is not None)
    return parent.tag in _TABLE_PARTS or "div" in beside


def _is_in_gutter(above: list[tuple[LexborNode, bool]]) -> bool:
    for element, _ in reversed(above[-_NEAREST:]):
        # Prism gives the name to the whole listing.
        if element.tag != "code" and _is_named_gutter(element):
            return not any(
                (each.text_content or "").strip(" \n\xa00123456789.:|")
                for each in islice(element.traverse(include_text=True), 12)
            )
    return False


def _is_named_gutter(element: LexborNode) -> bool:
    get = element.attributes.get
    return bool(_GUTTER_NAME.search(get("class") or "") or _UNSELECTABLE.search(get("style") or ""))


def is_gutter(box: LexborNode, text: str) -> bool:
    """Whether a block is line numbers, in a box or a cell of their own beside a <pre>."""
    if not _NUMBERS.fullmatch(text):
        return False
    gutter = box.parent if box.tag == "li" else box
    if gutter is None or gutter.tag == "td":
        return False
    beside = (each for each in first_children(gutter.parent, 8) if each.mem_id != box.mem_id)
    if any(each.tag == "pre" for each in beside) and _is_named_gutter(gutter):
        return True
    return box.tag == "pre" and _counts_up(text.split()) and _is_in_cell_before_code(box)


def _is_in_cell_before_code(pre: LexborNode) -> bool:
    cell = pre.parent
    if cell is not None and cell.tag != "td":
        cell = cell.parent
    cells = first_children(cell.parent, 3) if cell is not None and cell.tag == "td" else []
    return (
        len(cells) == 2
        and cell is not None
        and cells[0].mem_id == cell.mem_id
        and any(each.tag == "pre" for each in first_elements(cells[1], 4))
        # A table of inputs and results has more rows, and no such names.
        and (
            any(map(_is_named_gutter, first_elements(cells[0], 5))) or _is_only_row(cells[0].parent)
        )
    )


def _is_only_row(row: LexborNode | None) -> bool:
    return row is not None and len(first_children(row.parent, 2)) == 1


def numbered_code(table: LexborNode) -> LexborNode | None:
    """The element with the code, if the table is numbered lines."""
    row = next((each for each in first_elements(table, 3) if each.tag == "tr"), None)
    cells = first_children(row, 3)
    if len(cells) != 2 or not _is_named_gutter(cells[0]):
        return None
    gutter, code = cells
    inside = first_elements(code, 4)
    if not any("code" in class_of(each) for each in inside):
        return None
    if any(each.tag == "table" for each in first_elements(gutter, 50)):
        return None
    numbers = gutter.text(separator=" ").split()
    if not (_counts_up(numbers) if numbers else "data-line-number" in gutter.attributes):
        return None
    if not _is_only_row(row):
        return table
    return next((each for each in inside if each.tag == "pre"), code)


def _counts_up(numbers: list[str]) -> bool:
    return all(each.isdecimal() and len(each) < 9 for each in numbers) and all(
        int(first) < int(second) for first, second in pairwise(numbers)
    )


def is_copy_button(label: LexborNode) -> bool:
    """The word alone is not enough: it is also the name of a function, and of a menu's entry."""
    element = label.parent
    for _ in range(_NEAREST):
        if element is None or element.tag in ("code", "pre", "p", "body"):
            break
        get = element.attributes.get
        if element.tag == "button" or get("role") == "button":
            return True
        if _COPY_NAME.search(get("class") or "") and len(first_elements(element, 8)) < 8:
            return True
        element = element.parent
    return False
