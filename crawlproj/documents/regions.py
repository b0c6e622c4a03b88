"""Judges by an element's markup whether it is the page's own content or the site's frame."""

import re
from enum import Enum, auto
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawlproj.documents.block import Region
from crawlproj.documents.kinds import HEADINGS
from crawlproj.documents.patterns import lazy_pattern


class Role(Enum):
    CONTENT = auto()
    SIDE = auto()
    # Named like a side block, but themes name their wrappers so too: "sidebar-right".
    LIKELY_SIDE = auto()
    RANKING = auto()
    # Noise if it holds no more than a number or a time.
    COUNTER = auto()
    CLOCK = auto()
    HEADER = auto()
    # An <aside> that is a part of the text.
    NOTE = auto()


_MAIN = 'main, [role="main"], #main, #content, .entry-content'
FOOTER = "footer, [role=contentinfo], #footer, .footer"
_SIDE_WORDS = frozenset(
    """ad ads adv advert adverts advertisement advertising adsense adsbygoogle adbox adslot adarea
    sponsor sponsors sponsored banner banners bnr affiliate koukoku sidebar sidemenu sidenav nav
    navi navbar navigation gnav gnavi globalnav breadcrumb breadcrumbs related recommend
    recommended recommendations outbrain taboola blogroll tagcloud cookie consent""".split()
)
_SIDE_NAMES = frozenset({"side", "pr", "side-bar", "side-menu", "side-column", "widget-area"})
_RANKING_WORDS = frozenset({"ranking", "rankings", "popular", "trending"})
_NOTE_WORDS = frozenset(
    "note notice alert warning callout admonition footnote announcement emergency news".split()
)
_WRAPPER_WORDS = frozenset(
    "has with without no not is layout page main content category tag free policy recipe".split()
)
_COUNTER_NAME = lazy_pattern(
    r"(?:(?:access|hit|visit|visitor|view|page|site|web)s?-?count(?:er)?|counter|(?:post-|page-?)views)"
)
_CLOCK_NAME = lazy_pattern(
    r"(?:clock|today|timeago|(?:current|server|today|todays)-?(?:date|time))"
)
_HEADER_NAME = lazy_pattern(r"(?:(?:site|global)-)?(?:header|masthead|top-?bar)(?:-date)?")
_WORD = lazy_pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# A generated name such as "css-1ad4x" may spell anything.
_GENERATED = lazy_pattern(r"\d[a-zA-Z]+\d|^(?:css|sc|jsx|svelte)-|^pr-\d|[a-z]\d+[a-wyz]")
_HIDING_STYLE = lazy_pattern(r"display\s*+:\s*+none|visibility\s*+:\s*+hidden", re.I)
_ABOUT_RANKING = lazy_pattern(
    r"ranking|popular|trending|best|top \d|chart|ランキング|順位|人気", re.I
)
_LONGEST_NAMES = 300


class Regions:
    """Where one page has its main part, its frame and its hidden elements."""

    def __init__(self, tree: LexborHTMLParser, title: str) -> None:
        mains = tree.css(_MAIN)
        self.has_main = bool(mains)
        self._mains = {node.mem_id for node in mains}
        self._footers = {node.mem_id for node in tree.css(FOOTER)}
        self._around_main = _with_ancestors(mains)
        headings = tree.css("h1")
        self._around_text = _with_ancestors([] if mains else headings + tree.css("article"))
        subject = title + (headings[0].text() if headings else "")
        self._is_ranking_page = bool(_ABOUT_RANKING.search(subject))

    def region_of(self, node: LexborNode, outer: Region) -> Region:
        if node.mem_id in self._mains:
            return "main"
        role = role_of(node.tag or "", node.attributes)
        # An article has a header and a footer of its own.
        is_edge = role is Role.HEADER or node.mem_id in self._footers
        is_edge &= outer != "main" and node.mem_id not in self._around_text
        return "frame" if is_edge or self.is_dropped(node, role) else outer

    def is_dropped(self, node: LexborNode, role: Role) -> bool:
        if role is Role.SIDE:
            return node.mem_id not in self._around_main
        if role is Role.LIKELY_SIDE or (role is Role.RANKING and not self._is_ranking_page):
            return node.mem_id not in self._around_main and node.mem_id not in self._around_text
        return False

    def is_hidden(self, node: LexborNode, attributes: dict[str, str | None]) -> bool:
        # Some pages hide all until a script has run, and a closed tab is one click away.
        return (
            hides(attributes)
            and node.mem_id not in self._around_main
            and attributes.get("role") != "tabpanel"
            and attributes.get("hidden") != "until-found"
        )


def hides(attributes: dict[str, str | None]) -> bool:
    style = attributes.get("style")
    return "hidden" in attributes or bool(style and _HIDING_STYLE.search(style))


def role_of(tag: str, attributes: dict[str, str | None]) -> Role:
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}"
    # The id of a heading or a section is made of its words: "related-work".
    if tag in HEADINGS or tag == "section":
        names = attributes.get("class") or ""
    role = _role_of_names(names[:_LONGEST_NAMES])
    is_side = tag in ("nav", "aside") or attributes.get("role") in ("navigation", "complementary")
    if is_side and role is not Role.NOTE:
        return Role.SIDE
    return Role.HEADER if tag == "header" and role is Role.CONTENT else role


@lru_cache(maxsize=4096)
def _role_of_names(names: str) -> Role:
    roles = {_role_of_name(name) for name in names.split() if not _GENERATED.search(name)}
    order = (Role.SIDE, Role.NOTE, Role.RANKING, Role.LIKELY_SIDE, Role.COUNTER, Role.CLOCK)
    role = next((each for each in (*order, Role.HEADER) if each in roles), Role.CONTENT)
    return Role.NOTE if Role.NOTE in roles and "banner" in names else role


def words_in_name(name: str) -> list[str]:
    """The words of a class or an id, in lower case: "mainNav-item" has three."""
    return [word.lower() for word in _WORD.findall(name)]


def _role_of_name(written: str) -> Role:
    words = words_in_name(written)
    name = "-".join(words)
    if name in _SIDE_WORDS or name in _SIDE_NAMES:
        return Role.SIDE
    for pattern, role in (
        (_COUNTER_NAME, Role.COUNTER),
        (_CLOCK_NAME, Role.CLOCK),
        (_HEADER_NAME, Role.HEADER),
    ):
        if pattern.fullmatch(name):
            return role
    if not _WRAPPER_WORDS.isdisjoint(words):
        return Role.CONTENT
    if not _RANKING_WORDS.isdisjoint(words):
        return Role.RANKING
    if not _NOTE_WORDS.isdisjoint(words):
        return Role.NOTE
    return Role.CONTENT if _SIDE_WORDS.isdisjoint(words) else Role.LIKELY_SIDE


def _with_ancestors(nodes: list[LexborNode]) -> set[int]:
    found: set[int] = set()
    for start in nodes:
        node: LexborNode | None = start
        while node is not None and node.mem_id not in found:
            found.add(node.mem_id)
            node = node.parent
    return found
