"""Whether a short page reads like an outage or an announcement. Both are only hints."""

import re

from crawlproj.web.outages import hints_at_outage

_MOST_LINES, _MOST_CHARACTERS = 12, 700
_LONGEST_NAME = 20
# Too weak to call a page an outage, but enough to doubt that it is an announcement.
_DOUBTS = re.compile(
    r"\b(?:wait|queue|in line|your turn|verif|human|bots?\b|captcha|browser|javascript|cookies"
    r"|security|traffic|request|error|server|hosting|domain|install|configur|apache|nginx|log ?in"
    r"|sign in|denied|block|suspend|maintenance|temporar|shortly|soon|reload|refresh|retry|moment"
    r"|later|patien|offline|construction|placeholder|demand|[45]0\d\b)"
    r"|お待ち|待合|待機|順番|アクセス|サーバ|ドメイン|ブラウザ|認証|確認|エラー|メンテナンス|ログイン"
    r"|時間をお|準備中|工事中|一時的|再度|障害|表示できま"
)
_CLOSURE = re.compile(
    r"閉店|閉館|閉園|廃業|休業|サービス.{0,8}終了|permanently closed|closed for good"
)
_MACHINERY = re.compile(r"<(?:script|form|input|iframe)\b|http-equiv\s*+=\s*+[\"']?refresh", re.I)
# Only in English and Japanese would the words of an outage have been recognised.
_SENTENCE = re.compile(
    r"[ぁ-ん][。!！]|ました|ます|\b(?:the|we|our|has|have|are|you|this)\b.{4,200}[.!]"
)


def is_announcement(title: str, lines: list[str], html: str) -> bool:
    if len(lines) > 2 * _MOST_LINES or not _SENTENCE.search(text := "\n".join(lines).lower()):
        return False
    text = f"{title.lower()}\n{text}"
    if _CLOSURE.search(text):
        return True
    is_doubted = hints_at_outage(text) or _DOUBTS.search(text)
    return not is_doubted and not _MACHINERY.search(html)


def is_outage_notice(title: str, lines: list[str]) -> bool:
    if len(lines) > _MOST_LINES or sum(map(len, lines)) > _MOST_CHARACTERS:
        return False
    # A notice says so at once, or right after the site's name.
    opening = lines[: 2 if lines and len(lines[0]) <= _LONGEST_NAME else 1]
    return hints_at_outage("\n".join([title, *opening]))
