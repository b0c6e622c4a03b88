"""Compares with a state that has a page's lines, made by an earlier reader, but not its body."""

import re
from collections import Counter
from unicodedata import normalize

from crawlproj.antenna.checking.baseline import Baseline
from crawlproj.antenna.checking.copies import Copy
from crawlproj.antenna.checking.lines import Line, lines_in, without
from crawlproj.antenna.content.model import Content
from crawlproj.documents.document import Document
from crawlproj.documents.parse import TooCostlyError, parse
from crawlproj.documents.regions import Regions, role_of

_NOT_A_LETTER, _DIGITS = re.compile(r"[\W_]+"), re.compile(r"\d+")
_UNSEEN = frozenset(
    """-comment audio canvas datalist head iframe noembed noscript rp rt script style svg template
    video""".split()
)


def as_read_now(baseline: Baseline, copy: Copy, new: Content, *, is_selected: bool) -> Content:
    """The stored version in today's lines. What the earlier reader passed over counts as seen."""
    if new.kind == "feed":
        kept = _entries_seen(baseline, new)
        old = _content(baseline, kept, [])
        old.aliases = [new.aliases[line.number] for line in kept] if new.aliases else []
        return old
    if not baseline.kind == new.kind == "html":
        keys = dict(zip(new.lines, new.keys, strict=True)) if new.kind != "binary" else {}
        same = [keys.get(*pair) for pair in zip(baseline.lines, baseline.keys, strict=True)]
        return Content(baseline.kind, baseline.lines, same)
    if copy.frames and not baseline.lines:
        return new
    visible, everything = _pieces(copy.page, is_selected=is_selected)
    stored = "".join(map(_letters, baseline.lines))
    unseen = [piece for piece in dict.fromkeys(visible) if piece not in stored]
    keys_seen, stored_words = set(baseline.keys), _DIGITS.sub("", stored)

    def is_new(line: Line) -> bool:
        text = _letters(line.text)
        pieces = [piece for piece in unseen if piece in text]
        if line.number in new.masked:
            pieces = [piece for piece in pieces if _DIGITS.sub("", piece) not in stored_words]
        return line.key not in keys_seen and bool(pieces)

    texts, keys_now = ("".join(visible), "".join(everything)), set(new.keys)
    noisy = [*(new.lines[at] for at in new.masked), *(each.text for each in new.set_aside)]
    noisy_words = {_DIGITS.sub("", _letters(text)) for text in noisy}
    gone = [
        Line(line, key, "", 0)
        for line, key in zip(baseline.lines, baseline.keys, strict=True)
        if key not in keys_now
        and _DIGITS.sub("", _letters(line)) not in noisy_words
        and not any(all(_letters(cell) in text for cell in line.split(" | ")) for text in texts)
    ]
    old = _content(baseline, [line for line in lines_in(new) if not is_new(line)], gone)
    old.set_aside = new.set_aside
    old.masked = {
        at: new.masked[number] for at, number in _numbers(old, new) if number in new.masked
    }
    return old


def _numbers(old: Content, new: Content) -> list[tuple[int, int]]:
    numbers = {key: number for number, key in enumerate(new.keys)}
    return [(at, numbers[key]) for at, key in enumerate(old.keys) if key in numbers]


def _entries_seen(baseline: Baseline, new: Content) -> list[Line]:
    """An entry whose key has changed form is matched by its title, the oldest entry first."""
    seen, present = set(baseline.past), set(new.keys)
    stored = zip(baseline.lines, baseline.keys, strict=True)
    titles = Counter(_letters(line) for line, key in stored if key not in present)
    kept = []
    for line in reversed(lines_in(new)):
        if line.key in seen:
            kept.append(line)
        elif titles[title := _letters(line.text)]:
            titles[title] -= 1
            kept.append(line)
    return kept


def _content(baseline: Baseline, kept: list[Line], gone: list[Line]) -> Content:
    lines = kept + gone
    texts, keys = [line.text for line in lines], [line.key for line in lines]
    return Content(baseline.kind, texts, keys, places=[line.place for line in lines])


def _pieces(page: Document, *, is_selected: bool) -> tuple[list[str], list[str]]:
    """The text nodes that the earlier reader took, and all of them."""
    try:
        tree = parse(page.text)
    except TooCostlyError:
        return [text := _letters(page.text)], [text]
    title = tree.css_first("title")
    regions = Regions(tree, title.text() if title else "")
    visible, everything = [], []
    waiting = [(tree.body, True)] if tree.body else []
    while waiting:
        node, is_taken = waiting.pop()
        if (tag := node.tag or "") == "-text":
            if text := _letters(node.text_content or ""):
                everything.append(text)
                visible += [text] * is_taken
        elif tag not in _UNSEEN:
            if is_taken and not is_selected and tag != "body":
                role = role_of(tag, attributes := node.attributes)
                is_taken = not (
                    regions.is_dropped(node, role) or regions.is_hidden(node, attributes)
                )
            waiting += [(child, is_taken) for child in reversed([*node.iter(include_text=True)])]
    return visible or everything, everything


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", normalize("NFKC", text))


def unread_lines(baseline: Baseline, new: Content, told: list[Line]) -> list[Line]:
    """The lines of which the stored version cannot say whether they are new."""
    if not baseline.kind == new.kind == "html":
        return []
    stored = "".join(map(_letters, baseline.lines))
    stored_words = _DIGITS.sub("", stored)

    def is_stored(line: Line) -> bool:
        cells = map(_letters, line.text.split(" | "))
        if line.number in new.masked:
            return all(_DIGITS.sub("", cell) in stored_words for cell in cells)
        return all(cell in stored for cell in cells)

    return [line for line in without(lines_in(new), told) if not is_stored(line)]
