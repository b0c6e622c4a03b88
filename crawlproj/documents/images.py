"""Images that stand for text: a character, a formula, a heading or a table cell."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawlproj.documents.blanks import tidy
from crawlproj.documents.formulas import bare_tex
from crawlproj.documents.nearby import first_children, first_elements
from crawlproj.documents.patterns import lazy_pattern

PICTURED = frozenset("h1 h2 h3 h4 h5 h6 td th dt caption summary".split())
_LONGEST_HEADING, _LONGEST_CELL = 100, 40
# In a table without headers, a longer text describes a photograph.
_LONGEST_SIGN = 12
# A family is eleven code points.
_LONGEST_CHARACTER = 12
_LONGEST_IN_WORD = 3
_LONGEST_NAMES = 200
# A heading or a cell with more elements than this is a layout, and not one picture.
_MOST_ELEMENTS = 8
_MEANINGFUL_NAME = lazy_pattern(
    r"(?P<gaiji>gaiji)|(?P<emoji>emoji|emoticon|smil(?:ey|ie))"
    r"|(?<![a-z])(?P<formula>math|tex|latex|equation|formula(?:inl|dsp))(?![a-z])"
)
# What a forum's writer typed to get the picture, and no reader sees: ":wink:".
_SHORTCODE = lazy_pattern(r":?[a-zA-Z][\w :+-]+", re.ASCII)
_TEX = lazy_pattern(r"\\[a-zA-Z]{2}|[\^_]\{")
_SAYS_NOTHING = lazy_pattern(
    r".*\.(?:gif|png|jpe?g|svg|webp)|spacer|blank|space|line|image|img|photo|picture|icon|\*"
    r"|画像|写真|イメージ|アイコン|スペーサー|空白",
    re.I,
)
_HOME = lazy_pattern(r"(?:https?://[^/]+/?|[./]*)(?:index\.\w+)?")


class Picture(NamedTuple):
    element: LexborNode
    text: str
    is_linked: bool


def inline_image_text(image: LexborNode) -> str:
    """The character or formula that the image draws. Empty for any other image."""
    attributes = image.attributes
    if not (alt := (attributes.get("alt") or "").strip()):
        return ""
    names = attributes.get("class")
    if names and (kind := _kind_by_name(names[:_LONGEST_NAMES])):
        return "" if kind == "emoji" and _SHORTCODE.fullmatch(alt) else bare_tex(alt)
    if len(alt) <= _LONGEST_CHARACTER and not alt.isascii() and _is_character(image, alt):
        return alt
    return bare_tex(alt) if ("\\" in alt or "{" in alt) and _is_tex(alt) else ""


@lru_cache(maxsize=1024)
def _kind_by_name(names: str) -> str | None:
    found = _MEANINGFUL_NAME.search(names)
    return found and found.lastgroup


def _is_tex(alt: str) -> bool:
    # Word processors leave a Windows path as the alternative text.
    return bool(_TEX.search(alt)) and ":\\" not in alt and not _SAYS_NOTHING.fullmatch(alt)


def _is_character(image: LexborNode, alt: str) -> bool:
    if _is_emoji(alt):
        return True
    before, after = (bool(_text_of(each).strip()) for each in (image.prev, image.next))
    if len(alt.rstrip("".join(filter(_is_modifier, alt)))) == 1:
        # A sign before a line is a bullet, and one after it an arrow.
        return (before and after) or (alt[0].isalnum() and (before or after))
    is_in_word = _text_of(image.prev)[-1:].isalnum() and _text_of(image.next)[:1].isalnum()
    return is_in_word and len(alt) <= _LONGEST_IN_WORD and not _SAYS_NOTHING.fullmatch(alt)


def _is_emoji(alt: str) -> bool:
    is_pictograph = "\U0001f000" <= alt[0] <= "\U0001faff" or "\ufe0f" in alt
    return is_pictograph and not any(map(str.isalpha, alt))


def _is_modifier(character: str) -> bool:
    return unicodedata.category(character) == "Mn"


def _text_of(node: LexborNode | None) -> str:
    """Of a neighbour. Another image counts as text, since a name may be two in a row."""
    if node is None:
        return ""
    return node.text_content or ((node.attributes.get("alt") or "") if node.tag == "img" else "")


def pictures_as_text(box: LexborNode, tag: str) -> list[Picture]:
    """What the images and icons say in a heading or a cell that has no text."""
    elements = first_elements(box, _MOST_ELEMENTS + 2)[1:]
    # A page may have one picture for each size of screen.
    labels = {text: each for each in elements if (text := tidy(_label(each)))}
    if not labels or len(elements) > _MOST_ELEMENTS:
        return []
    links = [each for each in (box.parent, *elements) if each is not None and each.tag == "a"]
    if tag in ("td", "th"):
        longest = _longest_in_cell(box)
    else:
        longest = 0 if _is_logo([box, *elements], links) else _LONGEST_HEADING
    return [
        Picture(each, f" {text}", bool(links))
        for text, each in labels.items()
        if len(text) <= longest and not (_SAYS_NOTHING.fullmatch(text) or _is_repeat(text, box))
    ]


def _is_repeat(label: str, box: LexborNode) -> bool:
    """Whether it is an icon that opens a row, before the same word: a sign for "Warning"."""
    if [each.mem_id for each in first_children(box.parent, 1)] != [box.mem_id]:
        return False
    cell = box.next
    if cell is not None and cell.is_empty_text_node:
        cell = cell.next
    if cell is None or cell.tag not in ("td", "th") or first_elements(cell, 4)[3:]:
        return False
    return tidy(cell.text()).casefold() == label.strip("[]").casefold()


def _label(element: LexborNode) -> str:
    if element.tag == "img":
        return element.attributes.get("alt") or ""
    if element.tag == "title":
        return element.text()
    if element.tag in ("svg", "i", "span"):
        return element.attributes.get("aria-label") or element.attributes.get("title") or ""
    return ""


def _is_logo(elements: list[LexborNode], links: list[LexborNode]) -> bool:
    names = (each.attributes.get(key) or "" for each in elements for key in ("class", "id", "src"))
    return any("logo" in name.lower() for name in names) or any(
        _HOME.fullmatch(link.attributes.get("href") or "#") for link in links
    )


def _longest_in_cell(cell: LexborNode) -> int:
    row = cell.parent
    cells = first_children(row, 2)
    # A cell that is alone in its row only places a picture on the page.
    if row is None or len(cells) < 2:
        return 0
    table = (row.parent and row.parent.parent) or row
    has_headers = any(each.tag in ("th", "thead") for each in (*cells, *first_elements(table, 8)))
    return _LONGEST_CELL if has_headers else _LONGEST_SIGN
