"""Hashes of a text that stay the same while only its view counts and relative times move.

A missed change is worse than a false one, so a line is masked only if it is evidently a stamp:
a time or a count with nothing around it but words about posting, names and headlines.
"""

import hashlib
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from zlib import crc32

from crawlproj.documents.masks.ages import mask_ages
from crawlproj.documents.masks.clocks import MASK, MOMENT, mask_clocks
from crawlproj.documents.masks.counters import mask_counters
from crawlproj.documents.patterns import lazy_pattern

# A longer line is prose, in which every number counts.
_LONGEST_MASKED = 200
_BATCH = 5000
# The last line of a paragraph or a table keeps its line break.
_LINE = lazy_pattern(r"[^\n]+(?:\n(?=\n))?")
_TARGET = lazy_pattern(r"(?<=\])\([^\s()]*\)")
_MARKUP = lazy_pattern(rf"^ *(?:(?:[->]|#+|\d+\.) +)+|[*\\]|{_TARGET.pattern}")
_CELL_END = lazy_pattern(r"\t|(?<!\\)\|")
# A count may stand this many lines away from its label.
_NEAR = 2
_NUMBER_OR_DAY = lazy_pattern(r"[\d今昨先前]| ago|ust now|[oe]r?day|ast (?:week|month|year)|さっき")
# Only a line with one of these, or beside such a line, can have something to mask.
_HINT = lazy_pattern(
    r"ago|just now|day|last |time|date|currently|rated|dered|served|cached|ieved|ed in|queries"
    r"|view|visit|hit|count|pv|online|brows|since|like|retweet|repost|clap|reaction|favo|bookmark"
    r"|follower|©|\(c\)|copyright|\d[dhm]\)|[前今昨先時現]|さっき|本日|アクセス|カウン|訪問|来訪|閲覧"
    r"|再生|表示|視聴|人目|番目|ビュー|見て|オンライン|いいね|拍手|リツイ|リポ|ブック|はてブ|フォロ"
    r"|から|より|以来"
)
# After は a span is mostly a rule, but not in "この記事は3時間前に更新".
_POSTED_AGO = lazy_pattern(r"は(?=約?\d{1,4} ?\w{1,2}前に(?:更新|投稿|公開|配信|編集|掲載))")
_LONGEST_LABEL = 20

_POSTING = lazy_pattern(
    r"\b(?:post(?:ed|s)?|updated?|published|edited|modified|asked|answered|replied|replies|reply"
    r"|comment(?:ed|s)?|wrote|written|added|created|submitted|uploaded|active|activity|seen|online"
    r"|(?:page ?)?view(?:s|ed)?|visit(?:s|ors?|ed)|hits|pv|likes?|counter|generated|rendered"
    r"|(?:current|server|local) (?:time|date)|(?:convert|load) time|author|by)\b"
    r"|更新|投稿|公開|配信|編集|掲載|作成|返信|回答|質問|コメント|書き?込み?|ログイン|閲覧|再生|視聴"
    r"|訪問|来訪|アクセス(?:数|カウンター?)|カウンター?|いいね|現在の?(?:時刻|日時)|[今本]日は"
)
# Words that say nothing of their own in a stamp. The future tense is not among them.
_FILLER = lazy_pattern(
    r"\b(?:this|the|page|article|entry|video|thread|has|have|been|was|is|are|there|you|on|at|in|and"
    r"|last|latest|first|date|time|total|today|yesterday|since|now|so far|currently|new|count"
    r"|min(?:ute)?s? read|am|pm)\b"
    r"|(?:この|本|当)(?:記事|ページ|動画|サイト)|され(?:ました|ています|た)|しました|[てで]?います"
    r"|です|これまで|あなた|最終|最新|新着|合計|累計|[今本昨]日|現在|日時|日付|時刻|\d+分で読めます"
    r"|[はがにの者様中回数件人日総]"
)
_DATE = lazy_pattern(MOMENT)
_AUTHOR = lazy_pattern(
    rf"\b(?:powered by [^{MASK}]*|by:? [\w.@'-]+(?: (?!(?:on|at|in)\b)[\w.'-]+){{0,2}})"
    r"|(?:投稿者|著者|執筆者?|作成者|名前|\bauthor) ?: ?[\w.@-]+(?: \w+)?"
    r"|^[\w.@-]+(?: \w+)?(?= (?:wrote|commented|replied|posted|asked|answered)\b)"
    r"|@\w+|\w{1,12} ?さん"
)
_COPYRIGHT = lazy_pattern(rf"(?:©|\(c\)|copyright) ?{MASK}")
_FIELD_END = lazy_pattern(rf"{MASK}|[|·•]| [-–—/・] ")
_BYLINE_DOT = lazy_pattern(r"[·•]| ・ ")
_LETTER = lazy_pattern(r"[^\W\d_]")
_NAME = lazy_pattern(
    r"[A-Z][a-z]+(?: [A-Z][a-z]*\.?){1,2}|[a-z]+[_\d][a-z_\d]*|admin|管理[人者]|匿名|名無し|編集部"
    r"|(?:佐藤|鈴木|高橋|田中|伊藤|渡辺|山本|中村|小林|加藤|吉田|山田|佐々木|山口|松本|井上|木村"
    r"|清水|山崎|池田|橋本|阿部|石川|山下|中島|石井|小川|前田|岡田|長谷川|藤田|後藤|近藤|村上"
    r"|[斎斉]藤)(?: ?\w{1,3})?"
)
_NEWS = lazy_pattern(r"(?:お知らせ|ご案内|について|ました|ません|してみた|[?!])\W*$")
_SHORTEST_HEADLINE, _FEWEST_HEADLINE_WORDS = 14, 4
# A sentence that runs on into the time or the count, or on from it.
_RUNS_ON = lazy_pattern(
    r"(?:[はがをにでとも、,:=]|から|より|まで|\b(?:to|of|than|over|about|with|from|\w+ed))$"
    r"|^(?:[はがをにでとの、,]|から|より|まで)|\b(?:was|were|had|has|have|we|i|it)\b"
)
# These overrule the look of a name or a headline. They never make a line a stamp.
_TERMS = lazy_pattern(
    r"締め?切|〆切|期限|期日|キャンセル|取り?消|予約|受付|申し?込|提出|開[場演始店館]|閉[場店館]|終了"
    r"|入[場館園室店]|集合|出発|到着|搭乗|通過|オーダー|チェック[イア]|リマイン|通知|上限|目標|料金"
    r"|時刻|時間|目安|タイミング|手続き?$"
    r"|プラン|達成|突破|月間|\b(?:deadline|due|cancel\w*|limit|goal|target|plan|check.?in|last)\b"
)
_PRICE = lazy_pattern(r"[$¥€£] ?\d|\d ?(?:%|万?円)|無料|全額|半額")
_INTRODUCES = lazy_pattern(r"次の|以下|下記|following|below")


class _Masked(NamedTuple):
    """A line without its markup, and with all masked that could move by itself."""

    plain: str
    without_counts: str
    text: str


class _Context(NamedTuple):
    """The lines around a line. `header` is the first row of its table, which may be itself."""

    before: str
    is_after_stamp: bool
    is_after_title: bool
    after: str
    header: str


def steady_hash(text: str) -> str:
    digest = hashlib.sha256()
    for line in _steady(found[0] for found in _LINE.finditer(text)):
        digest.update(line.rstrip("\n").encode(errors="replace") + b"\n")
    return digest.hexdigest()[:32]


def block_hashes(texts: list[str]) -> list[int]:
    """A 32-bit hash for each of a page's blocks, whose neighbours say what a bare number means."""
    split = [text.split("\n") for text in texts]
    lines = _steady(line for lines in split for line in lines)
    return [crc32("\n".join(islice(lines, len(each))).encode(errors="replace")) for each in split]


def _steady(lines: Iterator[str]) -> Iterator[str]:
    before, header, is_after_stamp, number = "", "", False, 0
    while batch := list(islice(lines, _BATCH)):
        candidates = dict(_candidates(batch))
        for index, line in enumerate(batch):
            is_row = "\t" in line or line.startswith("| ")
            header = (header or line) if is_row else ""
            steady = line
            if masked := candidates.get(index):
                after = "".join(batch[index + 1 : index + 2])
                if _is_stamp(masked, _Context(before, is_after_stamp, number == 1, after, header)):
                    steady = masked.text + "".join(_TARGET.findall(line))
            yield steady
            before, is_after_stamp, number = line, steady is not line, number + 1
            if line.endswith("\n"):
                header = ""


def _candidates(lines: list[str]) -> Iterator[tuple[int, _Masked]]:
    hinted = {index for index, line in enumerate(lines) if _may_move(line)}
    near = sorted({each for index in hinted for each in range(index - _NEAR, index + _NEAR + 1)})
    near = [each for each in near if 0 <= each < len(lines) and len(lines[each]) <= _LONGEST_MASKED]
    # A line that is no count stands in for each gap, so that no label reaches over it.
    indexes: list[int | None] = []
    for index in near:
        indexes += [index] if indexes and indexes[-1] == index - 1 else [None, index]
    plain = mask_ages(["gap" if each is None else _plain(lines[each]) for each in indexes])
    counted = mask_counters([line.lower() for line in plain])
    for place, line, without_counts in zip(indexes, plain, counted, strict=True):
        text = without_counts
        if place in hinted:
            text = mask_clocks(_POSTED_AGO.sub(" ", text), countdowns=False)
        if place is not None and MASK in text:
            yield place, _Masked(line, without_counts, text)


def _may_move(line: str) -> bool:
    if len(line) > _LONGEST_MASKED:
        return False
    if len(line) > _LONGEST_LABEL and not _NUMBER_OR_DAY.search(line):
        return False
    return bool(_HINT.search(unicodedata.normalize("NFKC", line).lower()))


def _plain(line: str) -> str:
    """A table's row has the same form, whether it was text or Markdown."""
    if line.startswith("| "):
        line = line.strip()[1:-1]
    elif "\t" not in line:
        return _unmarked(line)
    return " | ".join(_unmarked(cell).replace("|", "/") for cell in _CELL_END.split(line))


def _unmarked(text: str) -> str:
    return " ".join(_MARKUP.sub("", unicodedata.normalize("NFKC", text)).split())


def _is_stamp(line: _Masked, context: _Context) -> bool:
    # A wiki's ages and the year of a copyright are masked only on evidence of their own.
    if line.text.count(MASK) == line.plain.count(MASK) + len(_COPYRIGHT.findall(line.text)):
        return True
    if context.header:
        return _is_stamp_row(line, _plain(context.header[: 10 * _LONGEST_MASKED]).lower())
    if _PRICE.search(line.text):
        return False
    if not _says_only_posting(line.text):
        return _has_only_names_and_headlines(line)
    return _names_itself(line) or not _is_labelled_otherwise(context)


def _says_only_posting(text: str) -> bool:
    for pattern in (_DATE, _AUTHOR, _POSTING, _FILLER):
        text = pattern.sub(" ", text)
    return not _LETTER.search(text)


def _is_posting_label(text: str) -> bool:
    return bool(_LETTER.search(text)) and _says_only_posting(text)


def _names_itself(line: _Masked) -> bool:
    """Unlike "30分前" and "1,000 PV", which mean what a label above them says."""
    has_count, has_time = MASK in line.without_counts, line.text != line.without_counts
    if _POSTING.search(line.without_counts) or _AUTHOR.search(line.text):
        return True
    return has_count and (has_time or line.text.count(MASK) > 1 or not line.plain[0].isdigit())


def _is_labelled_otherwise(context: _Context) -> bool:
    # A list of fees has each after its time.
    after = _plain(context.after) if len(context.after) <= _LONGEST_LABEL else ""
    if _PRICE.search(after) and not after.endswith(("。", ".")):
        return True
    if not context.before or context.is_after_stamp or len(context.before) > _LONGEST_MASKED:
        return False
    before = _plain(context.before)
    lower = before.lower()
    if _is_posting_label(lower) or _DATE.fullmatch(lower):
        return False
    if before.endswith(":") or (_INTRODUCES.search(lower) and _TERMS.search(lower)):
        return True
    if before.endswith(("。", ".", "!", "?")) and not before.isupper():
        return False
    if context.is_after_title or context.before.startswith("# "):
        return bool(_TERMS.search(lower)) and not _NEWS.search(lower)
    return not _is_name_or_headline(before, before)


def _has_only_names_and_headlines(line: _Masked) -> bool:
    is_byline = bool(_BYLINE_DOT.search(line.text))
    fields = _FIELD_END.split(line.text)
    for field, end in zip(fields, [*_FIELD_END.findall(line.text), ""], strict=True):
        if _says_only_posting(field):
            continue
        # Words that touch the time or the count, with no blank between, are one phrase with it.
        if (end == MASK and field[-1].isalnum()) or (
            field[0].isalnum() and MASK + field in line.text
        ):
            return False
        # A count fits into a sentence anywhere, so blanks alone do not set it apart.
        is_beside = (end == MASK and field[-1] == " ") or MASK + field in line.text
        field = field.strip(" (),")
        is_count = line.text == line.without_counts
        if is_count and is_beside and not _is_name_or_link(field, line.plain):
            return False
        if field.endswith(("。", ".")) and line.text.endswith(field):
            return False
        if end == MASK and line.text.endswith((f"{MASK}.", f"{MASK}。")):
            return False
        is_plain_field = not (_TERMS.search(field) or _RUNS_ON.search(field))
        if not ((is_byline and is_plain_field) or _is_name_or_headline(field, line.plain)):
            return False
    return True


def _is_name_or_headline(text: str, line: str) -> bool:
    """`line` holds the text with its capitals."""
    text = text.lower()
    if _NEWS.search(text) and not text.endswith(":"):
        return True
    if _TERMS.search(text) or _RUNS_ON.search(text):
        return False
    if _is_name_or_link(text, line):
        return True
    if text.isascii():
        return len(text.split()) >= _FEWEST_HEADLINE_WORDS
    return len(text) >= _SHORTEST_HEADLINE


def _is_name_or_link(text: str, line: str) -> bool:
    start = line.lower().find(text)
    is_link = text.startswith("[") and text.endswith("]")
    return is_link or bool(_NAME.fullmatch(line[start : start + len(text)]))


def _is_stamp_row(line: _Masked, header: str) -> bool:
    cells, heads = line.text.split(" | "), header.split(" | ")
    if _PRICE.search(line.text):
        return False
    if _says_only_posting(line.text) and _names_itself(line):
        # A label and its value. Several values are a comparison, which the header explains.
        is_pair = line.plain.count(" | ") == 1
        return not _TERMS.search(heads[-1]) if is_pair else _says_only_posting(_masked(header))
    if len(cells) != line.plain.count(" | ") + 1:
        return False
    if MASK in _masked(header):
        # The first row is a row like the others.
        return not _says_only_posting(line.text) and _has_only_names_and_headlines(line)
    return not _TERMS.search(heads[0]) and all(
        _says_only_posting(cell) and _is_posting_label(head)
        for cell, head in zip(cells, heads + [""] * len(cells), strict=False)
        if MASK in cell
    )


def _masked(line: str) -> str:
    return mask_clocks(mask_counters([line[:_LONGEST_MASKED]])[0], countdowns=False)
