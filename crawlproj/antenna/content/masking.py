"""Brings lines to the form in which they are compared.

A number is masked only when something beside it shows that it is a counter or an age.
"""

import re
from datetime import datetime
from unicodedata import normalize
from zoneinfo import ZoneInfo

from crawlproj.antenna.content import words
from crawlproj.antenna.content.clocks import AGE, mask_times
from crawlproj.antenna.content.line import Line
from crawlproj.antenna.content.model import Reason
from crawlproj.documents.masks.ages import mask_ages
from crawlproj.documents.masks.clocks import MASK, MOMENT
from crawlproj.documents.masks.counters import is_only_a_count, mask_counters

# What converters between Unicode and the Japanese encodings disagree on, beyond what NFKC joins.
_VARIANTS = str.maketrans("〜−‐―—‖‾’‘“”\\", "~----∥~''\"\"¥", "\ufe0e\ufe0f\u200b\ufeff\xad")
# NFKC would make 103 of 10³. The signs are those that the walk gives a sup and a sub.
_RAISED_OR_LOWERED = re.compile("[¹²³⁰-₉]")
_RAISED = re.compile(r"(?<=\d)(?=[⁺⁻]?[⁰¹²³⁴-⁹])")
_LOWERED = re.compile(r"(?<=\d)(?=[₊₋]?[₀-₉])")
_TOKEN = re.compile(
    r"((?:token|nonce|csrf|session[ _]?id|sessid|\bsid|(?:request|ray|trace)[ _-]?id)\"?[:=] ?\"?)"
    r"[\w+/=-]{6,}+",
    re.ASCII,
)
# In the own part this may be a code for visitors. The second request shows if it is not.
_BARE_TOKEN = re.compile(r"(?<![a-z_-])(?<!csrf )(?<!session )token")
# "Sea views" are not a page's.
_OTHER_VIEWS = re.compile(
    r"\b(?!(?i:page|total|post|article|video|profile|unique|of|all|daily|ago)\b)[A-Za-z]+ views ?:"
)
_ADVERTISEMENT = re.compile(r"[\[【](?:ad|広告)[\]】]|(?:sponsored|advertisement):")
_BADGE = re.compile(
    r" ?(?:[\[(【](?i:new|新着)!*[\])】]"
    r"|\b(?i:new)!+|(?<![A-Z:] )(?<![A-Za-z:|])NEW$)"
)
_ONLY_NOISE = re.compile(rf"[{MASK} |·•,.()\[\]-]*+")
# A blank means something only between two words or numbers of a spaced script.
_IDLE_BLANK = re.compile(r" (?:(?<![a-z0-9] )|(?![a-z0-9]))")
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"\d[\d,.]*")
_FRACTION = re.compile(r"\d\.\d+ ?(?:s|ms|秒|초)|\d ?(?:ms|毫秒)")
_VIEWS = re.compile(
    rf"(?<![a-z])(?:{words.VIEWS.pattern})(?: ?[:(] ?|(?<![a-z]) ?)\d[\d,.]*+[km万]?[次회回]?\)?"
    r"(?= ?(?:$|[|·•/]| \S))"
    r"|(?<![\d,.])\d[\d,.]*+万? ?(?:[次人](?:浏览|阅读|播放|查看)|회 조회)"
)
_ZONED_CLOCK = re.compile(rf"(?:gmt|utc) ?[+-]\d\d?, ?{MOMENT}")
_SENTENCE = re.compile(r"。|(?: [^ |·•]{1,20}){6}(?<=\w)\.(?: |$)")
_FIELD_START = re.compile(r"(?:^|[ |·•・(\[/])$")
_FIELD_END = re.compile(r"$| ?[|·•・)\]/]| ")
_MAY_HOLD_NOISE = re.compile("ago|前|전|view|閲覧|浏览|阅读|조회")
# A letter that no page uses. It stands in a number or an age that must not be masked.
_GUARD = "\u01c2"
_NEAR, _SHORT_SENTENCE, _LONGEST_FIELDS = 16, 60, 200


def set_forms(lines: list[Line], now: datetime, zone: ZoneInfo) -> None:
    """Sets each line's `form`, and `masked` if a part of it is noise."""
    spelled = [_without_badge(line, one_spelling(line.compared)) for line in lines]
    aged = [text.lower() for text in mask_ages(spelled)]
    heading, guarded = "", []
    for index, (line, text) in enumerate(zip(lines, aged, strict=True)):
        before = aged[index - 1] if index and len(aged[index - 1]) <= _NEAR else ""
        if len(text) > _LONGEST_FIELDS and line.is_own and not _MAY_HOLD_NOISE.search(text):
            guarded.append("")
        else:
            guarded.append(_judged(line, text, heading, before))
        heading = text[:_LONGEST_FIELDS] if line.rank > 1 else heading
    counted = mask_counters(
        [text if _DIGIT.search(text) or len(text) < 40 else "" for text in guarded]
    )
    for line, cased, lowered, before, after in zip(
        lines, spelled, aged, guarded, counted, strict=True
    ):
        if not before:
            text = lowered
        elif not after:
            text = _without_times(line, before, now, zone)
        else:
            line.masked = Reason.COUNTER if after != before else line.masked
            text = _without_times(line, after, now, zone)
        if MASK in text:
            line.masked = line.masked or Reason.TIME
        if _ADVERTISEMENT.match(text) and (line.has_link or not line.is_own):
            line.masked = Reason.ADVERTISING
        elif (line.targets and not line.masked) or not (
            (line.masked or not text) and _ONLY_NOISE.fullmatch(text)
        ):
            # The rules read lower case, but a corrected capital is a change.
            capitals = "" if MASK in text else "".join(filter(str.isupper, cased))
            form = f"{_IDLE_BLANK.sub('', text.replace(_GUARD, ''))}\n{capitals}"
            line.form = "\n".join((form, *line.targets))


def one_spelling(text: str) -> str:
    if text.isascii():
        return text.replace("\\", "¥")
    if _RAISED_OR_LOWERED.search(text):
        text = _LOWERED.sub("_", _RAISED.sub("^", text))
    return normalize("NFKC", text.replace("‾", "~")).translate(_VARIANTS)


def _without_badge(line: Line, text: str) -> str:
    may_hold_one = len(text) <= _LONGEST_FIELDS and ("new" in text.lower() or "新着" in text)
    if not may_hold_one or (bare := _BADGE.sub("", text)) == text:
        return text
    line.masked = Reason.BADGE
    return bare.strip()


def _judged(line: Line, text: str, heading: str, before: str) -> str:
    """Masks what the words around it show to be noise, and guards what they show to be content."""
    if not _DIGIT.search(text):
        return MASK if AGE.fullmatch(text) else text
    is_prose, above = bool(_SENTENCE.search(text)), f"{heading} {before}"
    is_timing = words.RENDER_TIME.search(text) or "queries" in text
    if not line.is_own and is_timing and _FRACTION.search(text):
        return _NUMBER.sub(MASK, text)
    text = AGE.sub(lambda age: _age(line, age, above, is_prose=is_prose), text)
    if line.is_own and (
        _states_figures(text, heading, is_prose=is_prose) or _OTHER_VIEWS.search(line.text)
    ):
        return _guarded(text)
    is_figure = is_prose or bool(words.STATISTIC.search(f"{above} {text}"))
    is_figure = is_figure or bool(words.VISITORS.search(text) and (line.is_own or line.is_record))
    if is_figure and not words.WEB_VISIT.search(text):
        return _guarded_counts(text)
    if (masked := _VIEWS.sub(MASK, text)) != text:
        line.masked = Reason.COUNTER
    return masked


def _states_figures(text: str, heading: str, *, is_prose: bool) -> bool:
    """Whether what looks like a timing, a countdown or a tally is what the page has to say."""
    if (is_prose and len(text) > _SHORT_SENTENCE) or words.QUANTITY.search(text):
        return True
    if words.RENDER_TIME.search(text):
        return not words.PAGE.search(text)
    is_tally = heading and words.TALLY.match(text) and is_only_a_count(text)
    return bool(is_tally) and not words.COUNTER_HEADING.search(heading)


def _guarded(text: str) -> str:
    return _NUMBER.sub(rf"{_GUARD}\g<0>{_GUARD}", text)


def _guarded_counts(text: str) -> str:
    return _guarded(text) if mask_counters([text]) != [text] else text


def _age(line: Line, age: re.Match[str], above: str, *, is_prose: bool) -> str:
    text = age.string
    before, after = text[: age.start()], text[age.end() :]
    near = before[-_NEAR:] + after[:_NEAR]
    if age[0].endswith("ago"):
        is_value = line.is_record and not line.has_link and line.is_own
        is_age = not (is_value or (is_prose and before and after)) or bool(
            words.POSTED.search(near)
        )
    elif words.RULE.search(near) and not line.has_link:
        is_age = False
    elif words.POSTED.search(near):
        is_age = not after.startswith(("まで", "から", "より"))
    else:
        is_field = _FIELD_START.search(before[-1:]) and _FIELD_END.match(after)
        is_set_off = not (before or after) or bool({"·", "•", "("} & set(before[-2:] + after[:2]))
        is_age = bool(is_field) and (line.has_link or is_set_off)
        is_age = is_age and not words.RULE.search(near if line.has_link else above)
    return MASK if is_age else f"{age[0][:-1]}{_GUARD}{age[0][-1]}"


def _without_times(line: Line, text: str, now: datetime, zone: ZoneInfo) -> str:
    if not line.is_own and ("gmt" in text or "utc" in text):
        text = _ZONED_CLOCK.sub(MASK, text)
    text = mask_times(text, now, zone)

    def without_token(found: re.Match[str]) -> str:
        is_value = line.is_own and _BARE_TOKEN.match(text, found.start())
        return found[0] if is_value else f"{found[1]}{MASK}"

    if (":" in text or "=" in text) and (masked := _TOKEN.sub(without_token, text)) != text:
        line.masked = Reason.TOKEN
        return masked
    return text
