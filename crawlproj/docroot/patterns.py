"""Regular expressions and wildcards that come from access files."""

import fnmatch
import re
import warnings

import regex

from crawlproj.docroot.syntax import Directive
from crawlproj.web.patterns import compile_pattern, repetitions

_SECONDS_PER_MATCH = 0.25
_MAX_REPETITIONS = 65_535
# Escapes that the regex package refuses, or reads differently from PCRE.
_PCRE_ESCAPES = {"Z": r"(?=\n?\Z)", "z": r"\Z", "e": r"\x1b", "E": ""}
_UNTRANSLATED_ESCAPES = "cgkoHNV"
_INVALID_ESCAPES = "ijlmquyFIJLMOTUY"
_PIECE = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\(.)|\{", re.DOTALL)
_QUANTIFIER = re.compile(r"\{(\d{1,9})(?:,\d*)?\}", re.ASCII)
_REFUSED_BY_PCRE = re.compile(
    r"""(?<!\\)\[(?:\\.|[^]\\[])*?(?:\\[wdsWDS]-[^]]|[a-z0-9]-\\[wdsWDS](?<!-.-..))  # [\w-.]
    | ^(?:\\.|[^\\[])*\[:[a-z]+:\]  # [:alpha:] without its outer brackets
    | \(\?<[=!](?:\\.|[^()[\\])*[*+]  # a look-behind of unbounded length
    | ^(?:\\.|\[\^?\]?[^]]*\]|[^\\[])*(?:[$^][*+?])  # a repeated anchor
    """,
    re.VERBOSE,
)

Groups = tuple[str, ...]


class ApachePattern:
    def __init__(self, source: str, line: Directive, *, ignore_case: bool = False) -> None:
        self._line = line
        self._too_slow = False
        if repetitions(source) > _MAX_REPETITIONS:
            raise line.unknowable("the regular expression repeats too much")
        if _REFUSED_BY_PCRE.search(source):
            raise line.invalid("bad regular expression")
        flags = regex.ASCII | regex.DOTALL | (regex.IGNORECASE if ignore_case else 0)
        try:
            with warnings.catch_warnings(action="ignore"):
                self._compiled = compile_pattern(_PIECE.sub(self._translate, source), flags)
        except ValueError:
            raise line.invalid("bad regular expression") from None

    def _translate(self, piece: re.Match[str]) -> str:
        if piece[1] is not None:
            return re.escape(piece[1])
        letter = piece[2]
        if letter is None:
            # Left alone, "{e}" would ask for fuzzy matching.
            is_syntax = _QUANTIFIER.match(piece.string, piece.start()) or piece.string.endswith(
                ("\\p", "\\P"), 0, piece.start()
            )
            return "{" if is_syntax else r"\{"
        if letter in _INVALID_ESCAPES:
            raise self._line.invalid("bad regular expression")
        if letter in _UNTRANSLATED_ESCAPES or piece.string.startswith("x{", piece.start(2)):
            raise self._line.unknowable(f"\\{letter} is not supported")
        return _PCRE_ESCAPES.get(letter, piece[0])

    def search(self, subject: str) -> Groups | None:
        """The whole match and its groups."""
        if not self._too_slow:
            try:
                match = self._compiled.search(subject, timeout=_SECONDS_PER_MATCH)
            except TimeoutError:
                # Otherwise every page of the site would wait out the limit again.
                self._too_slow = True
            else:
                return (match[0], *match.groups("")) if match else None
        raise self._line.unknowable("the regular expression takes too long")


def group(groups: Groups, digit: str) -> str:
    return groups[int(digit)] if int(digit) < len(groups) else ""


def substitute(template: str, groups: Groups) -> str:
    """Fill in $0 to $9."""
    return re.sub(r"\$([0-9])|\\(.)", lambda m: m[2] or group(groups, m[1]), template)


def matches_wildcard(wildcard: str, name: str) -> bool:
    if not re.search(r"[*?]|\[.*\]", wildcard):
        return name == wildcard
    # Unlike fnmatch, Apache knows "[^...]" and the backslash.
    plain = re.sub(r"\\(.)", lambda m: f"[{m[1]}]" if m[1] in "*?[" else m[1], wildcard)
    return fnmatch.fnmatchcase(name, plain.replace("[^", "[!"))
