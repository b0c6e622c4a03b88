"""Short looks around an element, whose cost does not grow with the page."""

from itertools import islice
from operator import attrgetter

from selectolax.lexbor import LexborNode

_is_element = attrgetter("is_element_node")


def first_elements(root: LexborNode, most: int) -> list[LexborNode]:
    """In document order, beginning with the root."""
    return list(islice(filter(_is_element, root.traverse()), most))


def first_children(parent: LexborNode | None, most: int) -> list[LexborNode]:
    if parent is None:
        return []
    return list(islice(filter(_is_element, parent.iter()), most))


def class_of(element: LexborNode) -> str:
    return element.attributes.get("class") or ""
