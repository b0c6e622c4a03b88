"""Masks relative times and clocks in a line that is in NFKC form and lower case.

Hardly a rule looks at the present time. One that masked today's date would unmask a diary's
heading tomorrow, and call that a change.
"""

from crawlproj.documents.patterns import lazy_pattern
from crawlproj.utils.times import MONTH_LIKE

MASK = "\ue000"

_MONTH = rf"{MONTH_LIKE}\.?"
_WEEKDAY = (
    r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?"
    r"|[月火水木金土日]曜日?)"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = (
    r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d\d?/\d\d?|(?:(?:令和"
    r"|平成)?\d{1,4} ?年 ?)?\d\d? ?月 ?\d\d? ?日"
    rf"|{_MONTH} {_DAY}(?:,? \d{{4}})?|{_DAY} {_MONTH}(?:,? \d{{4}})?)"
    rf"(?: ?\((?:[月火水木金土日]|{_WEEKDAY})\)|,? ?{_WEEKDAY})?"
)
_CLOCK = (
    r"(?:午[前後] ?)?(?:\d\d?:\d\d(?::\d\d(?:\.\d{1,9})?)?|\d\d?時 ?\d\d?分(?: ?\d\d?秒)?)"
    r"(?: ?[ap]\.?m\b\.?)?(?: ?(?:z|utc|gmt|[jecmpb][sd]t|ces?t)\b)?(?: ?\+\d\d:?\d\d)?"
)
MOMENT = (
    rf"(?:{_WEEKDAY},? )?(?:{_DATE}(?:(?:t|,? ?| at ){_CLOCK}(?: \d{{4}})?)?"
    rf"|{_CLOCK}(?:,? {_DATE})?)"
)
_UNIT = (
    r"(?:seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?|wks?|months?|mos?"
    r"|years?|yrs?|[smhdwy])"
)
_POSTED = r"(?:posted|updated|published|edited|modified|active|seen|checked|added|asked|answered)"
_POSTED_JA = r"(?:更新|投稿|公開|配信|編集|掲載|ログイン)"
_AT_CLOCK = rf"(?:(?:,? ?| at |の){_CLOCK})?"
_FIELD_END = r"(?= ?(?:$|[|·•)\]】\"]|- \D|by ))"

_AGO = lazy_pattern(
    r"(?:\b(?:about|over|almost|less than) )?"
    rf"(?:(?<!\d)\d{{1,4}} ?{_UNIT},? (?:and )?){{0,3}}"
    rf"(?:(?<!\d)\d{{1,4}} ?|\b(?:an?|one|two|three|a few|few|several) ){_UNIT} ago\b"
    r"|\b(?:just now|(?:a )?moments? ago)\b"
)
# "3日前までに予約" and "開演の30分前" are rules, not ages.
_AGO_JA = lazy_pattern(
    r"(?<![のは\d])(?<!開演|開始|出発|閉店|閉館|終了|予約|開場)(?:約 ?)?"
    r"(?:(?:\d{1,4}|数) ?(?:秒|分|時間|日|週間?|[かヶヵカケ箇]月|年)){1,3}(?:以上)?前"
    rf"(?! ?(?:まで|迄|から|より|[のでをはと~]|後|に(?!{_POSTED_JA})))|たった今|ついさっき"
)
_DAY_WORD = lazy_pattern(
    r"(?:(?:^"
    rf"|(?<=[ (\[【]))(?:yesterday|last (?:week|month|year)|一昨日|昨日|先週|先月){_AT_CLOCK}"
    rf"(?:{_FIELD_END}|(?<=日)(?= \D)|(?=に?{_POSTED_JA}))"
    rf"|(?:^|(?<=[(\[【])|(?<=[|·•] ))(?:today|今日){_AT_CLOCK}(?:{_FIELD_END}|(?={_POSTED_JA})))"
)
_POSTED_ON_DAY = lazy_pattern(
    rf"((?:{_POSTED}(?: by \S{{1,30}})?|{_POSTED_JA}日?時?):? ?)(?:today|yesterday"
    rf"|今日|一?昨日){_AT_CLOCK}"
)
_LABELLED_CLOCK = lazy_pattern(
    r"(?:(?:current|server|local) (?:date and time|date|time)(?: is)?"
    r"|time (?:is )?now(?: is)?|it is (?:now|currently)"
    r"|today(?: is|'s date(?: is)?)|^now(?=:)|(?:generated|rendered|served|cached"
    r"|retrieved)(?: on| at|_at)?"
    r"|現在の?(?:時刻|日時|時間)は?|(?:ただいま|ただ今|只今)の?時刻は?|(?:今日"
    r"|本日)の日付は?|サーバー?時[刻間]"
    rf"|(?:生成|表示|取得)(?:日時|時刻))[ :|\"]{{0,4}}{MOMENT}"
    rf"|(?:(?:今日|本日)は ?|^(?:today|今日|本日): ?(?={_DATE})|(?:ただいま|ただ今|只今|現在) ?)"
    rf"{MOMENT}(?= ?(?:です|$))"
)
_TIMING = lazy_pattern(
    r"(?:(?:generated|rendered|served|loaded|processed|executed|page created) in"
    r"|(?:generation|execution|render|load|query|convert) time|\d{1,4} queries(?: in|[.,])"
    r"|(?:生成|処理|実行)時間)[ :]{0,3}\d[\d.]{0,12} ?(?:ms|milliseconds?|s|secs?"
    r"|seconds?|ミリ秒|秒)(?![a-z])"
    r"(?:\.?,? (?:with )?\(?\d{1,4} (?:\w{1,9} )?queries\)?)?"
)
_SPAN = rf"(?<![\d,.])(?:\d[\d,]{{0,6}} ?{_UNIT}\b,? ?(?:and )?){{1,4}}"
_COUNTDOWN = lazy_pattern(
    # "5 m left" may be metres in stock.
    rf"(?!\d+ ?m (?:left|remaining)){_SPAN}"
    r"(?:left\b(?! (?:of|in)\b)|remaining|to go\b|until\b|since\b)"
    rf"|(?:\b(?:ends|closes|starts|opens|begins) in|time (?:left|remaining):?|uptime:?"
    rf"|\b(?:online|been (?:up|running)) for) {_SPAN}"
)
_SPAN_JA = r"(?:\d[\d,]{0,6} ?(?:年|[かヶヵカケ]月|日間?|時間|分|秒) ?と?){1,5}+"
# "あと3日分" is a stock, and "購入から7日目以降" a rule.
_COUNTDOWN_JA = lazy_pattern(
    rf"(?:あと|残り|のこり)[ :]{{0,2}}{_SPAN_JA}(?![分程]|の\d)"
    rf"|(?:から|より|して|開設|運営|連続)[ 、:]{{0,2}}(?:今日で ?|本日で ?)?{_SPAN_JA}"
    r"(?:目(?=です|!|$|[ 。)])|が?(?:経過|経ち)(?=しました|ました|中|!|$|[ 。)]))"
    rf"|(?:今日|本日)で ?{_SPAN_JA}目|^{_SPAN_JA}経過$"
    rf"|(?:稼働|運営|経過)(?:日数|時間)[ :]{{0,2}}{_SPAN_JA}"
)
_COPYRIGHT_YEAR = lazy_pattern(r"((?:©|\(c\)|copyright) ?)\d{4}(?: ?[-–] ?\d{4})?")
# Each rule runs only on a line that holds one of its words, which few lines do.
_RULES = (
    (lazy_pattern("ago|just now"), _AGO, MASK),
    (lazy_pattern("前|たった今|さっき"), _AGO_JA, MASK),
    (
        lazy_pattern(
            "time|date|now|today|currently|rated|dered|served|cached|ieved|時|[今本]日|現在"
            "|ただ|只今"
        ),
        _LABELLED_CLOCK,
        MASK,
    ),
    (lazy_pattern("day|[今昨]日"), _POSTED_ON_DAY, rf"\1{MASK}"),
    (lazy_pattern("day|last|[今昨]日|先"), _DAY_WORD, MASK),
    (lazy_pattern("left|remain|to go|until|since|s in |uptime| for "), _COUNTDOWN, MASK),
    (lazy_pattern("あと|残り|のこり|目|経|稼働|運営"), _COUNTDOWN_JA, MASK),
    (lazy_pattern("ed in|time|queries|時間"), _TIMING, MASK),
    (lazy_pattern(r"©|\(c\)|copyright"), _COPYRIGHT_YEAR, rf"\1{MASK}"),
)


def mask_clocks(line: str, *, countdowns: bool = True) -> str:
    for hint, pattern, replacement in _RULES:
        if (countdowns or pattern not in (_COUNTDOWN, _COUNTDOWN_JA)) and hint.search(line):
            line = pattern.sub(replacement, line)
    return line
