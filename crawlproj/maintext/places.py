"""Where a node stands in its page's lists, tables, quotations and inline markup."""

from typing import NamedTuple

from selectolax.lexbor import LexborNode

_DEEPEST_SHOWN = 8
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_INLINE = ("a", "code", "kbd", "samp", "tt", "b", "strong", "em", "i")
_TELLING = frozenset(("li", "blockquote", "td", "th", "table", "figcaption", *_INLINE, *_HEADINGS))


class ListItem(NamedTuple):
    element: int
    # None in a list without numbers.
    number: int | None


class Style(NamedTuple):
    href: str | None = None
    code: bool = False
    strong: bool = False
    emphasis: bool = False


class Place(NamedTuple):
    # From the outside in: a list item, or None for a quotation.
    nesting: tuple[ListItem | None, ...] = ()
    heading: int = 0
    cell: LexborNode | None = None
    table: LexborNode | None = None
    in_caption: bool = False
    style: Style = Style()


class Places:
    """Looks at each element once, however many blocks lie below it."""

    def __init__(self) -> None:
        self._known: dict[int, Place] = {}
        self._numbers: dict[int, int] = {}

    def of(self, node: LexborNode | None) -> Place:
        unknown = []
        while node is not None and node.mem_id not in self._known:
            unknown.append(node)
            node = node.parent
        place = Place() if node is None else self._known[node.mem_id]
        for element in reversed(unknown):
            if element.tag in _TELLING:
                place = self._inside(element, place)
            self._known[element.mem_id] = place
        return place

    def _inside(self, element: LexborNode, outer: Place) -> Place:
        match tag := element.tag:
            case "li" | "blockquote" if len(outer.nesting) < _DEEPEST_SHOWN:
                item = ListItem(element.mem_id, self._number(element)) if tag == "li" else None
                return outer._replace(nesting=(*outer.nesting, item))
            case "td" | "th":
                return outer._replace(cell=element)
            case "table":
                return outer._replace(table=element, cell=None)
            case "figcaption":
                return outer._replace(in_caption=True)
            case _ if tag in _INLINE:
                return outer._replace(style=_styled(element, outer.style))
        return outer._replace(heading=_HEADINGS[tag]) if tag in _HEADINGS else outer

    def _number(self, item: LexborNode) -> int | None:
        parent = item.parent
        if parent is None or parent.tag != "ol":
            return None
        if item.mem_id not in self._numbers:
            start = parent.attrs.get("start") or ""
            items = (child.mem_id for child in parent.iter() if child.tag == "li")
            first = int(start) if start.isdecimal() and len(start) < 9 else 1
            self._numbers |= {each: number for number, each in enumerate(items, first)}
        return self._numbers[item.mem_id]


def _styled(element: LexborNode, style: Style) -> Style:
    match element.tag:
        case "a":
            return style._replace(href=element.attrs.get("href"))
        case "b" | "strong":
            return style._replace(strong=True)
        case "em" | "i":
            return style._replace(emphasis=True)
    return style._replace(code=True)
