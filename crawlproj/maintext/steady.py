"""Hashes of a text that stay the same while only its view counts and relative times move."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from zlib import crc32

from crawlproj.documents.masks.ages import mask_ages
from crawlproj.documents.masks.clocks import MASK, mask_clocks
from crawlproj.documents.masks.counters import mask_counters

# A longer line is prose, in which every number counts.
_LONGEST_MASKED = 200
_BATCH = 5000
_LINE = re.compile(r"[^\n]+")
_MARKUP = re.compile(r"[*\\]|(?<=\])\([^\s()]*\)")
# A count may stand this many lines away from its label.
_NEAR = 2
_NUMBER_OR_DAY = re.compile(r"[\d今昨先前]| ago|ust now|[oe]r?day|ast (?:week|month|year)|さっき")
# Only a line with one of these, or beside such a line, can have something to mask.
_HINT = re.compile(
    r"ago|just now|day|last |time|date|currently|rated|dered|served|cached|ieved|ed in|queries"
    r"|view|visit|hit|count|pv|online|brows|since|like|retweet|repost|clap|reaction|favo|bookmark"
    r"|follower|©|\(c\)|copyright|\d[dhm]\)|[前今昨先時現]|さっき|本日|アクセス|カウン|訪問|来訪|閲覧"
    r"|再生|表示|視聴|人目|番目|ビュー|見て|オンライン|いいね|拍手|リツイ|リポ|ブック|はてブ|フォロ"
    r"|から|より|以来"
)
_DEADLINE = re.compile(
    r"(?:締め?切|〆切|期限|期日|キャンセル|取消|予約|受付|申し?込|提出|deadline|\bdue\b|cancel)"
    rf"[^{MASK}。.]{{0,3}}[ :|]*{MASK}"
)
_SENTENCE = re.compile(rf"{MASK}[^{MASK}|·•]*(?:。|\.(?:$| ))")
_POSTING = re.compile(
    r"post|updat|publish|edit|modif|ask|answer|repl|comment|wrote|generated|rendered|copyright|©"
    r"|更新|投稿|公開|配信|編集|掲載|ログイン|時刻|日時|[今本]日は"
)
# After は a span is mostly a rule, but not in "この記事は3時間前に更新".
_POSTED_AGO = re.compile(r"は(?=約?\d{1,4} ?\w{1,2}前に(?:更新|投稿|公開|配信|編集|掲載))")
_LONGEST_LABEL = 20


def steady_hash(text: str) -> str:
    digest = hashlib.sha256()
    for line in _steady(found[0] for found in _LINE.finditer(text)):
        digest.update(line.encode(errors="replace") + b"\n")
    return digest.hexdigest()[:32]


def block_hashes(texts: list[str]) -> list[int]:
    """A 32-bit hash for each of a page's blocks, whose neighbours say what a bare number means."""
    split = [text.split("\n") for text in texts]
    lines = _steady(line for lines in split for line in lines)
    return [crc32("\n".join(islice(lines, len(each))).encode(errors="replace")) for each in split]


def _steady(lines: Iterator[str]) -> Iterator[str]:
    while batch := list(islice(lines, _BATCH)):
        hinted = {index for index, line in enumerate(batch) if _may_move(line)}
        near = sorted(
            {each for index in hinted for each in range(index - _NEAR, index + _NEAR + 1)}
        )
        near = [
            each for each in near if 0 <= each < len(batch) and len(batch[each]) <= _LONGEST_MASKED
        ]
        # A line that is no count stands in for each gap, so that no label reaches over it.
        indexes: list[int | None] = []
        for index in near:
            indexes += [index] if indexes and indexes[-1] == index - 1 else [None, index]
        plain = ["gap" if each is None else _plain(batch[each]) for each in indexes]
        before = ""
        counted = mask_counters([line.lower() for line in mask_ages(plain)])
        for place, line in zip(indexes, counted, strict=True):
            masked = _without_times(line, before) if place in hinted else line
            if place is not None and MASK in masked:
                batch[place] = masked
            before = line
        yield from batch


def _may_move(line: str) -> bool:
    if len(line) > _LONGEST_MASKED:
        return False
    if len(line) > _LONGEST_LABEL and not _NUMBER_OR_DAY.search(line):
        return False
    return bool(_HINT.search(unicodedata.normalize("NFKC", line).lower()))


def _plain(line: str) -> str:
    return " ".join(_MARKUP.sub("", unicodedata.normalize("NFKC", line)).split())


def _without_times(line: str, before: str) -> str:
    masked = mask_clocks(_POSTED_AGO.sub(" ", line), countdowns=False)
    if masked.count(MASK) == line.count(MASK):
        return line
    label = before if masked.startswith(MASK) and len(before) <= _LONGEST_LABEL else ""
    is_statement = _SENTENCE.search(masked) and not _POSTING.search(line)
    return line if is_statement or _DEADLINE.search(label + masked) else masked
