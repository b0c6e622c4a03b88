"""Pages whose text is at another address: meta refreshes and frames."""

import re
from typing import NamedTuple
from zoneinfo import ZoneInfo

from crawlproj.documents.document import Document
from crawlproj.documents.readers import BUILT_IN
from crawlproj.utils import times
from crawlproj.web.links import scan_html
from crawlproj.web.urls import normalize, without_credentials

_HINT = re.compile(r"<i?frame\b|http-equiv\s*+=\s*+[\"']?refresh", re.I)
_FRAMES = frozenset({("frame", "src"), ("iframe", "src")})
_MOST_FRAMES = 20


class Elsewhere(NamedTuple):
    refresh: str = ""
    frames: tuple[str, ...] = ()


def look_elsewhere(reply: Document) -> Elsewhere:
    if not reply.is_html or not _HINT.search(reply.text):
        return Elsewhere()
    text, encoding = reply.decoded
    found = scan_html(text, reply.url, encoding, elements=_FRAMES, fragments=False)
    refresh = found.refresh
    if refresh and refresh.delay == 0 and refresh.url not in (None, normalize(reply.url)):
        return Elsewhere(refresh=without_credentials(refresh.url or ""))
    links = found.links
    # An iframe in a page that has text of its own is only an embed.
    if links and all(link.element == "iframe" for link in links) and _has_text(reply):
        return Elsewhere()
    frames = dict.fromkeys(without_credentials(link.url) for link in links)
    return Elsewhere(frames=tuple(frames)[:_MOST_FRAMES])


def _has_text(reply: Document) -> bool:
    from crawlproj.antenna.content.reading import content_of  # slow to import

    content = content_of(reply, BUILT_IN, times.now(), ZoneInfo("UTC"), "", "")
    # A frame's own address is a line too.
    return any(
        line != " ".join(f"<{each}>" for each in content.targets.get(number, ()))
        for number, line in enumerate(content.lines)
    )
