"""Blocks as GitHub-flavoured Markdown, in which the page's own text is never markup."""

import re
from collections.abc import Iterable
from itertools import groupby

from selectolax.lexbor import LexborNode

from crawlproj.documents.block import Block
from crawlproj.documents.outline import HtmlBlock, tidy
from crawlproj.maintext.layout import Paragraph, Table, are_neighbours_in_list, lay_out
from crawlproj.maintext.places import Place, Places, Style
from crawlproj.web.urls import MalformedUrlError, is_http, resolve, without_credentials

_INLINE_MARKUP = re.compile(r"[\\`*\[\]<~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|!$")
_BLOCK_MARKUP = re.compile(r"^(?=[#>|]|[-+](?:\s|$)|[-=][-=\s]*$)|^\d{1,9}(?=[.)](?:\s|$))")
_UNSAFE_IN_LINK = re.compile(r"[\s()<>\\|]")
_BACKTICKS = re.compile(r"`+")
_LANGUAGE = re.compile(r"(?:^|\s)(?:language|lang|highlight)-(?!default|none)([\w+#-]+)")


def markdown(blocks: list[HtmlBlock], base_url: str) -> str:
    return _Writer(base_url).write(blocks)


def block_markdown(block: Block) -> str:
    if block.kind == "code":
        return "\n".join([fence := _fence(block.text, 3), block.text, fence])
    if block.kind == "heading":
        return f"{'#' * min(len(block.headings) or 1, 6)} {_escape_inline(tidy(block.text))}"
    lines = (escape(line.strip()) for line in block.text.splitlines())
    return {"item": "- ", "quote": "> "}.get(block.kind, "") + "  \n".join(lines)


def escape(line: str) -> str:
    return _escape_start(_escape_inline(line))


def _escape_inline(text: str) -> str:
    return _INLINE_MARKUP.sub(r"\\\g<0>", text)


def _escape_start(line: str) -> str:
    return _BLOCK_MARKUP.sub(r"\g<0>\\", line, count=1)


class _Writer:
    def __init__(self, base_url: str) -> None:
        self._base_url = base_url
        self._places = Places()

    def write(self, blocks: list[HtmlBlock]) -> str:
        lines: list[str] = []
        before: Place | None = None
        for part in lay_out(blocks, self._places):
            first, others = _margins(before, part.place)
            if before is not None and not are_neighbours_in_list(before, part.place):
                lines.append(_shared_margin(before, part.place))
            head, *tail = self._table(part) if isinstance(part, Table) else self._paragraph(part)
            lines += [first + head, *(others + line if line else others.rstrip() for line in tail)]
            before = part.place
        return "\n".join(lines)

    def _paragraph(self, paragraph: Paragraph) -> list[str]:
        block, place = paragraph
        if block.preformatted:
            fence = _fence(block.text, 3)
            return [fence + _language(block.element), *block.text.split("\n"), fence]
        lines = self._lines(block)
        if place.heading:
            return [f"{'#' * place.heading} {' '.join(lines)}"]
        return "  \n".join(map(_escape_start, lines)).split("\n")

    def _table(self, table: Table) -> list[str]:
        rows = [
            [
                " ".join(line for block in cell for line in self._lines(block)).replace("|", r"\|")
                for cell in row
            ]
            for row in table.rows
        ]
        width = max(map(len, rows))
        head = rows[0] + [""] * (width - len(rows[0]))
        return [f"| {' | '.join(row)} |" for row in (head, ["---"] * width, *rows[1:])]

    def _lines(self, block: HtmlBlock) -> list[str]:
        lines = []
        for is_break, nodes in groupby(block.nodes, lambda node: node.tag == "br"):
            if not is_break:
                marked = [(style.href, _marked(style, text)) for style, text in self._runs(nodes)]
                links = groupby(marked, lambda pair: pair[0])
                line = "".join(
                    self._linked(href, "".join(text for _, text in run)) for href, run in links
                )
                lines.append(tidy(line))
        return [line for line in lines if line]

    def _runs(self, nodes: Iterable[LexborNode]) -> list[tuple[Style, str]]:
        styles, texts = [], [""]
        for style, run in groupby(nodes, lambda node: self._places.of(node.parent).style):
            text = "".join(node.text_content or "" for node in run)
            # Markup between them would hide from tidy() a line wrapped inside a Japanese sentence.
            before, after = texts[-1].rstrip(), text.lstrip()
            gap = texts[-1][len(before) :] + text[: len(text) - len(after)]
            if before and after and " " not in tidy(before[-1] + gap + after[0]):
                texts[-1], text = before, after
            styles.append(style)
            texts.append(text)
        return list(zip(styles, texts[1:], strict=True))

    def _linked(self, href: str | None, text: str) -> str:
        try:
            url = "" if href is None else resolve(self._base_url or href, href)
        except MalformedUrlError:
            url = ""
        if not is_http(url) and not url.startswith("mailto:"):
            return text
        target = _UNSAFE_IN_LINK.sub(
            lambda found: f"%{ord(found[0]):02X}", without_credentials(url)
        )
        return _wrapped(text, "[", f"]({target})")


def _marked(style: Style, text: str) -> str:
    if style.code:
        fence, room = _fence(text, 1), " " if "`" in text else ""
        return _wrapped(text, fence + room, room + fence)
    text = _escape_inline(text)
    core = text.strip()
    # Beside punctuation a star may not count as a mark, above all in text without blanks.
    is_safe = core[:1].isalnum() and core[-1:].isalnum()
    stars = "*" * (2 * style.strong + style.emphasis) if is_safe else ""
    return _wrapped(text, stars, stars)


def _wrapped(text: str, opening: str, closing: str) -> str:
    """With the text's outer blanks left outside."""
    core = text.strip()
    return text.replace(core, opening + core + closing, 1) if core and opening else text


def _fence(code: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in _BACKTICKS.findall(code))])


def _language(element: LexborNode) -> str:
    wrapper = element.parent
    for node in (element.first_child, element, wrapper, wrapper and wrapper.parent):
        if (
            node is not None
            and node.is_element_node
            and (found := _LANGUAGE.search(node.attrs.get("class") or ""))
        ):
            return found[1]
    return ""


def _margins(before: Place | None, place: Place) -> tuple[str, str]:
    """What stands before a part's first line, and before its others."""
    first = others = ""
    for item in place.nesting:
        mark = "> " if item is None else "- " if item.number is None else f"{item.number}. "
        indent = mark if item is None else " " * len(mark)
        first += indent if before and item in before.nesting else mark
        others += indent
    return first, others


def _shared_margin(before: Place, place: Place) -> str:
    """The empty line between two parts, which must not end a quotation that holds both."""
    shared = []
    for outer, inner in zip(before.nesting, place.nesting, strict=False):
        if outer != inner:
            break
        shared.append(inner)
    return _margins(place, Place(tuple(shared)))[1].rstrip()
