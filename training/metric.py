"""F1 over runs of four words, or over the passages that a label asks for and forbids."""

import re
from collections import Counter
from statistics import fmean
from typing import NamedTuple

from training.data import Record

RUN = 4
_UNSPACED = "\u0e01-\u0e4e\u3005-\u3007\u3041-\u3096\u30a1-\u30fa\u30fc-\u30ff\u3400-\u9fff"
tokens = re.compile(rf"[^\W{_UNSPACED}]+|[{_UNSPACED}]").findall


class Match(NamedTuple):
    right: int
    given: int
    wanted: int


def runs(words: list[str]) -> list[tuple[str, ...]]:
    return list(zip(*(words[offset:] for offset in range(RUN)), strict=False))


def squeeze(text: str) -> str:
    return " ".join(text.split())


def match(label: Record, text: str) -> Match:
    if "with" in label:
        text = squeeze(text)
        right = sum(squeeze(passage) in text for passage in label["with"])
        wrong = sum(squeeze(passage) in text for passage in label["without"])
        return Match(right, right + wrong, len(label["with"]))
    given, wanted = (
        Counter(runs(words) or ([tuple(words)] if words else []))
        for words in (tokens(text), tokens(label["text"]))
    )
    return Match((given & wanted).total(), given.total(), wanted.total())


def summary(matches: list[Match], *, pooled: bool) -> tuple[float, float, float]:
    """Precision, recall and F1: from averages over pages, or from the pooled counts."""
    if pooled:
        matches = [Match(*map(sum, zip(*matches, strict=True)))]
    precision = fmean([each.right / each.given for each in matches if each.given] or [0])
    recall = fmean([each.right / each.wanted for each in matches if each.wanted] or [0])
    return precision, recall, 2 * precision * recall / (precision + recall or 1)
