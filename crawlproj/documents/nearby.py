"""Short looks around an element, whose cost does not grow with the page."""

from itertools import islice

from selectolax.lexbor import LexborNode


def first_elements(root: LexborNode, most: int) -> list[LexborNode]:
    """In document order, beginning with the root."""
    return list(islice((each for each in root.traverse() if each.is_element_node), most))


def first_children(parent: LexborNode | None, most: int) -> list[LexborNode]:
    if parent is None:
        return []
    return list(islice((each for each in parent.iter() if each.is_element_node), most))


def class_of(element: LexborNode) -> str:
    return element.attributes.get("class") or ""
