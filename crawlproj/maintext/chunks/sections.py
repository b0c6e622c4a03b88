"""Divides a text at its headings and pages, and each such section into its parts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from crawlproj.maintext.chunks.markup import FENCE, closes
from crawlproj.maintext.marks import Mark


class Part(NamedTuple):
    """A heading, paragraph, table or piece of code: `text[start:stop]`."""

    kind: str
    start: int
    stop: int
    # What each piece of it must begin and end with: a table's header, or the fences of code.
    head: str = ""
    foot: str = ""
    # How many characters at its start are its own head. None are, in a table's later pages.
    own_head: int = 0


@dataclass
class Section:
    headings: tuple[str, ...] = ()
    anchor: str = ""
    parts: list[Part] = field(default_factory=list)


def sections(lines: list[str], marks: list[Mark], is_markdown: bool) -> Iterator[Section]:
    """A heading that only leads to a deeper one goes with that one's section."""
    above: list[Mark] = []
    section, page_anchor = Section(), ""
    for mark, part in _Parts(lines, is_markdown).of(marks):
        if mark and mark.kind == "page":
            yield section
            page_anchor = mark.anchor
            section = Section(section.headings, page_anchor or section.anchor)
        elif mark and mark.kind == "heading":
            leads_here = above and above[-1].number < mark.number
            if not (leads_here and all(each.kind == "heading" for each in section.parts)):
                yield section
                section = Section()
            above = [*(each for each in above if each.number < mark.number), mark]
            section.headings = tuple(each.title for each in above if each.title)
            anchors = (each.anchor for each in reversed(above))
            section.anchor = page_anchor or next(filter(None, anchors), "")
        if part:
            section.parts.append(part)
    yield section


class _Parts:
    """Cuts the lines of a text into parts, by its marks and its empty lines."""

    def __init__(self, lines: list[str], is_markdown: bool) -> None:
        self._lines = lines
        self._is_markdown = is_markdown
        self._starts = [0, *accumulate(len(line) + 1 for line in lines)]

    def of(self, marks: list[Mark]) -> Iterator[tuple[Mark | None, Part | None]]:
        """Every line with text is in one part. A mark comes with the part that it begins."""
        done, end = 0, len(self._lines)
        table: Mark | None = None
        for mark, following in pairwise([Mark("page", 0), *marks, Mark("page", end)]):
            limit = min(following.line, end)
            if mark.kind != "page":
                table = mark if mark.kind == "table" else None
            # A table can go on over several pages.
            owner = table or mark
            stop = done if owner.kind == "page" else min(owner.line + owner.lines, limit)
            yield mark, self._part(owner, done, stop) if stop > done else None
            yield from ((None, each) for each in self._paragraphs(max(done, stop), limit))
            done = max(done, limit)

    def _paragraphs(self, first: int, stop: int) -> Iterator[Part]:
        start = None
        for at in range(first, stop + 1):
            # In Markdown, a line of ">" alone parts the paragraphs of a quotation.
            if at < stop and self._lines[at].strip():
                start = at if start is None else start
                if not (self._is_markdown and not self._lines[at].strip("> ")):
                    continue
                yield Part("paragraph", self._starts[start], self._starts[at + 1] - 1)
            elif start is not None:
                yield Part("paragraph", self._starts[start], self._starts[at] - 1)
            start = None

    def _part(self, mark: Mark, first: int, stop: int) -> Part:
        lines, starts = self._lines, self._starts
        part = Part(mark.kind, starts[first], starts[stop] - 1)
        if mark.kind == "table" and 0 < mark.number < mark.lines:
            head = "\n".join(lines[mark.line : mark.line + mark.number]) + "\n"
            if first == mark.line:
                return part._replace(head=head, own_head=len(head))
            return part._replace(head=head) if first >= mark.line + mark.number else part
        fence = FENCE.match(lines[first]) if mark.kind == "code" and self._is_markdown else None
        if fence and stop - first > 2 and closes(last := lines[stop - 1], fence[2]):
            # The closing line has the margin without a list's marker.
            head = last[: last.index(fence[2])] + lines[first][fence.end(1) :] + "\n"
            return part._replace(head=head, foot="\n" + last, own_head=len(lines[first]) + 1)
        return part
