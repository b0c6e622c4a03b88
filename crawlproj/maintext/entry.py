"""Tells the page's own entry from its comments, its side bars and the entries of a list."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode

from crawlproj.documents.kinds import HEADINGS
from crawlproj.documents.nearby import first_elements
from crawlproj.documents.regions import words_in_name

_DEEPEST = 60
_LARGEST_HEAD = 40
_SHORTEST_TITLE = 5
_OTHERS_WORDS = frozenset(
    """comment comments commentlist respond reply replies trackback trackbacks pingback review
    reviews testimonial testimonials answer answers sidebar side sub related recent latest popular
    ranking recommend recommended trending teaser prev previous next pager nav navigation menu
    calendar slide slider carousel complementary contentinfo""".split()
)
# A box named "has-comments" or "category-reviews" is none of those.
_MODIFIERS = ("has-", "no-", "with-", "category-", "tag-")
_ABOUT_ENTRY = re.compile(r"^(?:author|tag|category) |/(?:author|tag|category)s?/[^/]+/?$")
_OTHERS_ITEMS = ("Comment", "Comments", "Review", "Answer", "ListItem", "Organization", "WebSite")


class Entry:
    """The part of a page that its headline heads."""

    def __init__(self, headline: LexborNode | None) -> None:
        self._headline = headline
        self._around = {each.mem_id for each in _outwards(headline)}
        self._is_others: dict[int, bool] = {}

    def owns(self, node: LexborNode) -> bool:
        for element in _outwards(node):
            if (key := element.mem_id) in self._around or element.tag == "body":
                return True
            if key not in self._is_others:
                self._is_others[key] = _is_others(element)
            if self._is_others[key]:
                return False
        return False

    def scope(self) -> LexborNode | None:
        """The widest <main> or <article> around the headline."""
        around = (each for each in _outwards(self._headline) if each.tag in ("main", "article"))
        return next(reversed(list(around)), None)

    def texts_beside(self, count: int, *, forwards: bool) -> list[LexborNode]:
        """The text nodes on one side of the headline, the nearest first."""
        if self._headline is None:
            return []
        return list(islice(_texts_from(self._headline, forwards), count))


def _outwards(node: LexborNode | None) -> Iterator[LexborNode]:
    for _ in range(_DEEPEST):
        if node is None:
            return
        if node.is_element_node:
            yield node
        node = node.parent


def _texts_from(node: LexborNode, forwards: bool) -> Iterator[LexborNode]:
    for _ in range(300):
        if (beside := node.next if forwards else node.prev) is None:
            if (parent := node.parent) is None or parent.tag == "body":
                return
            node = parent
            continue
        node = beside
        while node.tag not in ("script", "style", "svg") and (
            child := node.first_child if forwards else node.last_child
        ):
            node = child
        if (node.text_content or "").strip():
            yield node


def _is_others(element: LexborNode) -> bool:
    tag, get = element.tag, element.attributes.get
    names = f"{get('class') or ''} {get('id') or ''} {get('role') or ''}"
    if tag in ("nav", "blockquote") or _names_others(names[:300]):
        return True
    if tag == "aside" and not re.search("meta|byline", names):
        return True
    if (get("itemtype") or "").endswith(_OTHERS_ITEMS) and get("itemprop") != "author":
        return True
    if tag == "footer" or get("id") == "footer":
        # An entry's footer lies within the entry.
        is_inner = any(each.tag in ("article", "main") for each in _outwards(element))
        return not is_inner and not re.search("entry|post|article", names)
    return tag not in ("span", "time", "p") and _leads_to_another(element)


@lru_cache(maxsize=1024)
def _names_others(names: str) -> bool:
    plain = " ".join(name for name in names.split() if not name.startswith(_MODIFIERS))
    words = set(words_in_name(plain))
    return not words.isdisjoint(_OTHERS_WORDS)


def _leads_to_another(box: LexborNode) -> bool:
    """Whether the box has a title of its own that is a link, as an entry in a list has."""
    elements = first_elements(box, _LARGEST_HEAD)
    for heading in (each for each in elements if each.tag in HEADINGS):
        near = (*islice(_outwards(heading), 4), *first_elements(heading, 3))
        return any(_is_link_to_entry(each, 1) for each in near)
    if box.tag in ("li", "tr", "dl", "article"):
        return any(_is_link_to_entry(each, _SHORTEST_TITLE) for each in elements)
    return False


def _is_link_to_entry(element: LexborNode, shortest: int) -> bool:
    if element.tag != "a":
        return False
    get = element.attributes.get
    href = get("href") or "#"
    if href.startswith("#") or _ABOUT_ENTRY.search(f"{get('rel')} {href}"):
        return False
    # The date itself is often a link to the entry.
    return sum(map(str.isalpha, element.text()[:100])) >= shortest and not any(
        each.tag == "time" and each.text().strip() == element.text().strip()
        for each in first_elements(element, 3)
    )
