"""Makes text from a page harmless in chat services.

They share no way of escaping, and some have none. So a character that any of them reads as a
mention or as markup becomes its full-width form, which looks alike to people.
"""

import re

from crawlproj.antenna.formats.iri import valid_iri
from crawlproj.utils.text import printable

_ACTIVE = re.compile(
    r"""
    [<>@\[\]*`~|\\]
    | (?<![^\W_])_ | _(?![^\W_])    # inside a word it is no emphasis
    | &(?=\#?\w+;)                  # a character reference
    | (?<![0-9]):(?=[-+\w]+:)       # :emoji:, but not 12:30:45
    | :(?=[A-Za-z][-+\w]*:)
    | \{(?=\{)                      # a function of Teams' cards
    """,
    re.VERBOSE,
)
_TO_FULL_WIDTH = ord("！") - ord("!")


def inert_text(text: str) -> str:
    return _ACTIVE.sub(lambda match: chr(ord(match[0]) + _TO_FULL_WIDTH), printable(text))


def inert_url(url: str) -> str:
    """Escapes a URL so that it is harmless in a chat, but still leads to its page."""
    return re.sub(r"@(?=everyone|here|channel|all)", "%40", valid_iri(printable(url)))
