"""Blocks as GitHub-flavoured Markdown, in which the page's own text is never markup."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawlproj.documents.block import Block
from crawlproj.documents.boxes import Appearance
from crawlproj.documents.outline import HtmlBlock, tidy
from crawlproj.documents.patterns import lazy_pattern
from crawlproj.maintext.layout import Paragraph, Table, Written, are_neighbours_in_list, lay_out
from crawlproj.maintext.places import Place, Places, Style
from crawlproj.maintext.render import code_lines, without_controls
from crawlproj.web.urls import MalformedUrlError, is_http, resolve, without_credentials

_INLINE_MARKUP = lazy_pattern(r"[\\`*\[\]<~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|!$")
_BLOCK_MARKUP = lazy_pattern(r"^(?=[#>|]|[-+](?:\s|$)|[-=:][-=:|\s]*$)|^\d{1,9}(?=[.)](?:\s|$))")
_CLOSING_HASHES = lazy_pattern(r"(?<!\S)#+$")
_ENTITY_START = lazy_pattern(r"&(?=#?\w+;)")
# These go before anything is escaped: taken out later, they would let markup close up.
_INVISIBLE = lazy_pattern(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff]")
_UNSAFE_IN_LINK = lazy_pattern(r"[\s()<>\\|]")
_HEADING_TAG = lazy_pattern(r"h([1-6])\b")
_BACKTICKS = lazy_pattern(r"`+")
_LANGUAGE = lazy_pattern(r"(?:^|\s)(?:language|lang|highlight)-(?!default|none)([\w+#-]+)")
# A link around many paragraphs is written for each. Past this many characters, only text is.
_MOST_IN_TARGETS = 8_000_000


class _Run(NamedTuple):
    """A stretch of a line with the markup that is written for it."""

    target: str
    # "`", one to three stars, or nothing.
    mark: str
    text: str
    is_struck: bool = False


def markdown(
    blocks: list[HtmlBlock],
    base_url: str,
    *,
    links: bool = True,
    written: list[Written] | None = None,
) -> str:
    """Without `links`, a link's text is kept and its target is dropped.

    `written` is told where each part stands.
    """
    return _Writer(base_url, links).write(blocks, written)


def block_markdown(block: Block) -> str:
    if block.kind == "code":
        return "\n".join(_fenced(block.text, ""))
    text = _INVISIBLE.sub("", block.text)
    if block.kind == "heading":
        return _heading(heading_level(block), _escape_inline(tidy(text)))
    lines = (escape(without_controls(line).strip()) for line in text.strip().splitlines())
    return {"item": "- ", "quote": "> "}.get(block.kind, "") + "  \n".join(lines)


def table_markdown(rows: list[list[str]]) -> str:
    """The first row is the header."""
    cells = [[_escape_inline(tidy(_INVISIBLE.sub("", cell))) for cell in row] for row in rows]
    return "\n".join(_table_lines(cells))


def _table_lines(escaped: list[list[str]]) -> list[str]:
    rows = [[cell.replace("|", r"\|") for cell in row] for row in escaped]
    width = max(map(len, rows))
    head = rows[0] + [""] * (width - len(rows[0]))
    return [f"| {' | '.join(row)} |" for row in (head, ["---"] * width, *rows[1:])]


def heading_level(heading: Block) -> int:
    named = _HEADING_TAG.match(heading.path[-1]) if heading.path else None
    return int(named[1]) if named else min(len(heading.headings) or 1, 6)


def _fenced(code: str, language: str) -> list[str]:
    lines = code_lines(code)
    fence = _fence("\n".join(lines), 3)
    return [fence + language, *lines, fence]


def _heading(level: int, escaped: str) -> str:
    return "#" * level + " " + _CLOSING_HASHES.sub(r"\\\g<0>", escaped)


def escape(line: str) -> str:
    return _escape_start(_escape_inline(line))


def _escape_inline(text: str) -> str:
    return _INLINE_MARKUP.sub(r"\\\g<0>", text)


def _escape_start(line: str) -> str:
    return _BLOCK_MARKUP.sub(r"\g<0>\\", line, count=1)


class _Writer:
    def __init__(self, base_url: str, links: bool) -> None:
        self._base_url = base_url
        self._places = Places()
        self._room_for_targets = _MOST_IN_TARGETS if links else 0

    def write(self, blocks: list[HtmlBlock], written: list[Written] | None) -> str:
        lines: list[str] = []
        before: Place | None = None
        for part in lay_out(blocks, self._places):
            body = self._table(part) if isinstance(part, Table) else self._paragraph(part)
            if not body:
                continue
            first, others = _margins(before, part.place)
            if before is not None and _needs_empty_line(before, part.place):
                lines.append(_shared_margin(before, part.place))
            if written is not None:
                written.append(Written(part, len(lines), len(body)))
            head, *tail = body
            lines += [first + head, *(others + line if line else others.rstrip() for line in tail)]
            before = part.place
        return "\n".join(lines)

    def _paragraph(self, paragraph: Paragraph) -> list[str]:
        block, place = paragraph
        if block.preformatted:
            return _fenced(block.text, _language(block.element))
        lines = self._lines(block)
        if lines and place.heading:
            return [_heading(place.heading, " ".join(lines))]
        return "  \n".join(map(_escape_start, lines)).splitlines()

    def _table(self, table: Table) -> list[str]:
        return _table_lines(
            [
                [" ".join(line for block in cell for line in self._lines(block)) for cell in row]
                for row in table.rows
            ]
        )

    def _lines(self, block: HtmlBlock) -> list[str]:
        lines = []
        for is_break, nodes in groupby(block.nodes, lambda node: node.tag == "br"):
            if not is_break:
                links = groupby(self._runs(nodes, block.appearance), lambda run: run.target)
                lines.append(tidy("".join(_linked(target, runs) for target, runs in links)))
        return [line for line in lines if line]

    def _runs(self, nodes: Iterable[LexborNode], appearance: Appearance) -> Iterator[_Run]:
        last = _Run("", "", "")
        for href, group in groupby(self._styled(nodes, appearance), lambda pair: pair[0].href):
            target = self._target(href)
            for style, text in group:
                mark = _mark(style, text)
                # Two runs of stars that touch would be read as one.
                touches = target == last.target and last.text[-1:].strip() and text[:1].strip()
                if touches and "*" in mark and "*" in last.mark and mark != last.mark:
                    mark = ""
                yield (last := _Run(target, mark, text, style.struck))

    def _style(self, node: LexborNode, struck: set[int]) -> Style:
        style = self._places.of(node.parent).style
        return style._replace(struck=True) if struck and node.mem_id in struck else style

    def _styled(
        self, nodes: Iterable[LexborNode], appearance: Appearance
    ) -> list[tuple[Style, str]]:
        styles, texts = [], [""]
        for style, run in groupby(nodes, lambda node: self._style(node, appearance.struck)):
            text = _INVISIBLE.sub("", "".join(map(appearance.text_of, run)))
            if not text:
                continue
            # Markup between them would hide from tidy() a line wrapped inside a Japanese sentence.
            before, after = texts[-1].rstrip(), text.lstrip()
            gap = texts[-1][len(before) :] + text[: len(text) - len(after)]
            if before and after and " " not in tidy(before[-1] + gap + after[0]):
                texts[-1], text = before, after
            styles.append(style)
            texts.append(text)
        return list(zip(styles, texts[1:], strict=True))

    def _target(self, href: str | None) -> str:
        if href is None or self._room_for_targets <= 0:
            return ""
        try:
            url = resolve(self._base_url or href, href)
        except MalformedUrlError:
            return ""
        if not is_http(url) and not url.startswith("mailto:"):
            return ""
        self._room_for_targets -= len(url)
        target = _UNSAFE_IN_LINK.sub(
            lambda found: f"%{ord(found[0]):02X}", without_credentials(url)
        )
        return _ENTITY_START.sub(r"\\&", target)


def _mark(style: Style, text: str) -> str:
    if style.code:
        return "`"
    core = text.strip()
    # Beside punctuation a star may not count as a mark, above all in text without blanks.
    is_safe = core[:1].isalnum() and core[-1:].isalnum()
    return "*" * (2 * style.strong + style.emphasis) if is_safe else ""


def _linked(target: str, runs: Iterable[_Run]) -> str:
    written = ""
    for is_struck, group in groupby(runs, lambda run: run.is_struck):
        text = _joined(group, is_in_link=bool(target))
        written += _struck(text) if is_struck else text
    return _wrapped(written, "[", f"]({target})") if target else written


def _joined(runs: Iterable[_Run], is_in_link: bool) -> str:
    # Runs with one mark are joined first: apart, each may be harmless where the whole is not.
    marks = groupby(runs, lambda run: run.mark)
    texts = [(mark, "".join(run.text for run in group)) for mark, group in marks]
    if is_in_link and any(mark == "`" and "]:" in text for mark, text in texts):
        # Code cannot be escaped, and "[`a]: b`](c)" would be the definition of a link.
        texts = [("", "".join(text for _, text in texts))]
    return "".join(_marked(mark, text) for mark, text in texts)


def _struck(written: str) -> str:
    """Beside punctuation, tildes count as a mark only with a blank on their other side."""
    core = written.strip()
    return _wrapped(
        written, "~~" if core[:1].isalnum() else " ~~", "~~" if core[-1:].isalnum() else "~~ "
    )


def _marked(mark: str, text: str) -> str:
    if mark == "`":
        fence, room = _fence(text, 1), " " if "`" in text else ""
        return _wrapped(text, fence + room, room + fence)
    return _wrapped(_escape_inline(text), mark, mark)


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
            and (found := _LANGUAGE.search(node.attributes.get("class") or ""))
        ):
            return found[1]
    return ""


def _needs_empty_line(before: Place, place: Place) -> bool:
    if not are_neighbours_in_list(before, place):
        return True
    # A list that starts at another number than 1 cannot interrupt a paragraph.
    depth = len(before.nesting)
    inner = place.nesting[depth:] if place.nesting[:depth] == before.nesting else ()
    return bool(inner and inner[0] and inner[0].number not in (None, 1))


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
