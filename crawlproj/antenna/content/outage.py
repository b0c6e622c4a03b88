"""Recognises the short page that a site sends, with status 200, in place of its content."""

import re

_MOST_LINES = 12
_MOST_CHARACTERS = 700
# A notice of a few sentences may say anything beside its one telling phrase.
_MOST_OTHER_LINES = 1
_MOST_OTHER_LINES_UNDER_A_TELLING_TITLE = 6

_TELLING = re.compile(
    r"""
    \b(?:servers?|site|website|service|system|page)\ (?:is\ |are\ )?
        (?:currently\ |temporarily\ |too\ |very\ )*(?:busy|overloaded|unavailable|down|offline
        |over\ capacity)\b
    |(?:down|offline|unavailable)\ (?:for|due\ to)\ (?:\w+\ )?maintenance
    |(?:under|undergoing|performing)\ (?:\w+\ ){0,2}maintenance|maintenance\ (?:mode|in\ progress)
    |^(?:site\ |scheduled\ )?maintenance\W*$|^temporarily\ unavailable|be\ (?:right\ back
        |back\ (?:soon|shortly))
    |try\ again\ (?:later|in\ a|shortly)|experiencing\ (?:\w+\ )?(?:high|heavy|technical)
    |too\ many\ (?:requests|connections)|(?:rate|bandwidth
        |resource)\ limit\ (?:is\ )?(?:exceeded|reached)
    |internal\ server\ error|bad\ gateway|gateway\ time-?out|^(?:error\ )?(?:40[34]|50[0234])\W*
        (?:$|error|forbidden|not\ found|service)|^(?:forbidden|error|(?:page\ )?not\ found)\W*$
    |access\ (?:is\ )?denied|(?:have|has)\ been\ blocked|request\ (?:was\ )?(?:blocked|rejected)
    |^just\ a\ moment|^attention\ required|checking\ (?:your\ browser|if\ the\ site)
    |(?:verify|verifying|confirm|prove)\ (?:that\ )?you(?:\ are|'re)\ (?:a\ )?(?:human|not\ a)
    |are\ you\ a\ (?:robot|human)|unusual\ traffic|enable\ javascript\ and\ cookies
    |error\ establishing\ a\ database|database\ (?:connection\ )?(?:error|failed)|sqlstate\[
    |(?:not|n't|unable\ to|failed\ to)\ connect\ to\ (?:the\ |local\ )?(?:database|mysql|server)
    |^(?:php\ )?fatal\ error:|something\ went\ wrong|an\ (?:unexpected\ )?error\ (?:has\ )?occurred
    |メンテナンス(?:作業)?(?:中|を(?:実施|行っ)(?:中|し?て(?:い|お)))|混(?:み|雑し)(?:合|あ)?っ?て
    |アクセスが集中|(?:つなが|繋が)りにくく?い?(?:状|なって)|サーバー?が?(?:ビジー|高負荷|エラー)
    |(?:しばらく|時間を).{0,20}(?:再度|もう一度|アクセス|お試し)|一時的に(?:ご?利用
        |アクセス)(?:でき|いただけ)
    |アクセスが(?:拒否|制限)|データベース(?:接続|に接続でき|エラー)|(?:システム
        |内部)エラー|エラーが発生しました
    |ロボットでは(?:ない|ありません)|ページが見つかりません
    """,
    re.X,
)
_COURTESY = re.compile(
    r"sorry|apolog|patience|inconvenience|please|thank|\bid\b|reference|©|copyright|cloudflare"
    r"|nginx|apache|迷惑|不便|申し訳|了承|理解|お待ち|お願い|恐れ入|終了予定"
)
# News of an outage, past or planned, is content.
_ANNOUNCEMENT = re.compile(
    r"\bwill\ be\ (?:down|under|unavailable|offline|performing)|\b(?:fixed|resolved|completed)\b"
    r"|\bwas\ (?:down|under|unavailable)|メンテナンス中は|復旧しました|終了しました|修正"
)


def is_outage_notice(title: str, lines: list[str]) -> bool:
    if len(lines) > _MOST_LINES or sum(map(len, lines)) > _MOST_CHARACTERS:
        return False
    title = title[:_MOST_CHARACTERS].lower()
    lowered = [line.lower().replace("’", "'") for line in lines]
    others = [line for line in lowered if not _tells(line)]
    telling = len(lines) - len(others)
    titled = _tells(title)
    if not (telling or titled):
        return False
    own = sum(line not in title and not _COURTESY.search(line) for line in others)
    if titled:
        return own <= (_MOST_OTHER_LINES_UNDER_A_TELLING_TITLE if telling else _MOST_OTHER_LINES)
    # The one other line of a bare notice is the site's name, which comes first.
    opening = bool(others) and others[0] == lowered[0] and len(others[0]) <= 20
    return own < telling + (opening or _tells(lowered[0]))


def _tells(line: str) -> bool:
    return bool(_TELLING.search(line)) and not _ANNOUNCEMENT.search(line)
