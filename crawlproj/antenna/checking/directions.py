"""Judges a number by the way in which it moves. Counters and ages rise, and countdowns fall."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from crawlproj.antenna.checking.lines import Line, lines_in
from crawlproj.antenna.content import words
from crawlproj.antenna.content.clocks import AGE
from crawlproj.antenna.content.model import Content, Reason

_NUMBER = re.compile(r"(\d{1,15}(?:,\d{3}){0,5}(?:\.\d{1,15})?)(k\b|m\b|万|千)?")
_FACTORS = {"k": 1e3, "m": 1e6, "万": 1e4, "千": 1e3, "": 1}
_DAY = 86400
_SECONDS = {
    "sec|秒": 1,
    "min|分": 60,
    "hour|hr|時間": 3600,
    "day|日": _DAY,
    "week|週": 7 * _DAY,
    "month|[かヶヵカケ]月": 30 * _DAY,
    "year|年": 365 * _DAY,
}
_SPANS = [(re.compile(rf"(\d{{1,4}}|\ban?) ?(?:{unit})"), n) for unit, n in _SECONDS.items()]
_NAMES_AN_EVENT = re.compile(r"(?:(?:last|latest|最終|最後|前回|直近).{1,40}|\D{2,40}: ?)")
_INTEGER = re.compile(r"(\d+(?:,\d{3})*)")
_CLOCK = re.compile(r"\d:\d\d|\d\.\d{3}|\d ?(?:秒|ms\b|s\b|sec)")
# A cache may give a count that is a little old.
_CLEAR_FALL = 0.9
# What a quantity may move between two requests. A random number jumps further.
_SMALL_STEP, _SMALL_SHARE = 2, 0.2
_LONGEST, _MOST_DIGITS = 300, 7


def moved_wrongly(old: Content, new: Content) -> list[tuple[Line, Line]]:
    """The earlier and the later text of lines that were wrongly taken for counters or times."""
    before = _masked(old)
    return [
        (before[name][0], line)
        for name, (line, reason) in _masked(new).items()
        if name in before
        and before[name][0].text != line.text
        and _is_wrong(_plain(before[name][0].text), _plain(line.text), reason)
    ]


def is_running(texts: Sequence[str]) -> bool:
    """Whether the last check and two requests show a quantity on its way up or down."""
    if any(len(text) > _LONGEST or _CLOCK.search(_plain(text)) for text in texts):
        return False
    parts = [_INTEGER.split(_plain(text)) for text in texts]
    if len(set(map(len, parts))) > 1:
        return False
    differing = [each for each in zip(*parts, strict=True) if len(set(each)) > 1]
    digits = [each.replace(",", "") for each in differing[0]] if len(differing) == 1 else [""]
    if not all(each.isdecimal() and len(each) <= _MOST_DIGITS for each in digits):
        return False
    last, first, second = map(int, digits)
    gap, step = first - last, second - first
    # A rise by one is a counter that counted our own request.
    is_counter = step == 1 or (step > 0 and not any(map(str.isalpha, texts[0])))
    most = max(_SMALL_STEP, min(abs(gap), _SMALL_SHARE * max(last, first)))
    return gap * step > 0 and abs(step) <= most and not is_counter


def _masked(content: Content) -> dict[tuple[str, str], tuple[Line, Reason]]:
    """The masked lines, by their place and compared text. Lines that share both are left out."""
    lines = lines_in(content)
    found = [(lines[number], reason) for number, reason in content.masked.items()]
    found += [
        (Line(each.text, "", each.place, -number), each.reason)
        for number, each in enumerate(content.set_aside, 1)
    ]
    groups: dict[tuple[str, str], list[tuple[Line, Reason]]] = {}
    for line, reason in found:
        if reason in (Reason.COUNTER, Reason.TIME) and len(line.text) <= _LONGEST:
            name = line.key or _INTEGER.split(line.text)[0]
            groups.setdefault((line.place, name), []).append((line, reason))
    return {name: group[0] for name, group in groups.items() if len(group) == 1}


def _is_wrong(was: str, now: str, reason: Reason) -> bool:
    if (earlier := AGE.search(was)) and (later := AGE.search(now)):
        # The age of a posting or of a visit may return to zero though the page has nothing new.
        label = now[: later.start()]
        is_event = _NAMES_AN_EVENT.fullmatch(label) and not words.ROUTINE.search(label)
        return bool(is_event) and 0 < _seconds(later[0]) < _seconds(earlier[0])
    if reason is Reason.COUNTER:
        is_total = words.VIEWS.search(now) or words.VISITORS.search(now)
        if not is_total or words.RESETTING.search(now):
            return False
        before, after = _numbers(was), _numbers(now)
        pairs = zip(before, after, strict=True) if len(before) == len(after) else ()
        differing = [(one, other) for one, other in pairs if one != other]
        return len(differing) == 1 and differing[0][1] < _CLEAR_FALL * differing[0][0]
    # A countdown of hours starts again each day.
    return bool(words.COUNTDOWN.search(now)) and _seconds(now) > max(_seconds(was), _DAY)


def _plain(text: str) -> str:
    return normalize("NFKC", text).lower()


def _numbers(text: str) -> list[float]:
    return [float(n.replace(",", "")) * _FACTORS[unit] for n, unit in _NUMBER.findall(text)]


def _seconds(text: str) -> int:
    return sum(
        (int(count) if count.isdecimal() else 1) * seconds
        for span, seconds in _SPANS
        for count in span.findall(text)
    )
