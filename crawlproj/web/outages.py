"""Recognises the notices that a broken or closed site sends with status 200."""

import re

from crawlproj.web.own_text import OwnText

_LONGEST = 300
# For text in lower case and without white space.
_WORDS = re.compile(
    "メンテナンス(?:中|作業中|を(?:行って|実施して))|ただいま.{0,12}(?:混み合|混雑|利用いただけません)|"
    "アクセスが集中|(?:システム|データベース|サーバー?)(?:接続)?(?:確立)?エラー|エラーが発生しました|"
    "(?:under|downfor)(?:scheduled)?maintenance|temporarilyunavailable|serviceunavailable|"
    "internalservererror|fatalerror|databaseconnection|toomanyconnections"
)
# These are also said by pages that work, so they count only beside other evidence.
_WEAK_WORDS = re.compile(
    "busy|overloaded|unavailable|for maintenance|maintenance mode|be right back|try again|"
    "too many requests|limit exceeded|server error|bad gateway|gateway time|forbidden|not found|"
    "access denied|been blocked|just a moment|attention required|checking your browser|are human|"
    "a robot|unusual traffic|waiting room|in the queue|welcome to nginx|default page|it works!|"
    "database error|something went wrong|混み合|混雑して|しばらく|アクセスが拒否|データベース接続|"
    "エラーが発生|ロボットでは|ページが見つかりません"
)


def hints_at_outage(text: str) -> bool:
    """Whether the text has any word of an outage, a block or a challenge, however weak."""
    text = text.lower()
    return bool(_WEAK_WORDS.search(text) or _WORDS.search("".join(text.split())))


def is_outage_notice(own: OwnText) -> bool:
    """Words are only a hint: this matters where the page said something else before."""
    return len(own.text) <= _LONGEST and bool(_WORDS.search(own.text.lower()))
