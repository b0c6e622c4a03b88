"""The best place to cut a passage that is too long."""

import re

import regex

_CLOSERS = "」』）】〕〉》］｝”’\"')\\]*"
_NO_ABBREVIATION = (
    r"(?<!\b[A-Za-z])(?<!\b(?:Mr|Ms|Dr|St|No|vs|cf))(?<!\b(?:Mrs|Fig))(?<!^\d)(?<!^\d\d)"
)
_WIDE_END = rf"(?=[^。．｡！？!?{_CLOSERS}])"


def _last(pattern: str) -> re.Pattern[str]:
    """Each pattern looks at the character after the cut, so a match ends before the last one."""
    return re.compile(rf".*(?:{pattern})", re.DOTALL | re.MULTILINE)


_LINE = _last(r"(?=\n)")
_WORD = _last(r"\S(?=[^\S\xa0])")
_PROSE = (
    _LINE,
    _last(
        # A quotation that と or って follows is inside its sentence.
        rf"(?:[。｡！？]|．(?!\d)|(?<=[^\x00-\x7f])[!?])(?:[{_CLOSERS}]{{1,4}}(?![とっ]))?{_WIDE_END}"
        rf"|(?:{_NO_ABBREVIATION}\.|[!?])[{_CLOSERS}]{{0,4}}(?=\s)(?!\s[a-z])"
    ),
    _last(rf"[。｡！？][{_CLOSERS}]{{0,4}}{_WIDE_END}|{_NO_ABBREVIATION}[.!?](?=\s)"),
    _last(rf"[、，､；：](?!\d)[{_CLOSERS}]{{0,4}}{_WIDE_END}|[,;:](?=\s)"),
    _WORD,
    # Japanese has no blanks, but a word mostly begins where hiragana ends.
    _last(r"[ぁ-ん・](?=[ァ-ヶ一-鿿A-Za-z「（])"),
)
_LEVELS = {
    "code": (_LINE, _WORD),
    "table": (_LINE, _last(r"\S(?=\t)| \|(?= )"), *_PROSE[1:]),
}
_LINK = re.compile(r"(?<!\\)\[(?:\\.|[^\[\]\\\n])*+\]\([^\s()]*+\)|\\[^\w\s]")
_CHARACTER = regex.compile(r"\X")
# These never join a neighbour of their own kind.
_SIMPLE_PAIR = re.compile(r"[ -~ぁ-んァ-ヶ一-鿿]{2}")
_BLANKS = re.compile(r"\s*")


def best_break(ahead: str, room: int, full_room: int, kind: str, has_links: bool) -> int:
    """How much of `ahead`, which is longer than `room`, to take: from 1 to `room` characters.

    The piece after it will have `full_room`.
    """
    has_links = has_links and ("](" in ahead or "\\" in ahead)
    masked = _LINK.sub(_mask, ahead) if has_links else ahead
    for text in (masked, ahead) if has_links else (ahead,):
        if length := _at_punctuation(text, room, full_room, kind):
            return length
        if text[room] != "\0":
            break
        if (link := text.rfind("\1", 0, room)) > 0:
            return link
    return _between_characters(ahead, room)


def _mask(found: re.Match[str]) -> str:
    return "\1".ljust(len(found[0]), "\0")


def _at_punctuation(text: str, room: int, full_room: int, kind: str) -> int:
    indent = len(text) - len(text.lstrip())
    short = 0
    for level in _LEVELS.get(kind, _PROSE):
        found = level.match(text, 0, room + 1)
        if not found or (length := found.end()) <= indent:
            continue
        # A scrap is not worth a chunk if what follows it has to be cut anyway.
        next_stop = length + 1 + full_room
        is_next_whole = len(text) <= next_stop or level.match(text, length + 1, next_stop + 1)
        if length >= room // 4 or is_next_whole:
            return length
        short = max(short, length)
    return short


def _between_characters(text: str, room: int) -> int:
    """A cut that splits no visible character, unless that character alone is too long."""
    if _SIMPLE_PAIR.match(text, room - 1):
        return room
    return room + 1 - len(_CHARACTER.findall(text[: room + 1])[-1]) or room


def after_blanks(text: str, start: int, stop: int) -> int:
    """Where the next piece begins. One that begins a line keeps its indentation."""
    found = _BLANKS.match(text, start, stop)
    end = found.end() if found else start
    return end if end == stop else text.rfind("\n", start, end) + 1 or end
