"""Whether a challenge, a waiting room or a default page stands where the page was."""

import re

from crawlproj.antenna.content.model import Content, Reason

# An outage notice is no longer than this.
_LONGEST_NOTICE = 1200
# With this share of its text left, a page or its frame is still there.
_SURVIVING = 0.25
# A page without a site frame counts as replaced only if it was this much longer before.
_MUCH_LONGER, _SUBSTANTIAL = 3, 300
_OWN_FRAME = 5
_TITLE_PARTS = re.compile(r"[|｜:：·]| [-–—] ")


def is_replacement(old: Content | None, new: Content) -> bool:
    """Both are read without SELECT and DROP. Words decide only where the evidence is weak."""
    hint, frame = new.looks_like_outage, _frame(new)
    if old is None:
        return hint and not frame
    if new.kind in ("binary", "feed") or _size(new.lines) > _LONGEST_NOTICE or not old.lines:
        return False
    texts, old_frame = {*new.lines, *(each.text for each in new.set_aside)}, _frame(old)
    if _survives(old.lines, texts) or _survives(old_frame, texts):
        return False
    if not new.lines:
        return hint or new.needs_javascript or bool(old_frame) or new.title != old.title
    if old.kind != "html":
        return new.kind == "html" or (hint and _is_much_longer(old, new))
    if new.is_announcement:
        return False
    if new.title == old.title and (old.title or hint):
        return hint and (bool(old_frame) or _is_much_longer(old, new))
    if hint:
        return True
    # Without an outage's words, it is a replacement only if nothing of the page or site is left.
    has_trace = not texts.isdisjoint(old.lines) or bool(_names(old.title) & _names(new.title))
    if has_trace or len(frame) >= _OWN_FRAME:
        return False
    return bool(old_frame) or (bool(old.title) and _is_much_longer(old, new))


def has_vanished(old: Content, new: Content) -> bool:
    return not _survives(old.lines, set(new.lines))


def is_intact(old: Content, new: Content) -> bool:
    texts = {*new.lines, *_frame(new)}
    return _survives(old.lines, texts) or _survives(_frame(old), texts)


def _names(title: str) -> set[str]:
    return set(filter(None, map(str.strip, _TITLE_PARTS.split(title))))


def _frame(content: Content) -> list[str]:
    return [each.text for each in content.set_aside if each.reason == Reason.FRAME]


def _survives(lines: list[str], texts: set[str]) -> bool:
    return _size([line for line in lines if line in texts]) > _SURVIVING * _size(lines)


def _is_much_longer(old: Content, new: Content) -> bool:
    return _size(old.lines) >= max(_MUCH_LONGER * _size(new.lines), _SUBSTANTIAL)


def _size(lines: list[str]) -> int:
    """In bytes, so that Japanese, which needs fewer characters, weighs the same."""
    return sum(len(line.encode(errors="replace")) for line in lines)
