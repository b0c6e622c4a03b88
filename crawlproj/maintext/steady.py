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
# A batch without one of these has nothing to mask, and most batches have none.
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
        plain = [_plain(line) if len(line) <= _LONGEST_MASKED else "" for line in batch]
        if not _HINT.search("\n".join(plain).lower()):
            yield from batch
            continue
        counted = mask_counters([line.lower() or "…text" for line in mask_ages(plain)])
        before = ""
        for written, line in zip(batch, counted, strict=True):
            masked = _without_times(line, before) if _HINT.search(line) else line
            yield masked if MASK in masked else written
            before = line


def _plain(line: str) -> str:
    return " ".join(_MARKUP.sub("", unicodedata.normalize("NFKC", line)).split())


def _without_times(line: str, before: str) -> str:
    masked = mask_clocks(_POSTED_AGO.sub(" ", line), countdowns=False)
    if masked.count(MASK) == line.count(MASK):
        return line
    label = before if masked.startswith(MASK) and len(before) <= _LONGEST_LABEL else ""
    is_statement = _SENTENCE.search(masked) and not _POSTING.search(line)
    return line if is_statement or _DEADLINE.search(label + masked) else masked
