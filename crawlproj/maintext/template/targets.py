"""Tells where a block's links lead, since links with the same words may be different things."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawlproj.documents.outline import HtmlBlock
from crawlproj.web.urls import MalformedUrlError, resolve

_EXTENSIONS = """pdf doc docx xls xlsx xlsm ppt pptx odt ods odp rtf jtd csv epub zip lzh 7z tgz
    gz xz exe msi dmg mp3 mp4""".split()
_EXTENSION = f"(?i:{'|'.join(_EXTENSIONS)})"
_INITIALS = "".join(sorted({each[0] + each[0].upper() for each in _EXTENSIONS}))
_FILE = re.compile(rf"[^?#]*\.{_EXTENSION}(?:[?#]|$)")
# The look-ahead turns most full stops away at once.
_FILE_IN_MARKUP = re.compile(rf"\.(?=[{_INITIALS}]){_EXTENSION}(?=[?#&\"'>\s])")
# The words of links that lead through the site or act on the page, in their text or markup.
_TOOL = re.compile(
    r"(?<![a-z])(?:prev|previous|next|older|newer|up|back|top|home|pager|pagination|edit|history"
    r"|source|share|sharing|tweet|print|permalink|comments?|reply|tags?|category|author|alternate)"
    r"(?![a-z])|^\W*[前次](?:\W*$|[への頁]|ページ|記事)|戻る|もどる|編集|履歴|シェア|共有|ツイート"
    r"|印刷|コメント|返信",
    re.I,
)
_LONGEST_NAME = 200
_DEEPEST_IN_LINK = 4


def link_of(node: LexborNode) -> LexborNode | None:
    parent = node.parent
    for _ in range(_DEEPEST_IN_LINK):
        if parent is None or parent.tag == "a":
            return parent
        parent = parent.parent
    return None


def is_file(href: str) -> bool:
    return bool(_FILE.match(href))


def links_to_files(tree: LexborHTMLParser, html: str) -> bool:
    """One search of the markup spares most pages a look at each of their links."""
    extensions = sorted({each.lower() for each in _FILE_IN_MARKUP.findall(html)})
    selector = ", ".join(f'a[href*="{each}" i]' for each in extensions)
    links = tree.css(selector) if selector else ()
    return any(is_file((link.attrs.get("href") or "").strip()) for link in links)


def files_of(block: HtmlBlock, url: str) -> Iterator[str]:
    return _resolved((href for _, href in _links_of(block) if is_file(href)), url)


def targets_of(block: HtmlBlock, url: str) -> Iterator[str]:
    """The files and pages that it links to, but for those of tools such as Next, Edit and Share."""
    links = _links_of(block)
    hrefs = (href for link, href in links if is_file(href) or not _is_tool(link, href, block, url))
    return _resolved(hrefs, url)


def _links_of(block: HtmlBlock) -> list[tuple[LexborNode, str]]:
    links = {link.mem_id: link for node in block.nodes if (link := link_of(node)) is not None}
    return [(link, (link.attrs.get("href") or "").strip()) for link in links.values()]


def _resolved(hrefs: Iterable[str], url: str) -> Iterator[str]:
    for href in hrefs:
        with suppress(MalformedUrlError):
            yield resolve(url, href).partition("#")[0] if url else href


def _is_tool(link: LexborNode, href: str, block: HtmlBlock, url: str) -> bool:
    if not href or href.startswith(("#", "javascript:")) or "accesskey" in link.attrs:
        return True
    # A share button or a feedback form is told the address of this page.
    query, address = unquote(href.partition("?")[2]), unquote(url.partition("://")[2])
    if "://" in query or (address and address in query):
        return True
    names = (link.attrs.get("rel"), link.attrs.get("class"), block.element.attrs.get("class"))
    text = link.text(strip=True)
    return not any(map(str.isalpha, text)) or any(
        _TOOL.search(each[:_LONGEST_NAME]) for each in (text, *names) if each
    )
