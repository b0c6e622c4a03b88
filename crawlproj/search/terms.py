"""From text to the terms of the index.

A word gives its stem. A run of a script that is written without blanks gives its first
character, each pair of neighbours and its last character, so that any string, also one of
mixed scripts such as 第3条, is a phrase of terms.
"""

import re
import unicodedata
from collections.abc import Callable
from operator import add

from crawlproj.search.stemming import stem

# Thai, Lao, Myanmar, Khmer, Hangul, kana and Han, without their punctuation.
UNSPACED = (
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1100-\u11ff\u1780-\u17d3"
    "\u3005-\u3007\u3041-\u309a\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u31f0-\u31ff"
    "\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af"
)
LETTER = rf"[^\W\d_{UNSPACED}]"
# The vowel signs of Indian scripts are no letters to `re`.
_INDIC = "\u0900-\u0963\u0970-\u0dff"
TOKEN = re.compile(
    rf"[a-z](?:\+\+|#(?![a-z]))|[{_INDIC}]+|{LETTER}+|[{UNSPACED}]+|\d+",
)
RUN = re.compile(f"[{UNSPACED}]+")
DOTTED = re.compile(r"\.[a-z]{2,}")
# Accents, soft hyphens, zero-width characters and variation selectors.
_IGNORED = "\u00ad\u0300-\u036f\u200b-\u200d\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef"
_ACCENTED = "\u00e0-\u024f\u0386-\u03ce\u0451\u1e00-\u1fff"
_UNUSABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
# Names are written with either form of these kanji.
_OLD_KANJI = dict(
    zip("髙﨑嵜濵濱邊邉齋齊澤櫻國廣德黑𠮷", "高崎崎浜浜辺辺斎斉沢桜国広徳黒吉", strict=True)
)
_FOLDED = re.compile(f"[{_IGNORED}{_ACCENTED}{''.join(_OLD_KANJI)}]")
_IGNORED_CHARACTER = re.compile(f"[{_IGNORED}]")
_CACHED_WORDS, _LONGEST_CACHED_WORD = 100_000, 40


def clean(text: str) -> str:
    """The text on one line, without control characters and lone surrogates."""
    text = " ".join(text.split())
    return text if text.isprintable() else _UNUSABLE.sub(" ", text)


def fold(text: str) -> str:
    """The text without differences of width, letter case and accents."""
    if text.isascii():
        return text.lower()
    return _FOLDED.sub(_plain_form, unicodedata.normalize("NFKC", text).casefold())


def _plain_form(found: re.Match[str]) -> str:
    character = found[0]
    if _IGNORED_CHARACTER.match(character):
        return ""
    return _OLD_KANJI.get(character) or unicodedata.normalize("NFD", character)[0]


def pairs(run: str) -> str:
    return " ".join(map(add, f" {run}", f"{run} "))


class _Cache(dict[str, str]):
    """A function's results for short texts. A lookup costs less than one in `lru_cache`."""

    def __init__(self, function: Callable[[str], str]) -> None:
        self._function = function

    def __missing__(self, text: str) -> str:
        result = self._function(text)
        if len(text) <= _LONGEST_CACHED_WORD:
            if len(self) > _CACHED_WORDS:
                self.clear()
            self[text] = result
        return result


def _term(token: str) -> str:
    if token.isascii():
        return stem(token) if token.isalpha() else token
    return pairs(token) if RUN.match(token) else token


term_of = _Cache(_term).__getitem__
# What stands between two blanks recurs too, so most of a text need not be cut into tokens.
_terms_of_word = _Cache(lambda word: " ".join(map(term_of, TOKEN.findall(word)))).__getitem__


def indexed_terms(folded: str) -> str:
    """The terms in their order, then single characters and names such as .net."""
    unspaced = "" if folded.isascii() else "".join(RUN.findall(folded))
    return " ".join(
        (
            " ".join(map(_terms_of_word, folded.split())),
            ".",  # no phrase reaches across it
            *DOTTED.findall(folded),
            unspaced.replace("", " "),  # join() would first make an object of each character
        )
    )


def phrase_terms(folded: str) -> list[str]:
    """The terms that stand in a row wherever the text occurs."""
    tokens = TOKEN.findall(folded)
    terms = " ".join(map(term_of, tokens)).split()
    # In a page, a run may go on before and after the text.
    if tokens and RUN.match(tokens[0]):
        del terms[0]
    if len(terms) > 1 and RUN.match(tokens[-1]):
        del terms[-1]
    return terms


def title_key(folded: str) -> str:
    return "".join(TOKEN.findall(folded))
