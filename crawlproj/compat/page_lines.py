"""The released functions that read a page's lines, over today's reader."""

from datetime import datetime
from zoneinfo import ZoneInfo

from selectolax.lexbor import LexborNode

from crawlproj.antenna.content.line import Line
from crawlproj.antenna.content.masking import set_forms
from crawlproj.antenna.content.pages.elements import ElementTree
from crawlproj.antenna.content.pages.walking import lines_in
from crawlproj.documents.regions import Regions


def lines_of(root: LexborNode, blocks: Regions | None) -> list[str]:
    """Without `blocks`, the site's frame is read too."""
    return [line.text for line in lines_in(ElementTree(root), whole=blocks is None).lines]


def without_noise(lines: list[str], now: datetime, zone: ZoneInfo) -> list[tuple[str, str]]:
    """Each line that is more than noise, with the form in which it is compared."""
    found = [Line(text, text) for text in lines if text]
    set_forms(found, now, zone)
    return [(line.text, line.form) for line in found if line.form]
