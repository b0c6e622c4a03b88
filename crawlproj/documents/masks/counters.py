"""Masks visitor counters in lines that are in NFKC form and lower case."""

import re
from itertools import groupby

from crawlproj.documents.masks.clocks import MASK
from crawlproj.documents.patterns import lazy_pattern

_NUMBER = r"(?<![\d,.])\d[\d,.]{0,14}+(?:[km]\b|万)?(?:st|nd|rd|th)?"
_VISITS = (
    r"(?:page ?views?|views|visitors?|visits|hits|(?:access|hit) count(?:er)?|view count|counter|pv"
    r"|(?:users?|guests?|members?) online|online (?:users?|now)|アクセス(?:数"
    r"|カウンター?)|カウンター?"
    r"|(?:訪問|来訪|閲覧)者数?|(?:閲覧|再生|表示|視聴|訪問)回?数|ページビュー)"
)
_FIELD_START = r"(?:^|(?<=[|·•(\[,.:/-] )|(?<=[(\[]))"
_HINT = lazy_pattern(
    "view|visit|hit|count|pv|online|brows|アクセス|カウン|訪問|来訪|閲覧|再生|表示"
    "|視聴|人目|番目|ビュー|見て|オンライン"
)
_COUNTER = lazy_pattern(
    rf"(?<![a-z])(?:{_VISITS}(?: today| so far)?\"? ?[:|=]|アクセス数|閲覧数|訪問者数) ?{_NUMBER}"
    r"(?![:/~-]\d| ?(?:円|席|yen|[ap]m|[a-z]{2,} [a-z]))"
    rf"|visitor (?:number|no\.?|#) ?{_NUMBER}|you are (?:the |our )?{_NUMBER} visitor"
    rf"|{_NUMBER} ?(?:page ?views?|views?|pv)(?![a-z])(?! (?:of|on|from|over)\b)"
    rf"|(?:{_FIELD_START}{_NUMBER} (?:hits?|visits?|visitors?)(?= ?(?:$|[|·•),]|since"
    r"|today|so far)))"
    rf"|(?:viewed|visited|accessed) {_NUMBER} times?"
    rf"|(?:(?:is|are) )?(?:{_NUMBER} (?:registered )?(?:users?|guests?|members?"
    rf"|visitors?|people|person)(?:,| and)? ){{1,3}}"
    r"(?:(?:is|are) )?(?:currently )?(?:online\b(?! [a-z]{4})|viewing|browsing)"
    rf"|{_NUMBER} ?(?:人|番)目の(?:訪問|来訪|お客|ご?来場|閲覧|旅人|アクセス|ゲスト)"
    rf"|あなたは ?{_NUMBER} ?(?:人|番)目|{_NUMBER} ?(?:アクセス|ビュー|回(?:閲覧|視聴|再生|表示))"
    rf"|{_NUMBER} ?[人名]が(?:閲覧中|オンライン|(?:この.{{1,5}}を)?見て)|(?:閲覧中"
    rf"|オンライン(?:ユーザー?|人数)): ?{_NUMBER}"
)
_REACTIONS = r"(?:likes|retweets|reposts|claps|reactions|favou?rites|bookmarks|followers)"
_REACTIONS_JA = r"(?:いいね!?|拍手|リツイート|リポスト|ブックマーク|はてブ|フォロワー)"
_REACTION_HINT = lazy_pattern(rf"{_REACTIONS}|{_REACTIONS_JA}|1 ?[lrcfb]")
_REACTION = lazy_pattern(
    rf"(?:{_NUMBER} ?{_REACTIONS}|(?<![\d,.])1 ?(?:like|retweet|repost|clap|reaction|favou?rite"
    r"|bookmark|follower))(?![a-z]| [a-z])"
    rf"|{_NUMBER} ?(?:件の)?{_REACTIONS_JA}(?![ぁ-ん])"
    rf"|(?:\b{_REACTIONS} ?[:(]|{_REACTIONS_JA}数? ?[:(]?) ?{_NUMBER}[件人]?(?= ?(?:$|[|·•)]))"
)
_SINCE = (
    r"(?:since:? ?\d{4}(?:[-/.]\d\d?){0,2}|\d{4}(?:[-/.年]\d\d?){1,2}[月日]? ?(?:から|より|以来))"
)
# With no word for visits, only the opening day beside it shows a number to be a counter.
_COUNT_SINCE = lazy_pattern(
    rf"[\[(]?\d[\d,]{{2,12}}[\])]?人?[ (|/]{{1,3}}{_SINCE}[).]?"
    rf"|\(?{_SINCE}[ ):|]{{1,3}}\[?\d[\d,]{{2,12}}\]?人?"
)
_ONLY_SINCE = lazy_pattern(rf"\(?{_SINCE}[).]?")
_PADDED = lazy_pattern(r"0\d{3,9}")
_TODAY, _YESTERDAY = "today|今日|本日", "yesterday|昨日"
_TALLY_LINE = lazy_pattern(
    rf"(?:{_VISITS}|{_TODAY}|{_YESTERDAY}|total|online|this (?:week|month)|all time"
    r"|unique|since|now"
    r"|合計|累計|総計|総|トータル|今週|今月|現在|オンライン|アクセス|[の人件回名]|[\d\W_])++"
)
_NAMES_VISITS = lazy_pattern(rf"{_VISITS}|アクセス(?=\W*\d)|^online: \d+$")
_DIGIT = lazy_pattern(r"\d")
_WORD = lazy_pattern(r"[^\W\d]")
_NOT_A_COUNT = lazy_pattern(r"[$¥€£%°]|\d:\d\d|\d-\d")
_LONGEST_TALLY = 120


def mask_counters(lines: list[str]) -> list[str]:
    masked: list[str] = []
    lines = [_mask_unnamed(lines, index) for index in range(len(lines))]
    for is_tally, group in groupby(lines, _is_tally):
        run = list(group)
        masked += _mask_tallies(run) if is_tally else map(_mask_counter, run)
    return masked


def is_only_a_count(text: str) -> bool:
    return _is_tally(text.lower())


def _mask_unnamed(lines: list[str], index: int) -> str:
    line = lines[index]
    around = lines[max(index - 1, 0) : index + 2]
    is_beside = _PADDED.fullmatch(line) and any(map(_ONLY_SINCE.fullmatch, around))
    return MASK if is_beside or _COUNT_SINCE.fullmatch(line) else line


def _is_tally(line: str) -> bool:
    return (
        len(line) <= _LONGEST_TALLY
        and bool(_TALLY_LINE.fullmatch(line))
        and not _NOT_A_COUNT.search(line.partition("since")[0])
    )


def _mask_counter(line: str) -> str:
    if _REACTION_HINT.search(line):
        line = _REACTION.sub(MASK, line)
    return _COUNTER.sub(MASK, line) if _HINT.search(line) else line


def _mask_tallies(run: list[str]) -> list[str]:
    """The line "Total: 12" is a counter only in the company of others that say so."""
    text = " ".join(run)
    is_counter = bool(re.search(_TODAY, text) and re.search(_YESTERDAY, text))
    masked = []
    after_label = False
    for line in run:
        names_visits = bool(_NAMES_VISITS.search(line))
        has_number = bool(_DIGIT.search(line))
        is_counter = is_counter or (names_visits and not has_number)
        belongs = is_counter and (after_label or bool(_WORD.search(line)))
        masked.append(MASK if has_number and (names_visits or belongs) else line)
        after_label = not has_number
    return masked
