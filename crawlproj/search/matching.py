"""One thing to look for, in the index and in the folded text of a page."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from crawlproj.search.stemming import beginnings
from crawlproj.search.terms import DOTTED, RUN, TOKEN, phrase_terms, term_of

Span = tuple[int, int]

_LONGEST_PHRASE = 200
# In one page. A workbook can hold a million zeros, and each match takes memory.
_MOST_SPANS = 20_000
_GAP = r"[\W_]{0,12}?"
_LETTER = "a-z\u00df-\u02af\u0370-\u06ff"


@dataclass(frozen=True, eq=False)
class Term:
    """A folded word or string. It matches whatever the inflection and the punctuation."""

    text: str
    weight: float = 1.0
    other_spelling: str = ""
    # For a pair of katakana from a sentence, the word that it was cut from.
    word: str = ""

    @cached_property
    def expression(self) -> str:
        """In FTS5's syntax."""
        if self.other_spelling:
            return f"({_phrase(self.text)} OR {_phrase(self.other_spelling)})"
        return _phrase(self.text)

    def spans(self, folded: str) -> list[Span]:
        """Where it occurs, in order."""
        spans = _spans(self.text, folded)
        if self.other_spelling:
            return sorted((dict(_spans(self.other_spelling, folded)) | dict(spans)).items())
        return spans


class ExactTerm(Term):
    """Matches only as it was typed, so that 3.11 ranks above 3-11."""

    def spans(self, folded: str) -> list[Span]:
        if self.text not in folded:
            return []
        text = re.escape(self.text)
        pattern = rf"{text}(?<![a-z\d_.]{text})(?![a-z\d_])"
        return [found.span() for found in islice(re.finditer(pattern, folded), _MOST_SPANS)]


def _phrase(text: str) -> str:
    terms = [text] if DOTTED.fullmatch(text) else phrase_terms(text)
    return f'"{" ".join(terms[:_LONGEST_PHRASE])}"'  # no term holds a quote


def _spans(text: str, folded: str) -> list[Span]:
    pattern, stems = _pattern(text)
    matches = pattern.finditer(folded)
    if stems:
        matches = (found for found in matches if tuple(map(term_of, found.groups())) == stems)
    return [found.span() for found in islice(matches, _MOST_SPANS)]


@lru_cache(maxsize=512)
def _pattern(text: str) -> tuple[re.Pattern[str], tuple[str, ...]]:
    """A pattern with a group for each English word, and the stem that each must have.

    What must not precede a word is checked behind its first letters, because `re` is fast
    only when a pattern starts with a literal.
    """
    if DOTTED.fullmatch(text):
        return re.compile(rf"\{text}(?![a-z])"), ()
    parts, stems = [], []
    for token in TOKEN.findall(text)[:_LONGEST_PHRASE]:
        literal = re.escape(token)
        if RUN.match(token):
            parts.append(literal)
        elif token.isdecimal():
            parts.append(rf"{token}(?<!\d{token})(?!\d)")
        elif token.isascii() and token.isalpha():
            starts = "|".join(f"{each}(?<![{_LETTER}]{each})" for each in beginnings(token))
            signs = r"(?!\+\+|#(?![a-z]))" if len(token) == 1 else ""
            parts.append(f"((?:{starts})[{_LETTER}]*+){signs}")
            stems.append(term_of(token))
        else:
            ending = "" if token.isascii() else f"(?![{_LETTER}])"
            parts.append(f"{literal}(?<![{_LETTER}]{literal}){ending}")
    return re.compile(_GAP.join(parts)), tuple(stems)
