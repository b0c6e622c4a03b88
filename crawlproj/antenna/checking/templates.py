"""What two answers agree on in a line that differs between them."""

import re
from difflib import SequenceMatcher

import regex

_TOKEN = regex.compile(
    r"\d+(?:[.,:]\d+)++(?![A-Za-z])|\p{Han}+|\p{Hiragana}+|[\p{Katakana}ー]+"
    r"|[^\W_\p{Han}\p{Hiragana}\p{Katakana}]+|\S"
)
# The time to align two lines grows with the square of their length.
_MOST_ALIGNED = 400
_LABEL_ENDS = frozenset(":：|｜。】]")
_SHORTEST_TOKEN = 6
_CLASSES = re.compile(r"(?P<hex>[0-9a-f]*\d[0-9a-f]*)|(?P<lower>[a-z]+)|(?P<mixed>[A-Za-z0-9]+)")

# A word that must be there, or a number of words that may be anything; 0 is any number of them.
Template = list[str | int]


def template_of(first: str, second: str) -> Template:
    one, other = _TOKEN.findall(first), _TOKEN.findall(second)
    head = _shared(one, other)
    tail = _shared(one[head:][::-1], other[head:][::-1])
    start, end = one[:head], one[len(one) - tail :]
    inner, other_inner = one[head : len(one) - tail], other[head : len(other) - tail]
    middle = _aligned(inner, other_inner)
    template: Template = [*start, *middle, *end]
    if 2 * _words(template) >= max(_words(one), _words(other)):
        return template
    # Two unrelated sentences share a word by chance, but not a label or a phrase.
    while start and _words(start) < 3 and start[-1] not in _LABEL_ENDS:
        start.pop()
    is_labelled = _words(end) >= 3 or not _LABEL_ENDS.isdisjoint(end[:-1])
    return [*start, 0, *(end if is_labelled else [])]


def fits(text: str, template: Template) -> bool:
    tokens = _TOKEN.findall(text)
    # As in matching a glob, only the last open gap need be tried further.
    at = index = 0
    gap: tuple[int, int] | None = None
    while at < len(tokens) or index < len(template):
        part = template[index] if index < len(template) else None
        size = part if isinstance(part, int) else 1
        if part == 0:
            index += 1
            gap = (index, at)
        elif at + size <= len(tokens) and (isinstance(part, int) or part == tokens[at]):
            at, index = at + size, index + 1
        elif gap and gap[1] < len(tokens):
            index, at = gap = (gap[0], gap[1] + 1)
        else:
            return False
    return True


def differs_by_tokens(text: str, first: str, second: str) -> bool:
    """Whether `text` differs from two samples only where they do, by codes of the same form."""
    lines = [_TOKEN.findall(each) for each in (text, first, second)]
    if len(set(map(len, lines))) > 1:
        return False
    return all(
        own == one if one == other else _form(own) == _form(one) == _form(other) is not None
        for own, one, other in zip(*lines, strict=True)
    )


def has_words(template: Template) -> bool:
    return _words(template) > 0


def _form(token: str) -> tuple[str | None, int] | None:
    found = _CLASSES.fullmatch(token) if len(token) >= _SHORTEST_TOKEN else None
    return (found.lastgroup, len(token)) if found else None


def _aligned(one: list[str], other: list[str]) -> Template:
    if max(len(one), len(other)) <= _MOST_ALIGNED:
        template: Template = []
        for action, a, b, c, d in SequenceMatcher(None, one, other, autojunk=False).get_opcodes():
            template += one[a:b] if action == "equal" else [b - a if b - a == d - c else 0]
        return template
    if len(one) == len(other):
        return [a if a == b else 1 for a, b in zip(one, other, strict=True)]
    # Too long to align: whatever both have must be there.
    known = set(other)
    return [0, *(part for token in one if token in known for part in (token, 0))]


def _shared(one: list[str], other: list[str]) -> int:
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _words(parts: Template | list[str]) -> int:
    return sum(isinstance(part, str) and part[0].isalnum() for part in parts)
