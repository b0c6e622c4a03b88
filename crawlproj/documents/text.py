"""The readers for plain text and Markdown."""

import re
from collections.abc import Iterator
from itertools import takewhile

from crawlproj.documents.block import Block
from crawlproj.documents.builder import BlockBuilder
from crawlproj.documents.contents import Contents
from crawlproj.documents.document import Document
from crawlproj.documents.patterns import lazy_pattern

_FRONT_MATTER = lazy_pattern(r"---\n((?:\w[\w-]*+:.*+\n(?:[ -] .*+\n)*+)++)---\n")
_FIELD = lazy_pattern(r"^(title|description|author|date|lang):(.*)", re.MULTILINE)
_FENCE = lazy_pattern(r" *+(`{3,}+(?!.*`)|~{3,})")
_HEADING = lazy_pattern(r" {0,3}(#{1,6})[ \t]+(.*)")
_UNDERLINE = lazy_pattern(r" {0,3}(=+|-+)")
_RULE = lazy_pattern(r" {0,3}([-*_])(?: *+\1){2,}+")
_ITEM = lazy_pattern(r"( *+)(?:[-+*]|(\d{1,9})[.)]) +(.*)")
_TABLE_RULE = lazy_pattern(r"(?=.*\|)(?=.*-)[-:| ]++")
_CELL_END = lazy_pattern(r"(?<!\\)\|")
_INLINE = lazy_pattern(
    r"`(?P<code>[^`]++)`|\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|!?\[(?P<link>[^][]*+)\]\([^()]*+\)|\*\*(?P<strong>[^*\s][^*]*+)\*\*"
    r"|(?<![\w*])\*(?P<emphasis>[^*\s][^*]*+)\*"
)


def read_text(document: Document) -> list[Block]:
    """An empty line ends a paragraph."""
    lines = "\n".join(map(str.rstrip, document.text.splitlines()))
    return [Block(text) for text in re.split(r"\n\n+", lines.strip("\n")) if text]


def read_markdown(document: Document) -> Contents:
    """The common blocks and inline marks. Whatever else the file holds stays as it was typed."""
    text = "\n".join(map(str.rstrip, document.text.expandtabs(4).splitlines())) + "\n"
    front = _FRONT_MATTER.match(text)
    said = {name: value.strip(" \"'") for name, value in _FIELD.findall(front[1] if front else "")}
    date = re.match(r"\d{4}-\d\d-\d\d", said.get("date", ""))
    parser = _Parser()
    parser.parse(iter(text[front.end() if front else 0 :].split("\n")))
    return Contents(
        parser.builder.blocks,
        title=said.get("title") or None,
        description=said.get("description") or None,
        author=said.get("author") or None,
        published=date[0] if date else None,
        language=said.get("lang") or None,
    )


class _Parser:
    def __init__(self) -> None:
        self.builder = BlockBuilder()
        # The lines of the block that is still open.
        self._lines: list[str] = []

    def parse(self, lines: Iterator[str]) -> None:
        for line in lines:
            has_one_line = len(self._lines) == 1 and not _ITEM.match(self._lines[0])
            if fence := _FENCE.match(line):
                self._end_block()
                self.builder.paragraph("\n".join(_code(lines, fence[1])), "code")
            elif has_one_line and _UNDERLINE.fullmatch(line):
                self.builder.heading(_plain(self._lines.pop()), 1 if "=" in line else 2)
            elif has_one_line and _TABLE_RULE.fullmatch(line):
                self.builder.table(map(_cells, [self._lines.pop(), *takewhile(bool, lines)]))
            elif heading := _HEADING.match(line):
                self._end_block()
                self.builder.heading(_plain(re.sub(" #+$", "", heading[2])), len(heading[1]))
            elif not line or _RULE.fullmatch(line):
                self._end_block()
            else:
                if _ITEM.match(line):
                    self._end_block()
                self._lines.append(line)
        self._end_block()

    def _end_block(self) -> None:
        lines, self._lines = self._lines, []
        if lines and (item := _ITEM.match(lines[0])):
            text = _plain("\n".join([item[3], *lines[1:]]))
            self.builder.item(text, len(item[1]), int(item[2]) if item[2] else None)
        elif lines and lines[0].startswith(">"):
            self.builder.paragraph(_plain("\n".join(x.lstrip("> ") for x in lines)), "quote")
        elif all(line.startswith("    ") for line in lines):
            self.builder.paragraph("\n".join(line[4:] for line in lines), "code")
        else:
            self.builder.paragraph(_plain("\n".join(lines)))


def _code(lines: Iterator[str], fence: str) -> Iterator[str]:
    return takewhile(lambda line: not line.lstrip().startswith(fence), lines)


def _cells(line: str) -> list[str]:
    return [_plain(cell) for cell in _CELL_END.split(line.strip().removeprefix("|"))]


def _plain(text: str) -> str:
    def inside(found: re.Match[str]) -> str:
        inner = found[found.lastgroup or 0]
        return inner if found.lastgroup in ("code", "escaped") else _plain(inner)

    return _INLINE.sub(inside, text)
