"""Keeps text from outside harmless where it is written, and words small things for people."""

import difflib
import hashlib
import re
from collections.abc import Iterable

# A BOM turns up inside a file that was joined from two; Ctrl-Z ends an MS-DOS file; zero-width
# characters come along with what is copied from a page.
STRAY_MARKS = str.maketrans("", "", "\ufeff\x1a\u200b\u2060")
MERGE_MARKER = re.compile(r"^(?:<{7}|\|{7}|={7}|>{7})(?:\s|$)", re.MULTILINE)
# Control characters, line separators, bidirectional overrides and undecodable file-name bytes.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/?#\s]*@")
_LONGEST_WORD = 80  # difflib is slow on long ones


def printable(text: str) -> str:
    """One line that a terminal shows as it is."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def xml_safe(text: str) -> str:
    """Without the characters that XML 1.0 cannot hold, even escaped."""
    return _NOT_XML.sub("", text)


def valid_text(text: str) -> str:
    """A file's name need not be UTF-8, but what we write must be."""
    return text.encode(errors="surrogateescape").decode(errors="backslashreplace")


def hide_credentials(text: str) -> str:
    return _URL_CREDENTIALS.sub("", text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def nearest(word: str, choices: Iterable[str]) -> str:
    """The choice that is most like the word."""
    return similar(word, choices, cutoff=0) or ""


def similar(word: str, choices: Iterable[str], *, cutoff: float = 0.6) -> str | None:
    """The choice that the word may be a slip for."""
    by_lower = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word[:_LONGEST_WORD].lower(), by_lower, n=1, cutoff=cutoff)
    return by_lower[close[0]] if close else None


def text_hash(text: str) -> str:
    """An item's `content_hash`."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def short_hash(text: str) -> str:
    """States and Redis keys hold these, so it must never change."""
    return text_hash(text)[:16]
