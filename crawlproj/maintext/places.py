"""Where a node stands in its page's lists, tables, quotations and inline markup."""

from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawlproj.documents.kinds import HEADINGS, tags_by_id

CONTAINERS = frozenset(("div", "section", "article", "li"))
_DEEPEST_SHOWN = 8
_INLINE = ("a", "code", "kbd", "samp", "tt", "b", "strong", "em", "i")
_PLAIN = CONTAINERS - {"li"}
_MEANINGFUL = tags_by_id(
    [*CONTAINERS, "blockquote", "td", "th", "table", "figcaption", *_INLINE, *HEADINGS]
)


class ListItem(NamedTuple):
    element: int
    # None in a list without numbers.
    number: int | None


class Style(NamedTuple):
    href: str | None = None
    code: bool = False
    strong: bool = False
    emphasis: bool = False
    struck: bool = False


class Place(NamedTuple):
    # From the outside in: a list item, or None for a quotation.
    nesting: tuple[ListItem | None, ...] = ()
    heading: int = 0
    cell: LexborNode | None = None
    table: LexborNode | None = None
    in_caption: bool = False
    style: Style = Style()


_OUTERMOST = Place()


class Places:
    """Looks at each element once, however many blocks lie below it."""

    def __init__(self) -> None:
        self._known: dict[int, Place] = {}
        self._numbers: dict[int, int] = {}
        # The plain boxes that were passed, each after those around it.
        self.containers: list[LexborNode] = []

    def of(self, node: LexborNode | None) -> Place:
        known, unknown, place = self._known, [], None
        while node is not None and (place := known.get(node.mem_id)) is None:
            unknown.append(node)
            node = node.parent
        if place is None:
            place = _OUTERMOST
        for element in reversed(unknown):
            if (tag := _MEANINGFUL.get(element.tag_id)) is not None:
                if tag in CONTAINERS:
                    self.containers.append(element)
                if tag not in _PLAIN:
                    place = self._inside(element, tag, place)
            known[element.mem_id] = place
        return place

    def _inside(self, element: LexborNode, tag: str, outer: Place) -> Place:
        nesting, heading, cell, table, in_caption, style = outer
        match tag:
            case "li" | "blockquote":
                if len(nesting) < _DEEPEST_SHOWN:
                    item = ListItem(element.mem_id, self._number(element)) if tag == "li" else None
                    nesting += (item,)
            case "td" | "th":
                cell = element
            case "table":
                table, cell = element, None
            case "figcaption":
                in_caption = True
            case _ if tag in _INLINE:
                style = _styled(element, style)
            case _:
                heading = HEADINGS[tag]
        return Place(nesting, heading, cell, table, in_caption, style)

    def _number(self, item: LexborNode) -> int | None:
        parent = item.parent
        if parent is None or parent.tag != "ol":
            return None
        if item.mem_id not in self._numbers:
            start = parent.attributes.get("start") or ""
            items = (child.mem_id for child in parent.iter() if child.tag == "li")
            first = int(start) if start.isdecimal() and len(start) < 9 else 1
            self._numbers |= {each: number for number, each in enumerate(items, first)}
        return self._numbers[item.mem_id]


def _styled(element: LexborNode, style: Style) -> Style:
    match element.tag:
        case "a":
            return style._replace(href=element.attributes.get("href"))
        case "b" | "strong":
            return style._replace(strong=True)
        case "em" | "i":
            return style._replace(emphasis=True)
    return style._replace(code=True)
