"""Which attributes of a tag hold addresses, and the addresses as they are written."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from crawlproj.web.css import css_references
from crawlproj.web.markup import MOST_TOKENS, Interest, Tag, parse_tag
from crawlproj.web.refresh import parse_refresh
from crawlproj.web.resolver import LONGEST_CACHED
from crawlproj.web.robots import OWN_ROBOT, SEARCH_ROBOT
from crawlproj.web.srcset import srcset_urls
from crawlproj.web.urls import BLANKS

_URL_ATTRIBUTES = {
    "a": ("href", "xlink:href"),
    "area": ("href",),
    "audio": ("src",),
    "body": ("background",),
    "embed": ("src",),
    "frame": ("src",),
    "iframe": ("src",),
    "image": ("href", "xlink:href"),
    "img": ("src", "srcset"),
    "input": ("src",),
    "link": ("href", "imagesrcset"),
    "object": ("data",),
    "script": ("src",),
    "source": ("src", "srcset"),
    "table": ("background",),
    "td": ("background",),
    "th": ("background",),
    "tr": ("background",),
    "track": ("src",),
    "use": ("href", "xlink:href"),
    "video": ("src", "poster"),
}
_REFRESH = ("meta", "content")
_STYLE_BLOCK = ("style", "")
_ANY_STYLE_ATTRIBUTE = ("*", "style")

NAVIGATION = frozenset(
    {
        ("a", "href"),
        ("a", "xlink:href"),
        ("area", "href"),
        ("frame", "src"),
        ("iframe", "src"),
        _REFRESH,
    }
)
MENUS = frozenset({("option", "value")})
"""The entries of a drop-down menu whose values are addresses."""
KNOWN_ELEMENTS = frozenset(
    {(element, name) for element, names in _URL_ATTRIBUTES.items() for name in names}
    | {_REFRESH, _STYLE_BLOCK, _ANY_STYLE_ATTRIBUTE}
)
"""("*", "style") is the style attribute of every element; ("div", "style") also works."""
_LAZY_ATTRIBUTES = frozenset(
    f"data-{name}"
    for name in """src srcset lazy lazy-src lazy-srcset original original-set echo poster bg bgset
        bg-image bg-src background background-image""".split()
)
LAZY = frozenset(("*", name) for name in _LAZY_ATTRIBUTES)
"""What a script loads when it comes into view, if the value is an address."""
PREVIEWS = frozenset({("meta", "property")})
"""The image, video or sound that other sites show with a link to the page, such as og:image."""

_PREVIEW = re.compile(
    r"og:(?:image|video|audio)(?::(?:secure_)?url)?|twitter:image(?::src)?|msapplication-tileimage"
)
_META_NAMES = (
    *("robots", OWN_ROBOT, SEARCH_ROBOT),
    *("og:image", "og:video", "og:audio", "twitter:image", "msapplication-tileimage"),
)
# Hosts to connect to, and endpoints for programs, which need not answer a GET.
_NOT_FETCHED = frozenset(
    """preconnect dns-prefetch pingback webmention edituri https://api.w.org/ hub micropub microsub
    authorization_endpoint token_endpoint openid.server openid2.provider""".split()
)
_MEDIA_ELEMENTS = frozenset("img source iframe video audio embed script".split())
# The same attributes also hold colours, selectors, the ids of videos and templates.
_TEMPLATE_MARK = re.compile(r"[{}<>]|^#")
_ROOTED = re.compile(r"(?:https?://|\.{0,2}/)\S+", re.I)
_FILE_NAME = re.compile(
    r"[^?#]*[^?#\s]\.(?:jpe?g|a?png|gif|webp|avif|svg|bmp|ico|mp[34]|m4[av]|web[ma]|og[gv]|mov"
    r"|wav|s?html?|php|aspx?|jsp|cgi|pdf|js|css)(?:[?#]\S*)?",
    re.I,
)
# Unlike "Asia/Tokyo" or "1/2", these are addresses.
_MENU_ADDRESS = re.compile(
    r"(?:https?://|\.{0,2}/|\?\w+=)\S+|[^\s?#]+(?:/|\.(?:s?html?|php|aspx?|jsp|cgi|pdf))(?:[?#]\S*)?",
    re.I,
)
_NOTED_TAGS = ("base", "link", "meta")
_NOTED_ATTRIBUTES = frozenset("href rel hreflang name content http-equiv".split())


class TagReading(NamedTuple):
    """What one tag says, whichever page it is on."""

    tag: Tag
    hrefs: tuple[tuple[str, str, str, bool], ...]
    """(href, element, attribute, nofollow)"""
    anchors: tuple[str, ...]


@lru_cache(maxsize=32)
def interest_in(wanted: frozenset[tuple[str, str]], anchors: bool, fragments: bool) -> Interest:
    # Table cells are many and their backgrounds few, so those are looked for by attribute.
    by_attribute = {"style", "background", *_LAZY_ATTRIBUTES}
    elements = {element for element, name in wanted if name not in by_attribute}
    elements |= {"a", "base", "link", "meta"} | ({"image"} if "img" in elements else set())
    attributes = {name for _, name in wanted} & by_attribute | ({"id"} if anchors else set())
    return Interest(frozenset(elements), frozenset(attributes), _META_NAMES, fragments)


def read_tag(source: str, wanted: frozenset[tuple[str, str]]) -> TagReading:
    read = _read_repeated_tag if len(source) <= LONGEST_CACHED else _read_new_tag
    return read(source, wanted)


def _read_new_tag(source: str, wanted: frozenset[tuple[str, str]]) -> TagReading:
    tag = parse_tag(source)
    if tag.name == "image" and "src" in tag.attributes:
        # Outside SVG, the HTML parser takes <image> for <img>.
        tag = tag._replace(name="img")
    nofollow = "rel" in tag.attributes and "nofollow" in relations_of(tag)
    found = islice(_hrefs(tag, wanted), MOST_TOKENS + 1)
    hrefs = tuple((href, tag.name, name, nofollow) for name, href in found)
    anchors = (tag.attributes.get("id"), tag.attributes.get("name") if tag.name == "a" else None)
    # A reading is kept for every tag of the page, so it holds no more than is looked at again.
    noted = _NOTED_ATTRIBUTES.intersection(tag.attributes) if tag.name in _NOTED_TAGS else ()
    tag = Tag(tag.name, {name: tag.attributes[name] for name in noted}, "")
    return TagReading(tag, hrefs, tuple(filter(None, anchors)))


_read_repeated_tag = lru_cache(maxsize=4096)(_read_new_tag)


def _hrefs(tag: Tag, wanted: frozenset[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Each wanted reference of `tag`, as (attribute, href)."""
    for name, value in tag.attributes.items():
        if name == "style":
            if _ANY_STYLE_ATTRIBUTE in wanted or (tag.name, name) in wanted:
                yield from ((name, href) for _, href in css_references(value))
        elif (tag.name, name) in wanted and _is_used(tag, name):
            yield from ((name, href) for href in _attribute_hrefs(tag, name, value))
        elif name in _LAZY_ATTRIBUTES and ("*", name) in wanted:
            yield from ((name, href) for href in _lazy_hrefs(tag, name, value))
        elif name == "content" and wanted >= PREVIEWS and _is_preview(tag):
            yield name, value
    if tag.name == "style" and _STYLE_BLOCK in wanted:
        yield from (("", href) for _, href in css_references(tag.content))


def _is_used(tag: Tag, attribute: str) -> bool:
    match tag.name, attribute:
        case "meta", "content":
            return is_refresh(tag)
        case "meta", "property":  # it stands for PREVIEWS, whose address is the content
            return False
        case "option", "value":
            return bool(_MENU_ADDRESS.fullmatch(tag.attributes["value"].strip(BLANKS)))
        case "input", "src":
            return tag.attributes.get("type", "").lower() == "image"
        case "link", "href":
            relations = relations_of(tag)
            return not relations or not relations <= _NOT_FETCHED
        case _, "xlink:href" if "href" in tag.attributes:
            return False
    return True


def _attribute_hrefs(tag: Tag, attribute: str, value: str) -> Iterable[str]:
    if attribute.endswith("srcset"):
        return srcset_urls(value)
    if tag.name == "meta":
        refresh = parse_refresh(value)
        value = refresh[1] if refresh else ""
    # An empty link leads to its own page, but an empty source loads nothing.
    return [value] if value.strip(BLANKS) or tag.name in ("a", "area") else []


def _lazy_hrefs(tag: Tag, attribute: str, value: str) -> Iterator[str]:
    value = value.strip(BLANKS)
    if _TEMPLATE_MARK.search(value):
        return
    if "url(" in value:
        yield from (href for _, href in css_references(value))
        return
    for href in srcset_urls(value) if attribute.endswith("set") else [value]:
        if _FILE_NAME.fullmatch(href) or (tag.name in _MEDIA_ELEMENTS and _ROOTED.fullmatch(href)):
            yield href


def _is_preview(tag: Tag) -> bool:
    kind = tag.attributes.get("property") or tag.attributes.get("name", "")
    has_address = tag.name == "meta" and tag.attributes["content"].strip(BLANKS)
    return bool(has_address and _PREVIEW.fullmatch(kind.strip().lower()))


def relations_of(tag: Tag) -> set[str]:
    return set(tag.attributes.get("rel", "").lower().replace(",", " ").split())


def is_refresh(tag: Tag) -> bool:
    return tag.attributes.get("http-equiv", "").lower() == "refresh"
